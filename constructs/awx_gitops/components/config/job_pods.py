"""The pod spec of the pods in which AWX runs playbooks."""

from ...objects.manifests import compact
from ...objects.names import INSTANCE_LABEL, ROLE_LABEL
from ...pods import security
from ...problems import Json
from ...spec.stack import Stack


def job_pod_spec(stack: Stack) -> Json:
    """AWX merges this over its own default, but replaces lists whole, so the container is spelled out."""
    options = stack.spec.gitops.job_pods
    pod_context, container_context = security.contexts({} if stack.openshift else security.AWX_IDS, {}, True)
    worker = {"name": "worker", "resources": options.resources, "securityContext": container_context}
    return {
        "metadata": {"labels": stack.labels | {INSTANCE_LABEL: stack.name, ROLE_LABEL: "job"}},
        "spec": compact(
            {
                "securityContext": pod_context,
                "imagePullSecrets": [{"name": secret} for secret in stack.pull_secrets],
                "nodeSelector": options.node_selector,
                "tolerations": options.tolerations,
                "affinity": options.affinity,
                "containers": [compact(worker)],
            }
        ),
    }
