"""Restores one backup, at most once. Nothing is changed until all of the backup has been read and found sound."""

from __future__ import annotations

import base64
import os
from collections.abc import Callable
from http import HTTPStatus
from typing import TYPE_CHECKING

from . import archive, kube, ledger, processes
from .archive import DUMP, PROJECTS, PROJECTS_FOLDER, Manifest, Store
from .claim_store import ClaimStore
from .dumps import checked_archive
from .given import access, read_options
from .processes import Failure, Stream, drain, local, progress
from .replacement import Target, target
from .restic_store import ResticStore
from .waiting import Refusal, Waiting, log, until_done

if TYPE_CHECKING:
    from .options.data import Restore

config: Callable[[], Restore] = read_options


def _values(manifest: Manifest, role: str) -> dict[str, bytes]:
    values = {key: base64.b64decode(value) for key, value in manifest["secrets"][role]["data"].items()}
    if manifest.get("by_operator") and role in ("admin", "websocket"):
        return {key: value.rstrip(b"\n") for key, value in values.items()}  # As its own restore does.
    return values


def _check_key(manifest: Manifest) -> None:
    options = config()
    name = access()["secrets"]["secret-key"]["name"]
    if "secret-key" not in manifest["secrets"] or "secret_key" not in _values(manifest, "secret-key"):
        raise Failure("the backup has no secret key, so its credentials could not be decrypted.")
    live = kube.get_secret(name)
    if live is None:
        if "secret-key" not in options["restorable"]:
            raise Waiting(f"the Secret {name}, which is in the stack's files, does not exist yet.")
    elif live.get("secret_key", b"").strip() != _values(manifest, "secret-key")["secret_key"].strip():
        raise Refusal(
            f"the Secret {name} has another secret key than the backup, and is never overwritten. Set "
            "spec.secret_key_secret to a name that no Secret has; the restore then puts the backup's key there."
        )


def _bring_back_secrets(manifest: Manifest) -> None:
    for role, name in sorted(config()["restorable"].items(), key=lambda item: item[0] != "secret-key"):
        if role not in manifest["secrets"]:
            continue
        values, live = _values(manifest, role), kube.get_secret(name)
        fields = {"type": manifest["secrets"][role].get("type") or "Opaque"}
        immutable = {"immutable": True} if values.keys() == {"secret_key"} else {}
        if live is None and kube.create_secret(name, values, config()["labels"], **fields, **immutable):
            log(f"Brought back the Secret {name}.")
        elif live != values:
            note = " The admin's password is now the backup's, not this one." if role == "admin" else ""
            log(f"Keeping the Secret {name}, which differs from the backup's.{note}")


def _restart_awx() -> None:
    """Running pods remember the old data, and may not fit the new schema. New ones wait for setup."""

    def pods() -> set[str]:
        found = kube.call("listing pods", kube.core().list_namespaced_pod, label_selector=config()["writers"])
        return {pod.metadata.name for pod in found.items}

    old = until_done(pods)

    def delete() -> None:
        left = old & pods()
        for name in left:
            remove = kube.core().delete_namespaced_pod
            kube.call(f"deleting the pod {name}", remove, HTTPStatus.NOT_FOUND, name=name, grace_period_seconds=1)
        if left:
            raise Waiting(f"AWX's old pods have not ended: {', '.join(sorted(left))}.")

    until_done(delete)


def _restore(database: Target, record: str) -> None:
    options = config()
    if database.has_data():
        if not options["force"]:
            raise Refusal("the database has data. To replace it, set force_drop_db: true in the AWXRestore.")
        if not all(map(ledger.has_record, options["after"])):
            raise Waiting(f"the AWXBackup {options['backup_name']} is not finished.")
    store: Store = ResticStore(options["s3"]) if "s3" in options else ClaimStore()
    stack = f"{os.environ['MY_POD_NAMESPACE']}/{options['name']}"
    backup = options["backup"] or archive.choose(store.entries(), stack, options["backup_name"]).id
    manifest = store.manifest(backup)
    _check_key(manifest)

    def read(file: str) -> Stream:
        return archive.read_checked(store, file, manifest["files"][file])

    projects = PROJECTS in manifest["files"] and options["projects"]
    try:
        with progress(f"Checking the backup {backup}") as counted:
            drain(checked_archive(counted(read(DUMP))))
            drain(counted(read(PROJECTS)) if projects else ())
    except Failure as failure:
        raise Failure(f"the backup {backup} cannot be used, and nothing was changed: {failure}") from None
    _bring_back_secrets(manifest)
    _check_key(manifest)  # Someone else may have been first.
    with database.replacing(record, lambda: read(DUMP)) as entries:
        _restart_awx()
        if projects:
            with progress("Unpacking the projects") as counted:
                command = ["tar", "--extract", "--no-same-owner", f"--directory={PROJECTS_FOLDER}"]
                drain(local(command, counted(read(PROJECTS))))
        elif PROJECTS in manifest["files"]:
            log("The backup's projects are left out, since the stack has no projects claim.")
        entries[record] = f"Restored the backup {backup}."
        if lineage := manifest["about"].get(ledger.LINEAGE):
            entries[ledger.LINEAGE] = lineage


def attempt() -> None:
    record = config()["record"]
    if ledger.has_record(record):
        log(f"This restore was made before (ConfigMap {record}). To restore again, give the AWXRestore a new name.")
        return
    with target() as database:
        ledger.await_upgrade(database.connection)
        # The database knows first, in case we are killed before the ConfigMap is made.
        if not ledger.read(database.connection, record):
            _restore(database, record)
        result = ledger.entries(database.connection)[record]
        ledger.create_record(record, config()["labels"], result)
    log(result)


if __name__ == "__main__":
    processes.run(attempt)
