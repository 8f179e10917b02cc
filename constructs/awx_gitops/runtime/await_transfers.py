"""An init container that ends once the stack's restore, import and upgrade are finished."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from . import kube, ledger
from .database import connect
from .given import read_options
from .waiting import Waiting, until_done

if TYPE_CHECKING:
    from .options.data import AwaitTransfers

config: Callable[[], AwaitTransfers] = read_options


def check() -> None:
    if (record := config()["record"]) and not ledger.has_record(record):
        raise Waiting(f"the restore or import is not finished (no ConfigMap {record}). Its Job's log says why.")
    if config()["upgrade_from"]:
        with connect(kube.database_secret()) as connection:
            ledger.await_upgrade(connection)


if __name__ == "__main__":
    until_done(check)
