"""Numbers that remember how they were typed, and the way back to built-in types."""

from typing import Any


class TypedInt(int):
    text: str


class TypedFloat(float):
    text: str


def text_of(value: object) -> str:
    """A scalar as it was typed."""
    if isinstance(value, bool):
        return str(value).lower()
    return getattr(value, "text", None) or str(value)


def plain(value: Any) -> Any:
    """A deep copy that holds only built-in types."""
    if isinstance(value, dict):
        return {key: plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    if isinstance(value, TypedInt):
        return int(value)
    return float(value) if isinstance(value, TypedFloat) else value
