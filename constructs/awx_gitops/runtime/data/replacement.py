"""Replaces the contents of the stack's database with those of a dump, so that a half is never taken for the whole."""

from __future__ import annotations

import os
import secrets
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import Any

import psycopg
from psycopg import sql

from ..common import kube, ledger, roster
from ..common.database import STATE_TABLE, Connection, connect, connection_options, scalar, take_setup_lock
from ..common.environment import read_options
from ..common.processes import Failure, Stream, meanwhile
from ..common.waiting import log
from ..options.content_job import REPLACED
from .dumps import RELATIONS, has_data, tool_environment
from .loading import load_dump

# Partitions come first, so that no one statement needs a lock on each of them.
_DROPS = f"""
    SELECT format('DROP %s IF EXISTS %I CASCADE;', kind, relname)
    FROM (VALUES ('r', 'TABLE'), ('p', 'TABLE'), ('v', 'VIEW'), ('m', 'MATERIALIZED VIEW'), ('S', 'SEQUENCE'))
        AS kinds (letter, kind)
    JOIN (SELECT relname, relkind::text, relispartition {RELATIONS}) AS found ON relkind = letter
    ORDER BY NOT relispartition, relkind = 'S'
"""
_OTHER_DROPS = """
    SELECT format('DROP %s IF EXISTS %s CASCADE;', kind, name) FROM (
        SELECT 'ROUTINE', oid, oid::regprocedure::text, pronamespace FROM pg_proc
        UNION ALL SELECT 'TYPE', oid, oid::regtype::text, typnamespace FROM pg_type WHERE typtype IN ('e', 'd')
    ) AS found (kind, id, name, home)
    WHERE home = quote_ident(current_schema())::regnamespace
        AND NOT EXISTS (SELECT FROM pg_depend WHERE objid = id AND deptype = 'e')
"""
# The ledger's entries that are about the data which has been replaced, or about replacing it.
_OUTDATED = (
    *(ledger.UNFINISHED, ledger.INSTALL, ledger.LINEAGE),
    *(ledger.WAY_BACK, ledger.BACKED_UP_FOR, ledger.RESTORE_TO_COME),
)


def _nothing() -> None:
    pass


@dataclass(frozen=True)
class Load:
    archive: Callable[[], Stream]
    # Called once AWX can no longer write.
    first: Callable[[], None] = _nothing
    # Called once the whole archive was read without a fault. It gives SQL for the end of the load's transaction.
    last: Callable[[], list[str]] = list
    # Called before a load that cannot be rolled back.
    prove: Callable[[], None] = _nothing


@dataclass(frozen=True)
class Target:
    """The stack's database, with the setup lock held."""

    connection: Connection
    options: dict[str, Any]

    @property
    def writable_options(self) -> dict[str, Any]:
        """For a tool that is to be let in while AWX is fenced."""
        return self.options | {"options": os.environ["PGOPTIONS"]}

    def has_data(self) -> bool:
        """What an interrupted replacement left does not count."""
        return has_data(self.connection) and ledger.read(self.connection, ledger.UNFINISHED) is None

    def _release(self) -> None:
        """Let AWX write again, unless its data is gone."""
        connection = self.connection
        ledger.evict(connection, tools=True)
        with connection.transaction():
            # Until a load's session has ended, it may yet commit.
            connection.execute(f"LOCK TABLE {ledger.TABLE}")
            is_whole = ledger.read(connection, ledger.UNFINISHED) is None
        if is_whole:
            ledger.unfence(connection)
            ledger.evict(connection)
            log("AWX can write again.")

    def recover(self) -> None:
        """After a run that was killed. The next one may wait or refuse, and AWX need not be read-only for that."""
        if ledger.read(self.connection, ledger.FENCED_BY):
            self._release()

    def finishing(self, entries: Mapping[str, str], erased: Iterable[str] = ()) -> list[str]:
        """The SQL that marks the new data as whole."""
        forget = sql.SQL(f"DELETE FROM {ledger.TABLE} WHERE key = {{}};")
        add = sql.SQL(f"INSERT INTO {ledger.TABLE} VALUES ({{}}, {{}});")
        # By this the content Job knows to prune nothing that has come back.
        entries = {**entries, REPLACED: secrets.token_hex(6)}
        statements = [forget.format(key) for key in (*_OUTDATED, *erased, *entries)]
        statements += [add.format(key, value) for key, value in entries.items()]
        return [statement.as_string(self.connection) for statement in statements]

    @contextmanager
    def replacing(self, key: str, load: Load) -> Iterator[dict[str, str]]:
        """Load the archive and run the body, all while AWX cannot write.

        The body fills in the ledger's new entries. They are written in the transaction that ends the replacement.
        """
        connection, entries = self.connection, dict[str, str]()
        roster.await_wanted()
        forget_earlier_setup()
        ledger.fence(connection, key)
        try:
            ledger.evict(connection, tools=True)
            load.first()
            roster.await_wanted()
            # Again and again, since a reader's locks would hold the load up, and its writes must not wait it out.
            with meanwhile(self._evict, 0.3):
                self._load(key, load)
            yield entries
        except Exception:
            with suppress(psycopg.Error):
                self._release()
            raise
        with connection.transaction():
            connection.execute("".join(self.finishing(entries)))
            ledger.unfence(connection)

    def _evict(self) -> None:
        with suppress(psycopg.Error):  # The next use of the connection says so.
            ledger.evict(self.connection)

    def _load(self, key: str, load: Load) -> None:
        try:
            # What an interrupted run left is not worth the room that it would take to keep it meanwhile.
            self._run_script(key, load, atomic=ledger.read(self.connection, ledger.UNFINISHED) is None)
        except Failure as failure:
            # A busy AWX has thousands of event partitions, and a transaction keeps its locks on all of them.
            if "out of shared memory" not in str(failure):
                raise
            load.prove()
            log("There are too many tables for one transaction, so they are replaced one by one.")
            self._run_script(key, load, atomic=False)

    def _run_script(self, key: str, load: Load, atomic: bool) -> None:
        connection = self.connection
        schema = scalar(connection, "SELECT current_schema()")
        in_schema = sql.Identifier(schema).as_string(connection)
        mark = sql.SQL("{}, {}").format(ledger.UNFINISHED, key).as_string(connection)
        before = [
            "SET client_min_messages = error; SET statement_timeout = 0;",
            "BEGIN;" if atomic else "",
            f"INSERT INTO {ledger.TABLE} VALUES ({mark}) ON CONFLICT (key) DO UPDATE SET value = excluded.value;",
            # This is what holds new web and task pods back.
            f"DROP TABLE IF EXISTS {STATE_TABLE};",
            *(row[0] for query in (_DROPS, _OTHER_DROPS) for row in connection.execute(query)),
        ]
        after = [
            f"SELECT FROM {in_schema}.django_migrations LIMIT 0;",  # It fails unless this was an AWX.
            f"DROP TABLE IF EXISTS {in_schema}.{STATE_TABLE};",
            # A small sample will do until autovacuum comes, to which the rows of this transaction still count as new.
            "SET default_statistics_target = 10;" if atomic else "",
            "RESET search_path; SET client_min_messages = error; ANALYZE;",
            "" if atomic else "BEGIN;",
        ]
        env = tool_environment(self.writable_options) | {"PGCLIENTENCODING": "UTF8"}
        load_dump(load.archive(), [f"--schema={schema}"], env, before, lambda: [*after, *load.last(), "COMMIT;"])


def forget_earlier_setup() -> None:
    """After a revert it is the setup Job that lets AWX write again, and under kubectl a complete one would not run."""
    jobs = roster.list_jobs(f"app.kubernetes.io/name={read_options()['name']}-setup")
    for name in {job.metadata.name for job in jobs if job.status.completion_time} - roster.wanted_jobs():
        roster.delete_job(name)


@contextmanager
def target() -> Iterator[Target]:
    # From the start of each session, or a client that asks for a writable server would refuse a fenced one.
    writable = "-c default_transaction_read_only=off"
    if writable not in os.environ.get("PGOPTIONS", ""):
        os.environ["PGOPTIONS"] = f"{os.environ.get('PGOPTIONS', '')} {writable}".strip()
    secret = kube.database_secret()
    with connect(secret) as connection:
        take_setup_lock(connection)
        yield Target(connection, connection_options(secret))


def with_notes(result: str, notes: str) -> str:
    """A result may end with a paragraph on how to go back, which stays the last."""
    head, gap, rest = result.partition("\n\n")
    return f"{head} {notes}".strip() + gap + rest


def replace_once(
    record: str,
    labels: dict[str, str],
    replace: Callable[[Target, str], None],
    resume: Callable[[str], str] = lambda _record: "",
) -> str:
    """Make a restore or import, unless the ledger has it already. Leaves its ConfigMap, and returns what that says.

    `resume` does what a run that was killed after its load may have left undone, and gives notes for the result.
    """
    roster.await_wanted()
    with target() as database:
        ledger.await_upgrade(database.connection)
        # The database knows first, in case we are killed before the ConfigMap is made.
        is_loaded = ledger.read(database.connection, record)
        notes = resume(record) if is_loaded else ""
        database.recover()
        if not is_loaded:
            replace(database, record)
        result = with_notes(ledger.entries(database.connection)[record], notes)
        ledger.create_record(record, labels, result)
    return result
