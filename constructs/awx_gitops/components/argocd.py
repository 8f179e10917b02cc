"""The Argo CD Application that delivers a stack."""

from ..problems import Json
from ..spec.stack import Stack


def argocd(stack: Stack) -> list[Json]:
    options = stack.spec.gitops.argocd
    if not options:
        return []
    metadata = {
        "finalizers": ["resources-finalizer.argocd.argoproj.io"],
        "name": options.name or stack.id,
        "namespace": options.namespace,
    }
    spec = {
        "project": options.project,
        "source": {
            "repoURL": options.repo_url,
            "path": options.path or f"dist/{stack.id}",
            "targetRevision": options.revision,
        },
        "destination": {"server": options.server, "namespace": stack.namespace},
        "syncPolicy": {
            "automated": {"prune": True, "selfHeal": True},
            "syncOptions": ["CreateNamespace=true", *(["ServerSideApply=true"] if options.server_side_apply else ())],
            # Without refresh, a commit that mends a failing sync waits until the retries are spent.
            "retry": {"limit": 10, "refresh": True},
        },
    }
    return [{"apiVersion": "argoproj.io/v1alpha1", "kind": "Application", "metadata": metadata, "spec": spec}]
