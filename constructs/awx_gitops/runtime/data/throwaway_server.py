"""A PostgreSQL server in the pod's own postgres-tools container. It listens on no port, and ends with the pod."""

from __future__ import annotations

import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import psycopg

from ..common.database import Connection
from ..common.processes import CALLS, Failure, Stream, drain, postgres_tool, progress
from .loading import load_dump

FOLDER = Path("/var/run/awx-gitops-throwaway")
_ROLE = "throwaway"
# Nothing here has to survive a crash.
_SETTINGS = {
    "listen_addresses": "",
    "fsync": "off",
    "full_page_writes": "off",
    "synchronous_commit": "off",
    "autovacuum": "off",
    "wal_level": "minimal",
    "max_wal_senders": "0",
    "max_wal_size": "128MB",
    "shared_buffers": "32MB",
    "max_parallel_maintenance_workers": "0",
    "max_parallel_workers_per_gather": "0",
}
# The write-ahead log, which overshoots its limit, and the server's own catalogs.
_OVERHEAD = 300_000_000


def _environment() -> dict[str, str]:
    env = {"PGDATA": str(FOLDER / "data"), "PGHOST": str(CALLS), "PGPORT": "5432", "PGUSER": _ROLE, "HOME": "/tmp"}
    return env | {"PGDATABASE": "postgres", "LC_ALL": "C"}


def _run(*arguments: str) -> None:
    drain(postgres_tool(arguments, env=_environment()))


def require_room(size: int) -> None:
    """A node whose disk runs full evicts other pods too."""
    needed, free = size + _OVERHEAD, shutil.disk_usage(FOLDER).free
    if needed > free:
        raise Failure(
            "no-room-to-verify",
            f"the throwaway database needs about {needed // 10**6} MB, but the volume {FOLDER.name} has only "
            f"{free // 10**6} MB free. Give the pod a node or a volume with more room.",
        )


@contextmanager
def server() -> Iterator[Connection]:
    with progress("Starting a throwaway PostgreSQL"):
        _run("initdb", f"--username={_ROLE}", "--auth=trust", "--encoding=UTF8", "--no-locale", "--no-sync")
        settings = _SETTINGS | {"unix_socket_directories": str(CALLS)}
        with (FOLDER / "data/postgresql.conf").open("a") as file:
            file.writelines(f"{name} = '{value}'\n" for name, value in settings.items())
        try:
            _run("pg_ctl", "start", "--wait", "--timeout=600", "--silent", f"--log={FOLDER / 'log'}")
        except Failure:
            cause = " ".join((FOLDER / "log").read_text(errors="replace")[-500:].split())
            raise Failure("throwaway-server-failed", f"the throwaway PostgreSQL did not start: {cause}") from None
    try:
        with psycopg.connect(host=str(CALLS), port=5432, user=_ROLE, dbname="postgres", autocommit=True) as connection:
            yield connection
    finally:
        with suppress(Failure):
            _run("pg_ctl", "stop", "--mode=immediate", "--silent")


def load(archive: Stream) -> None:
    """With all indexes and constraints, so whatever would stop a restore stops this."""
    # Our dumps create their schema and the operator's do not. With --clean, both load.
    load_dump(archive, ["--clean", "--if-exists"], _environment())
