"""Finds stacks on disk and reads them."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from ...objects.identity import group_of
from ...problems import Document, FieldPath, Location, Problem, Report, SpecError
from ..resolving.resolve import resolve_stack
from ..stack import Stack
from .documents import AWX_GROUP, USE_IMPORT, flatten, is_object, wraps_awx
from .yaml_reader import read_file

STACKS_FOLDER = "stacks"
DEFAULTS_FILE = "_defaults.yaml"
_SUFFIXES = (".yaml", ".yml", ".json")
_RESERVED = ("argocd", "flux")


def _refuse(path: Path, message: str) -> SpecError:
    return SpecError([Problem(message, (), Location(str(path)))])


def _entries(folder: Path) -> list[Path]:
    try:
        return sorted(path for path in folder.iterdir() if not path.name.startswith((".", "_")))
    except OSError as error:
        raise _refuse(folder, f"cannot be listed ({error.strerror}); check the path") from None


def _files(folder: Path) -> list[Path]:
    return [path for path in _entries(folder) if path.suffix.lower() in _SUFFIXES and not path.is_dir()]


def _is_awx(document: Document) -> bool:
    return isinstance(document.data, dict) and document.kind == "AWX"


def _has_awx(file: Path) -> bool:
    try:
        return any(map(_is_awx, flatten(read_file(file, []))))
    except SpecError:
        return True  # Reading it as a stack will say what is wrong.


def _holds_stacks(folder: Path) -> bool:
    absolute = Path(os.path.abspath(folder))
    if absolute.name == STACKS_FOLDER or (folder / DEFAULTS_FILE).exists():
        return True
    return absolute.parent.name != STACKS_FOLDER and all(map(_has_awx, _files(folder)))


def stack_id(path: Path) -> str:
    return Path(os.path.abspath(path)).name if path.is_dir() else path.stem


def find_stacks(paths: Sequence[Path]) -> list[Path]:
    """The stack files and stack folders that the paths are or hold."""
    found: dict[str, Path] = {}
    for path in paths:
        members = [path]
        if path.is_dir() and _holds_stacks(path):
            members = sorted(_files(path) + [entry for entry in _entries(path) if entry.is_dir() and _files(entry)])
            if not members:
                raise _refuse(path, "holds no stack; add a .yaml file with a `kind: AWX` resource")
        for member in members:
            name = stack_id(member)
            if name in _RESERVED:
                raise _refuse(member, f"the output folder {name} is taken; give the stack another name")
            if found.setdefault(name, member).resolve() != member.resolve():
                raise _refuse(member, f"has the same name as {found[name]}; rename one")
    return list(found.values())


def _merge(defaults: Document, source: Document, path: FieldPath, under: Any, over: Any) -> Any:
    """Maps merge key by key. Anything else in the stack, null included, replaces the default."""
    if not (isinstance(under, dict) and isinstance(over, dict)):
        return over
    for key, value in under.items():
        where = (*path, key)
        if key in over:
            over[key] = _merge(defaults, source, where, value, over[key])
        else:
            over[key] = value
            source.locations |= {p: at for p, at in defaults.locations.items() if p[: len(where)] == where}
    return over


def _apply_defaults(file: Path, source: Document, report: Report) -> None:
    for defaults in reversed(read_file(file, report.errors)):
        data = defaults.data
        if not isinstance(data, dict) or not isinstance(data.get("spec") or {}, dict):
            report.error(defaults, "", "must be a map with one key, spec, that holds the shared fields")
            continue
        for key in data.keys() - {"spec", "apiVersion", "kind"}:
            report.error(defaults, (key,), "only spec is shared; indent this under spec, or move it to the stacks")
        source.data["spec"] = _merge(defaults, source, ("spec",), data.get("spec"), source.data.get("spec") or {})


def _the_awx(path: Path, documents: list[Document], report: Report) -> Document:
    resources = [document for document in documents if _is_awx(document)]
    for extra in resources[1:]:
        report.error(extra, "kind", "a stack has one AWX; move this one to a stack of its own")
    if resources:
        if group_of(resources[0].data) != AWX_GROUP:
            report.error(resources[0], "apiVersion", f"must be {AWX_GROUP}/v1beta1")
        return resources[0]
    for document in documents:
        if wraps_awx(document.data):
            raise SpecError([document.problem("", f"this {document.kind} is not a stack; {USE_IMPORT}")])
    report.raise_errors()
    if documents:
        remedy = "add one, or put this file in a stack folder beside its AWX"
        raise SpecError([documents[0].problem("", f"the stack has no `kind: AWX` resource; {remedy}")])
    raise _refuse(path, "is empty; add a `kind: AWX` resource")


def read_stack(path: Path) -> Stack:
    """Read a stack file or folder. Raises only if checking cannot go on; other errors are in its report."""
    report = Report()
    documents: list[Document] = []
    unreadable: list[Problem] = []
    for file in _files(path) if path.is_dir() else [path]:
        try:
            documents += [d for d in flatten(read_file(file, report.errors)) if is_object(d, report)]
        except SpecError as error:
            unreadable += error.problems
    if unreadable:
        raise SpecError(report.errors + unreadable)
    source = _the_awx(path, documents, report)
    defaults = Path(os.path.normpath(path / os.pardir / DEFAULTS_FILE))
    if defaults.is_file():
        _apply_defaults(defaults, source, report)
    return resolve_stack(stack_id(path), source, [d for d in documents if not _is_awx(d)], report)


def stack_of_documents(name: str, documents: list[Document]) -> Stack:
    """The same for documents that are in no file."""
    report = Report()
    objects = [document for document in documents if is_object(document, report)]
    return resolve_stack(name, _the_awx(Path(name), objects, report), [d for d in objects if not _is_awx(d)], report)


def load_stack(path: str | os.PathLike[str]) -> Stack:
    """Read a stack file or folder, to pass to `Awx`. Raises SpecError with every problem in it."""
    stack = read_stack(Path(path))
    stack.report.raise_errors()
    return stack
