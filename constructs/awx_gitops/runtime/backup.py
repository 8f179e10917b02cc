"""Takes one backup, checks it, and only then expires older ones."""

from __future__ import annotations

import base64
import os
import secrets
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from datetime import datetime, timedelta, timezone
from http import HTTPStatus
from typing import TYPE_CHECKING, Any

import psycopg

from . import archive, key_guard, kube, ledger, processes
from .archive import DUMP, PROJECTS, PROJECTS_FOLDER, Entry, Store
from .claim_store import ClaimStore
from .database import Connection, connect, connection_options, has_table, scalar, take_setup_lock
from .dumps import RELATIONS, checked_archive, dump
from .given import read_options
from .processes import Failure, drain, local, progress
from .restic_store import ResticStore
from .schema import applied_migrations, has_schema, is_set_up
from .setup_guards import is_migrating, lacks_backup, migration_target
from .waiting import Waiting, log

if TYPE_CHECKING:
    from .options.data import Backup

config: Callable[[], Backup] = read_options
STARTED = datetime.now(timezone.utc)
# How long a scheduled run waits for the database or for another run, before it fails for all to see.
PATIENCE_SECONDS = 1800


def _saved_secrets() -> dict[str, Any]:
    saved = {}
    for role, name in config()["saved"].items():
        read = kube.core().read_namespaced_secret
        if secret := kube.call(f"reading the Secret {name}", read, HTTPStatus.NOT_FOUND, name=name):
            saved[role] = {"name": name, "type": secret.type, "data": secret.data or {}}
        elif role != "secret-key":
            log(f"The Secret {name} does not exist, so the backup lacks it.")
    if "secret_key" not in saved.get("secret-key", {}).get("data", {}):
        raise Waiting(f"the Secret {config()['saved']['secret-key']} with the secret key is missing.")
    return saved


def _make_partitions(connection: Connection, hours: int) -> None:
    """As AWX's precreate_partitions does, so that no job needs to change a table while it is dumped."""
    tables = connection.execute(f"SELECT relname {RELATIONS} AND relkind = 'p' AND relname ~ '^main_[a-z]+event$'")
    this_hour = datetime.now(timezone.utc).replace(minute=0, second=0, microsecond=0)
    for (table,) in tables.fetchall():
        for start in (this_hour + timedelta(hours=hour) for hour in range(hours)):
            if not has_table(connection, name := f"{table}_{start:%Y%m%d_%H}"):
                # AWX may be making the same one.
                with suppress(psycopg.errors.DuplicateTable, psycopg.errors.UniqueViolation), connection.transaction():
                    connection.execute(f"CREATE TABLE {name} (LIKE {table} INCLUDING DEFAULTS INCLUDING CONSTRAINTS)")
                    bounds = f"FROM ('{start}') TO ('{start + timedelta(hours=1)}')"
                    connection.execute(f"ALTER TABLE {table} ATTACH PARTITION {name} FOR VALUES {bounds}")


def _about(connection: Connection) -> dict[str, str]:
    options, about = config(), {}
    for key in (ledger.INSTALL, ledger.LINEAGE):
        about[key] = ledger.read(connection, key) or secrets.token_hex(6)
        ledger.write(connection, key, about[key])
    if "backup_name" in options:
        about |= {"name": options["backup_name"], "clean_on_delete": "true" if options["clean_on_delete"] else ""}
    return about | {"time": datetime.now(timezone.utc).isoformat(), "stack": _stack(), "reason": options["reason"]}


def _stack() -> str:
    return f"{os.environ['MY_POD_NAMESPACE']}/{config()['name']}"


def _save(store: Store, file: str, stream: Iterable[bytes]) -> dict[str, Any]:
    facts: dict[str, Any] = {}
    with progress(f"Writing {file}") as counted:
        location = store.write(file, archive.summed(counted(stream), facts))
    facts["location"] = location
    with progress(f"Checking {file}") as counted:
        drain(counted(archive.read_checked(store, file, facts)))
    return facts


def _projects() -> Iterable[bytes]:
    names = [os.fsencode(name) + b"\0" for name in sorted(os.listdir(PROJECTS_FOLDER)) if name != "lost+found"]
    # Status 1 says that a file changed while it was read, as it does during a project update.
    return local(["tar", "--create", f"--directory={PROJECTS_FOLDER}", "--null", "--files-from=-"], names, allow=1)


def _expire(store: Store, new: Entry) -> None:
    options, entries = config(), store.entries()
    expired = archive.expired(entries, new, options["keep"]) if "keep" in options else []
    # Not those that are newer than this run, whose AWXBackup it cannot know of.
    expired += [
        entry
        for entry in entries
        if entry.clean_on_delete and (entry.stack, entry.install) == (new.stack, new.install)
        if entry.time < STARTED.isoformat()
    ]
    in_use = {name[:8] if "s3" in options else name for name in options["in_use"]}
    expired = [entry for entry in expired if not in_use & {entry.id, entry.name}]
    for entry in expired:
        log(f"Expiring the backup {entry.id} of {entry.time[:19]}.")
    store.tidy(expired)


def _back_up(connection: Connection, secret: dict[str, bytes], store: Store) -> str:
    options = config()
    if not has_schema(connection) or is_migrating(connection) or ledger.read(connection, ledger.FENCED_BY):
        raise Waiting("the database holds no whole AWX yet: setup or a restore has not finished.")
    if scalar(connection, "SHOW transaction_read_only") == "on":
        raise Waiting("the database is read-only, as the old one of an upgrade is.")
    saved = _saved_secrets()
    key_guard.refuse_wrong_key(connection, base64.b64decode(saved["secret-key"]["data"]["secret_key"]).strip())
    about = _about(connection)
    with progress("Preparing the destination"):
        store.begin(about)
    _make_partitions(connection, options["partition_hours"])
    # Higher levels save little. Leaving it to restic would move several times the bytes, there and back.
    arguments = ["--compress=1", *options.get("dump_arguments", ())]
    files = {DUMP: _save(store, DUMP, checked_archive(dump(connection, connection_options(secret), arguments)))}
    if options["projects"]:
        files[PROJECTS] = _save(store, PROJECTS, _projects())
    # This query also proves that the lock is still ours, so that no migration ran meanwhile.
    schema = applied_migrations(connection)
    backup = store.commit(
        {"format": archive.FORMAT, "about": about, "schema": schema, "files": files, "secrets": saved}
    )
    log(f"The backup {backup} is complete.")
    _expire(store, Entry.of(backup, about))
    return backup


def _store() -> Store:
    return ResticStore(config()["s3"]) if "s3" in config() else ClaimStore()


def scheduled() -> None:
    try:
        store, secret = _store(), kube.database_secret()
        with connect(secret) as connection:
            take_setup_lock(connection)
            _back_up(connection, secret, store)
    except Waiting as reason:
        if time.time() - STARTED.timestamp() > PATIENCE_SECONDS:
            raise Failure(f"gave up waiting: {reason}") from None
        raise


def named() -> None:
    record, name, store = config()["record"], config()["backup_name"], _store()
    if ledger.has_record(record):
        log(f"This backup was taken before (ConfigMap {record}), and is not taken again.")
        return

    def taken() -> str | None:
        return next((entry.id for entry in store.entries() if (entry.stack, entry.name) == (_stack(), name)), None)

    if not (backup := taken()):
        secret = kube.database_secret()
        with connect(secret) as connection:
            take_setup_lock(connection)
            backup = taken() or _back_up(connection, secret, store)
    ledger.create_record(
        record, config()["labels"], f"backup_pvc: {config()['claim']}\nbackup_dir: /backups/{backup}\n"
    )


def before_migration() -> None:
    secret = kube.database_secret()
    with connect(secret) as connection:
        if is_set_up(connection) or ledger.read(connection, ledger.BACKED_UP_FOR) == migration_target():
            log("No migration is waiting for a backup.")
            return
        if not lacks_backup(connection):
            # An older image's setup Job may yet come first, and leave something to migrate.
            raise Waiting("there is nothing to back up so far; this ends when setup does.")
        take_setup_lock(connection)
        _back_up(connection, secret, _store())
        ledger.write(connection, ledger.BACKED_UP_FOR, migration_target())


if __name__ == "__main__":
    processes.run({"schedule": scheduled, "named": named, "migration": before_migration}[config()["reason"]])
