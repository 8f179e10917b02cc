"""Finds the Helm values inside a Flux HelmRelease or an Argo CD Application."""

import re
from typing import Any

from ..problems import Document, FieldPath, Json, Location, Report, SpecError
from ..spec.reading.yaml_reader import read_yaml

_STEP = re.compile(r"((?:\\\.|[^.\[])+)|\[([0-9]{1,3})\]")


def as_map(value: object) -> Json:
    return value if isinstance(value, dict) else {}


def _overlay(values: Document, other: Document, path: FieldPath = ()) -> None:
    """Merge as Helm does: maps key by key, and the later value otherwise."""
    under, over = values.part(*path).data, other.part(*path).data
    for key, value in over.items():
        if isinstance(under.get(key), dict) and isinstance(value, dict):
            _overlay(values, other, (*path, key))
        else:
            under[key] = value
    values.locations |= other.locations


def _set_parameter(values: Document, parameter: Document) -> None:
    """One of Helm's --set values, such as AWX.spec.ee_images[0].name."""
    steps = [key.replace("\\.", ".") or int(index) for key, index in _STEP.findall(str(parameter.data.get("name")))]
    holder: Any = values.data
    for depth, step in enumerate(steps):
        values.locations.setdefault(tuple(steps[: depth + 1]), parameter.locate(()))
        if isinstance(step, int) != isinstance(holder, list):
            raise SpecError([parameter.problem("name", "does not fit the values set before it; correct it")])
        if isinstance(step, int):
            holder += [None] * (step + 1 - len(holder))
        else:
            holder.setdefault(step, None)
        if depth == len(steps) - 1:
            text = parameter.data.get("value")
            holder[step] = {"true": True, "false": False}.get(text, text) if isinstance(text, str) else text
        elif not isinstance(holder[step], dict | list):
            holder[step] = [] if isinstance(steps[depth + 1], int) else {}
        holder = holder[step]


def _from_text(text: Document) -> list[Document]:
    at = text.locate(())
    try:
        documents = read_yaml(text.data, at.file)
    except SpecError as error:
        raise SpecError(text.problem((), p.message, p.location.line) for p in error.problems) from None
    for document in documents:
        document.locations = {p: Location(at.file, at.line + inner.line) for p, inner in document.locations.items()}
    return documents


def _application_values(application: Document, report: Report) -> Document:
    values, spec = Document({}, {(): application.locate(())}), as_map(application.data.get("spec"))
    paths: list[FieldPath] = [("spec", "source")] if "source" in spec else []
    if isinstance(spec.get("sources"), list):
        paths += [("spec", "sources", index) for index in range(len(spec["sources"]))]
    for path in paths:
        if not as_map(as_map(application.part(*path).data).get("helm")):
            continue
        helm = application.part(*path, "helm")
        for key in helm.data.keys() & {"valueFiles", "fileParameters"}:
            report.warn(helm, (key,), "left out: these values are in other files; import those too")
        # Argo CD reads values only if there is no valuesObject.
        layers = [helm.part("valuesObject")] if helm.data.get("valuesObject") else []
        if not layers and isinstance(helm.data.get("values"), str):
            layers = _from_text(helm.part("values"))
        for layer in layers:
            if isinstance(layer.data, dict):
                _overlay(values, layer)
        parameters = helm.data.get("parameters")
        for index, parameter in enumerate(parameters if isinstance(parameters, list) else ()):
            if isinstance(parameter, dict):
                _set_parameter(values, helm.part("parameters", index))
    return values


def unwrap(document: Document, report: Report) -> tuple[Document, str | None]:
    """A wrapper's values and the namespace that it installs into. Any other document is returned as it is."""
    data = as_map(document.data)
    spec = as_map(data.get("spec"))
    if data.get("kind") == "Application":
        return _application_values(document, report), as_map(spec.get("destination")).get("namespace")
    if data.get("kind") != "HelmRelease":
        return document, None
    for key in sorted(spec.keys() & {"valuesFrom", "postRenderers"}):
        report.warn(document, ("spec", key), "left out: carry what it sets over by hand")
    values = document.part("spec", "values") if spec.get("values") else Document({})
    return values, spec.get("targetNamespace") or as_map(data.get("metadata")).get("namespace")
