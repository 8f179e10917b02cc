"""The backup Jobs."""

from ..spec.problems import Json
from ..spec.stack import Stack


def backup(stack: Stack) -> list[Json]:
    return []
