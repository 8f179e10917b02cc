"""The readiness of each Deployment, StatefulSet and Job, and what holds it up."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import timedelta

from ...installed.codes import catalogue
from ...installed.sidecars import own_end
from ...installed.view import roster_name
from ...kube.objects import condition, container_states, created, has_ended, is_leaving, name_of
from ...kube.workloads import containers_of, pod_role
from ...problems import Json
from .messages import remedy_for, without_echoes
from .pods import doing, kubectl_command, logs_command, lost_with_its_node, why_not
from .report import Component, Finding
from .runs import TRACKED, result_of
from .snapshot import Snapshot, is_unsettled

# The healer takes under half a minute to end a Job that a sidecar holds open.
_HEALED_WITHIN = timedelta(minutes=2)
_MOVES_WITHIN = timedelta(minutes=10)


def main_container(snapshot: Snapshot, pod: Json) -> Json:
    named = (each for each in containers_of(pod) if each["name"] == f"{snapshot.name}-{pod_role(pod)}")
    container: Json = next(named, pod["spec"]["containers"][0])
    return container


def _server_state(server: Json) -> str:
    wanted, status = server["spec"].get("replicas", 1), server.get("status", {})
    if is_leaving(server):
        return "leaving"
    if not wanted:
        return "stopping" if status.get("replicas") else "off"
    is_seen = status.get("observedGeneration", 0) >= server["metadata"].get("generation", 0)
    if status.get("replicas") and (not is_seen or status.get("updatedReplicas", 0) < status["replicas"]):
        return "updating"
    return "ready" if status.get("readyReplicas", 0) >= wanted else "not ready"


def _job_state(job: Json) -> str:
    return "complete" if condition(job, "Complete") else "failed" if condition(job, "Failed") else "running"


def components(snapshot: Snapshot) -> list[Component]:
    """Of the Jobs that are complete only setup is listed, to keep to one screen."""
    jobs = filter(snapshot.is_current, snapshot.own("Job"))
    rows = []
    for workload in (
        *sorted(
            snapshot.controllers, key=lambda each: (pod_role(each) != "web", pod_role(each) != "task", name_of(each))
        ),
        *(job for job in jobs if not condition(job, "Complete") or snapshot.title(job) == "setup"),
    ):
        pods = [pod for pod in snapshot.pods_of(workload) if not is_leaving(pod)]
        if workload["kind"] == "Job":
            state = _job_state(workload)
            ready, wanted = int(state == "complete"), 1
        else:
            state = _server_state(workload)
            ready, wanted = workload.get("status", {}).get("readyReplicas", 0), workload["spec"].get("replicas", 1)
        restarts = sum(each["restartCount"] for pod in pods for each in container_states(pod))
        images = list(dict.fromkeys(main_container(snapshot, pod)["image"] for pod in pods))
        since = created(workload)
        rows.append(
            Component(snapshot.title(workload), workload["kind"], ready, wanted, state, restarts, since, images)
        )
    return rows


def _cannot_create_pods(snapshot: Snapshot, workload: Json) -> Finding | None:
    """Only a Deployment has a condition for it. The others' events outlast the fault."""
    refused = condition(workload, "ReplicaFailure")
    if not refused and not any(map(is_unsettled, snapshot.pods_of(workload))):
        refused = next((e for e in reversed(snapshot.events_of(workload)) if e.get("reason") == "FailedCreate"), None)
    if not refused:
        return None
    reason = f"its pod cannot be created: {refused['message'].rpartition('is forbidden: ')[2]}"
    remedy = "Raise the quota, or change the stack or the policy that refuses it. Kubernetes then tries again."
    return Finding("failing", [snapshot.title(workload)], reason, remedy)


def _lost_pods(snapshot: Snapshot, workload: Json) -> list[Finding]:
    lost = (lost_with_its_node(snapshot, snapshot.title(workload), pod) for pod in snapshot.pods_of(workload))
    return list(filter(None, lost))


def _held_up(snapshot: Snapshot, workload: Json) -> list[Finding]:
    reasons = (why_not(snapshot, snapshot.title(workload), pod) for pod in snapshot.examined_pods(workload))
    return list(filter(None, [_cannot_create_pods(snapshot, workload), *_lost_pods(snapshot, workload), *reasons]))


def _of_server(snapshot: Snapshot, server: Json) -> list[Finding]:
    about, state = snapshot.title(server), _server_state(server)
    if state in ("ready", "off"):
        # These have been replaced, but stay until someone answers for their node.
        return [replace(each, level="warning") for each in _lost_pods(snapshot, server)]
    if server["spec"].get("paused"):
        return [Finding("failing", [about], "its rollout is paused.", "Run `kubectl rollout resume` on it.")]
    strategy = server["spec"].get("updateStrategy", {})
    if state == "updating" and (
        strategy.get("type") == "OnDelete" or strategy.get("rollingUpdate", {}).get("partition")
    ):
        return [Finding("failing", [about], "its updateStrategy keeps its outdated pod.", "Delete that pod.")]
    reason = {"updating": "pods are being replaced.", "not ready": "pods are starting."}.get(
        state, "pods are stopping."
    )
    if (said := doing(snapshot, server)).message and not said.entry:
        fallback = Finding("waiting", [about], f"its pod says: {said.message}", "If this lasts, do as it says.")
    else:
        fallback = _in_time(snapshot, server, reason)
    return _held_up(snapshot, server) or [fallback]


def _in_time(snapshot: Snapshot, workload: Json, reason: str) -> Finding:
    """For a wait with no known cause. Time is trusted only while something still moves."""
    pods, about = snapshot.pods_of(workload), [snapshot.title(workload)]
    conditions = (each for obj in (workload, *pods) for each in obj.get("status", {}).get("conditions") or ())
    times = [
        *map(created, (workload, *pods)),
        *(each.get("lastUpdateTime") or each.get("lastTransitionTime") for each in conditions),
    ]
    # No condition changes when one init container follows another.
    states = (state["state"] for pod in pods for state in container_states(pod))
    times += [
        state.get("running", {}).get("startedAt") or state.get("terminated", {}).get("finishedAt") for state in states
    ]
    # That of a draining pod lies ahead.
    times += [obj["metadata"].get("deletionTimestamp") for obj in (workload, *pods)]
    if (still := min(map(snapshot.age_of, filter(None, times)))) < _MOVES_WITHIN:
        return Finding("waiting", about, reason, "This needs only time.")
    unsettled = next(iter(snapshot.examined_pods(workload)), workload)
    command = kubectl_command(snapshot, "describe", unsettled["kind"].lower(), name_of(unsettled))
    return Finding(
        "failing", about, f"{reason} Nothing has moved for {still // timedelta(minutes=1)} minutes.", f"Read {command}."
    )


def _in_vain(snapshot: Snapshot, finding: Finding) -> Finding:
    """A wait for a Job is not mended by time if that Job has long been complete."""
    awaited = tuple(entry.waits_for) if (entry := catalogue().get(finding.code or "")) else ()
    jobs = [job for job in snapshot.own("Job") if snapshot.is_current(job) and snapshot.title(job).startswith(awaited)]
    ends = [job["status"].get("completionTime") for job in jobs]
    is_in_vain = ends and all(end and snapshot.age_of(end) > _HEALED_WITHIN for end in ends)
    return replace(finding, level="failing") if is_in_vain else finding


def _held_open(snapshot: Snapshot, job: Json) -> Finding | None:
    ends = (own_end(job, pod) for pod in snapshot.pods_of(job) if not has_ended(pod))
    if has_ended(job) or not (end := next(filter(None, ends), None)):
        return None
    about, work = [snapshot.title(job)], "is done" if end.succeeded else "has failed"
    reason = f"its work {work}, but the container {' and '.join(end.sidecars)} keeps its Job running."
    if snapshot.age_of(end.time) < _HEALED_WITHIN:
        return Finding("waiting" if snapshot.is_current(job) else "warning", about, reason, "The healer ends it soon.")
    remedy = (
        "Check that the stack's healer runs, or inject that as a native sidecar. See docs/guides/service-meshes.md."
    )
    return Finding("failing", about, reason, remedy)


def _of_job(snapshot: Snapshot, job: Json) -> list[Finding]:
    about = snapshot.title(job)
    if held_open := _held_open(snapshot, job):
        return [held_open]
    if snapshot.has_left(job):
        left = Finding("warning", [f"Job {name_of(job)}"], "it has left the stack.", "The healer deletes it soon.")
        return [] if has_ended(job) else [left]
    if not snapshot.is_current(job):
        # AWX does not wait for a scheduled run, so only one that needs a person counts against the stack.
        findings = _held_up(snapshot, job) if pod_role(job) in TRACKED and not has_ended(job) else []
        return [replace(each, level="warning") if each.level == "waiting" else each for each in findings]
    if condition(job, "Complete"):
        return []
    if condition(job, "Failed"):
        if pod_role(job) == "content":  # A later run may have mended it, so `runs.py` decides.
            return []
        command, result = logs_command(snapshot, f"job/{name_of(job)}"), result_of(snapshot, job)
        remedy = (
            f"{remedy_for(result) or 'Mend that.'} Then delete the Job, and apply or sync again. {command} has more."
        )
        return [Finding("failing", [about], f"its Job failed: {result.message}", remedy, True, result.code)]
    if job["spec"].get("suspend"):
        return [Finding("failing", [about], "its Job is suspended.", "Set its spec.suspend to false.")]
    if line := doing(snapshot, job).message:
        first = "A first migration takes a few minutes. " if about == "setup" else ""
        remedy = f"{first}{logs_command(snapshot, f'job/{name_of(job)}')} shows whether it gets on."
        at_work = Finding("waiting", [about], f"its Job is at work: {line}", remedy)
    else:
        at_work = _in_time(snapshot, job, "not finished yet.")
    return _held_up(snapshot, job) or [at_work]


def _of_launched_pods(snapshot: Snapshot) -> Iterator[Finding]:
    """A playbook's pod may ask for any image and any room, so its trouble is not the stack's."""
    for pod in snapshot.own("Pod"):
        is_stuck = pod_role(pod) == "job" and pod["status"].get("phase") == "Pending" and not is_leaving(pod)
        if is_stuck and (finding := why_not(snapshot, name_of(pod), pod)) and finding.level == "failing":
            remedy = "Check the job's execution environment and container group. See docs/guides/jobs.md."
            yield replace(finding, level="warning", remedy=remedy)


def _of_missing_parts(snapshot: Snapshot) -> Iterator[Finding]:
    """With the stack's files, `git.py` finds these and more."""
    parts = [("Deployment", f"{snapshot.name}-web"), ("Deployment", f"{snapshot.name}-task")]
    parts += [
        ("ConfigMap", roster_name(snapshot.name)),
        *(("Job", name) for name in sorted(snapshot.roster.get("data") or ())),
    ]
    for kind, name in parts:
        if not snapshot.get(kind, name) and not snapshot.is_forbidden(name):
            yield Finding("waiting", [f"{kind} {name}"], "it is not in the cluster.", "Apply or sync the stack.")


def workload_findings(snapshot: Snapshot) -> list[Finding]:
    findings = [each for job in snapshot.own("Job") for each in _of_job(snapshot, job)]
    findings += [each for server in snapshot.controllers for each in _of_server(snapshot, server)]
    missing = _of_missing_parts(snapshot) if not snapshot.declared else ()
    findings = [_in_vain(snapshot, finding) for finding in without_echoes(findings)]
    return [*findings, *_of_launched_pods(snapshot), *missing]
