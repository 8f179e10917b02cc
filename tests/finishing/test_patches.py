"""gitops.patches, and the Awx construct with cdk8s patches."""

import runpy

import pytest

import awx_gitops
from awx_gitops import Awx, AwxSpec, SpecError, load_stack
from awx_gitops.node import cdk8s
from support import ROOT, from_spec, load_yaml, secret

OWNER = [{"apiVersion": "v1", "kind": "ConfigMap", "name": "a", "uid": "1"}]
ARGO = "/metadata/annotations/argocd.argoproj.io~1sync-options"


def patched(kind, path, value=None, op="add", name="*"):
    operation = {"op": op, "path": path} | ({} if value is None else {"value": value})
    spec = {
        "projects_persistence": True,
        "gitops": {"patches": [{"target": {"kind": kind, "name": name}, "patch": [operation]}]},
    }
    return from_spec(spec, secret("awx-secret-key", secret_key="hunter2"))


def test_a_patch_reaches_every_match():
    result = patched("Deployment", "/spec/minReadySeconds", 9)
    assert [found["spec"]["minReadySeconds"] for found in result.all("Deployment")] == [9, 9]


def test_a_patched_job_gets_a_new_name():
    names = {
        patched("Job", "/spec/template/spec/schedulerName", v, name="awx-setup").get("Job", "awx-setup")["metadata"][
            "name"
        ]
        for v in "ab"
    }
    assert len(names) == 2


def test_a_patched_config_file_restarts_its_pod():
    before, after = (patched("ConfigMap", "/data/nginx_conf", text, name="*-configmap").pods() for text in "ab")
    assert [name for name in before if before[name] != after[name]] == ["awx-web"]


@pytest.mark.parametrize(
    ("patch", "words"),
    [
        (("Deploymnt", "/spec/paused", True), "matches nothing; did you mean Deployment?"),
        (("Deployment", "/spec/paused", True, "add", "web"), "matches nothing; the stack has awx-task, awx-web"),
        (("Secret", "/stringData/nothing", None, "remove"), "cannot be applied"),
        (("Secret", "/stringData/secret_key", "other", "test"), "cannot be applied"),
        (("Service", "/spec/prots", []), "did you mean ports?"),
        (("Service", "/metadata/name", "other"), "others refer to it"),
        (("Secret", "/metadata/ownerReferences", OWNER), "has an owner"),
        (("Secret", "/stringData", None, "remove"), "would wipe"),
        (("Secret", "/immutable", False), "leave it immutable"),
        (("PersistentVolumeClaim", ARGO, None, "remove"), "could be pruned"),
        (("PersistentVolumeClaim", ARGO, "Prune=false,Delete=false,Force=true"), "made again"),
        (
            ("StatefulSet", "/spec/persistentVolumeClaimRetentionPolicy/whenDeleted", "Delete"),
            "would delete its claims",
        ),
        (("StatefulSet", "/spec/volumeClaimTemplates/0/metadata/ownerReferences", OWNER), "has an owner"),
        (("StatefulSet", "/spec/volumeClaimTemplates", None, "remove"), "claim"),
        (("Job", "/spec/ttlSecondsAfterFinished", 60), "in a loop"),
        (("Job", "/metadata/annotations/argocd.argoproj.io~1sync-wave", "1"), "would be ordered"),
        (("Deployment", "/metadata/finalizers", ["example.com/x"]), "has a finalizer"),
        (("Deployment", "/metadata/annotations", {"kustomize.toolkit.fluxcd.io/prune": "disabled"}), "left behind"),
        (("Deployment", "/spec", None, "remove"), "spec"),
    ],
)
def test_refused_patches(patch, words):
    result = patched(*patch)
    assert result.refused("spec.gitops.patches[0]", words), result.errors
    assert "hunter2" not in str(result.errors)


@pytest.fixture
def chart():
    return cdk8s.Chart(cdk8s.App(), "chart")


def test_the_public_names():
    assert sorted(awx_gitops.__all__) == ["Awx", "AwxSpec", "SpecError", "load_stack", "synthesize"]
    assert all(getattr(awx_gitops, name) for name in awx_gitops.__all__)


def test_the_example_chart(tmp_path, monkeypatch):
    app = cdk8s.App
    monkeypatch.setattr(cdk8s, "App", lambda: app(outdir=str(tmp_path)))
    runpy.run_path(str(ROOT / "examples/own_chart.py"))
    (file,) = tmp_path.glob("*.k8s.yaml")
    objects = {(found["kind"], found["metadata"]["name"]): found for found in load_yaml(file)}
    assert len(objects) == len(load_yaml(file)) == 38
    assert {(o["metadata"]["namespace"], o["metadata"]["labels"]["example.com/team"]) for o in objects.values()} == {
        ("automation", "platform")
    }
    assert objects["Deployment", "live-web"]["spec"]["minReadySeconds"] == 10
    assert "minReadySeconds" not in objects["Deployment", "staging-web"]["spec"]


def test_a_loaded_stack_in_a_chart(chart):
    Awx(chart, "x", stack=load_stack(ROOT / "stacks/awx.yaml"))
    assert chart.to_json() == from_spec().objects


def test_a_cdk8s_patch_renames_a_job(chart):
    Awx(chart, "awx").setup.add_json_patch(cdk8s.JsonPatch.add("/spec/template/spec/schedulerName", "mine"))
    names = {found["metadata"]["name"] for found in chart.to_json() if found["kind"] == "Job"}
    assert len(names - {found["metadata"]["name"] for found in from_spec().all("Job")}) == 1


def test_a_cdk8s_patch_cannot_break_a_promise(chart):
    awx = Awx(chart, "awx")
    with pytest.raises(SpecError, match="in a loop"):
        awx.setup.add_json_patch(cdk8s.JsonPatch.add("/spec/ttlSecondsAfterFinished", 1))
    with pytest.raises(SpecError, match="no objects to patch"):
        awx.ingress.add_json_patch(cdk8s.JsonPatch.add("/spec/a", 1))


def test_nor_can_one_that_goes_round_the_part(chart):
    awx = Awx(chart, "awx", spec=AwxSpec(projects_persistence=True))
    cdk8s.ApiObject.of(awx.projects.node.children[0]).add_json_patch(
        cdk8s.JsonPatch.add("/metadata/ownerReferences", OWNER)
    )
    with pytest.raises(RuntimeError, match="has an owner"):
        chart.to_json()


def test_a_bad_spec_raises_every_problem():
    with pytest.raises(
        SpecError, match=r"(?s)service_type: must be one of.*replica: unknown field; did you mean replicas"
    ):
        AwxSpec(service_type="x", replica=1)
