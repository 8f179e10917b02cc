"""Backup options, and the specs of AWXBackup and AWXRestore."""

from ..model import Model


class BackupOptions(Model):
    """The part of `spec.gitops` that is about backups."""


# The operator's other kinds, for the field reference and the schema.
KINDS: dict[str, type[Model]] = {}
