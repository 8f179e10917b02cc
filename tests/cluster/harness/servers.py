"""Waits for a managed database's pod to take the template that was last delivered."""

from harness.cluster import has_condition, wait_for
from harness.stack import Stack


def _pod_of_this_template(stack: Stack, major: int) -> dict | None:
    name = f"{stack.name}-postgres-{major}"
    stateful_set, pod = stack.namespace.get("statefulset", name), stack.namespace.get("pod", f"{name}-0")
    if not (stateful_set and pod) or "deletionTimestamp" in pod["metadata"]:
        return None
    status = stateful_set["status"]
    seen = status.get("observedGeneration") == stateful_set["metadata"]["generation"]
    return pod if seen and pod["metadata"]["labels"]["controller-revision-hash"] == status["updateRevision"] else None


def _has_failed(pod: dict) -> bool:
    status = pod["status"]
    reasons = [each.get("reason") for each in status.get("conditions", [])]
    for container in status.get("containerStatuses", []):
        reasons += [container["state"].get("waiting", {}).get("reason"), container["restartCount"] and "Restarted"]
    return bool({"Unschedulable", "ErrImageNeverPull", "ErrImagePull", "ImagePullBackOff", "Restarted"} & set(reasons))


def wait_until_down(stack: Stack, major: int) -> None:
    def failed() -> bool:
        pod = _pod_of_this_template(stack, major)
        return bool(pod) and not has_condition(pod, "Ready") and _has_failed(pod)

    wait_for(failed, f"the version {major} server to fail", stack.awx.patience)


def wait_until_up(stack: Stack, major: int) -> None:
    def ready() -> bool:
        return has_condition(_pod_of_this_template(stack, major), "Ready")

    wait_for(ready, f"the version {major} server to be ready", stack.awx.patience)
