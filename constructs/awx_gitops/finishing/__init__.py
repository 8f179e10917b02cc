"""The one pass that every object takes on its way out: patches, promises, the registry and hashes."""

from ..components import Components, objects_of, plain_components
from ..objects.identity import describe, identity
from ..problems import Json
from ..spec.stack import Stack
from .idle import idled
from .patches import apply_patches
from .promises import broken_promises
from .registry import move_to_registry, warn_of_public_images
from .revisions import stamp


def _check_objects(stack: Stack, ours: list[Json], given: list[Json]) -> None:
    documents = {identity(document.data): document for document in stack.extras}
    seen = set()
    for found in (*ours, *given):
        document = documents.get(identity(found), stack.source)
        if identity(found) in seen:
            remedy = "rename it, or change ours with gitops.patches"
            stack.report.error(document, "metadata.name", f"the stack has {describe(found)} twice; {remedy}")
        seen.add(identity(found))
        for promise in broken_promises(found):
            stack.report.error(document, "metadata", f"{describe(found)} {promise}")


def build(stack: Stack) -> Components:
    """The finished objects of each component that has any. Raises SpecError with all of the stack's problems."""
    ours, given = plain_components(stack)
    _check_objects(stack, objects_of(ours), objects_of(given))
    everything = objects_of(ours | given)
    apply_patches(stack, everything)
    stack.report.raise_errors()
    if stack.spec.idle_deployment:
        ours = {name: idled(objects) for name, objects in ours.items()}
    move_to_registry(stack, everything)
    warn_of_public_images(stack, everything)
    stamp(stack, objects_of(ours), objects_of(given))
    return {name: objects for name, objects in (ours | given).items() if objects}
