"""Makes each pod's template depend on exactly the configuration that the pod uses."""

import functools
import hashlib
import json

from ..kube.identity import describe, digest, identity
from ..kube.names import FOLLOWS, FROZEN_LABEL, LASTING_KINDS, NAME_LABEL, WORKLOADS
from ..kube.scalars import plain
from ..kube.secrets import produced_name
from ..kube.workloads import config_map_sources, pod_template, references
from ..pods.programs import roster_name
from ..problems import Json
from ..spec.stack import Stack
from .freezing import freeze

_CHECKSUM = "awx-gitops/given-inputs"


def _annotations(template: Json) -> Json:
    annotations: Json = template.setdefault("metadata", {}).setdefault("annotations", {})
    return annotations


def _file_sources(volumes: list[Json], config_maps: dict[str, Json]) -> list[Json]:
    """The places where the volumes take chosen files from our ConfigMaps."""
    return [source for source in config_map_sources(volumes) if source["name"] in config_maps and source.get("items")]


def _pin_files(volume: Json, config_maps: dict[str, Json], frozen: list[str]) -> None:
    """Have the volume ask each ConfigMap for an empty key named after its files' content.

    A change then makes another pod. And if the pod comes before the new ConfigMap, the kubelet holds it back; a
    checksum annotation would let it start with the old files, for good.
    """
    sources = (source for source in _file_sources([volume], config_maps) if source["name"] not in frozen)
    for number, source in enumerate(sources):
        data = config_maps[source["name"]].setdefault("data", {})
        revision = f"revision-{digest([data.get(item['key']) for item in source['items']])}"
        data[revision] = ""
        source["items"].append({"key": revision, "path": f".revision{number or ''}"})


def _content(given: Json) -> object:
    if given["kind"] in ("Secret", "ConfigMap"):
        return [given.get(key) for key in ("data", "stringData", "binaryData")]
    return [given.get("spec", {}).get(key) for key in ("encryptedData", "data", "dataFrom")]


def _inputs(objects: list[Json]) -> dict[tuple[str, str], object]:
    """The content of each Secret and ConfigMap, by kind and name."""
    return {
        ("Secret", name) if name else ("ConfigMap", obj["metadata"]["name"]): _content(obj)
        for obj in objects
        if (name := produced_name(obj)) or obj["kind"] == "ConfigMap"
    }


@functools.cache
def _slow_digest(text: str) -> str:
    """More people may read a pod than a Secret, and a quick hash would let them try out guesses at a short value."""
    return hashlib.scrypt(text.encode(), salt=b"awx-gitops", n=2**14, r=8, p=1).hex()


def _own_secrets(ours: list[Json], used: list[tuple[str, str]]) -> list[str]:
    secrets = [obj for obj in ours if obj["kind"] == "Secret" and ("Secret", obj["metadata"]["name"]) in used]
    return [_slow_digest(json.dumps([identity(obj), _content(obj)], sort_keys=True)) for obj in secrets]


def _name_jobs(ours: list[Json], roster: Json, frozen: list[str]) -> None:
    """A Job's template is immutable, so another template must be another Job."""
    specs = {describe(obj): obj.get("spec") for obj in ours}
    specs[describe(roster)] = frozen
    for job in (obj for obj in ours if obj["kind"] == "Job"):
        annotations = job["spec"]["template"].get("metadata", {}).get("annotations", {})
        if FOLLOWS in annotations:
            followed = [specs.get(name.replace("/", " ")) for name in annotations[FOLLOWS].split(",")]
            annotations[f"{FOLLOWS}-revision"] = digest(followed)
        job["metadata"]["name"] = f"{job['metadata']['labels'][NAME_LABEL]}-{digest(job['spec'])}"
        roster.setdefault("data", {})[job["metadata"]["name"]] = ""


def stamp(stack: Stack, ours: list[Json], given: list[Json]) -> None:
    frozen = freeze(ours)
    config_maps = {obj["metadata"]["name"]: obj for obj in ours if obj["kind"] == "ConfigMap"}
    inputs = _inputs(plain(list(config_maps.values())) + given)
    for workload in ours:
        template = pod_template(workload)
        if not template:
            continue
        # What is not mounted file by file counts whole.
        volumes = template["spec"].get("volumes", [])
        by_file = _file_sources(volumes, config_maps)
        sources = (source for volume in volumes for source in volume.get("projected", {}).get("sources", [volume]))
        others = [source for source in sources if source.get("configMap") not in by_file]
        used = sorted(set(references({"spec": template["spec"] | {"volumes": others}})))
        if contents := [inputs[reference] for reference in used if reference in inputs] + _own_secrets(ours, used):
            _annotations(template)[_CHECKSUM] = digest(contents)
        for volume in volumes:
            _pin_files(volume, config_maps, frozen)
        secrets = ",".join(name for kind, name in used if kind == "Secret")
        if secrets and stack.spec.gitops.reloader and workload["kind"] in ("Deployment", "StatefulSet"):
            workload["metadata"].setdefault("annotations", {})["secret.reloader.stakater.com/reload"] = secrets
    roster = config_maps[roster_name(stack)]
    roster["metadata"].setdefault("annotations", {})[FROZEN_LABEL] = "".join(f"{name}\n" for name in frozen)
    lasting = sorted(describe(obj) for obj in ours if obj["kind"] in LASTING_KINDS)
    roster["metadata"]["annotations"][WORKLOADS] = "".join(f"{each}\n" for each in lasting)
    _name_jobs(ours, roster, frozen)
