"""Applies `gitops.patches`."""

from fnmatch import fnmatchcase

from ..components import DELIVERY, Components
from ..objects.schemas import nearest
from ..problems import SpecError
from ..spec.stack import Stack
from .changes import checked, patched


def apply_patches(stack: Stack, drafts: Components) -> None:
    objects = [(found, name in DELIVERY) for name, of_component in drafts.items() for found in of_component]
    for index, patch in enumerate(stack.spec.gitops.patches):
        target, where = patch.target, ("gitops", "patches", index)
        of_kind = [pair for pair in objects if pair[0]["kind"].lower() == target.kind.lower()]
        matches = [pair for pair in of_kind if fnmatchcase(pair[0]["metadata"]["name"], target.name)]
        if not matches:
            names = sorted(found["metadata"]["name"] for found, _ in of_kind)
            kinds = {found["kind"] for found, _ in objects}
            hint = f"the stack has {', '.join(names)}" if names else nearest(target.kind, kinds)
            stack.error((*where, "target"), f"matches nothing; {hint}")
        operations = [operation.step() for operation in patch.patch]
        for found, delivers in matches:
            try:
                result = checked(found, patched(found, operations), delivers=delivers)
            except SpecError as error:
                stack.report.place(stack.source, ("spec", *where, "patch"), error)
            else:
                found.clear()
                found.update(result)
