"""Changes that the API server accepts, but that part AWX from its data."""

from collections.abc import Iterator
from dataclasses import dataclass

from ..objects.images import Reference
from ..problems import Json
from ..spec.resolving.postgres_images import is_official_postgres, postgres_major
from .immutable import stored_data
from .installed import Installed, database_major

_UPGRADE_FROM = "awx-gitops/upgrade-from"
_MOVE = "back up, then restore into the new stack with an AWXRestore"
Findings = Iterator[tuple[str, str]]


@dataclass(frozen=True)
class Hazard:
    kind: str  # immutable or strands-data
    problem: str
    safe_way: str


def _database(old: Json | None, new: Json | None) -> Findings:
    if not old or not new:
        if old or new:
            modes = "statefulset to external" if old else "external to statefulset"
            remedy = "back up first, and add an AWXRestore of that backup to the same commit"
            yield f"the database mode changes from {modes}, and the data stays behind", remedy
        return
    before, after = database_major(old), database_major(new)
    images = [found["spec"]["template"]["spec"]["containers"][0]["image"] for found in (old, new)]
    if after < before:
        yield (
            f"PostgreSQL goes back from {before} to {after}, without what was written since the upgrade",
            "back up first; if that loss is intended, this is the rollback",
        )
    elif after > before:
        if new["metadata"].get("annotations", {}).get(_UPGRADE_FROM) != str(before):
            yield (
                f"PostgreSQL {after} would not have the data of {before}",
                f"set gitops.database.upgrade_from: {before}",
            )
    elif (postgres_major(images[0]) or before) != (postgres_major(images[1]) or after):
        remedy = "upgrade with gitops.database.version and upgrade_from"
        yield "the PostgreSQL image is of another major version than its data", remedy
    elif is_official_postgres(images[0]) != is_official_postgres(images[1]):
        yield "sclorg's and the official PostgreSQL image cannot start on each other's data", _MOVE


def _key_content(given: Json) -> object:
    if given["kind"] == "Secret":
        return stored_data(given).get("secret_key")
    spec = given.get("spec", {})
    return spec.get("encryptedData", {}).get("secret_key") or [
        spec.get(k) for k in ("data", "dataFrom", "secretStoreRef")
    ]


def _secret_key(old: Installed, new: Installed) -> Findings:
    before, after = old.given_key, new.given_key
    same_value = bool(before and after and _key_content(before) == _key_content(after))
    remedy = "go on only if it is the same key, or if you follow the rotation in docs/secrets.md"
    if old.key_secret != new.key_secret and not same_value:
        yield f"the secret key now comes from {new.key_secret}, not {old.key_secret}", remedy
    elif after and not before:
        remedy = "go on only if `awx-gitops secrets` took it from the running stack"
        yield f"the secret key {new.key_secret} is now given, and cannot be compared with the live one", remedy
    elif after and not same_value:
        yield f"the secret key in {new.key_secret} has changed, or was encrypted anew", remedy


def _findings(old: Installed, new: Installed) -> Findings:
    if not new.name:
        yield (
            "the stack is removed, and its Secrets and claims stay with nothing using them",
            "back up first; purge them later",
        )
        return
    if (old.name, old.namespace) != (new.name, new.namespace):
        yield f"{old.namespace}/{old.name} becomes {new.namespace}/{new.name}, which starts with no data or key", _MOVE
        return
    yield from _database(old.database, new.database)
    yield from _secret_key(old, new)
    for claim in sorted(old.claims - new.claims):
        yield f"{claim} is no longer used, and its data stays behind", "copy what you need out of it first"
    before, after = (Reference.parse(stack.setup_image).version for stack in (old, new))
    if before and after and after < before:
        versions = " to ".join(".".join(map(str, version)) for version in (before, after))
        yield (
            f"AWX goes back from {versions}, and migrations cannot be undone",
            "restore a backup made by the older version",
        )


def stranded_data(old: Installed, new: Installed) -> list[Hazard]:
    return [Hazard("strands-data", problem, safe_way) for problem, safe_way in _findings(old, new)]
