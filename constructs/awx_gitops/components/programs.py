"""The ConfigMap of the programs and scripts that the stack's pods run."""

from collections.abc import Iterable

from ..objects.manifests import manifest
from ..objects.names import FLUX
from ..objects.workloads import pod_template
from ..pods.programs import programs_name, runtime_file
from ..problems import Json
from ..spec.stack import Stack


def programs(stack: Stack, objects: Iterable[Json]) -> list[Json]:
    """The ConfigMap, with just the files that the objects mount."""
    name = programs_name(stack)
    theirs = {volume["name"] for volume in (*stack.spec.extra_volumes, *stack.spec.postgres_extra_volumes)}
    files = {
        item["key"]
        for template in filter(None, map(pod_template, objects))
        for volume in template["spec"].get("volumes", ())
        if volume.get("configMap", {}).get("name") == name and volume["name"] not in theirs
        for item in volume["configMap"].get("items", ())
    }
    data = {file: runtime_file(file) for file in sorted(files)}
    return [manifest(stack, "v1", "ConfigMap", name, annotations={f"{FLUX}/substitute": "disabled"}, data=data)]
