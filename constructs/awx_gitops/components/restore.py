"""The restore Jobs."""

from ..spec.problems import Json
from ..spec.stack import Stack


def restore(stack: Stack) -> list[Json]:
    return []
