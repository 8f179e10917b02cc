"""The fields of `gitops.patches`."""

from typing import Annotated, Any

from pydantic import AfterValidator

from ...objects.scalars import plain
from .model import Model
from .types import OneOf, Text, matching, option

Pointer = Annotated[Text, matching(r"(?:/(?:[^~]|~[01])*)", "a JSON pointer such as /spec/replicas")]


class Operation(Model):
    keeps_empty = ("value",)

    op: Annotated[str, OneOf("add", "remove", "replace", "move", "copy", "test")] = option(..., "What to do.")
    path: Pointer = option(..., "Where.")
    value: Annotated[Any, AfterValidator(plain)] = option(None, "For add, replace and test.")
    source: Pointer | None = option(None, "For move and copy.", alias="from")


class Target(Model):
    kind: Text = option(..., "The kind to patch.")
    name: Text = option("*", "Its name; `*` matches anything. A Job goes by its name without the hash.")


class Patch(Model):
    target: Target = option(..., "The objects to patch. It must match at least one.")
    patch: list[Operation] = option(..., "JSON patch operations.")
