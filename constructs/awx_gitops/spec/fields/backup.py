"""Backup options, and the specs of AWXBackup and AWXRestore."""

from typing import Annotated, Any

from .images import Image, PullPolicy, Version
from .model import Model
from .types import (
    Count,
    Flag,
    Labels,
    Name,
    Positive,
    Quantity,
    Resources,
    Schedule,
    ShortName,
    Text,
    Texts,
    matching,
    operator_only,
    option,
)

_OPERATOR_RESOURCES = {"requests": {"cpu": "25m", "memory": "32Mi"}, "limits": {"cpu": "1", "memory": "4Gi"}}
_FOLDER = r"(?!\.)[-\w.:+@]+"


class S3(Model):
    endpoint: Annotated[
        Text, matching(r"x|https?://[-\w.]+(?::[0-9x]+)?/?", "a URL with no path, such as https://s3.amazonaws.com")
    ] = option(..., "The server's URL.")
    bucket: Annotated[Text, matching(r"[-\w.]+", "a bucket's name; a path goes in prefix")] = option(..., "The bucket.")
    prefix: Annotated[Text, matching(r"[-\w./]+", "a path such as awx/prod")] | None = option(
        None, "The restic repository's folder in it."
    )
    region: Text | None = option(None, "Needed only if the server does not tell.")
    secret: Name = option(
        ..., "Secret with `RESTIC_PASSWORD`, `AWS_ACCESS_KEY_ID` and `AWS_SECRET_ACCESS_KEY`. Never generated."
    )
    image: Image = option("docker.io/restic/restic:0.18.1", "restic's image, 0.17.1 or later.")


class Keep(Model):
    last: Positive = option(7, "The newest backups.")
    daily: Count = option(0, "And the newest one of each of this many days (in UTC) that have one.")
    weekly: Count = option(0, "The same for weeks.")
    monthly: Count = option(0, "The same for months.")


class Backup(Model):
    schedule: Schedule = option("0 2 * * *", "When to back up.")
    time_zone: Annotated[Text, matching(r"[A-Za-z][-\w+]*(?:/[-\w+]+)*", "a zone such as Europe/Berlin")] = option(
        "Etc/UTC", "The schedule's time zone."
    )
    keep: Keep = option(Keep.model_construct(), "Which of this install's backups stay.")
    s3: S3 | None = option(None, "Back up to S3-compatible storage, encrypted, instead of to a claim.")
    claim: Name | None = option(None, "Your own claim, instead of `<name>-backup-claim`.")
    storage_class: Name | None = option(None, "The class of `<name>-backup-claim`.")
    storage_size: Quantity = option("5Gi", "Its size.")
    projects: Flag = option(False, "Include the projects claim.")
    before_migration: Flag = option(False, "Back up before each schema migration, and hold it until that succeeds.")
    resources: Resources = option({"requests": {"cpu": "100m", "memory": "128Mi"}}, "For each backup container.")


class BackupOptions(Model):
    """The part of `spec.gitops` that is about backups."""

    backup: Backup | None = option(None, "Back up on a schedule.")
    backup_volume_init: Flag = option(
        False, "Hand backup claims over as root. Needed only where `fsGroup` has no effect."
    )


class Worker(Model):
    """What AWXBackup and AWXRestore share."""

    deployment_name: Text = option(..., "This stack's AWX.")
    backup_pvc: Name | None = option(None, "The claim, instead of `<name>-backup-claim`.")
    backup_pvc_namespace: ShortName | None = option(None, "If set, it must be the stack's namespace.")
    postgres_image: Image | None = option(None, "The image with `pg_dump` and `pg_restore`. By default the stack's.")
    postgres_image_version: Version | None = option(None, "Its tag or digest.")
    image_pull_policy: PullPolicy | None = option(None, "By default the stack's.")
    db_management_pod_node_selector: Labels = option({}, "The pod's node selector. By default task's.")
    additional_labels: Texts = option([], "Keys to copy from this resource's labels to its Job.")
    postgres_label_selector: Any = operator_only("the database is found through its Secret")
    no_log: Any = operator_only("secret values are never logged")
    set_self_labels: Any = operator_only("the resource is not applied")


class BackupSpec(Worker):
    """The `spec` of an AWXBackup: one backup to a claim, taken once."""

    backup_storage_requirements: Quantity = option("5Gi", "The size of a claim that the stack makes.")
    backup_storage_class: Name | None = option(None, "Its class.")
    create_backup_pvc: Flag | None = option(None, "Make the claim. By default only if `backup_pvc` is unset.")
    backup_resource_requirements: Resources = option(_OPERATOR_RESOURCES, "For each container.")
    clean_backup_on_delete: Flag = option(False, "Once this resource is gone, the claim's next backup erases its own.")
    pg_dump_suffix: Text | None = option(None, "More `pg_dump` arguments.")
    precreate_partition_hours: Count = option(3, "Hours of event partitions to make first.")
    use_db_compression: Flag = option(True, "Compress the dump.")


class RestoreOptions(Model):
    s3: S3 | None = option(None, "The repository to restore from. By default that of `gitops.backup`.")
    snapshot: Annotated[Text, matching("[0-9a-f]{8,64}", "the id that the backup's log gives")] | None = option(
        None, "The backup in it. By default the newest."
    )


class RestoreSpec(Worker):
    """The `spec` of an AWXRestore: one restore, made at most once."""

    backup_name: Name | None = option(None, "The AWXBackup to restore.")
    backup_dir: (
        Annotated[Text, matching(rf"(?:/backups/)?{_FOLDER}(?:/{_FOLDER})*/?", "a folder under /backups/")] | None
    ) = option(None, "The backup's folder on the claim. With neither this nor a name, the newest backup.")
    force_drop_db: Flag = option(False, "Replace a database that has data.")
    restore_resource_requirements: Resources = option(_OPERATOR_RESOURCES, "For each container.")
    gitops: RestoreOptions = option(RestoreOptions.model_construct(), "Options that the operator does not have.")
    backup_source: Any = operator_only("the other fields say where the backup is")
    cluster_name: Any = operator_only("the database is found by its short name")
    spec_overrides: Any = operator_only("the AWX beside it is the whole spec, so put these fields there")


# The operator's other kinds, for the field reference and the schema.
KINDS: dict[str, type[Model]] = {"AWXBackup": BackupSpec, "AWXRestore": RestoreSpec}
