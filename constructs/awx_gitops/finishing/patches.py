"""Applies `gitops.patches`."""

from fnmatch import fnmatchcase

from ..objects.identity import describe
from ..objects.scalars import plain
from ..objects.schemas import conform_object, nearest
from ..objects.secrets import is_encrypted
from ..objects.workloads import containers_of, pod_template
from ..problems import FieldPath, Json, SpecError, dotted
from ..spec.fields.patches import Operation
from ..spec.stack import Stack
from .promises import broken_promises


def _pod_fault(workload: Json) -> str | None:
    """What the schema allows, but the API server does not."""
    template = pod_template(workload)
    if not template or not template["spec"]["containers"]:
        return "has no containers; keep its spec"
    claims = (claim.get("metadata", {}) for claim in workload["spec"].get("volumeClaimTemplates", ()))
    volumes = {volume.get("name") for volume in (*template["spec"].get("volumes", ()), *claims)}
    mounted = {mount["name"] for container in containers_of(template) for mount in container.get("volumeMounts", ())}
    if missing := sorted(mounted - volumes):
        return f"mounts {', '.join(missing)}, but has no such volume; add it in the same patch"
    return None


def _apply(stack: Stack, where: FieldPath, operations: list[Operation], found: Json) -> Json | None:
    import jsonpatch  # Most stacks have no patches.
    import jsonpointer

    patched: Json = plain(found)
    for index, operation in enumerate(operations):
        step = operation.model_dump(by_alias=True, exclude_unset=True)
        try:
            jsonpatch.apply_patch(patched, [plain(step)], in_place=True)
        except (jsonpatch.JsonPatchException, jsonpointer.JsonPointerException, TypeError, ValueError):
            # Their messages quote the object, which may be a Secret.
            message = f"cannot be applied to {describe(found)}; check path, value and from against the output"
            stack.error((*where, index), message)
            return None
    identity = ("apiVersion", "kind")
    if (
        any(patched.get(key) != found[key] for key in identity)
        or not isinstance(patched.get("metadata"), dict)
        or any(patched["metadata"].get(key) != found["metadata"].get(key) for key in ("name", "namespace"))
    ):
        stack.error(where, f"changes which object {describe(found)} is, and others refer to it; remove that")
        return None
    sops = {"sops": patched.pop("sops")} if is_encrypted(patched) else {}
    try:
        patched = conform_object(patched) | sops
    except SpecError as error:
        for problem in error.problems:
            stack.error(where, f"leaves {describe(found)} invalid at {dotted(problem.path)}: {problem.message}")
        return None
    broken = [promise for promise in broken_promises(patched, found) if promise not in broken_promises(found)]
    if pod_template(found) and (fault := _pod_fault(patched)):
        broken.append(fault)
    for promise in broken:
        stack.error(where, f"with it, {describe(found)} {promise}")
    return None if broken else patched


def apply_patches(stack: Stack, objects: list[Json]) -> None:
    for index, patch in enumerate(stack.spec.gitops.patches):
        target = patch.target
        of_kind = [found for found in objects if found["kind"].lower() == target.kind.lower()]
        matches = [found for found in of_kind if fnmatchcase(found["metadata"]["name"], target.name)]
        if not matches:
            names = sorted(found["metadata"]["name"] for found in of_kind)
            hint = f"the stack has {', '.join(names)}" if names else nearest(target.kind, {o["kind"] for o in objects})
            stack.error(("gitops", "patches", index, "target"), f"matches nothing; {hint}")
        for found in matches:
            if patched := _apply(stack, ("gitops", "patches", index, "patch"), patch.patch, found):
                found.clear()
                found.update(patched)
