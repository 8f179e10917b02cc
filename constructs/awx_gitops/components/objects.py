"""What every object of a stack has in common."""

import hashlib
import json
from typing import Any

from ..spec.documents import group_of
from ..spec.images import Reference
from ..spec.problems import Json
from ..spec.stack import Stack
from ..spec.types import is_label_value

# Group, kind, namespace and name.
Identity = tuple[str, str, str, str]

NAME_LABEL = "app.kubernetes.io/name"
INSTANCE_LABEL = "awx-gitops/instance"
# On pods: what the pod is for. NetworkPolicies select by it.
ROLE_LABEL = "awx-gitops/role"
# On what outlives the stack, so that the kubectl uninstall can spare it.
RETAIN_LABEL = "awx-gitops/retain"

ARGO_OPTIONS = "argocd.argoproj.io/sync-options"
FLUX = "kustomize.toolkit.fluxcd.io"
PROTECTION = {
    ARGO_OPTIONS: "Prune=false,Delete=false",
    "argocd.argoproj.io/compare-options": "IgnoreExtraneous",
    f"{FLUX}/prune": "disabled",
}


def compact(fields: Json) -> Json:
    """Without unset and empty values, which make `kubectl apply` report a change every time."""
    return {key: value for key, value in fields.items() if value not in (None, "", [], {})}


def digest(value: Any) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:10]


def selector(stack: Stack, name: str) -> dict[str, str]:
    """The operator's selector. It is immutable, so taking an install over needs it as it is."""
    kind = stack.spec.deployment_type
    return {
        NAME_LABEL: name,
        "app.kubernetes.io/managed-by": f"{kind}-operator",
        "app.kubernetes.io/component": kind,
    }


def common_labels(stack: Stack) -> dict[str, str]:
    labels = {
        **stack.labels,
        "app.kubernetes.io/part-of": stack.name,
        **selector(stack, ""),
        INSTANCE_LABEL: stack.name,
    }
    del labels[NAME_LABEL]
    return labels


def version_label(stack: Stack) -> dict[str, str]:
    tag = Reference.parse(stack.images.awx).tag
    return {"app.kubernetes.io/version": tag} if is_label_value(tag) else {}


def retained_labels(stack: Stack) -> dict[str, str]:
    """For objects that a Job creates. Argo CD's label tracking would prune them by the instance label."""
    labels = common_labels(stack) | {RETAIN_LABEL: "true"}
    labels.pop("app.kubernetes.io/instance", None)
    return labels


def manifest(
    stack: Stack,
    api_version: str,
    kind: str,
    name: str,
    *,
    labels: dict[str, str] | None = None,
    annotations: dict[str, str] | None = None,
    **body: Any,
) -> Json:
    metadata = {
        "name": name,
        "namespace": stack.namespace,
        "labels": common_labels(stack) | (labels or {}),
        "annotations": dict(annotations or {}),
    }
    return {"apiVersion": api_version, "kind": kind, "metadata": compact(metadata), **compact(body)}


def protect(metadata: Json) -> None:
    """Keep Argo CD, Flux and the kubectl uninstall from deleting an object. Options of the user's stay."""
    annotations = metadata["annotations"] = metadata.get("annotations") or {}
    for key, ours in PROTECTION.items():
        theirs = [option.strip() for option in str(annotations.get(key, "")).split(",") if option.strip()]
        annotations[key] = ",".join(dict.fromkeys(theirs + ours.split(",")))
    metadata["labels"] = (metadata.get("labels") or {}) | {RETAIN_LABEL: "true"}


def claim(stack: Stack, name: str, size: str, storage_class: str | None, access_mode: str = "ReadWriteOnce") -> Json:
    spec = {
        "accessModes": [access_mode],
        "storageClassName": storage_class,
        "resources": {"requests": {"storage": size}},
    }
    result = manifest(stack, "v1", "PersistentVolumeClaim", name, spec=compact(spec))
    protect(result["metadata"])
    return result


def rule(resource: str, *verbs: str, names: list[str] | None = None, group: str = "") -> Json:
    return compact(
        {
            "apiGroups": [group],
            "resources": [resource],
            "resourceNames": sorted(set(names or ())),
            "verbs": list(verbs),
        }
    )


def grant(stack: Stack, name: str, rules: list[Json], account: str, namespace: str) -> list[Json]:
    """A Role and its binding to one ServiceAccount."""
    group = "rbac.authorization.k8s.io"
    return [
        manifest(stack, f"{group}/v1", "Role", name, rules=rules),
        manifest(
            stack,
            f"{group}/v1",
            "RoleBinding",
            name,
            roleRef={"apiGroup": group, "kind": "Role", "name": name},
            subjects=[{"kind": "ServiceAccount", "name": account, "namespace": namespace}],
        ),
    ]


def service_account(
    stack: Stack, name: str, rules: list[Json], annotations: dict[str, str] | None = None
) -> list[Json]:
    account = manifest(stack, "v1", "ServiceAccount", name, annotations=annotations)
    return [account, *(grant(stack, name, rules, name, stack.namespace) if rules else ())]


def job(stack: Stack, name: str, template: Json, **spec: Any) -> Json:
    """A Job that never gives up and never expires. Its name gets its hash once nothing more can change."""
    template["spec"].setdefault("restartPolicy", "OnFailure")
    return manifest(
        stack,
        "batch/v1",
        "Job",
        name,
        labels={NAME_LABEL: name},
        # Flux's substitution can change the template after it was hashed.
        annotations={f"{FLUX}/force": "enabled"},
        spec={"backoffLimit": 1_000_000, **spec, "template": template},
    )


def pod_template(workload: Json) -> Json | None:
    if group_of(workload) not in ("apps", "batch"):
        return None
    spec = workload.get("spec") or {}
    if workload["kind"] == "CronJob":
        spec = spec.get("jobTemplate", {}).get("spec", {})
    elif workload["kind"] not in ("Deployment", "StatefulSet", "DaemonSet", "Job"):
        return None
    template: Json | None = spec.get("template")
    return template if template and "spec" in template else None


def containers_of(template: Json) -> list[Json]:
    return [*template["spec"].get("initContainers", ()), *template["spec"].get("containers", ())]


def identity(found: Json) -> Identity:
    return group_of(found), found["kind"], found["metadata"].get("namespace", ""), found["metadata"]["name"]


def describe(found: Json) -> str:
    return f"{found['kind']} {found['metadata']['name']}"
