"""Makes each pod's template depend on exactly the configuration that the pod uses."""

from collections.abc import Iterator

from ..spec.problems import Json
from ..spec.secrets import produced_name
from ..spec.stack import Stack
from .objects import NAME_LABEL, containers_of, digest, pod_template

_CHECKSUM = "awx-gitops/given-inputs"


def references(template: Json) -> Iterator[tuple[str, str]]:
    """The kind and name of each Secret and ConfigMap that a pod reads."""
    for volume in template["spec"].get("volumes", ()):
        for source in (volume, *volume.get("projected", {}).get("sources", ())):
            if "secret" in source:
                yield "Secret", source["secret"].get("secretName") or source["secret"].get("name", "")
            if "configMap" in source:
                yield "ConfigMap", source["configMap"].get("name", "")
    for container in containers_of(template):
        for source in (
            *container.get("envFrom", ()),
            *(v.get("valueFrom", {}) for v in container.get("env", ())),
        ):
            for key, reference in source.items():
                if key.endswith("Ref") and key.startswith(("secret", "configMap")):
                    yield "Secret" if key.startswith("secret") else "ConfigMap", reference.get("name", "")


def _pin_files(template: Json, config_maps: dict[str, Json]) -> None:
    """Have each volume ask for an empty key named after its files' content.

    A change then rolls the pod. And if the pod comes before the new ConfigMap, the kubelet holds it back; a
    checksum annotation would let it start with the old files, for good.
    """
    for volume in template["spec"].get("volumes", ()):
        source = volume.get("configMap", {})
        if source.get("name") in config_maps and source.get("items"):
            data = config_maps[source["name"]].setdefault("data", {})
            revision = f"revision-{digest([data.get(item['key']) for item in source['items']])}"
            data[revision] = ""
            source["items"].append({"key": revision, "path": ".revision"})


def _content(given: Json) -> object:
    if given["kind"] in ("Secret", "ConfigMap"):
        return [given.get(key) for key in ("data", "stringData", "binaryData")]
    return [given.get("spec", {}).get(key) for key in ("encryptedData", "data", "dataFrom")]


def hashed_name(job: Json) -> str:
    """A Job's template is immutable, so another template must be another Job."""
    return f"{job['metadata']['labels'][NAME_LABEL]}-{digest(job['spec'])}"


def stamp(stack: Stack, ours: list[Json], given: list[Json]) -> None:
    config_maps = {found["metadata"]["name"]: found for found in ours if found["kind"] == "ConfigMap"}
    contents = {
        ("Secret", name) if (name := produced_name(found)) else (found["kind"], found["metadata"]["name"]): _content(
            found
        )
        for found in given
        if found["kind"] == "ConfigMap" or produced_name(found)
    }
    for workload in ours:
        template = pod_template(workload)
        if not template:
            continue
        _pin_files(template, config_maps)
        used = sorted(set(references(template)))
        if inputs := [contents[reference] for reference in used if reference in contents]:
            template.setdefault("metadata", {}).setdefault("annotations", {})[_CHECKSUM] = digest(inputs)
        if stack.spec.gitops.reloader and workload["kind"] in ("Deployment", "StatefulSet"):
            secrets = ",".join(name for kind, name in used if kind == "Secret")
            workload["metadata"].setdefault("annotations", {})["secret.reloader.stakater.com/reload"] = secrets
        if workload["kind"] == "Job":
            workload["metadata"]["name"] = hashed_name(workload)
