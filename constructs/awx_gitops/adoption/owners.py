"""Finds what delivers the install today, and whether that is suspended.

An owner that is not would revive the operator and the AWX resource. Owners are only ever read, since most are in
another namespace.
"""

import json
import shlex
from dataclasses import dataclass

from ..objects.names import ARGO_OPTIONS
from ..objects.retention import PROTECTION
from ..problems import Json
from ..tools.kubectl import Kubectl, resource_of
from .install import Install, name_of

ARGO, HELM = "Argo CD Application", "Helm release"
KUSTOMIZATION, HELM_RELEASE = "Flux Kustomization", "Flux HelmRelease"
_RESOURCES = {
    ARGO: "applications.argoproj.io",
    KUSTOMIZATION: "kustomizations.kustomize.toolkit.fluxcd.io",
    HELM_RELEASE: "helmreleases.helm.toolkit.fluxcd.io",
}
_FLUX_LABELS = {KUSTOMIZATION: "kustomize.toolkit.fluxcd.io", HELM_RELEASE: "helm.toolkit.fluxcd.io"}


@dataclass(frozen=True)
class Mark:
    """What an object's metadata says about who tracks it."""

    kind: str
    name: str
    namespace: str = ""
    # Many things set the label by which Argo CD can track, so it counts only if there is such an Application.
    certain: bool = True

    @property
    def key(self) -> tuple[str, str]:
        return self.kind, self.name


def marks_of(found: Json) -> list[Mark]:
    labels, annotations = (found["metadata"].get(section) or {} for section in ("labels", "annotations"))
    marks = [
        Mark(kind, labels[f"{prefix}/name"], labels.get(f"{prefix}/namespace", ""))
        for kind, prefix in _FLUX_LABELS.items()
        if f"{prefix}/name" in labels
    ]
    if (release := annotations.get("meta.helm.sh/release-name")) and "helm.toolkit.fluxcd.io/name" not in labels:
        marks.append(Mark(HELM, release, annotations.get("meta.helm.sh/release-namespace", "")))
    tracked = annotations.get("argocd.argoproj.io/tracking-id", "").partition(":")[0]
    certain = tracked or labels.get("argocd.argoproj.io/instance")
    if application := certain or labels.get("app.kubernetes.io/instance"):
        namespace, _, name = application.rpartition("_")
        marks.append(Mark(ARGO, name, namespace, bool(certain)))
    return marks


# Each owner's objects. None if they cannot be read from here.
Owners = dict[Mark, list[Json] | None]


class _Finder:
    def __init__(self, kubectl: Kubectl) -> None:
        self.kubectl = kubectl
        self.listed: dict[str, list[Json] | None] = {}
        self.owners: Owners = {}

    def _look_up(self, mark: Mark) -> list[Json] | None:
        if mark.kind == HELM:
            selector = f"--selector=owner=helm,name={mark.name}"
            result = self.kubectl.attempt("get", "secrets", selector, "--output=name", namespace=mark.namespace)
            return None if result.returncode else [{"record": line} for line in result.stdout.split()]
        if mark.kind not in self.listed:
            self.listed[mark.kind] = self.kubectl.everywhere(_RESOURCES[mark.kind])
        # One that is not here may be in a cluster that manages this one.
        return [
            found
            for found in self.listed[mark.kind] or ()
            if name_of(found) == mark.name and mark.namespace in ("", found["metadata"]["namespace"])
        ] or None

    def add(self, mark: Mark) -> None:
        if mark in self.owners:
            return
        objects = self._look_up(mark)
        if objects or mark.certain:
            self.owners[mark] = objects
        # An app of apps would turn automatic syncing on again. `flux suspend` outlasts its parent.
        for application in (objects or ()) if mark.kind == ARGO else ():
            for parent in marks_of(application):
                if parent.kind != HELM:
                    self.add(parent)


def find_owners(install: Install, operators: list[Json]) -> Owners:
    finder = _Finder(install.kubectl)
    for found in (*install.resources, *operators):
        for mark in marks_of(found):
            finder.add(mark)
    for found in (*install.all("Namespace"), *install.holdings):
        for mark in marks_of(found):
            # A release that holds only a Secret, such as an external database's, stays as it is.
            if mark.kind not in (HELM, HELM_RELEASE):
                finder.add(mark)
    return finder.owners


def is_tracked(found: Json, owners: Owners) -> bool:
    return bool({mark.key for mark in marks_of(found)} & {owner.key for owner in owners})


def protection(found: Json) -> dict[str, str]:
    """The annotations that a live object still needs, so that no owner prunes it."""
    present = found["metadata"].get("annotations") or {}
    wanted = dict(PROTECTION)
    for key in (ARGO_OPTIONS, "argocd.argoproj.io/compare-options"):
        theirs = [option.strip() for option in present.get(key, "").split(",")]
        kept = [option for option in theirs if option and not option.startswith(("Prune=", "Delete="))]
        options = dict.fromkeys([*kept, *wanted[key].split(",")])
        wanted[key] = present[key] if set(theirs) == set(options) else ",".join(options)
    if "meta.helm.sh/release-name" in present:
        wanted["helm.sh/resource-policy"] = "keep"
    return {key: value for key, value in wanted.items() if present.get(key) != value}


def _argo_blocker(kubectl: Kubectl, application: Json) -> str | None:
    metadata = application["metadata"]
    automated = (application["spec"].get("syncPolicy") or {}).get("automated")
    if metadata.get("deletionTimestamp"):
        return "is being deleted, and may take the install with it. Remove its finalizers."
    if automated is not None and automated.get("enabled") is not False:
        for parent in metadata.get("ownerReferences", ()):
            if parent["kind"] == "ApplicationSet":
                return f"syncs automatically. Turn that off in the ApplicationSet {parent['name']}."
        patch = json.dumps({"spec": {"syncPolicy": {"automated": None}}}, separators=(",", ":"))
        arguments = ("patch", resource_of(application), "--type=merge", "--patch", patch)
        return f"syncs automatically. Suspend it:\n{kubectl.shown(*arguments, namespace=metadata['namespace'])}"
    if application.get("operation"):
        return "is in the middle of a sync. Wait for that, or terminate it."
    return None


def _flux_blocker(kubectl: Kubectl, found: Json) -> str | None:
    if found["spec"].get("suspend"):
        return None
    namespace = f"--namespace={found['metadata']['namespace']}"
    command = ["flux", *kubectl.flags, namespace, "suspend", found["kind"].lower(), name_of(found)]
    return f"is not suspended. Suspend it:\n{shlex.join(command)}"


def _helm_blocker(kubectl: Kubectl, mark: Mark) -> str:
    # `helm uninstall` goes by its own record, so no annotation on a live object protects that.
    forget = kubectl.shown("delete", "secrets", f"--selector=owner=helm,name={mark.name}", namespace=mark.namespace)
    return (
        "would revive the operator if upgraded, and delete what it holds if uninstalled. Save `helm get values` and "
        f"`helm get manifest`, then have Helm forget it, which leaves its objects:\n{forget}"
    )


def _unprotected_volumes(install: Install, owners: Owners) -> list[str]:
    blockers: list[str] = []
    claimed = {claim["spec"].get("volumeName") for claim in install.all("PersistentVolumeClaim")}
    for volume in (install.kubectl.everywhere("persistentvolumes") or ()) if owners and any(claimed) else ():
        if name_of(volume) in claimed and is_tracked(volume, owners) and (missing := protection(volume)):
            pairs = [f"{key}={value}" for key, value in missing.items()]
            command = install.kubectl.shown("annotate", "--overwrite", resource_of(volume), *pairs)
            blockers.append(f"The volume {name_of(volume)} would be pruned. It is in no namespace, so run:\n{command}")
    return blockers


def owner_blockers(install: Install, owners: Owners, suspended: tuple[str, ...]) -> list[str]:
    kubectl, blockers = install.kubectl, []
    for mark, objects in owners.items():
        reasons: list[str | None] = []
        if objects is None and mark.name not in suspended:
            reasons.append(
                "tracks this install, but cannot be read here. If it is gone, or once you have suspended it where it "
                f"is, pass --suspended {mark.name}"
            )
        elif objects and mark.kind == HELM:
            reasons.append(_helm_blocker(kubectl, mark))
        elif objects:
            reasons += [(_argo_blocker if mark.kind == ARGO else _flux_blocker)(kubectl, each) for each in objects]
        blockers += [f"The {mark.kind} {mark.name} {reason}" for reason in reasons if reason]
    return [*dict.fromkeys(blockers), *_unprotected_volumes(install, owners)]
