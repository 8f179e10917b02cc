"""Makes each pod's template depend on exactly the configuration that the pod uses."""

from ..objects.identity import digest
from ..objects.names import FOLLOWS, NAME_LABEL
from ..objects.secrets import produced_name
from ..objects.workloads import pod_template, references
from ..pods.programs import roster_name
from ..problems import Json
from ..spec.stack import Stack

_CHECKSUM = "awx-gitops/given-inputs"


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


def _name_jobs(ours: list[Json], roster: Json) -> None:
    templates = {f"{found['kind']}/{found['metadata']['name']}": pod_template(found) for found in ours}
    for job in (found for found in ours if found["kind"] == "Job"):
        annotations = job["spec"]["template"].get("metadata", {}).get("annotations", {})
        if FOLLOWS in annotations:
            annotations[f"{FOLLOWS}-revision"] = digest(
                [templates.get(name) for name in annotations[FOLLOWS].split(",")]
            )
        job["metadata"]["name"] = hashed_name(job)
        roster.setdefault("data", {})[job["metadata"]["name"]] = ""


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
    _name_jobs(ours, config_maps[roster_name(stack)])
