"""One builder for each component. A builder takes a resolved stack and returns plain objects."""

from collections.abc import Callable

from ..objects.scalars import plain
from ..problems import Json
from ..spec.stack import Stack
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
from .programs import programs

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


def plain_components(stack: Stack) -> tuple[Components, Components]:
    """Our objects, and the user's."""
    ours: Components = {name: plain(builder(stack)) for name, builder in BUILDERS.items()}
    ours["programs"] = programs(stack, objects_of(ours))
    return ours, extras(stack)
