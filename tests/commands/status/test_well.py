"""Stacks whose pods are all ready, and that are still not well."""

import pytest
from living import BACKUPS, JUST_NOW, THEN, Living
from test_judging import only

ANSWER = {"postgres": "15.8", "is_set_up": True, "jobs": [], "nodes": {}, "working": ["awx-task-0"], "ledger": []}
RESTORE = {
    "apiVersion": "awx.ansible.com/v1beta1",
    "kind": "AWXRestore",
    "metadata": {"name": "back"},
    "spec": {"deployment_name": "awx"},
}


def asked(*documents, **answer):
    living = Living(*documents)
    living.snapshot.awx, living.snapshot.login_page = ANSWER | answer, "200"
    return living


def test_a_stack_that_answers_is_well():
    assert asked().report.state == "well"


@pytest.mark.parametrize(
    ("answer", "level", "words"),
    [
        ({"working": []}, "failing", "no node takes jobs"),
        ({"working": ["a-pod-that-is-gone"]}, "failing", "no node takes jobs"),
        ({"is_set_up": False, "working": []}, "failing", "does not hold the AWX"),
        ({"is_read_only": True}, "failing", "read-only"),
        ({"key_fits": False}, "failing", "decrypts nothing"),
        ({"has_users": False}, "failing", "no active user"),
        ({"job_pod_refusal": "exceeded quota: q"}, "failing", "would be refused: exceeded quota"),
        ({"job_pod_refusal": "exceeded quota: q", "jobs": [["running", "n", 1]]}, "warning", "exceeded quota"),
    ],
)
def test_what_the_database_says(answer, level, words):
    assert words in only(asked(**answer), level)


def test_nobody_can_log_in():
    living = asked()
    living.snapshot.login_page = "500"
    assert "login page gives 500" in only(living, "failing")
    living = asked()
    living.snapshot.get("Service", "awx-service")["spec"]["selector"]["app"] = "other"
    assert "selects no ready web pod" in only(living, "failing")


@pytest.mark.parametrize(("field", "words"), [("web_replicas", "nobody can log in"), ("task_replicas", "no job")])
def test_a_part_with_no_replicas(field, words):
    assert words in only(Living({field: 0}), "failing")


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("awx-secret-key", "hold the last copy of the secret key"),
        ("awx-secret-key", "`awx-gitops recover-secrets --context kind --namespace awx --name awx`"),
        ("awx-postgres-configuration", "recover-secrets"),
        ("awx-admin-password", "delete the secrets Job"),
        ("pulled", "check the object that should produce it"),
    ],
)
def test_a_secret_that_a_restart_needs_is_gone(name, words):
    variable = {"name": "A", "valueFrom": {"secretKeyRef": {"name": "pulled", "key": "a"}}}
    living = asked({"web_extra_env": [variable]})
    del living.snapshot.secret_keys[name]
    assert f"Secret {name}: it is gone" in (said := only(living, "failing")) and words in said


def test_a_secret_that_lacks_a_key_or_holds_another():
    living = asked()
    living.snapshot.secret_keys["awx-postgres-configuration"].remove("password")
    assert "it has no password" in only(living, "failing")
    living = asked()
    living.snapshot.has_other_key = True
    assert "another key than the running pods" in only(living, "failing")


def test_an_idle_stack_with_data_needs_its_key():
    living = Living({"idle_deployment": True})
    living.add({"kind": "PersistentVolumeClaim", "metadata": {"name": "postgres-15-awx-postgres-15-0"}})["spec"] = {
        "resources": {"requests": {"storage": "8Gi"}}
    }
    living.snapshot.secret_keys = {}
    assert "Secret awx-secret-key: it is gone" in only(living, "failing")


def test_a_restore_counts_only_if_the_database_knows_it():
    living = asked(BACKUPS, RESTORE)
    record = living.snapshot.restore_record
    living.add({"kind": "ConfigMap", "metadata": {"name": record}, "data": {"result": "Restored the backup a."}})
    assert "passed over" in only(living, "failing") and "Restored" not in living.screen
    living.snapshot.awx["ledger"] = [record]
    assert living.report.well and "Restored the backup a" in living.screen


@pytest.mark.parametrize(
    ("schedule", "zone", "taken", "is_missed"),
    [
        ("0 10 * * *", "Etc/UTC", None, True),
        ("0 10 * * *", "Etc/UTC", "2026-03-01T10:04:00Z", False),
        ("0 10,11 * * *", "Etc/UTC", "2026-03-01T10:04:00Z", True),
        ("0 10 * * *", "America/New_York", None, False),
        ("59 11 * * *", "Etc/UTC", None, False),
    ],
)
def test_the_backup_that_was_due(schedule, zone, taken, is_missed):
    living = asked({"gitops": {"backup": {"schedule": schedule, "time_zone": zone}}})
    if taken:
        living.run("backup-1", "backup", "The backup a is complete.", taken)
    assert "was not taken" in only(living, "failing") if is_missed else living.report.well


def test_a_job_that_has_left_the_stack_is_no_fault():
    living = asked(BACKUPS)
    living.run("backup-old-0123456789", "backup", "", THEN)
    living.hold("backup-old")["status"]["conditions"] = [{"type": "PodScheduled", "status": "False"}]
    assert "has left the stack" in only(living, "warning")


def after_a_revert_of(spec):
    """As kubectl leaves it, with the workloads that only the reverted commit had."""
    living = asked()
    for obj in Living(spec).wanted:
        if obj["kind"] in ("StatefulSet", "CronJob") and not living.snapshot.get(obj["kind"], obj["metadata"]["name"]):
            living.add(obj)
    return living


def test_the_server_of_a_reverted_upgrade_does_not_count_against_the_stack():
    living = after_a_revert_of({"gitops": {"database": {"version": 16, "upgrade_from": 15}}})
    living.hold("postgres-16", "postgres", state={"waiting": {"reason": "ImagePullBackOff"}})
    living.snapshot.get("PersistentVolumeClaim", "postgres-16-awx-postgres-16-0")["status"]["phase"] = "Pending"
    assert "delete statefulset awx-postgres-16`" in only(living, "warning")


def test_the_runs_of_a_reverted_schedule_do_not_count_against_the_stack():
    living = after_a_revert_of(BACKUPS)
    run = living.run("backup-29000000", "backup", "Failed: no bucket.", JUST_NOW, succeeded=False)
    run["metadata"]["ownerReferences"] = [{"uid": "CronJob/awx-backup"}]
    assert "delete cronjob awx-backup`" in only(living, "warning")


@pytest.mark.parametrize(("part", "container"), [("web", "awx-web"), ("setup", "")])
def test_time_is_trusted_only_while_something_moves(part, container):
    living = Living()
    living.hold(part, container, since=JUST_NOW)
    assert "needs only time" in only(living, "waiting")
    living.hold(part, container, since=THEN)
    assert "Nothing has moved for 180 minutes. Read `kubectl" in only(living, "failing")


@pytest.mark.parametrize(
    "state", [{"running": {"startedAt": JUST_NOW}}, {"terminated": {"exitCode": 0, "finishedAt": JUST_NOW}}]
)
def test_a_pod_that_has_just_left_a_long_wait_is_moving(state):
    living = Living()
    living.hold("web", "init-database", since=THEN, state=state)
    assert "needs only time" in only(living, "waiting")


def test_time_does_not_bring_a_job_back_that_is_complete():
    living = Living()
    living.hold("web", "init-database", "Waiting: not set up. [code: awaiting-setup]")
    assert "Delete the Job" in only(living, "failing")
