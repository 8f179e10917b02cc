"""Workloads that have left the stack, but not the cluster. Their trouble is no longer the stack's."""

from dataclasses import replace

from ...kube.identity import describe
from ...kube.names import LASTING_KINDS, WORKLOADS
from ...kube.objects import annotation, name_of, owners_of
from ...kube.workloads import pod_role
from ...problems import Json
from .pods import kubectl_command
from .report import Finding
from .snapshot import Snapshot


def _finding(snapshot: Snapshot, workload: Json) -> Finding:
    command = kubectl_command(snapshot, "delete", workload["kind"].lower(), name_of(workload))
    # Not at once: after a change of version with no upgrade, AWX still runs on the server that has left.
    remedy = f"Once the stack is well, run {command}. No claim goes with it."
    return Finding(
        "warning", [describe(workload)], f"{name_of(workload)} has left the stack, and was not pruned.", remedy
    )


def set_leftovers_aside(snapshot: Snapshot) -> tuple[Snapshot, list[Finding]]:
    """The snapshot without them and their runs, and a warning for each."""
    if not (listed := annotation(snapshot.roster, WORKLOADS)):
        return snapshot, []
    left = [obj for obj in snapshot.own(*LASTING_KINDS) if pod_role(obj) and describe(obj) not in listed.splitlines()]
    uids = {obj["metadata"]["uid"] for obj in left}
    kept = [
        obj
        for obj in snapshot.objects
        if uids.isdisjoint(each.get("uid") for each in (obj["metadata"], *owners_of(obj)))
    ]
    return replace(snapshot, objects=kept), [_finding(snapshot, obj) for obj in left]
