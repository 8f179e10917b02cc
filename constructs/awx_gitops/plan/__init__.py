"""What a change will do to a cluster, worked out from the old and the new output alone."""

from dataclasses import dataclass, field

from ..delivery.output import Files, stack_of
from ..objects.identity import describe
from ..objects.retention import is_retained
from ..objects.workloads import pod_template
from .immutable import growth, refused_changes
from .installed import Installed
from .stranding import Hazard, stranded_data


@dataclass
class StackPlan:
    stack: str
    status: str  # added, changed, removed or unchanged
    added: list[str] = field(default_factory=list)
    changed: list[str] = field(default_factory=list)
    removed: list[str] = field(default_factory=list)
    restarts: list[str] = field(default_factory=list)
    jobs: list[str] = field(default_factory=list)
    may_migrate: bool = False
    replaces_data: bool = False
    retained: list[str] = field(default_factory=list)
    grown: list[str] = field(default_factory=list)
    unsafe: list[Hazard] = field(default_factory=list)


def _compare(name: str, old: Installed, new: Installed) -> StackPlan:
    plan = StackPlan(name, "changed" if old.objects and new.objects else "added" if new.objects else "removed")
    for key, found in new.objects.items():
        before = old.objects.get(key)
        if before is None and found["kind"] == "Job":
            plan.jobs.append(found["metadata"]["name"])
            plan.replaces_data |= "awx-gitops/restores" in found["metadata"].get("annotations", {})
        elif before is None:
            plan.added.append(describe(found))
        elif before != found:
            plan.changed.append(describe(found))
            if growth(before, found) > 0:
                plan.grown.append(found["metadata"]["name"])
            plan.unsafe += [Hazard("immutable", what, remedy) for what, remedy in refused_changes(before, found)]
            runs_pods = (
                found["kind"] in ("Deployment", "StatefulSet", "DaemonSet") and before["spec"].get("replicas") != 0
            )
            if runs_pods and pod_template(before) != pod_template(found):
                plan.restarts.append(found["metadata"]["name"])
    for key, found in old.objects.items():
        # A Job under a new hash has only been replaced, and what is retained does not go.
        replaced = found["kind"] == "Job" and key[-1].rpartition("-")[0] in {j.rpartition("-")[0] for j in plan.jobs}
        if key not in new.objects and not replaced and not is_retained(found) and found["kind"] != "Namespace":
            plan.removed.append(describe(found))
    sets_up = any(job.rpartition("-")[0] == f"{new.name}-setup" for job in plan.jobs)
    # A floating tag can bring a new schema without any change here.
    new_schema = old.setup_image != new.setup_image or new.setup_image_floats or plan.replaces_data
    plan.may_migrate = sets_up and new_schema
    plan.retained = sorted(old.retained | new.retained)
    if old.name:
        plan.unsafe = stranded_data(old, new) + plan.unsafe
    return plan


def _by_stack(files: Files) -> dict[str, Files]:
    stacks: dict[str, Files] = {}
    for path, text in files.items():
        stacks.setdefault(stack_of(path), {})[path] = text
    return stacks


def make_plan(old_files: Files, new_files: Files) -> list[StackPlan]:
    old, new = _by_stack(old_files), _by_stack(new_files)
    return [
        StackPlan(name, "unchanged")
        if old.get(name) == new.get(name)
        else _compare(name, Installed(old.get(name, {})), Installed(new.get(name, {})))
        for name in sorted(old | new)
    ]
