"""What Flux makes of `${VAR}`, as far as the values are in the stack itself."""

import re
from collections.abc import Mapping
from typing import Any

_VARIABLE = re.compile(r"\$\$|\$\{([A-Za-z_]\w*)(?::?[-=]([^{}]*))?\}")


def substituted(value: Any, values: Mapping[str, str], complete: bool) -> Any:
    """`complete` says that Flux has no other values, so that a placeholder's default counts."""

    def fill(match: re.Match[str]) -> str:
        name, default = match.groups()
        if name in values:
            return values[name] or default or ""
        return default if complete and default is not None else match[0]

    if isinstance(value, dict):
        return {key: substituted(item, values, complete) for key, item in value.items()}
    if isinstance(value, list):
        return [substituted(item, values, complete) for item in value]
    return _VARIABLE.sub(fill, value) if isinstance(value, str) else value
