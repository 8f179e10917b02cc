# Written by awx-gitops. Edit the stack, not this file.
apiVersion: v1
kind: ConfigMap
metadata:
  annotations:
    kustomize.toolkit.fluxcd.io/substitute: disabled
  labels:
    app.kubernetes.io/component: awx
    app.kubernetes.io/managed-by: awx-operator
    app.kubernetes.io/part-of: awx
    awx-gitops/instance: awx
  name: awx-programs
  namespace: awx
data:
  archive.py: |
    """The backup format, and which backups to keep and to restore.

    A backup is `tower.db` (pg_dump's custom format), optionally `projects.tar`, and `backup.json`, which is written
    last and so makes the backup count. It has the format's version, the files' checksums and the Secrets.
    """

    import hashlib
    import json
    from collections.abc import Iterable, Mapping, Sequence
    from dataclasses import dataclass
    from datetime import datetime
    from typing import Any, Protocol

    from .processes import Failure, Stream
    from .waiting import Refusal, Waiting

    FORMAT = 1
    DUMP, PROJECTS, MANIFEST = "tower.db", "projects.tar", "backup.json"
    PROJECTS_FOLDER = "/var/lib/awx/projects"
    Manifest = dict[str, Any]
    _PERIODS = {"daily": "%F", "weekly": "%G-%V", "monthly": "%Y-%m"}


    @dataclass(frozen=True)
    class Entry:
        """What a list of backups says about one. All but the id is the manifest's `about`."""

        id: str
        time: str
        # namespace/name
        stack: str
        install: str
        lineage: str
        # schedule, migration or named
        reason: str
        # Those of an AWXBackup.
        name: str = ""
        clean_on_delete: str = ""

        @classmethod
        def of(cls, id: str, about: Mapping[str, str]) -> "Entry":
            return cls(id, **{key: value for key, value in about.items() if key in cls.__annotations__})


    class Store(Protocol):
        def entries(self) -> list[Entry]:
            """The whole backups."""

        def manifest(self, backup: str) -> Manifest: ...

        def read(self, location: str) -> Stream: ...

        def begin(self, about: dict[str, str]) -> None: ...

        def write(self, file: str, stream: Iterable[bytes]) -> str:
            """Add a file to the new backup, and return the location to read it from."""

        def commit(self, manifest: Manifest) -> str:
            """Make the new backup count, and return its id."""

        def tidy(self, expired: Sequence[Entry]) -> None:
            """Remove these, and what this install's unfinished backups left."""


    def summed(stream: Iterable[bytes], facts: dict[str, Any]) -> Stream:
        """Puts the stream's size and checksum in `facts` when it ends."""
        digest, size = hashlib.sha256(), 0
        for chunk in stream:
            digest.update(chunk)
            size += len(chunk)
            yield chunk
        facts |= {"size": size, "sha256": digest.hexdigest()}


    def read_checked(store: Store, file: str, facts: Mapping[str, Any]) -> Stream:
        """The operator's backups have no checksum."""
        found: dict[str, Any] = {}
        yield from summed(store.read(facts["location"]), found)
        if any(facts.get(key, value) != value for key, value in found.items()):
            raise Failure(f"{file} is not what was written: its size or checksum differs.")


    def _checksum(manifest: Manifest) -> str:
        signed = {key: value for key, value in manifest.items() if key != "sha256"}
        return hashlib.sha256(json.dumps(signed, sort_keys=True).encode()).hexdigest()


    def encode(manifest: Manifest) -> bytes:
        return json.dumps(manifest | {"sha256": _checksum(manifest)}, indent=1).encode()


    def decode(text: bytes) -> Manifest:
        try:
            manifest: Manifest = json.loads(text)
            version = manifest["format"]
        except (ValueError, KeyError, TypeError):
            raise Failure(f"{MANIFEST} is damaged.") from None
        if version != FORMAT:
            raise Failure(f"the backup has format {version}; restore it with a newer awx-gitops.")
        if manifest.get("sha256") != _checksum(manifest):
            raise Failure(f"{MANIFEST} is damaged.")
        return manifest


    def expired(entries: Iterable[Entry], new: Entry, keep: Mapping[str, int]) -> list[Entry]:
        """Of the backups that the same install took for the same reason as the new one, which always stays."""
        own = [e for e in entries if (e.stack, e.install, e.reason) == (new.stack, new.install, new.reason)]
        own = [new, *sorted((e for e in own if e.id != new.id), key=lambda entry: entry.time, reverse=True)]
        kept = set(own[: keep["last"]])
        for period, pattern in _PERIODS.items():
            newest: dict[str, Entry] = {}
            for entry in own:
                newest.setdefault(datetime.fromisoformat(entry.time).strftime(pattern), entry)
            kept.update(list(newest.values())[: keep.get(period, 0)])
        return [entry for entry in own if entry not in kept]


    def choose(entries: Iterable[Entry], stack: str, name: str | None) -> Entry:
        """The newest backup, unless that could be a guess between two AWXs, one of which may be new and empty."""
        found = sorted((entry for entry in entries if name in (None, entry.name)), key=lambda entry: entry.time)
        if not found:
            if name:
                raise Waiting(f"there is no backup of an AWXBackup {name}. For one that the operator took, set backup_dir.")
            raise Waiting("there is no backup to restore. For one that the operator took, set backup_dir.")
        found = [entry for entry in found if entry.stack == stack] or found
        newest = {(entry.stack, entry.lineage): entry for entry in found}
        if len(newest) > 1:
            choices = "; ".join(f"{entry.id} ({entry.stack}, {entry.time})" for entry in newest.values())
            raise Refusal(
                "the backups are of several installs. Name one in the AWXRestore, with backup_dir for a claim or "
                f"gitops.snapshot for S3. The newest of each: {choices}."
            )
        return found[-1]
  await_secrets.py: |
    """An init container that ends as soon as some Secrets exist.

    The kubelet refreshes mounted Secrets about once a minute, but also whenever a container ends. So the next
    container sees them at once.
    """

    from . import kube
    from .waiting import Waiting, config, until_done


    def check() -> None:
        for secret in config()["secrets"].values():
            if kube.get_secret(secret["name"]) is None:
                advice = "The log of the Job that creates it says why." if secret["created"] else "Create it."
                raise Waiting(f"the Secret {secret['name']} does not exist. {advice}")


    if __name__ == "__main__":
        until_done(check)
  backup.py: |
    """Takes one backup, checks it, and only then expires older ones."""

    import base64
    import os
    import secrets
    import time
    from collections.abc import Iterable
    from contextlib import suppress
    from datetime import UTC, datetime, timedelta
    from http import HTTPStatus
    from typing import Any

    import psycopg

    from . import archive, key_guard, kube, ledger, processes
    from .archive import DUMP, PROJECTS, PROJECTS_FOLDER, Entry, Store
    from .claim_store import ClaimStore
    from .database import Connection, connect, connection_options, has_table, scalar, take_setup_lock
    from .dumps import RELATIONS, checked_archive, dump
    from .processes import Failure, drain, local, progress
    from .restic_store import ResticStore
    from .schema import applied_migrations, has_schema, is_set_up
    from .setup_guards import is_migrating, lacks_backup, migration_target
    from .waiting import Waiting, config, log

    STARTED = datetime.now(UTC)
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
        this_hour = datetime.now(UTC).replace(minute=0, second=0, microsecond=0)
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
        return about | {"time": datetime.now(UTC).isoformat(), "stack": _stack(), "reason": options["reason"]}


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
        ledger.create_record(record, f"backup_pvc: {config()['claim']}\nbackup_dir: /backups/{backup}\n")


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
  claim_store.py: |
    """Backups as folders on a claim. It also reads those that the operator made."""

    import os
    import secrets
    import shutil
    from collections.abc import Iterable, Sequence
    from pathlib import Path

    import yaml

    from .archive import DUMP, MANIFEST, Entry, Manifest, decode, encode
    from .processes import Failure, Stream, chunks
    from .waiting import Waiting, log

    _OPERATOR_ROLES = {
        "secretKeySecret": "secret-key",
        "adminPasswordSecret": "admin",
        "broadcastWebsocketSecret": "websocket",
        "postgresConfigurationSecret": "database",
        "route_tls_secret": "route-tls",
        "ldap_cacert_secret": "ldap-ca",
        "bundle_cacert_secret": "bundle-ca",
        "ee_pull_credentials_secret": "registry",
    }
    _OPERATOR_ENDINGS = {"-receptor-ca": "receptor-ca", "-receptor-work-signing": "work-signing"}


    def _operator_manifest(folder: Path) -> Manifest:
        try:
            found = {}
            for key, secret in yaml.safe_load((folder / "secrets.yml").read_bytes())["secrets"].items():
                by_ending = next((role for ending, role in _OPERATOR_ENDINGS.items() if key.endswith(ending)), None)
                if secret and secret.get("data"):
                    found[_OPERATOR_ROLES.get(key) or by_ending or f"secret/{secret['name']}"] = secret
        except FileNotFoundError:
            raise Failure(f"{folder} has neither {MANIFEST} nor secrets.yml, so it is not a finished backup.") from None
        except (yaml.YAMLError, KeyError, TypeError, AttributeError):
            # Not the error itself, which quotes the file.
            raise Failure(f"{folder}/secrets.yml is damaged.") from None
        return {"about": {}, "by_operator": True, "secrets": found, "files": {DUMP: {}}}


    def _sync_folder(folder: Path) -> None:
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


    class ClaimStore:
        def __init__(self, root: Path = Path("/backups")) -> None:
            self.root = root

        def entries(self) -> list[Entry]:
            found = []
            for folder in sorted(self.root.glob("[!.]*")):
                try:
                    found.append(Entry.of(folder.name, decode((folder / MANIFEST).read_bytes())["about"]))
                except Failure as failure:
                    log(f"Passing over {folder}: {failure}")
                except OSError:
                    continue  # Not one of ours.
            return found

        def manifest(self, backup: str) -> Manifest:
            folder = self.root / backup
            if not folder.is_dir():
                newest = sorted(path.name for path in self.root.glob("[!.]*") if path.name != "lost+found")[-10:]
                raise Waiting(f"the claim has no folder {backup}. It has: {', '.join(newest) or 'nothing'}.")
            file = folder / MANIFEST
            manifest = decode(file.read_bytes()) if file.exists() else _operator_manifest(folder)
            for name, facts in manifest["files"].items():
                facts["location"] = f"{backup}/{name}"
            return manifest

        def read(self, location: str) -> Stream:
            with (self.root / location).open("rb") as file:
                yield from chunks(file)

        def begin(self, about: dict[str, str]) -> None:
            if not os.access(self.root, os.W_OK):
                raise Failure("backups cannot be written to the claim. Set gitops.backup_volume_init: true.")
            os.umask(0o007)
            self._unfinished = f".unfinished-{about['install']}-"
            self.tidy([])  # First, since what a killed run left may fill the claim.
            time = about["time"][:19].replace(":", "").replace("T", "-")
            self._id = f"{about['stack'].partition('/')[2]}-{time}-{secrets.token_hex(2)}"
            self._folder = self.root / f"{self._unfinished}{self._id}"
            self._folder.mkdir()

        def write(self, file: str, stream: Iterable[bytes]) -> str:
            try:
                with (self._folder / file).open("wb") as output:
                    output.writelines(stream)
                    output.flush()
                    os.fsync(output.fileno())
            except Exception:
                shutil.rmtree(self._folder, ignore_errors=True)
                raise
            return f"{self._folder.name}/{file}"

        def commit(self, manifest: Manifest) -> str:
            # Without locations, so that the folder can be renamed and copied.
            files = {name: {k: v for k, v in facts.items() if k != "location"} for name, facts in manifest["files"].items()}
            self.write(MANIFEST, [encode(manifest | {"files": files})])
            _sync_folder(self._folder)
            self._folder.rename(self.root / self._id)
            _sync_folder(self.root)
            return self._id

        def tidy(self, expired: Sequence[Entry]) -> None:
            for entry in expired:
                (self.root / entry.id).rename(self.root / f"{self._unfinished}{entry.id}")
            for folder in self.root.glob(f"{self._unfinished}*"):
                shutil.rmtree(folder)
  database.py: |
    """Connections to PostgreSQL, and the few facts that we keep in it."""

    from collections.abc import Iterator
    from contextlib import contextmanager
    from typing import Any

    import psycopg

    from .mounted import read_secret
    from .waiting import Waiting, config

    Connection = psycopg.Connection[tuple[Any, ...]]
    # Held by whoever changes the schema or replaces the data. The number is arbitrary, and must never change.
    SETUP_LOCK = 0x6177782D67697473
    STATE_TABLE = "awx_gitops_state"


    def connection_options(secret: dict[str, bytes]) -> dict[str, Any]:
        """libpq's keywords for the stack's database."""
        options = config()["database"]
        values = {key: value.decode().strip() for key, value in secret.items()} | options["overrides"]
        result = {
            "host": values["host"],
            "port": values["port"],
            "dbname": values["database"],
            "user": values["username"],
            "password": secret["password"].decode(),
            "sslmode": values.get("sslmode") or "prefer",
        }
        if result["sslmode"].startswith("verify-"):
            result["sslrootcert"] = options["root_certificate"]
        if values.get("target_session_attrs"):
            result["target_session_attrs"] = values["target_session_attrs"]
        return result


    @contextmanager
    def connect(secret: dict[str, bytes] | None = None) -> Iterator[Connection]:
        """A connection in autocommit mode. Losing it, like not getting it, is a reason to wait."""
        options = connection_options(secret or read_secret("database"))
        try:
            with psycopg.connect(
                **options, autocommit=True, connect_timeout=5, keepalives_idle=30, application_name="awx-gitops"
            ) as connection:
                yield connection
        except psycopg.OperationalError as error:
            reason = " ".join(str(error).split())
            if "password authentication failed" in reason and config()["database"]["managed"]:
                reason += ". If its Secret has changed, restart the database's pod: it takes the password at start"
            raise Waiting(f"the database at {options['host']} cannot be used: {reason}") from None


    def scalar(connection: Connection, query: str, *parameters: object) -> Any:
        row = connection.execute(query, parameters or None).fetchone()
        return row[0] if row else None


    def has_table(connection: Connection, table: str) -> bool:
        return scalar(connection, "SELECT to_regclass(%s)", table) is not None


    def take_setup_lock(connection: Connection) -> None:
        """Held until the connection ends."""
        if not scalar(connection, "SELECT pg_try_advisory_lock(%s)", SETUP_LOCK):
            raise Waiting("another Job holds the database's setup lock.")


    def read_state(connection: Connection, key: str) -> str | None:
        if not has_table(connection, STATE_TABLE):
            return None
        value: str | None = scalar(connection, f"SELECT value FROM {STATE_TABLE} WHERE key = %s", key)
        return value


    def write_state(connection: Connection, key: str, value: str) -> None:
        connection.execute(f"CREATE TABLE IF NOT EXISTS {STATE_TABLE} (key text PRIMARY KEY, value text NOT NULL)")
        connection.execute(
            f"INSERT INTO {STATE_TABLE} VALUES (%s, %s) ON CONFLICT (key) DO UPDATE SET value = excluded.value",
            (key, value),
        )
  drain.sh: |
    #!/bin/sh
    # preStop hook of a task pod. Usage: drain.sh lead|follow
    # The task container leads: it waits for AWX's jobs. The others follow, since those jobs need them too.
    heartbeat=/var/lib/pre-stop/draining

    if [ "$1" = lead ]; then
      PYTHONUNBUFFERED=1 awx-manage disable_instance --wait --retry=inf >/proc/1/fd/1 2>&1 &
      drain=$!
      while kill -0 "$drain" 2>/dev/null; do
        touch "$heartbeat"
        sleep 2
      done
      rm -f "$heartbeat"
      wait "$drain"
    else
      sleep 5
      # A heartbeat older than a minute means that the leader has died.
      while [ -n "$(find "$heartbeat" -mmin -1 2>/dev/null)" ]; do
        sleep 2
      done
    fi
  dumps.py: |
    """Reads a database as a stream, and checks such streams and copies."""

    import hashlib
    from collections.abc import Iterable, Iterator, Sequence
    from contextlib import contextmanager
    from pathlib import Path
    from typing import Any

    import psycopg

    from .database import Connection, scalar
    from .processes import CALLS, Failure, Stream, postgres_tool, progress
    from .waiting import Waiting

    TOOL_NAME = "awx-gitops-tool"
    _VARIABLES = {"dbname": "PGDATABASE", "target_session_attrs": "PGTARGETSESSIONATTRS"}
    # AWX's relations: those in its schema, except ours and those of extensions.
    RELATIONS = """
        FROM pg_class c WHERE relnamespace = quote_ident(current_schema())::regnamespace AND relname !~ '^awx_gitops_'
        AND NOT EXISTS (SELECT FROM pg_depend WHERE classid = 'pg_class'::regclass AND objid = c.oid AND deptype = 'e')
    """
    _SAME_TEXT_EVERYWHERE = """
        SET timezone = 'UTC'; SET datestyle = 'ISO'; SET intervalstyle = 'postgres'; SET bytea_output = 'hex';
        SET extra_float_digits = 3; SET statement_timeout = 0
    """


    def tool_environment(options: dict[str, Any]) -> dict[str, str]:
        """libpq's keywords as its variables, which unlike arguments no one else can read."""
        env = {_VARIABLES.get(key, f"PG{key.upper()}"): str(value) for key, value in options.items()}
        if "sslrootcert" in options:
            # The path is one in AWX's image.
            env["PGSSLROOTCERT"] = str(CALLS / "root.crt")
            Path(env["PGSSLROOTCERT"]).write_bytes(Path(options["sslrootcert"]).read_bytes())
        return env | {"PGAPPNAME": TOOL_NAME, "PGCONNECT_TIMEOUT": "30", "HOME": "/tmp"}


    @contextmanager
    def connect_to_source(options: dict[str, Any]) -> Iterator[Connection]:
        try:
            connection = psycopg.connect(
                **options, options="", autocommit=True, connect_timeout=5, keepalives_idle=30, application_name="awx-gitops"
            )
        except psycopg.OperationalError as error:
            reason = " ".join(str(error).split())
            raise Waiting(f"the old database at {options['host']} cannot be used: {reason}") from None
        with connection:
            yield connection


    def dump(connection: Connection, options: dict[str, Any], arguments: Sequence[str]) -> Stream:
        """AWX's schema alone, since the role may have no right to others."""
        schema = scalar(connection, "SELECT quote_ident(current_schema())")
        command = ["pg_dump", "--format=custom", "--no-password", f"--schema={schema}", "--exclude-table=awx_gitops_*"]
        try:
            yield from postgres_tool([*command, *arguments], env=tool_environment(options))
        except Failure as failure:
            if "version mismatch" in str(failure):
                major = connection.info.server_version // 10000
                raise Failure(f"{failure}. Set gitops.database.version to {major} or later.") from None
            raise


    def checked_archive(stream: Iterable[bytes]) -> Stream:
        """The same bytes, which are unpacked as they pass, without a database. It fails at the end if they could not be."""
        script = "{ tee -p /dev/fd/4 | pg_restore --file=/dev/null; } 4>&1"
        return postgres_tool(["bash", "-o", "pipefail", "-c", script], stream, name="the check of the dump")


    def has_data(connection: Connection) -> bool:
        return bool(scalar(connection, f"SELECT EXISTS (SELECT {RELATIONS} AND relkind IN ('r', 'p'))"))


    def contents(connection: Connection, which: str) -> dict[str, str]:
        """For each table its row count and a checksum of its rows, and for each sequence its position."""
        connection.execute(_SAME_TEXT_EVERYWHERE)
        listing = connection.execute(f"SELECT quote_ident(relname), relkind {RELATIONS} AND relkind IN ('r', 'S')")
        found = {}
        with progress(f"Summing up the {which} database"):
            for name, kind in listing.fetchall():
                summary = "last_value, is_called" if kind == "S" else "count(*), sum(hashtext(whole_row::text))"
                found[name] = str(connection.execute(f"SELECT {summary} FROM ONLY {name} whole_row").fetchone())
        return found


    def checksum(summary: dict[str, str]) -> str:
        return hashlib.sha256(repr(sorted(summary.items())).encode()).hexdigest()


    def check_copy(original: dict[str, str], copy: dict[str, str]) -> None:
        if different := sorted(name for name in original.keys() | copy.keys() if original.get(name) != copy.get(name)):
            raise Failure(
                f"the copy differs from the old database in {', '.join(different[:5])}. Stop whatever still writes to "
                "the old one; the copy is then made again."
            )
  gate.py: |
    """The init container that holds web and task pods back until AWX can safely start."""

    from pathlib import Path

    from . import key_guard
    from .database import connect
    from .mounted import MissingSecret, read_secret
    from .schema import is_set_up, refuse_newer_schema
    from .waiting import Waiting, config, log, until_done

    # AWX reads its Secrets from this copy. It is what was checked here, and it stays if a Secret is deleted.
    CHECKED = Path("/var/run/checked-secrets")


    def check() -> dict[str, dict[str, bytes]]:
        database = read_secret("database")
        with connect(database) as connection:
            refuse_newer_schema(connection)
            if not is_set_up(connection):
                raise Waiting(
                    "the setup Job has not finished with this database; its log says why. If that Job is complete, "
                    "the database was replaced since: delete the Job and apply or sync again."
                )
            try:
                key = read_secret("secret-key")
            except MissingSecret:
                raise key_guard.lost_key() from None
            key_guard.refuse_wrong_key(connection, key["secret_key"].strip())
        secrets = {role: read_secret(role) for role in config()["secrets"]}
        return secrets | {"database": database, "secret-key": {"SECRET_KEY": key["secret_key"]}}


    def main() -> None:
        for role, values in until_done(check).items():
            if role in config()["copy"]:
                (CHECKED / role).mkdir(exist_ok=True)
                for key, value in values.items():
                    (CHECKED / role / key).write_bytes(value)
        log("The database is set up, and the secret key fits it.")


    if __name__ == "__main__":
        main()
  key_guard.py: |
    """Keeps AWX from starting with a secret key that is not its database's."""

    import base64
    import hashlib
    import hmac
    from collections.abc import Iterator

    from .database import Connection, has_table
    from .waiting import Refusal, config

    ACCEPT = "If it is lost for good, set spec.gitops.accept_new_secret_key: true and enter every stored secret again."
    _TOKEN = r"\$encrypted\$(?:UTF8\$)?AESCBC\$([A-Za-z0-9+/=]+)"
    # For each table that AWX encrypts in: the rows' ids, the fields' names and the fields' values.
    _ENCRYPTED = {
        "main_credential": "SELECT id, key, value FROM main_credential, jsonb_each_text(inputs::jsonb)",
        "conf_setting": "SELECT id, 'value', value::text FROM conf_setting",
        "main_notificationtemplate": (
            "SELECT id, 'notification_configuration', value FROM main_notificationtemplate, "
            "jsonb_each_text(coalesce(nullif(notification_configuration::text, ''), '{}')::jsonb)"
        ),
        # Survey passwords are encrypted with no id.
        "main_jobtemplate": "SELECT NULL::integer, 'value', survey_spec::text FROM main_jobtemplate",
        "main_workflowjobtemplate": "SELECT NULL::integer, 'value', survey_spec::text FROM main_workflowjobtemplate",
    }
    _HAS_COLUMN = "SELECT 1 FROM pg_attribute WHERE attrelid = to_regclass(%s) AND attname = %s"
    _COLUMNS = {
        "main_credential": "inputs",
        "main_notificationtemplate": "notification_configuration",
        "main_jobtemplate": "survey_spec",
        "main_workflowjobtemplate": "survey_spec",
    }


    def _encrypted_values(connection: Connection, *tables: str) -> Iterator[tuple[int | None, str, str]]:
        for table in tables:
            # A first migration may be halfway, with a table that lacks its later columns.
            if (
                has_table(connection, table)
                and connection.execute(_HAS_COLUMN, (table, _COLUMNS.get(table, "id"))).fetchone()
            ):
                yield from connection.execute(
                    "SELECT id, field, substring(value FROM %(token)s) "
                    f"FROM ({_ENCRYPTED[table]}) AS found (id, field, value) WHERE value ~ %(token)s",
                    {"token": _TOKEN},
                )


    def made_with(secret_key: bytes, row_id: int | None, field: str, stored: str) -> bool:
        """AWX stores Fernet tokens under a key for each field. Checking the signature needs no decryption."""
        salt = ("" if row_id is None else str(row_id)) + field
        signing_key = hashlib.sha512(secret_key + salt.encode()).digest()[:32]
        try:
            token = base64.urlsafe_b64decode(base64.b64decode(stored))
        except ValueError:
            return False
        return hmac.compare_digest(hmac.digest(signing_key, token[:-32], "sha256"), token[-32:])


    def key_fits(connection: Connection, secret_key: bytes) -> bool:
        """False if the database has encrypted values and the key decrypts none of them."""
        empty = True
        for value in _encrypted_values(connection, *_ENCRYPTED):
            if made_with(secret_key, *value):
                return True
            empty = False
        return empty


    def _refuse_unreadable_settings(connection: Connection, secret_key: bytes) -> None:
        """AWX loads all of its settings at once, so one that it cannot decrypt breaks it.

        A person deletes them, since the key may be wrong only by mistake.
        """
        ids = [value[0] for value in _encrypted_values(connection, "conf_setting") if not made_with(secret_key, *value)]
        if ids:
            rows = connection.execute("SELECT key, id FROM conf_setting WHERE id = ANY(%s) ORDER BY id", (ids,)).fetchall()
            raise Refusal(
                "AWX cannot run with settings that were encrypted with another key: "
                f"{', '.join(row[0] for row in rows)}. Run this in its database, and enter them again once it is up: "
                f"DELETE FROM conf_setting WHERE id IN ({', '.join(str(row[1]) for row in rows)});"
            )


    def refuse_wrong_key(connection: Connection, secret_key: bytes) -> None:
        if config()["accept_new_secret_key"]:
            _refuse_unreadable_settings(connection, secret_key)
        elif not key_fits(connection, secret_key):
            raise Refusal(
                f"the secret key in the Secret {config()['secrets']['secret-key']['name']} decrypts nothing in this "
                "database. Put the original key back. If that Secret is immutable, nodes keep its old value: put the "
                f"key in a Secret of another name and set spec.secret_key_secret to that. {ACCEPT}"
            )


    def lost_key() -> Refusal:
        return Refusal(
            f"the database already holds an AWX, but the Secret {config()['secrets']['secret-key']['name']} with its "
            "secret key is missing, and a new key could not decrypt the stored credentials. Create that Secret again "
            f"with the original value under secret_key; AWX then starts by itself. {ACCEPT}"
        )
  kube.py: |
    """The Kubernetes API, for a pod's own namespace."""

    import base64
    import functools
    import os
    from collections.abc import Callable
    from http import HTTPStatus
    from typing import Any

    import kubernetes
    import urllib3

    from .waiting import Waiting, config

    TIMEOUT_SECONDS = 10


    @functools.cache
    def client() -> Any:
        configuration = kubernetes.client.Configuration()
        kubernetes.config.load_incluster_config(configuration)  # type: ignore[no-untyped-call]
        configuration.proxy = None
        configuration.retries = False
        return kubernetes.client.ApiClient(configuration)


    def core() -> Any:
        return kubernetes.client.CoreV1Api(client())


    def call(doing: str, method: Callable[..., Any], tolerate: HTTPStatus | None = None, **arguments: Any) -> Any:
        """None for the one tolerated status. Any other failure proves nothing, and is a reason to try again."""
        try:
            return method(namespace=os.environ["MY_POD_NAMESPACE"], _request_timeout=TIMEOUT_SECONDS, **arguments)
        except kubernetes.client.ApiException as error:
            if error.status == tolerate:
                return None
            # Not the body of the answer, which can quote what was sent.
            raise Waiting(f"the Kubernetes API answered {error.status} {error.reason} to {doing}.") from None
        except (urllib3.exceptions.HTTPError, OSError) as error:
            raise Waiting(f"the Kubernetes API cannot be reached for {doing} ({type(error).__name__}).") from None


    def get_secret(name: str) -> dict[str, bytes] | None:
        secret = call(f"reading the Secret {name}", core().read_namespaced_secret, HTTPStatus.NOT_FOUND, name=name)
        if secret is None:
            return None
        return {key: base64.b64decode(value) for key, value in (secret.data or {}).items()}


    def database_secret() -> dict[str, bytes]:
        """Through the API, since a mounted copy can lag a minute behind."""
        wanted = config()["secrets"]["database"]
        values = get_secret(wanted["name"]) or {}
        if missing := [key for key in wanted["keys"].values() if not values.get(key)]:
            raise Waiting(f"the Secret {wanted['name']} is missing, or has no {', '.join(missing)}.")
        optional = {key: values[key] for key in ("sslmode", "target_session_attrs") if key in values}
        return optional | {ours: values[theirs] for ours, theirs in wanted["keys"].items()}


    def create_secret(name: str, values: dict[str, bytes], labels: dict[str, str], **fields: Any) -> bool:
        """False if someone else was first."""
        body = {
            "metadata": {"name": name, "labels": labels},
            "data": {key: base64.b64encode(value).decode() for key, value in values.items()},
            **fields,
        }
        created = call(f"creating the Secret {name}", core().create_namespaced_secret, HTTPStatus.CONFLICT, body=body)
        return created is not None


    def route_host(name: str) -> str:
        """The host that OpenShift gave to a Route."""
        route = call(
            f"reading the Route {name}",
            kubernetes.client.CustomObjectsApi(client()).get_namespaced_custom_object,
            group="route.openshift.io",
            version="v1",
            plural="routes",
            name=name,
        )
        if not route["spec"].get("host"):
            raise Waiting(f"the Route {name} has no host yet.")
        return str(route["spec"]["host"])
  ledger.py: |
    """What backups, restores and upgrades remember: in a table that no dump holds and no restore drops, and in
    ConfigMaps that outlive the database."""

    from http import HTTPStatus

    from . import kube
    from .database import Connection, has_table, scalar
    from .waiting import Waiting, config

    TABLE = "awx_gitops_ledger"
    # New with every fresh install and restore. Retention touches only backups that carry the present one.
    INSTALL = "install"
    # The same, but a restore carries it over: backups that share it are of one AWX's history.
    LINEAGE = "lineage"
    # Set from the moment that the old contents are gone until the new ones are whole.
    UNFINISHED = "unfinished"
    FENCED_BY = "fenced-by"
    BACKED_UP_FOR = "backed-up-for"


    def entries(connection: Connection) -> dict[str, str]:
        if not has_table(connection, TABLE):
            return {}
        return {row[0]: row[1] for row in connection.execute(f"SELECT key, value FROM {TABLE}")}


    def read(connection: Connection, key: str) -> str | None:
        return entries(connection).get(key)


    def write(connection: Connection, key: str, value: str) -> None:
        connection.execute(f"CREATE TABLE IF NOT EXISTS {TABLE} (key text PRIMARY KEY, value text NOT NULL)")
        connection.execute(
            f"INSERT INTO {TABLE} VALUES (%s, %s) ON CONFLICT (key) DO UPDATE SET value = excluded.value", (key, value)
        )


    def erase(connection: Connection, key: str) -> None:
        if read(connection, key) is not None:
            connection.execute(f"DELETE FROM {TABLE} WHERE key = %s", (key,))


    def _alter_role(connection: Connection, change: str) -> None:
        # Any role may change its own defaults, so this needs no rights, and it binds a superuser too.
        prefix = scalar(connection, "SELECT 'ALTER ROLE SESSION_USER IN DATABASE ' || quote_ident(current_database())")
        connection.execute(f"{prefix} {change}")


    def fence(connection: Connection, by: str) -> None:
        """Make AWX's new sessions read-only. This one must have set itself writable."""
        with connection.transaction():
            write(connection, FENCED_BY, by)
            _alter_role(connection, "SET default_transaction_read_only = on")


    def unfence(connection: Connection) -> None:
        with connection.transaction():
            erase(connection, FENCED_BY)
            _alter_role(connection, "RESET default_transaction_read_only")


    def evict(connection: Connection, tools: bool = False) -> None:
        """End AWX's sessions, which stay as writable as they began. `tools` includes what a killed Job of ours left."""
        query = """
            SELECT count(pg_terminate_backend(pid)) FROM pg_stat_activity
            WHERE datname = current_database() AND usename = session_user AND backend_type = 'client backend'
                AND application_name !~ %s
        """
        scalar(connection, query, "^awx-gitops$" if tools else "^awx-gitops")


    def upgrade_key(major: int) -> str:
        return f"upgraded-from-{major}"


    def await_upgrade(connection: Connection) -> None:
        if major := config()["upgrade_from"]:
            known = entries(connection)
            if upgrade_key(major) not in known or known.get(FENCED_BY) == upgrade_key(major):
                raise Waiting(f"the upgrade from PostgreSQL {major} is not finished. Its Job's log says why.")


    def has_record(name: str) -> bool:
        read_map = kube.core().read_namespaced_config_map
        return kube.call(f"reading the ConfigMap {name}", read_map, HTTPStatus.NOT_FOUND, name=name) is not None


    def create_record(name: str, text: str) -> None:
        body = {"metadata": {"name": name, "labels": config()["labels"]}, "data": {"result": text}}
        kube.call(
            f"creating the ConfigMap {name}", kube.core().create_namespaced_config_map, HTTPStatus.CONFLICT, body=body
        )
  mesh_nodes.py: |
    """Registers the stack's mesh ingresses in AWX, and deregisters those that have left the stack."""

    import contextlib
    import functools
    import io
    import json

    from .database import Connection, read_state, write_state
    from .waiting import config, log, until_done

    REGISTERED = "mesh-nodes"
    PORT = 27199


    def _add_address(node: str, address: str, port: int, **flags: bool) -> None:
        from django.core.management import call_command

        with contextlib.redirect_stdout(io.StringIO()) as output:
            call_command("add_receptor_address", instance=node, address=address, port=port, protocol="ws", **flags)
        if "Successfully" not in output.getvalue():  # The command exits with 0 either way.
            raise RuntimeError(f"AWX did not take the address {address}: {output.getvalue().strip()}")


    def _route_host(node: str) -> str:
        from . import kube  # Slow to import, and seldom needed.

        return until_done(functools.partial(kube.route_host, node))


    def register_mesh_nodes(connection: Connection) -> None:
        from django.core.management import call_command

        wanted = {node: host or _route_host(node) for node, host in config()["mesh"].items()}
        # Only nodes that we registered are ours to remove.
        for node, host in json.loads(read_state(connection, REGISTERED) or "{}").items():
            if wanted.get(node) != host:
                call_command("deprovision_instance", hostname=node)
                log(f"Deregistered the mesh node {node} at {host}.")
        write_state(connection, REGISTERED, json.dumps(wanted))
        for node, host in wanted.items():
            call_command("provision_instance", hostname=node, node_type="hop")
            _add_address(node, node, PORT, peers_from_control_nodes=True, is_internal=True, canonical=True)
            _add_address(node, host, 443)
            log(f"Registered the mesh node {node} at {host}.")
  mounted.py: |
    """Secrets as the kubelet mounts them: a folder for each role, which fills once the Secret exists."""

    from pathlib import Path

    from .waiting import Waiting, config

    SECRETS = Path("/etc/tower/secrets")


    class MissingSecret(Waiting):
        pass


    def read_secret(role: str) -> dict[str, bytes]:
        """The Secret's values, under our names for its keys."""
        wanted = config()["secrets"][role]
        try:
            values = {file.name: file.read_bytes() for file in (SECRETS / role).glob("[!.]*")}
        except FileNotFoundError:  # The kubelet is replacing the files.
            values = {}
        if role == "secret-key" and "SECRET_KEY" in values:
            values["secret_key"] = values.pop("SECRET_KEY")
        missing = [theirs for ours, theirs in wanted["keys"].items() if not values.get(ours)]
        if missing:
            raise MissingSecret(f"the Secret {wanted['name']} is missing, or has no {', '.join(missing)}.")
        return values


    def read_secret_key() -> bytes:
        return read_secret("secret-key")["secret_key"].strip()
  postgres-password.sh: |
    # shellcheck shell=bash
    # Sourced by sclorg's start script, while the server listens only on its socket.
    psql --quiet --set ON_ERROR_STOP=1 --file /opt/awx-gitops/postgres-password.sql
    rm -f /var/lib/pgsql/data/.unfinished-initdb
  postgres-password.sql: |
    /* The server reads the files itself, so the password passes through no shell, argument or statement log. */
    DO $body$
    BEGIN
      EXECUTE format(
        'ALTER ROLE %I PASSWORD %L',
        btrim(pg_read_file('/etc/tower/secrets/database/username'), E' \r\n'),
        pg_read_file('/etc/tower/secrets/database/password')
      );
    EXCEPTION WHEN OTHERS THEN
      RAISE EXCEPTION 'Cannot set the password (SQLSTATE %). The username must stay as it was at first.', SQLSTATE;
    END
    $body$;
  postgres-start.sh: |
    #!/bin/bash
    # Starts PostgreSQL through its image's own scripts, with the Secret's password whatever the volume remembers.
    # Usage: postgres-start.sh sclorg|official [server arguments]
    set -euo pipefail
    flavour=$1
    shift
    secret=/etc/tower/secrets/database
    here=$(dirname "$0")
    unfinished=/var/lib/pgsql/data/.unfinished-initdb

    refuse() {
      echo "$*" | tee /dev/termination-log
      exit 1
    }

    # The operator ran version 13 on the official image, with the data in another folder.
    if [ -d /var/lib/pgsql/data/pgdata ] && [ -z "$(ls -A "$PGDATA" 2>/dev/null)" ]; then
      [ "$flavour" = official ] || refuse "This claim's data is from the official postgres image. Set postgres_image" \
        "to that, or during an upgrade gitops.database.upgrade_from_image, such as postgres:13."
      export PGDATA=/var/lib/pgsql/data/pgdata
    fi

    # The scripts of both images skip initialization if they find data, even if they were killed halfway through it.
    # The mark is made only beside an empty folder, and goes before the server first accepts a client.
    if [ -e "$unfinished" ]; then
      echo "The first start was interrupted. What it left is moved aside, and the database is initialized again."
      [ ! -e "$PGDATA" ] || mv "$PGDATA" "$PGDATA.interrupted-$(date +%s)"
    fi
    if [ -z "$(ls -A "$PGDATA" 2>/dev/null)" ] && [ ! -e /var/lib/pgsql/data/PG_VERSION ]; then
      not_ours="The volume is not this user's. Set postgres_data_volume_init: true to hand it over."
      [ ! -d "$PGDATA" ] || [ -r "$PGDATA" ] || refuse "$not_ours"
      service=${HOSTNAME%-*}
      host=$(tr -d ' \n' <"$secret/host" | cut -d. -f1)
      if [ "${AWX_GITOPS_UPGRADE:-}" = old ]; then
        refuse "There is no database here to upgrade. Correct gitops.database.upgrade_from, or remove it."
      elif [[ -z ${AWX_GITOPS_UPGRADE:-} && $host != "$service" && $host =~ ^${service%-*}(-[0-9]+)?$ ]]; then
        refuse "Refusing to start an empty database: its Secret says that the data is in $host. Set" \
          "gitops.database.version back, or set upgrade_from to copy the data. If that data is gone, set the" \
          "Secret's host to $service."
      fi
      touch "$unfinished" || refuse "$not_ours"
    fi

    username=$(tr -d '\n' <"$secret/username")
    database=$(tr -d '\n' <"$secret/database")

    if [ "$flavour" = sclorg ]; then
      # sclorg would put the password in psql's arguments. It gets a throwaway, and postgres-password.sh, mounted in
      # place of its hook, sets the real one.
      POSTGRESQL_PASSWORD=$(head -c 16 /dev/urandom | od -An -tx1 | tr -d ' \n')
      export POSTGRESQL_USER=$username POSTGRESQL_DATABASE=$database POSTGRESQL_PASSWORD
      exec run-postgresql "$@"
    fi

    export POSTGRES_USER=$username POSTGRES_DB=$database POSTGRES_PASSWORD_FILE=$secret/password
    # The official script has no hook for later starts. This one, beside it, only prepares the data.
    docker-ensure-initdb.sh
    tr '\n' ' ' <"$here/postgres-password.sql" | postgres --single -c exit_on_error=on template1 >/dev/null
    rm -f "$unfinished"
    exec docker-entrypoint.sh postgres "$@"
  postgres-tools.sh: |
    #!/bin/bash
    # Runs PostgreSQL's client programs for the program in the next container; processes.py is the other end.
    # Usage: postgres-tools.sh once|again, which says whether that program is restarted when it fails.
    calls=/var/run/awx-gitops-calls

    run() {
      local arguments variable
      exec 3>"$1/status"
      mapfile -d '' -t arguments <"$1/arguments"
      while IFS= read -r -d '' variable; do export "${variable?}"; done <"$1/environment"
      "${arguments[@]}" 2>"$1/errors" >"$1/out" <"$1/in" 3>&-
      echo $? >&3
    }

    trap 'exit 1' TERM
    mkfifo "$calls/requests" 2>/dev/null
    until [ -e "$calls/done" ]; do
      # The pipe ends when the program does, however that happens.
      while read -r call; do run "$calls/$call" & done <"$calls/requests"
      [ -e "$calls/done" ] || [ "$1" = again ] || exit 1
    done
  processes.py: |
    """Runs other programs as filters on streams of bytes, here or in the pod's PostgreSQL container.

    A stream raises Failure instead of ending if anything upstream failed, so a cut one is never taken for a whole one.
    """

    import errno
    import fcntl
    import functools
    import os
    import shutil
    import subprocess
    import sys
    import tempfile
    import threading
    import time
    from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
    from contextlib import contextmanager, suppress
    from pathlib import Path
    from typing import IO

    from .waiting import log, until_done

    Stream = Iterator[bytes]
    CALLS = Path("/var/run/awx-gitops-calls")
    CHUNK = 1 << 20
    PROGRESS_SECONDS = 15.0


    class Failure(Exception):
        """This run cannot succeed. `status` is the exit status, if it was a program that failed."""

        def __init__(self, message: str, status: int | None = None) -> None:
            super().__init__(message)
            self.status = status


    def chunks(file: IO[bytes]) -> Stream:
        return iter(functools.partial(file.read, CHUNK), b"")


    def drain(stream: Iterable[bytes]) -> None:
        for _ in stream:
            pass


    def _filter(
        name: str,
        stdin: IO[bytes],
        stdout: IO[bytes],
        source: Iterable[bytes],
        wait: Callable[[], tuple[int, str]],
        abort: Callable[[], None] = lambda: None,
    ) -> Stream:
        rest, upstream = iter(source), list[BaseException]()

        def feed() -> None:
            with stdin:
                try:
                    for chunk in rest:
                        view = memoryview(chunk)
                        while view:
                            view = view[stdin.write(view) :]
                except BrokenPipeError:
                    pass  # The program's status says whether it was right to stop reading.
                except BaseException as error:
                    upstream.append(error)
                    abort()

        for pipe in (stdin, stdout):
            with suppress(OSError):
                fcntl.fcntl(pipe, fcntl.F_SETPIPE_SZ, CHUNK)
        feeder = threading.Thread(target=feed, daemon=True)
        feeder.start()
        with stdout:
            yield from chunks(stdout)
        status, errors = wait()
        if not status:
            feeder.join()
        if upstream:
            raise upstream[0]
        if status:
            raise Failure(f"{name} ended with status {status}: {' '.join(errors[-1500:].split())}", status)
        drain(rest)


    def local(
        arguments: Sequence[str], source: Iterable[bytes] = (), env: Mapping[str, str] = {}, allow: int = 0
    ) -> Stream:
        """`allow` is a status that counts as success beside 0."""
        with tempfile.TemporaryFile() as errors:
            pipe = subprocess.PIPE
            process = subprocess.Popen(arguments, 0, stdin=pipe, stdout=pipe, stderr=errors, env={**os.environ, **env})
            assert process.stdin and process.stdout

            def wait() -> tuple[int, str]:
                status = process.wait()
                errors.seek(0)
                return 0 if status == allow else status, errors.read().decode(errors="replace")

            def abort() -> None:
                # Before its input ends, or restic would save the half as a snapshot.
                process.terminate()
                with suppress(subprocess.TimeoutExpired):
                    process.wait(10)
                process.kill()

            yield from _filter(Path(arguments[0]).name, process.stdin, process.stdout, source, wait, abort)


    def _open_pipe(path: Path, mode: str, patience: float = 120) -> IO[bytes]:
        """A plain open would hang for good if the other container had died."""
        deadline = time.monotonic() + patience
        while True:
            try:
                descriptor = os.open(path, os.O_NONBLOCK | (os.O_WRONLY if mode == "wb" else os.O_RDONLY))
            except OSError as error:
                if error.errno not in (errno.ENXIO, errno.ENOENT) or time.monotonic() > deadline:
                    raise Failure("the container postgres-tools does not answer; look at its state.") from error
                time.sleep(0.02)
            else:
                os.set_blocking(descriptor, True)
                return open(descriptor, mode, buffering=0)


    @functools.cache
    def _requests() -> IO[bytes]:
        return _open_pipe(CALLS / "requests", "wb", patience=1800)  # Its image may still be on its way.


    def postgres_tool(
        arguments: Sequence[str], source: Iterable[bytes] = (), env: Mapping[str, str] = {}, name: str = ""
    ) -> Stream:
        call = Path(tempfile.mkdtemp(dir=CALLS))
        try:
            for file, words in (("arguments", arguments), ("environment", [f"{k}={v}" for k, v in env.items()])):
                (call / file).write_bytes("".join(f"{word}\0" for word in words).encode())
            for file in ("status", "out", "in"):
                os.mkfifo(call / file)
            with _open_pipe(call / "status", "rb") as status:
                stdout = _open_pipe(call / "out", "rb")
                try:
                    _requests().write(f"{call.name}\n".encode())
                except BrokenPipeError:
                    raise Failure("the container postgres-tools has ended.") from None

                def wait() -> tuple[int, str]:
                    code = status.read()
                    return (int(code), (call / "errors").read_text(errors="replace")) if code else (137, "it was killed")

                # The script opens this one last, so from here on the others end only when it is finished.
                yield from _filter(name or arguments[0], _open_pipe(call / "in", "wb"), stdout, source, wait)
        finally:
            shutil.rmtree(call, ignore_errors=True)


    @contextmanager
    def meanwhile(action: Callable[[], object], interval: float) -> Iterator[None]:
        """Repeat an action in the background."""
        stop = threading.Event()

        def repeat() -> None:
            while not stop.wait(interval):
                action()

        thread = threading.Thread(target=repeat, daemon=True)
        thread.start()
        try:
            yield
        finally:
            stop.set()
            thread.join()


    @contextmanager
    def progress(doing: str) -> Iterator[Callable[[Iterable[bytes]], Stream]]:
        """Logs a long step. Gives a filter that counts the bytes of a stream."""
        started, size = time.monotonic(), 0

        def counted(stream: Iterable[bytes]) -> Stream:
            nonlocal size
            for chunk in stream:
                size += len(chunk)
                yield chunk

        def state() -> str:
            return f"{time.monotonic() - started:.1f} s" + (f", {size / 1e6:.1f} MB" if size else "")

        log(f"{doing}.")
        with meanwhile(lambda: log(f"{doing}: {state()} so far."), PROGRESS_SECONDS):
            yield counted
        log(f"{doing}: done, {state()}.")


    def run(step: Callable[[], None], pause: float = 1.0) -> None:
        """The main function of a program that has a postgres-tools container beside it."""
        try:
            _requests()
            until_done(step, pause)
        except (Failure, OSError) as failure:
            log(f"Failed: {failure}")
            sys.exit(1)
        (CALLS / "done").touch()
  receptor_identity.py: |
    """An init container that gives its pod a receptor certificate, signed by the stack's authority."""

    import ipaddress
    import socket
    from pathlib import Path

    from cryptography import x509
    from cryptography.hazmat.primitives import hashes, serialization
    from cryptography.hazmat.primitives.asymmetric import ec, rsa
    from cryptography.x509.oid import ExtendedKeyUsageOID

    from .mounted import read_secret
    from .secret_values import PEM, new_key, private_pem, start_certificate
    from .waiting import config, until_done

    TLS = Path("/etc/receptor/tls")
    RECEPTOR_NODE_ID = x509.ObjectIdentifier("1.3.6.1.4.1.2312.19.1")
    UTF8_STRING = 0x0C


    def issue(authority: dict[str, bytes], node: str, hosts: list[str], addresses: list[str]) -> tuple[bytes, bytes]:
        """A certificate and its key."""
        issuer = x509.load_pem_x509_certificate(authority["tls.crt"])
        signer = serialization.load_pem_private_key(authority["tls.key"], password=None)
        assert isinstance(signer, rsa.RSAPrivateKey | ec.EllipticCurvePrivateKey)
        names = [
            *map(x509.DNSName, [node, *hosts]),
            *(x509.IPAddress(ipaddress.ip_address(address)) for address in addresses),
            # A node's id has at most 63 characters, so its DER length is one byte.
            x509.OtherName(RECEPTOR_NODE_ID, bytes([UTF8_STRING, len(node)]) + node.encode()),
        ]
        key = new_key(2048)
        usage = x509.ExtendedKeyUsage([ExtendedKeyUsageOID.CLIENT_AUTH, ExtendedKeyUsageOID.SERVER_AUTH])
        certificate = (
            start_certificate(node, key, issuer.subject)
            .add_extension(x509.SubjectAlternativeName(names), critical=False)
            .add_extension(usage, critical=False)
        )
        return certificate.sign(signer, hashes.SHA256()).public_bytes(PEM), private_pem(key)


    def main() -> None:
        options = config()
        node, hosts = options.get("node") or socket.gethostname(), options.get("hosts", [])
        if options.get("route"):
            from . import kube  # Slow to import, and seldom needed.

            hosts = [until_done(lambda: kube.route_host(node))]
        authority = until_done(lambda: read_secret("receptor-ca"))
        certificate, key = issue(authority, node, hosts, options.get("addresses", []))
        (TLS / "receptor.crt").write_bytes(certificate)
        (TLS / "receptor.key").write_bytes(key)
        # Made here so that the runtime, which mounts the authority's certificate in it, need not.
        (TLS / "ca").mkdir(exist_ok=True)


    if __name__ == "__main__":
        main()
  restic_store.py: |
    """Backups in a restic repository: one snapshot for each file, since restic takes one stream at a time."""

    import json
    import secrets
    from collections.abc import Iterable, Sequence
    from typing import Any

    from . import kube
    from .archive import DUMP, MANIFEST, Entry, Manifest, decode, encode
    from .processes import Failure, Stream, drain, local, progress
    from .waiting import Waiting, log

    RESTIC = "/var/run/awx-gitops-restic/restic"
    WHOLE, PART = "awx-gitops-backup", "awx-gitops-part"
    _NO_REPOSITORY, _LOCKED = 10, 11


    class ResticStore:
        def __init__(self, options: dict[str, Any]) -> None:
            values = kube.get_secret(options["secret"]) or {}
            if not values.get("RESTIC_PASSWORD"):
                raise Waiting(f"the Secret {options['secret']} is missing, or has no RESTIC_PASSWORD.")
            self._env = {
                **{k: v.decode().strip() for k, v in values.items() if k.startswith("AWS_") or k == "RESTIC_PASSWORD"},
                **({"AWS_DEFAULT_REGION": options["region"]} if options["region"] else {}),
                "RESTIC_REPOSITORY": options["repository"],
                "RESTIC_CACHE_DIR": "/tmp/restic",
                # Its buffers grow with the number of cores, of which a node may have hundreds.
                "GOMAXPROCS": "2",
            }

        def _run(self, *arguments: str, source: Iterable[bytes] = ()) -> Stream:
            return local([RESTIC, *arguments], source, self._env)

        def _snapshots(self) -> list[tuple[str, bool, dict[str, str]]]:
            """Each one's id, whether it is a manifest, and its tags."""
            listing = json.loads(b"".join(self._run("snapshots", "--no-lock", "--json", f"--tag={WHOLE}", f"--tag={PART}")))
            self._listed = [
                (found["short_id"], WHOLE in found["tags"], dict(tag.split("=", 1) for tag in found["tags"] if "=" in tag))
                for found in listing
            ]
            return self._listed

        def entries(self) -> list[Entry]:
            return [Entry.of(id, tags) for id, whole, tags in self._snapshots() if whole]

        def manifest(self, backup: str) -> Manifest:
            return decode(b"".join(self.read(f"{backup}/{MANIFEST}")))

        def read(self, location: str) -> Stream:
            snapshot, _, file = location.partition("/")
            return self._run("dump", "--no-lock", snapshot, f"/{file}")

        def begin(self, about: dict[str, str]) -> None:
            self._about = about | {"run": secrets.token_hex(8)}
            try:
                drain(self._run("unlock"))  # Only locks that no one has renewed for half an hour.
            except Failure as failure:
                if failure.status != _NO_REPOSITORY:
                    raise
                drain(self._run("init"))
                log("Created the restic repository. Keep a copy of its password outside the cluster.")

        def _save(self, file: str, stream: Iterable[bytes], kind: str) -> str:
            tags = [kind, *(f"{key}={value}" for key, value in self._about.items())]
            options = [f"--stdin-filename={file}", f"--host={self._about['stack']}", f"--tag={','.join(tags)}"]
            options += ["--compression=off"] if file == DUMP else []  # pg_dump has done that.
            output = b"".join(self._run("backup", "--stdin", "--json", "-q", "--retry-lock=35m", *options, source=stream))
            return str(json.loads(output.splitlines()[-1])["snapshot_id"])

        def write(self, file: str, stream: Iterable[bytes]) -> str:
            return f"{self._save(file, stream, PART)}/{file}"

        def commit(self, manifest: Manifest) -> str:
            return self._save(MANIFEST, [encode(manifest)], WHOLE)[:8]

        def tidy(self, expired: Sequence[Entry]) -> None:
            """It goes by the last call of `entries`, which must have come after `commit`."""
            ids = {entry.id for entry in expired}
            kept = {self._about["run"], *(tags["run"] for id, whole, tags in self._listed if whole and id not in ids)}
            parts = [
                id
                for id, whole, tags in self._listed
                if not whole and tags["run"] not in kept and all(tags[k] == self._about[k] for k in ("stack", "install"))
            ]
            try:
                # The manifests first, so that none is ever left without its parts.
                if ids:
                    drain(self._run("forget", *sorted(ids)))
                if parts:
                    with progress("Freeing space in the repository"):
                        drain(self._run("forget", "--prune", *parts))
            except Failure as failure:
                if failure.status != _LOCKED:
                    raise
                log("The repository is in use, or a killed run's lock is still fresh. A later backup expires these.")
  schema.py: |
    """Compares the database's schema with the image's, without the cost of starting Django."""

    import functools
    import importlib.util
    from pathlib import Path

    from .database import Connection, has_table, read_state, write_state
    from .waiting import Refusal

    # Each package whose sub-packages are Django apps, and what their labels start with.
    APP_PACKAGES = {"awx": "", "ansible_base": "dab_"}
    READY_FOR = "ready-for-schema"


    @functools.cache
    def image_migrations() -> dict[str, str]:
        """The newest migration of each app in this image."""
        newest: dict[str, str] = {}
        for package, prefix in APP_PACKAGES.items():
            found = importlib.util.find_spec(package)
            for root in (found and found.submodule_search_locations) or ():
                for file in sorted(Path(root).glob("*/migrations/[0-9]*.py")):
                    newest[prefix + file.parent.parent.name] = file.stem
        return newest


    def applied_migrations(connection: Connection) -> dict[str, str]:
        """The newest migration of each app in the database."""
        if not has_table(connection, "django_migrations"):
            return {}
        rows = connection.execute('SELECT app, max(name COLLATE "C") FROM django_migrations GROUP BY app')
        return {row[0]: row[1] for row in rows}


    def has_schema(connection: Connection) -> bool:
        return has_table(connection, "django_migrations")


    def needs_migration(connection: Connection) -> bool:
        """Whether a database that holds an AWX is older than this image."""
        applied = applied_migrations(connection)
        return any(name < image_migrations().get(app, "") for app, name in applied.items())


    def refuse_newer_schema(connection: Connection) -> None:
        for app, name in sorted(applied_migrations(connection).items()):
            known = image_migrations().get(app)
            if known and name != known and name[:4] >= known[:4]:
                raise Refusal(
                    f"the database's schema is newer than this image (it has {app}.{name}; the image ends at {known}). "
                    "AWX cannot be downgraded. Set image_version back to the newer version, or restore a backup "
                    "from before the upgrade."
                )


    def _fingerprint() -> str:
        return " ".join(f"{app}.{name}" for app, name in sorted(image_migrations().items()))


    def is_set_up(connection: Connection) -> bool:
        """Whether a setup Job has finished all of its work for this image's schema."""
        return read_state(connection, READY_FOR) == _fingerprint()


    def record_set_up(connection: Connection, done: bool) -> None:
        write_state(connection, READY_FOR, _fingerprint() if done else "")
  secret_values.py: |
    """New values for a stack's Secrets."""

    import secrets
    import string
    from datetime import UTC, datetime, timedelta

    from cryptography import x509
    from cryptography.hazmat.primitives import hashes, serialization
    from cryptography.hazmat.primitives.asymmetric import rsa
    from cryptography.x509.oid import NameOID

    PEM = serialization.Encoding.PEM
    # The role of each Secret that is one random value, and that value's key.
    RANDOM_KEYS = {"database": "password", "secret-key": "secret_key", "admin": "password", "websocket": "secret"}


    def new_key(bits: int) -> rsa.RSAPrivateKey:
        return rsa.generate_private_key(public_exponent=65537, key_size=bits)


    def private_pem(key: rsa.RSAPrivateKey) -> bytes:
        # PKCS #1 is the one form that every version of receptor reads.
        return key.private_bytes(PEM, serialization.PrivateFormat.TraditionalOpenSSL, serialization.NoEncryption())


    def start_certificate(common_name: str, key: rsa.RSAPrivateKey, issuer: x509.Name | None) -> x509.CertificateBuilder:
        subject = x509.Name([x509.NameAttribute(NameOID.COMMON_NAME, common_name[:64])])
        now = datetime.now(UTC)
        return (
            x509.CertificateBuilder()
            .subject_name(subject)
            .issuer_name(issuer or subject)
            .public_key(key.public_key())
            .serial_number(x509.random_serial_number())
            .not_valid_before(now - timedelta(hours=1))  # Nodes' clocks differ.
            .not_valid_after(now + timedelta(days=3650))
            .add_extension(x509.SubjectKeyIdentifier.from_public_key(key.public_key()), critical=False)
        )


    def new_values(role: str, awx_name: str) -> dict[str, bytes]:
        """For the database this is only the password."""
        if role in RANDOM_KEYS:
            return {
                RANDOM_KEYS[role]: "".join(secrets.choice(string.ascii_letters + string.digits) for _ in range(32)).encode()
            }
        key = new_key(4096)
        if role == "work-signing":
            public = key.public_key().public_bytes(PEM, serialization.PublicFormat.SubjectPublicKeyInfo)
            return {"work-private-key.pem": private_pem(key), "work-public-key.pem": public}
        authority = start_certificate(f"{awx_name} receptor CA", key, None).add_extension(
            x509.BasicConstraints(ca=True, path_length=None), critical=True
        )
        return {"tls.crt": authority.sign(key, hashes.SHA256()).public_bytes(PEM), "tls.key": private_pem(key)}


    def secret_fields(role: str) -> dict[str, object]:
        """What a new Secret of this role has beside its data."""
        if role == "receptor-ca":
            return {"type": "kubernetes.io/tls"}
        return {"immutable": True} if role == "secret-key" else {}
  setup.py: |
    """Brings the database up to date for this image, in one Django process. Safe to repeat, overlap and kill."""

    import gc
    import importlib
    from contextlib import suppress

    from . import key_guard, ledger
    from .database import Connection, connect, has_table, scalar, take_setup_lock
    from .mesh_nodes import register_mesh_nodes
    from .mounted import read_secret, read_secret_key
    from .schema import is_set_up, record_set_up, refuse_newer_schema
    from .setup_guards import await_backup, lift_abandoned_fence, refuse_empty_beside_another
    from .waiting import config, log, until_done


    def _start_django() -> None:
        import awx
        import django

        awx.prepare_env()
        django.setup()
        # Migrating builds and drops thousands of model classes. By default Python's collector then spends much of
        # the time rescanning everything else.
        gc.freeze()
        gc.set_threshold(100_000, 10, 10)


    def _migrate(connection: Connection) -> None:
        from django.core.management import call_command

        if not has_table(connection, "auth_user") or not scalar(connection, "SELECT count(*) FROM auth_user"):
            # AWX's one migration outside a transaction cannot be repeated if it is killed midway. It is outside
            # only for the sake of rows that a new database does not have.
            with suppress(ModuleNotFoundError):
                importlib.import_module("awx.main.migrations.0139_isolated_removal").Migration.atomic = True
        call_command("migrate", interactive=False)


    def _create_admin() -> None:
        from django.contrib.auth import get_user_model

        users, admin = get_user_model().objects, config()["admin"]
        if users.filter(username=admin["user"]).exists():
            log(f"The user {admin['user']} exists, and keeps its password.")
        else:
            users.create_superuser(admin["user"], admin["email"], read_secret("admin")["password"].decode())
            log(f"Created the user {admin['user']}.")


    def _register_execution_environments() -> None:
        from django.core.management import call_command

        options = {}
        if "registry" in config()["secrets"]:
            registry = {key: value.decode() for key, value in read_secret("registry").items()}
            options = {
                "registry_url": registry["url"].strip(),
                "registry_username": registry["username"].strip(),
                "registry_password": registry["password"],
                "verify_ssl": registry.get("ssl_verify", "").strip().lower() not in ("false", "no", "off", "0", "n", "f"),
            }
        call_command("register_default_execution_environments", **options)


    def _set_up(connection: Connection) -> None:
        _start_django()
        from django.core.management import call_command
        from django.db import transaction

        if not is_set_up(connection):
            record_set_up(connection, False)
        _migrate(connection)
        with transaction.atomic():
            _create_admin()
            _register_execution_environments()
            if config()["preload"]:
                call_command("create_preload_data")
        register_mesh_nodes(connection)
        # If an upgrade was taken back before it migrated, its backup is too old for the next try.
        ledger.erase(connection, ledger.BACKED_UP_FOR)
        record_set_up(connection, True)


    def attempt() -> None:
        for role in config()["secrets"]:
            read_secret(role)
        with connect() as connection:
            take_setup_lock(connection)
            lift_abandoned_fence(connection)
            refuse_empty_beside_another(connection)
            refuse_newer_schema(connection)
            key_guard.refuse_wrong_key(connection, read_secret_key())
            await_backup(connection)
            try:
                _set_up(connection)
            except Exception as error:
                # Django has read its settings for good by now, so only a new process can try again.
                raise RuntimeError("Setup failed, and will start over.") from error
        log("AWX is set up.")


    if __name__ == "__main__":
        until_done(attempt, pause=0.5)
  setup_guards.py: |
    """What must hold before the setup Job, which has the setup lock, may change the database."""

    import json
    import re

    from . import kube, ledger
    from .database import Connection, read_state
    from .schema import READY_FOR, has_schema, image_migrations, needs_migration
    from .waiting import Refusal, Waiting, config, log


    def lift_abandoned_fence(connection: Connection) -> None:
        """A restore that is killed and then taken out of Git leaves AWX read-only."""
        ledger.await_upgrade(connection)
        known = ledger.entries(connection)
        if ledger.UNFINISHED in known:
            raise Refusal(
                f"the database holds what an interrupted restore, import or upgrade left ({known[ledger.UNFINISHED]}). "
                "Put that back in the stack, or add an AWXRestore, and let it finish."
            )
        if ledger.FENCED_BY in known:
            connection.execute("SET default_transaction_read_only = off")
            ledger.unfence(connection)
            ledger.evict(connection)
            log(f"Made the database writable again, after {known[ledger.FENCED_BY]} was given up.")


    def refuse_empty_beside_another(connection: Connection) -> None:
        """The server's start script goes by its Secret, which may have been edited or made anew."""
        options = config()
        if not options["claim"] or has_schema(connection):
            return
        claims = kube.call("listing claims", kube.core().list_namespaced_persistent_volume_claim).items
        for name in (claim.metadata.name for claim in claims):
            if name != options["claim"] and re.fullmatch(rf"postgres(-[0-9]+|)-{options['name']}-postgres\1-0", name):
                raise Refusal(
                    f"this database is empty, and the claim {name} may hold the real one. Set gitops.database.version "
                    "to that claim's, or set upgrade_from to copy it. If its data is not wanted, delete the claim."
                )


    def migration_target() -> str:
        return json.dumps(image_migrations(), sort_keys=True)


    def is_migrating(connection: Connection) -> bool:
        """Whether a setup Job has begun with this database and not finished."""
        return read_state(connection, READY_FOR) == ""


    def lacks_backup(connection: Connection) -> bool:
        """Whether a migration is about to begin, with no backup taken for it."""
        return (
            needs_migration(connection)
            and not is_migrating(connection)
            and ledger.read(connection, ledger.BACKED_UP_FOR) != migration_target()
        )


    def await_backup(connection: Connection) -> None:
        if config()["backup_first"] and lacks_backup(connection):
            raise Waiting(f"the migration is held until the Job {config()['name']}-premigration has taken a backup.")
  waiting.py: |
    """Nothing orders the stack's pods, so each one waits for what it needs and says what that is."""

    import json
    import os
    import sys
    import time
    from collections.abc import Callable
    from contextlib import suppress
    from pathlib import Path
    from typing import Any, TypeVar

    T = TypeVar("T")
    REPORTED_REFUSAL = Path("/var/run/awx-gitops/refusal")
    TERMINATION_LOG = Path("/dev/termination-log")
    REMINDER_SECONDS = 60


    class Waiting(Exception):
        """Not yet. The message says what is missing."""


    class Refusal(Waiting):
        """Not until a person acts. The message says what is wrong and how to mend it."""


    def log(message: str) -> None:
        print(message, flush=True)


    def config() -> Any:
        return json.loads(os.environ["AWX_GITOPS_CONFIG"])


    def _show_in_describe(message: str) -> None:
        """Exit, once for each new refusal, since `kubectl describe` shows only a container's last words.

        Exiting every time would bring Kubernetes' back-off, and minutes of delay after the fault is mended.
        """
        with suppress(OSError):
            if not REPORTED_REFUSAL.exists() or REPORTED_REFUSAL.read_text() != message:
                REPORTED_REFUSAL.write_text(message)
                TERMINATION_LOG.write_text(message)
                sys.exit(1)


    def until_done(step: Callable[[], T], pause: float = 1.0) -> T:
        """Run the step until it stops raising Waiting."""
        said, said_at = "", 0.0
        while True:
            try:
                return step()
            except Waiting as reason:
                refused = isinstance(reason, Refusal)
                message = f"{'Refusing to go on' if refused else 'Waiting'}: {reason}"
                if message != said or time.monotonic() - said_at > REMINDER_SECONDS:
                    log(message)
                    said, said_at = message, time.monotonic()
                if refused:
                    _show_in_describe(message)
                time.sleep(pause * 3 if refused else pause)
  revision-7b61b53304: ''
  revision-4620837e45: ''
  revision-229f81d6b6: ''
  revision-c1037cbdbb: ''
  revision-aaf3fa770a: ''
  revision-a5adc353ca: ''
  revision-33e8044e32: ''
  revision-f18f19dd44: ''
