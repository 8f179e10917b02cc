"""Makes the report on a snapshot."""

import re
from collections.abc import Iterable, Iterator

from ...installed.results import Result
from ...kube.images import Reference
from ...kube.names import NAME_LABEL
from ...kube.objects import has_ended, is_leaving, is_on_silent_node, label, name_of, running_containers
from ...kube.workloads import pod_role
from .claims import claim_findings, claims
from .content import content_findings, drift, staying
from .git import git_state
from .leftovers import set_leftovers_aside
from .messages import from_result
from .pods import doing
from .report import LEVELS, Finding, Jobs, Report
from .runs import last_restore, last_success, run_findings, runs, schedules
from .secrets import retained, secret_findings
from .service import scaled_away, service_findings
from .snapshot import Snapshot
from .workloads import components, main_container, workload_findings

_ACTIVITIES = {
    "restore": "a restore",
    "import": "an import",
    "upgrade": "an upgrade of PostgreSQL",
    "backup": "a backup",
    "verify": "a verification",
    "content": "applying the content",
}
_AFTER_UNINSTALL = (
    "Apply it to bring it back with what is retained, or delete that with `awx-gitops uninstall --purge`."
)
_RIGHT = re.compile(r'cannot (\w+) resource "([^"]+)"')


def _version(image: str) -> str:
    reference = Reference.parse(image)
    return reference.tag or reference.digest[:19] or "latest"


def _running_images(snapshot: Snapshot, *containers: str) -> Iterator[tuple[str, str]]:
    """The pod and image of each such container that runs, oldest first."""
    for pod in snapshot.own("Pod"):
        running = running_containers(pod) & {*containers}
        yield from ((name_of(pod), each["image"]) for each in pod["spec"]["containers"] if each["name"] in running)


def _versions(snapshot: Snapshot) -> dict[str, list[str]]:
    """What AWX and PostgreSQL say of themselves counts for more than a tag."""
    name, asked = snapshot.name, snapshot.awx or {}
    awx = list(_running_images(snapshot, f"{name}-web", f"{name}-task"))
    reported = {image: version for pod, image in awx if (version := asked.get("nodes", {}).get(pod))}
    servers = (snapshot.get("Pod", pod) for pod, _ in _running_images(snapshot, "postgres"))
    majors = [label(pod, NAME_LABEL).removeprefix("postgres-") for pod in servers if pod_role(pod) == "database"]
    by_part = {
        "awx": [reported.get(image) or _version(image) for _, image in awx],
        "postgres": [asked["postgres"]] if "postgres" in asked else majors,
        "redis": [_version(image) for _, image in _running_images(snapshot, "redis")],
        "ee": [_version(image) for _, image in _running_images(snapshot, f"{name}-ee")],
    }
    return {part: list(dict.fromkeys(versions)) for part, versions in by_part.items()}


def _under_way(snapshot: Snapshot) -> Iterator[str]:
    if web := snapshot.get("Deployment", f"{snapshot.name}-web"):
        new = main_container(snapshot, web["spec"]["template"])["image"]
        running = _running_images(snapshot, f"{snapshot.name}-web", f"{snapshot.name}-task")
        if old := next((image for _, image in running if image != new), None):
            names = (old, new) if _version(old) == _version(new) else (_version(old), _version(new))
            is_newer = Reference.parse(new).version > Reference.parse(old).version
            yield f"{'an upgrade' if is_newer else 'a change'} of AWX from {names[0]} to {names[1]}"
    for job in snapshot.own("Job"):
        part = snapshot.title(job).partition("-")[0]
        activity = _ACTIVITIES.get(part) or _ACTIVITIES.get(pod_role(job))
        if activity and not has_ended(job):
            said = doing(snapshot, job)
            yield f"{activity} (Job {name_of(job)})" + (
                f": {said.message}" if said.message and not said.is_wait else ""
            )


def _is_changing_data(snapshot: Snapshot) -> bool:
    at_work = (job for job in snapshot.own("Job") if snapshot.is_current(job) and not has_ended(job))
    return any(snapshot.title(job).partition("-")[0] in ("setup", "restore", "import", "upgrade") for job in at_work)


def _jobs(snapshot: Snapshot, draining_pods: list[str]) -> Jobs | None:
    if "jobs" not in (snapshot.awx or {}):
        return None
    rows = (snapshot.awx or {})["jobs"]
    running = [(node, count) for status, node, count in rows if status != "pending"]
    pending = sum(count for status, _, count in rows if status == "pending")
    return Jobs(
        sum(count for _, count in running), pending, sum(count for node, count in running if node in draining_pods)
    )


def _of_the_look(snapshot: Snapshot) -> Iterator[Finding]:
    if finding := from_result("task", Result(**(snapshot.awx or {}).get("waiting", {}))):
        yield finding
    if rights := {" ".join(match.groups()) if (match := _RIGHT.search(line)) else line for line in snapshot.forbidden}:
        reason = f"not everything could be read, since you may not {', '.join(sorted(rights))}."
        yield Finding(
            "unknown",
            ["your rights"],
            reason,
            "Ask the cluster's admin for that. See docs/guides/status.md#rights.",
            True,
        )
    for failure in snapshot.untried:
        yield Finding("unknown", ["status"], failure, "AWX could not be tried out. Try again.")
    for failure in snapshot.failed:
        yield Finding("warning", ["status"], failure, "Some figures are left out. Try again.")


def _merged(findings: Iterable[Finding]) -> list[Finding]:
    """Worst first, and each cause once, with all that it holds up."""
    merged: dict[tuple[str, str], Finding] = {}
    for finding in sorted(findings, key=lambda finding: LEVELS.index(finding.level)):
        first = merged.setdefault((finding.level, finding.reason), finding)
        first.about = list(dict.fromkeys([*first.about, *finding.about]))
    return list(merged.values())


def judge(snapshot: Snapshot) -> Report:
    snapshot, leftovers = set_leftovers_aside(snapshot)
    installed, left = snapshot.is_installed, [] if snapshot.is_installed else retained(snapshot)
    idle = bool(snapshot.controllers) and not any(server["spec"].get("replicas", 1) for server in snapshot.controllers)
    git, findings = git_state(snapshot)
    claim_rows = claims(snapshot)
    if installed:
        findings += [*claim_findings(snapshot, claim_rows, idle), *workload_findings(snapshot), *run_findings(snapshot)]
        findings += [*content_findings(snapshot), *secret_findings(snapshot, idle)]
        # While a Job sets up or replaces the data, that Job is the reason.
        if not idle and not _is_changing_data(snapshot):
            findings += [*scaled_away(snapshot), *service_findings(snapshot)]
    else:
        reason = f"there is no stack named {snapshot.name} in the namespace {snapshot.namespace}."
        remedy = _AFTER_UNINSTALL if left else "Check the context, or apply the stack."
        absent = Finding("waiting", ["stack"], reason, remedy)
        findings = [absent, *(finding for finding in findings if finding.about != ["Git"])]
    stopping = (pod for pod in snapshot.own("Pod") if pod_role(pod) == "task" and is_leaving(pod))
    draining = [name_of(pod) for pod in stopping if not is_on_silent_node(pod)]
    return Report(
        name=snapshot.name,
        namespace=snapshot.namespace,
        context=snapshot.context,
        time=snapshot.time,
        stack=snapshot.stack,
        installed=installed,
        idle=idle,
        versions=_versions(snapshot),
        components=components(snapshot),
        git=git,
        jobs=_jobs(snapshot, draining),
        draining_pods=draining,
        schedules=schedules(snapshot),
        last_backup=last_success(snapshot, "backup"),
        last_verified=last_success(snapshot, "verify"),
        last_restore=last_restore(snapshot),
        content=next(reversed(runs(snapshot, "content")), None),
        content_drift=drift(snapshot),
        content_left=staying(snapshot),
        under_way=list(_under_way(snapshot)),
        claims=claim_rows,
        retained=left,
        findings=_merged([*findings, *leftovers, *_of_the_look(snapshot)]),
    )
