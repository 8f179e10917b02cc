"""The component that holds the configuration files."""

from .config_map import config

__all__ = ["config"]
