"""`gitops.settings`: AWX's settings as plain values, any of which may come from a Secret."""

import re
from collections.abc import Iterator
from typing import Annotated, Any

from pydantic import AfterValidator, ValidationError

from ...problems import FieldPath, Json, Problem, SpecError
from .model import Model, problems_of
from .types import Key, Name, PlainMap, option

SECRET_REFERENCE = "secretKeyRef"


class SecretKey(Model):
    name: Name = option(..., "The name of the Secret.")
    key: Key = option(..., "The key in that Secret whose text is the value.")


def is_secret(value: Any) -> bool:
    return isinstance(value, dict) and SECRET_REFERENCE in value


def _leaves(value: Any, path: FieldPath = ()) -> Iterator[tuple[FieldPath, Any]]:
    if isinstance(value, dict | list) and not (path and is_secret(value)):
        for step, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _leaves(item, (*path, step))
    else:
        yield path, value


def secret_key(value: Json) -> SecretKey:
    return SecretKey.model_validate(value[SECRET_REFERENCE])


def secret_keys(settings: Json) -> list[tuple[FieldPath, SecretKey]]:
    """Each value that is read from a Secret, with its place in the settings."""
    return [(path, secret_key(value)) for path, value in _leaves(settings) if is_secret(value)]


def _problems(settings: Json) -> Iterator[Problem]:
    for name in settings:
        if not re.fullmatch("[A-Z][A-Z0-9_]*", str(name)):
            yield Problem("is not a setting's name; write it like MAX_PAGE_SIZE, with any keys as a map", (name,))
    for path, value in _leaves(settings):
        if SECRET_REFERENCE.lower() in (str(step).lower().replace("_", "") for step in path[1:]):
            yield Problem(f"looks like a value from a Secret; spell it {SECRET_REFERENCE}", path[:-1])
        elif is_secret(value) and path[-1] == "valueFrom":
            yield Problem(f"would become a map; remove valueFrom, and put {SECRET_REFERENCE} in its place", path)
        elif is_secret(value) and len(value) > 1:
            yield Problem(f"has other keys beside {SECRET_REFERENCE}; remove them", path)
        elif is_secret(value):
            try:
                secret_key(value)
            except ValidationError as error:
                where = (*path, SECRET_REFERENCE)
                yield from (Problem(p.message, where + p.path) for p in problems_of(error, SecretKey))


def _checked(settings: Json) -> Json:
    if problems := list(_problems(settings)):
        raise SpecError(problems)
    return settings


class SettingsOptions(Model):
    """The part of `spec.gitops` that is about AWX's settings."""

    settings: Annotated[PlainMap, AfterValidator(_checked)] = option(
        {}, "AWX's settings by name, as plain values. Any value, at any depth, can be `{secretKeyRef: {name, key}}`."
    )
