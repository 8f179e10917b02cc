"""What a stack backs up, restores and imports."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Backups:
    pass
