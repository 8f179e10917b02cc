"""The fields that only Ascender's operator has, and what takes their place here."""

IN_PLACE_OF = {
    "restricted_security_context": "every pod is already restricted",
    "migration_job_ttl": "a finished Job stays until a commit replaces it, since Git would bring an expired one back",
    "revision_history_limit": "set /spec/revisionHistoryLimit with gitops.patches",
    "upgrade_drain_timeout": "termination_grace_period_seconds gives running jobs the time to finish",
    "disable_all_schedules": "set DISABLE_ALL_SCHEDULES in extra_settings or gitops.settings",
    "gateway_parent_refs": "gitops.http_route attaches AWX to a Gateway",
    "gateway_annotations": "annotate the HTTPRoute of gitops.http_route with gitops.patches",
}
