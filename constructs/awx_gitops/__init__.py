"""Run AWX from Git with no operator."""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .construct import Awx
    from .spec.fields import AwxSpec
    from .spec.loader import load_stack
    from .spec.problems import SpecError
    from .synthesis import synthesize

__all__ = ["Awx", "AwxSpec", "SpecError", "load_stack", "synthesize"]
_MODULES = {
    "Awx": "construct",
    "AwxSpec": "spec.fields",
    "SpecError": "spec.problems",
    "load_stack": "spec.loader",
    "synthesize": "synthesis",
}


def __getattr__(name: str) -> Any:
    # Loaded on first use: Awx starts Node, which --help and an input error have no need of.
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(importlib.import_module(f".{_MODULES[name]}", __name__), name)
