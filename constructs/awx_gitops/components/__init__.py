"""One builder for each component. A builder takes a resolved stack and returns plain objects."""

from collections.abc import Callable

from ..spec.problems import Json
from ..spec.stack import Stack
from ..spec.yaml_reader import plain
from . import (
    backup,
    config,
    ingress,
    mesh,
    metrics,
    monitoring,
    network,
    postgres,
    projects,
    restore,
    secrets,
    service,
    setup,
    task,
    web,
)
from .extras import extras
from .images import move_to_registry, warn_of_public_images
from .objects import describe, identity
from .patches import apply_patches
from .programs import programs
from .promises import broken_promises
from .revisions import stamp

Components = dict[str, list[Json]]

# Each name is that of an output file, and of a part of the Awx construct. A builder's first object is its main one.
BUILDERS: dict[str, Callable[[Stack], list[Json]]] = {
    "config": config.config,
    "secrets": secrets.secrets,
    "postgres": postgres.postgres,
    "projects": projects.projects,
    "setup": setup.setup,
    "backup": backup.backup,
    "restore": restore.restore,
    "web": web.web,
    "task": task.task,
    "service": service.service,
    "ingress": ingress.ingress,
    "mesh": mesh.mesh,
    "metrics": metrics.metrics,
    "network": network.network,
    "monitoring": monitoring.monitoring,
}


def objects_of(components: Components) -> list[Json]:
    return [found for objects in components.values() for found in objects]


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
    ours: Components = {name: plain(builder(stack)) for name, builder in BUILDERS.items()}
    ours["programs"] = programs(stack, objects_of(ours))
    given = extras(stack)
    _check_objects(stack, objects_of(ours), objects_of(given))
    everything = objects_of(ours | given)
    apply_patches(stack, everything)
    stack.report.raise_errors()
    move_to_registry(stack, everything)
    warn_of_public_images(stack, everything)
    stamp(stack, objects_of(ours), objects_of(given))
    return {name: objects for name, objects in (ours | given).items() if objects}
