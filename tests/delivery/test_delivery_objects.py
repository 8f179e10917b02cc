"""The Argo CD Application and the Flux Kustomization."""

import json

from awx_gitops import synthesize
from support import load_yaml


def test_delivery_objects(tmp_path):
    gitops = {"argocd": {"repo_url": "https://git.example.com/r.git"}, "flux": {"substitute": {"A": 1}}}
    resource = {"apiVersion": "awx.ansible.com/v1beta1", "kind": "AWX", "metadata": {"name": "a", "namespace": "b"}}
    (tmp_path / "prod.yaml").write_text(json.dumps(resource | {"spec": {"gitops": gitops}}))
    synthesize(tmp_path / "prod.yaml", out=tmp_path)

    (application,) = load_yaml(tmp_path / "argocd/prod.yaml")
    assert application["metadata"]["finalizers"] == ["resources-finalizer.argocd.argoproj.io"]
    assert application["spec"]["source"]["path"] == "dist/prod"
    assert application["spec"]["destination"]["namespace"] == "b"
    assert application["spec"]["syncPolicy"] == {
        "automated": {"prune": True, "selfHeal": True},
        "retry": {"limit": 10, "refresh": True},
        "syncOptions": ["CreateNamespace=true"],
    }
    namespace, kustomization = load_yaml(tmp_path / "flux/prod.yaml")
    assert namespace["metadata"]["annotations"]["kustomize.toolkit.fluxcd.io/prune"] == "disabled"
    wanted = {
        "prune": True,
        "wait": True,
        "timeout": "30m",
        "path": "./dist/prod",
        "postBuild": {"substitute": {"A": "1"}},
    }
    assert wanted.items() <= kustomization["spec"].items() and "force" not in kustomization["spec"]
