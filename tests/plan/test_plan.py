"""The plan command. cluster/test_plan.py holds its verdicts against a real API server."""

import json
import subprocess

import pytest
from click.testing import CliRunner

from awx_gitops.cli import main
from support import DATABASE, secret

KEY = secret("awx-secret-key", secret_key="hunter2-one")
EXTERNAL = {"gitops": {"database": {"mode": "external"}}}


class Repository:
    def __init__(self, folder):
        self.folder = folder
        (folder / "stacks").mkdir()

    def write(self, spec, *others, file="prod", **metadata):
        resource = {"apiVersion": "awx.ansible.com/v1beta1", "kind": "AWX", "metadata": {"name": "awx", **metadata}}
        documents = [resource | {"spec": spec}, *others]
        (self.folder / f"stacks/{file}.yaml").write_text("\n---\n".join(map(json.dumps, documents)))

    def run(self, *arguments):
        return CliRunner().invoke(main, arguments, catch_exceptions=False)

    def release(self, *stack, **more):
        self.write(*stack, **more)
        assert self.run("synth").exit_code == 0

    def plan(self, *arguments):
        result = self.run("plan", "--format", "json", *arguments)
        plan = json.loads(result.stdout)
        assert result.exit_code == (0 if plan["safe"] else 1)
        return plan["stacks"]

    def commit(self):
        for command in ("init -q", "add -A", "-c user.name=test -c user.email=test@example.com commit -qm x"):
            subprocess.run(["git", *command.split()], check=True)


@pytest.fixture
def repository(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return Repository(tmp_path)


def test_a_web_only_change(repository):
    repository.release({})
    assert repository.run("plan").stdout.endswith("No changes.\n")
    repository.write({"uwsgi_processes": 8, "ingress_type": "ingress"})
    assert repository.run("plan").stdout.splitlines()[2:] == [
        "prod: changed",
        "  add     Ingress awx-ingress",
        "  change  ConfigMap awx-awx-configmap; Deployment awx-web",
        "  restart awx-web",
        "  run     none",
        "  jobs    running jobs go on",
        "  retain  PersistentVolumeClaim postgres-15-awx-postgres-15-0; Secret awx-admin-password, "
        "awx-broadcast-websocket, awx-postgres-configuration, awx-receptor-ca, awx-receptor-work-signing, "
        "awx-secret-key",
    ]


@pytest.mark.parametrize(
    ("spec", "jobs", "migrates", "restarts"),
    [
        ({"image_version": "24.7.0"}, ["awx-secrets", "awx-setup"], True, ["awx-task", "awx-web"]),
        ({"admin_email": "a@example.com"}, ["awx-setup"], False, []),
        ({"service_type": "NodePort"}, [], False, []),
    ],
)
def test_jobs_and_migration(repository, spec, jobs, migrates, restarts):
    repository.release({})
    repository.write(spec)
    (plan,) = repository.plan()
    assert [job.rpartition("-")[0] for job in plan["jobs"]] == jobs and not plan["removed"]
    assert (plan["may_migrate"], sorted(plan["restarts"]), plan["unsafe"]) == (migrates, restarts, [])


def with_database(**options):
    return {"gitops": {"database": options}}


UNSAFE = {
    "size": (
        [{}],
        [{"postgres_storage_requirements": {"requests": {"storage": "9Gi"}}}],
        "immutable",
        "volumeClaimTemplates",
    ),
    "class": ([{}], [{"postgres_storage_class": "fast"}], "immutable", "volumeClaimTemplates"),
    "selector": ([{}], [{"deployment_type": "tower"}], "immutable", "spec.selector"),
    "to-external": ([{}], [EXTERNAL], "strands-data", "statefulset to external"),
    "to-managed": ([EXTERNAL], [{}], "strands-data", "external to statefulset"),
    "major": ([{}], [with_database(version=16)], "strands-data", "upgrade_from: 15"),
    "older-major": ([with_database(version=16)], [{}], "strands-data", "goes back from 16 to 15"),
    "image-major": ([{}], [{"postgres_image": "quay.io/sclorg/postgresql-16-c9s"}], "strands-data", "another major"),
    "image-kind": ([{}], [{"postgres_image": "postgres:15"}], "strands-data", "each other's data"),
    "other-key": ([{}], [{"secret_key_secret": "new"}], "strands-data", "now comes from new"),
    "changed-key": ([{}, KEY], [{}, secret("awx-secret-key", secret_key="hunter2-two")], "strands-data", "has changed"),
    "key-now-given": ([{}], [{}, KEY], "strands-data", "cannot be compared"),
    "claim": ([{"projects_persistence": True}], [{}], "strands-data", "awx-projects-claim is no longer used"),
    "own-claim": ([{"projects_persistence": True, "projects_existing_claim": "p"}], [{}], "strands-data", "Claim p is"),
    "downgrade": ([{"image_version": "24.10.0"}], [{"image_version": "24.9.0"}], "strands-data", "24.10.0 to 24.9.0"),
}


@pytest.mark.parametrize("case", UNSAFE)
def test_unsafe_changes(repository, case):
    before, after, kind, words = UNSAFE[case]
    repository.release(*before)
    repository.write(*after)
    (plan,) = repository.plan()
    assert any(hazard["kind"] == kind and words in str(hazard) and hazard["safe_way"] for hazard in plan["unsafe"])
    assert "hunter2" not in str(plan)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ([{}], [with_database(version=16, upgrade_from=15)]),
        ([with_database(version=16, upgrade_from=15)], [with_database(version=16)]),
        ([{}, KEY], [{}]),
        ([{}, KEY], [{"secret_key_secret": "same"}, secret("same", secret_key="hunter2-one")]),
        ([{}], [{"idle_deployment": True}]),
        ([{}], [{"postgres_storage_requirements": {"requests": {"storage": "8192Mi"}}}]),
        (
            [{"projects_persistence": True}],
            [{"projects_persistence": True, "projects_existing_claim": "awx-projects-claim"}],
        ),
    ],
)
def test_safe_changes(repository, before, after):
    repository.release(*before)
    repository.write(*after)
    assert repository.plan()[0]["unsafe"] == []


@pytest.mark.parametrize("metadata", [{"name": "other"}, {"namespace": "other"}])
def test_a_new_name_is_unsafe_unless_accepted(repository, metadata):
    repository.release({})
    repository.write({}, **metadata)
    refused, accepted = repository.run("plan"), repository.run("plan", "--allow-unsafe")
    assert (refused.exit_code, accepted.exit_code) == (1, 0) and refused.stdout == accepted.stdout
    assert "starts with no data or key" in refused.stdout and "Safe way: back up" in refused.stdout


@pytest.mark.parametrize("form", ["text", "markdown", "json"])
def test_no_format_holds_a_secret_value(repository, form):
    repository.release({}, KEY, secret("awx-postgres-configuration", **DATABASE))
    repository.write(
        {},
        secret("awx-secret-key", secret_key="hunter2-two"),
        secret("awx-postgres-configuration", **DATABASE | {"password": "hunter2"}),
    )
    result = repository.run("plan", "--format", form)
    assert "awx-secret-key" in result.stdout and "hunter2" not in result.output and "aHVudGVy" not in result.output
    assert ("> [!CAUTION]" in result.stdout) == (form == "markdown")


def test_the_baseline_is_the_commit_a_ref_or_a_folder(repository):
    repository.release({})
    repository.run("synth", "--out", "copy")
    repository.commit()
    repository.release({"uwsgi_processes": 8})
    assert repository.plan()[0]["restarts"] == ["awx-web"]
    repository.commit()
    assert repository.plan()[0]["status"] == "unchanged"
    assert repository.plan("--against", "HEAD~1") == repository.plan("--against", "copy") != repository.plan()
    missing = repository.run("plan", "--against", "nowhere")
    assert missing.exit_code == 1 and "neither a folder nor a git ref" in missing.stderr


def test_added_and_removed_stacks(repository):
    repository.release({}, file="old")
    (repository.folder / "stacks/old.yaml").unlink()
    repository.write({}, file="new", namespace="new")
    new, old = repository.plan()
    assert (new["status"], new["may_migrate"], new["unsafe"]) == ("added", True, [])
    assert old["status"] == "removed" and "Deployment awx-web" in old["removed"] and old["unsafe"]
    assert [plan["stack"] for plan in repository.plan("stacks/new.yaml")] == ["new"]
