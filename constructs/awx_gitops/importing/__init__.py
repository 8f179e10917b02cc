"""Turns the other forms that people keep an AWX in into a stack file."""

from pathlib import Path

from ..objects.scalars import plain, text_of
from ..problems import Document, Json, Location, Problem, Report, SpecError
from ..spec.fields import AwxSpec
from ..spec.reading.documents import AWX_GROUP, flatten
from ..spec.reading.yaml_reader import read_file
from .chart import from_values
from .wrappers import unwrap

_RENAMED = {"loadbalancer_annotations": "service_annotations", "extra_volume_mounts": "task_extra_volume_mounts"}


def _current_spec(resource: Document, report: Report) -> Json:
    """The spec under today's field names, without the fields that we do not know."""
    spec, given = {}, resource.data.get("spec") or {}
    if not isinstance(given, dict):
        raise SpecError([resource.problem("spec", "must be a map")])
    for field, value in given.items():
        name = field.removeprefix("tower_")
        if name != field:
            name = _RENAMED.get(name, name)
            if name == "ingress_type" and str(value).lower() in ("loadbalancer", "nodeport"):
                name = "service_type"
        if name not in AwxSpec.model_fields:
            report.warn(resource, ("spec", field), "left out: operator 2.19.1 has no such field")
        elif name != field and name in given:
            report.warn(resource, ("spec", field), f"left out: {name} is set too")
        else:
            # A version such as 7.10 must not come back as 7.1.
            spec[name] = text_of(value) if name.endswith("_version") and value is not None else value
    return spec


def _clean(resource: Document, namespace: str | None, report: Report) -> Json:
    given = resource.data.get("metadata")
    given = given if isinstance(given, dict) else {}
    metadata = {"name": given.get("name") or "awx", "namespace": given.get("namespace") or namespace}
    metadata["labels"] = given.get("labels")
    return {
        "apiVersion": f"{AWX_GROUP}/v1beta1",
        "kind": "AWX",
        "metadata": {key: value for key, value in metadata.items() if value},
        "spec": _current_spec(resource, report),
    }


def import_file(path: Path, report: Report) -> list[Json]:
    """The documents of the stack file. What is left out goes to the report as warnings."""
    resources: list[Json] = []
    beside: list[Json] = []
    for outer in flatten(read_file(path)):
        document, namespace = unwrap(outer, report)
        is_object = isinstance(document.data, dict) and "kind" in document.data
        inner = [document] if is_object else from_values(document, report)
        if not inner:
            report.warn(outer, "", "left out: it holds no AWX")
        for found in inner:
            if found.kind == "AWX":
                resources.append(_clean(found, namespace, report))
            elif found.kind == "Namespace":
                report.warn(found, "kind", "left out: deleting a Namespace deletes the data, so no stack has one")
            else:
                beside.append(found.data)
    if len(resources) != 1:
        message = f"holds {len(resources)} AWX definitions; give a file with exactly one"
        raise SpecError([Problem(message, (), Location(str(path)))])
    documents: list[Json] = plain(resources + beside)
    return documents
