"""Refuses secret values that are written out, since the content lands in a ConfigMap."""

import re
from collections.abc import Iterator
from typing import Any

from ...objects.schemas import nearest
from ...problems import FieldPath, SpecError
from ...runtime.content_kinds import KINDS
from ...runtime.content_kinds_jobs import NODE
from ...runtime.content_kinds_model import VARIABLES
from ...runtime.content_kinds_secrets import BUILT_IN_CREDENTIAL_TYPES, NOTIFICATION_SECRETS, SECRET_SETTINGS
from ..reading.yaml_reader import read_variables
from ..stack import Stack
from .index import Index
from .place import Entry, Place
from .values import SECRET_FORM, is_secret_reference

_REFUSED = f"a secret value would land in a ConfigMap; put it in a Secret, and write {SECRET_FORM}"
_SOUNDS_SECRET = re.compile(
    r"(?:.*[-_.])?(?:pass(?:word|wd|phrase)?|token|secret|(?:api|private|secret|service)[-_]?key|key_data)", re.I
)
_ANSIBLE_PASSWORD = re.compile(r"ansible_(?:\w+_)?pass(?:word)?")
_HEADER = re.compile(r"(?:proxy-)?authorization|.*(?:token|api-?key|secret)", re.I)
_IN_TEXT = re.compile(r"-----BEGIN [A-Z ]*PRIVATE KEY|\b[a-z][a-z0-9+]{1,15}://[^\s/@:]*:[^\s/@{$<]+@")
# These have AWX ask at launch.
_MAY_ASK = ("password", "ssh_key_unlock", "become_password", "vault_password")


def _values(value: Any, path: FieldPath) -> Iterator[tuple[FieldPath, Any]]:
    if is_secret_reference(value) or not isinstance(value, dict | list):
        yield path, value
    else:
        for step, inner in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _values(inner, (*path, step))


def _secret_inputs(credential: Entry, index: Index) -> tuple[str, ...] | None:
    """None for a type that only AWX knows."""
    kind = credential.object.get("links", {}).get("credential_type")
    for own in index.find(kind) if kind else ():
        fields = own.object.get("fields", {}).get("inputs", {}).get("fields")
        if isinstance(fields, list):
            return tuple(str(field.get("id")) for field in fields if isinstance(field, dict) and field.get("secret"))
    return BUILT_IN_CREDENTIAL_TYPES.get(kind["name"]) if kind else None


def _asks_for_password(entry: Entry, variable: str, index: Index) -> bool:
    template = entry.object.get("links", {}).get("unified_job_template")
    surveys = (found.object.get("survey", {}) for found in (index.find(template, entry.object) if template else ()))
    questions = (question for survey in surveys for question in survey.get("spec", ()))
    return any((each.get("variable"), each.get("type")) == (variable, "password") for each in questions)


def _is_secret(entry: Entry, path: FieldPath, value: Any, index: Index) -> bool:
    found, last = entry.object, str(path[-1])
    match found["kind"], path[0]:
        case "credential", "inputs":
            inputs = _secret_inputs(entry, index)
            is_secret = bool(_SOUNDS_SECRET.fullmatch(last)) if inputs is None else last in inputs
            return is_secret and not (value == "ASK" and last in _MAY_ASK)
        case "credential_type", "inputs":
            # The default of a secret field.
            is_default = path[1:2] == ("fields",) and path[3:] == ("default",)
            return is_default and bool(found["fields"]["inputs"]["fields"][path[2]].get("secret"))
        case _, "notification_configuration":
            return bool(_HEADER.fullmatch(last)) if path[1] == "headers" else last in NOTIFICATION_SECRETS
        case "setting", _:
            return found["name"] in SECRET_SETTINGS
        case _, "survey_spec":
            return last == "default" and found["survey"]["spec"][path[2]].get("type") == "password"
        case _, "extra_data" if _asks_for_password(entry, str(path[1]), index):
            return True
    if len(path) == 1:
        return KINDS.get(found["kind"], NODE).key[last].secret
    return bool(_ANSIBLE_PASSWORD.fullmatch(last)) and "{{" not in str(value)


def _may_be_secret(path: FieldPath, value: str) -> bool:
    # An input source's metadata says where a secret is.
    is_plain = path[0] == "metadata" or value == "ASK" or "{{" in value
    return len(path) > 1 and not is_plain and bool(_SOUNDS_SECRET.fullmatch(str(path[-1])))


def _check_key_exists(stack: Stack, name: str, key: str, place: Place) -> None:
    given = stack.given_secret(name)
    if given and given.kind == "Secret":
        keys = {*given.data.get("data", ()), *given.data.get("stringData", ())}
        if key not in keys:
            place.error(f"the Secret {name} has no key {key}; {nearest(key, keys, 'add it')}")


def _written(entry: Entry) -> Iterator[tuple[FieldPath, Any]]:
    found = entry.object
    for key, value in found.get("fields", {}).items():
        if isinstance(value, str) and KINDS.get(found["kind"], NODE).key[key].type == VARIABLES:
            try:
                inner = _values(read_variables(value), (key,))
            except SpecError:
                continue
            yield from ((path, each) for path, each in inner if type(each) is str)
        else:
            yield from _values(value, (key,))
    yield from _values(found.get("survey", {}), ("survey_spec",))


def check_secrets(stack: Stack, entries: list[Entry]) -> None:
    index = Index(entries)
    for entry in (part for whole in entries for part in (whole, *whole.nodes)):
        for path, value in _written(entry):
            if value in (None, "") or isinstance(value, bool):
                continue
            place = entry.places.get(str(path[0]), entry.place).at(*path[1:])
            is_text = isinstance(value, str)
            if isinstance(value, dict):
                _check_key_exists(stack, value["secretKeyRef"]["name"], value["secretKeyRef"]["key"], place)
            elif is_text and value.startswith("$encrypted$"):
                place.error(f"is AWX's mark for a value that it hides; remove the key, or write {SECRET_FORM}")
            elif _is_secret(entry, path, value, index) or (is_text and _IN_TEXT.search(value)):
                place.error(_REFUSED)
            elif is_text and _may_be_secret(path, value):
                place.warn(f"lands in a ConfigMap as it is; if it is secret, write {SECRET_FORM}")
