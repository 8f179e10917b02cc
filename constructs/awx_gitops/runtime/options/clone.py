"""What a restore needs in order to make a clone."""

from __future__ import annotations

from .data import Restore


class RestoreOrClone(Restore):
    # None leaves it to the database and the backup: a clone stays one.
    clone: bool | None
    # Where this stack is reached.
    url: str
    # The pod spec for container groups that would reach beyond the stack.
    job_pod: str
