"""Sorts the entries of one folder by what they are to us."""

import os
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from ...problems import Problem, SpecError, about_file

KUSTOMIZATIONS = ("kustomization.yaml", "kustomization.yml", "Kustomization")
SUFFIXES = (".yaml", ".yml", ".json")
_DEFAULTS = re.compile(r"_defaults\.(ya?ml|json)", re.IGNORECASE)
_NEARLY_DEFAULTS = re.compile(r"_+defa.*(?<!~)", re.IGNORECASE)
_NEVER_INPUT = re.compile(r"README.*|LICEN[CS]E.*|(CODE)?OWNERS|Makefile|.*(\.(md|rst|adoc|sh)|~)", re.IGNORECASE)


@dataclass
class Folder:
    path: Path
    # Stack files: YAML and JSON, apart from the next two.
    files: list[Path] = field(default_factory=list)
    defaults: list[Path] = field(default_factory=list)
    kustomizations: list[Path] = field(default_factory=list)
    folders: list[Path] = field(default_factory=list)
    # Files that we cannot read, though they may have been meant as input.
    others: list[Path] = field(default_factory=list)


def is_hidden(name: str) -> bool:
    return name.startswith((".", "_"))


def is_defaults(name: str) -> bool:
    return _DEFAULTS.fullmatch(name) is not None


def listed(path: Path) -> Folder:
    folder = Folder(path)
    try:
        entries = sorted(os.scandir(path), key=lambda entry: entry.name)
    except OSError as error:
        raise SpecError([about_file(path, f"cannot be listed ({error.strerror}); check the path")]) from None
    for entry in entries:
        name = entry.name
        if is_defaults(name):
            folder.defaults.append(path / name)
        elif is_hidden(name):
            folder.others += [path / name] if _NEARLY_DEFAULTS.fullmatch(name) and entry.is_file() else []
        elif entry.is_dir():
            # A link to a folder above would never end.
            if not (entry.is_symlink() and _is_above(path / name)):
                folder.folders.append(path / name)
        elif name in KUSTOMIZATIONS:
            folder.kustomizations.append(path / name)
        elif name.lower().endswith(SUFFIXES):
            folder.files.append(path / name)
        elif not _NEVER_INPUT.fullmatch(name):
            folder.others.append(path / name)
    return folder


def _is_above(link: Path) -> bool:
    target = link.resolve()
    return any(parent.resolve().is_relative_to(target) for parent in Path(os.path.abspath(link)).parents)


def all_files(path: Path) -> Iterator[Path]:
    """What may have been meant as input, in the folder and below it."""
    folder = listed(path)
    yield from folder.files + folder.kustomizations + folder.others
    for inner in folder.folders:
        yield from all_files(inner)


def passed_over(files: Iterable[Path], remedy: str = "") -> list[Problem]:
    def warning(file: Path) -> Problem:
        if is_hidden(file.name):
            return about_file(file, "is not read; if it holds defaults, name it _defaults.yaml")
        way_in = remedy or "if it is meant as input, end its name in .yaml"
        return about_file(file, f"is not read; {way_in}, or start its name with _ to end this warning")

    return [warning(file) for file in files]
