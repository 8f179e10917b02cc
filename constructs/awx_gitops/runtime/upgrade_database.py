"""Copies the old major's database into the new one's, once, and checks the copy. The old one stays as it is."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from . import ledger, processes
from .database import read_state, scalar, write_state
from .dumps import check_copy, checksum, connect_to_source, contents, dump
from .given import read_options
from .processes import Failure
from .replacement import target
from .schema import READY_FOR, has_schema
from .waiting import Refusal, Waiting, log

if TYPE_CHECKING:
    from .options.data import UpgradeDatabase

config: Callable[[], UpgradeDatabase] = read_options


def attempt() -> None:
    name, old, new = config()["name"], config()["upgrade_from"], config()["version"]
    key = ledger.upgrade_key(old)
    start_over = (
        f"To copy version {old} again, delete the claim postgres-{new}-{name}-postgres-{new}-0 and then the pod "
        f"{name}-postgres-{new}-0. To go on with what version {new} holds, remove gitops.database.upgrade_from."
    )
    with target() as database:
        options = database.options | {"host": f"{name}-postgres-{old}"}
        options.pop("target_session_attrs", None)
        with connect_to_source(options) as source:
            if scalar(source, "SHOW default_transaction_read_only") != "on":
                raise Waiting(f"the version {old} server has not yet restarted as read-only.")
            if not has_schema(source):
                raise Refusal(f"the version {old} database holds no AWX. Correct gitops.database.upgrade_from.")
            if copied := ledger.read(database.connection, key):
                if copied == checksum(contents(source, "old")):
                    log("The upgrade was made before, and is not made again.")
                    return
                # After a rollback. More writes to the stale copy would only be more to lose.
                ledger.fence(database.connection, key)
                ledger.evict(database.connection)
                raise Failure(f"version {old} has changed since it was copied, so AWX is read-only. {start_over}")
            if database.has_data():
                raise Refusal(f"the version {new} database has data of its own. {start_over}")
            if ledger.read(source, ledger.UNFINISHED):
                raise Refusal(f"a restore into version {old} is unfinished. Take the upgrade back until it is.")
            with database.replacing(key, lambda: dump(source, options, ["--compress=0"])) as entries:
                original = contents(source, "old")
                check_copy(original, contents(database.connection, "new"))
                # It is the same install, with the same restores behind it.
                entries |= ledger.entries(source) | {key: checksum(original)}
            # It is as ready as the original, even if this stack's setup Job ran before the copy was made again.
            if (ready := read_state(source, READY_FOR)) is not None:
                write_state(database.connection, READY_FOR, ready)
    log(f"Copied and checked {len(original)} tables and sequences. Version {old} stays read-only, with its claim.")


if __name__ == "__main__":
    processes.run(attempt)
