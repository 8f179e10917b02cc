"""Reads a stack's AWXBackup and AWXRestore resources, and its backup and import options."""

from .problems import Document
from .stack import Stack


def resolve_backups(stack: Stack, documents: list[Document]) -> Stack:
    for document in documents:
        stack.report.error(document, "kind", f"{document.kind} is not supported; remove it")
    for field in ("old_postgres_configuration_secret", "pg_dump_suffix"):
        if stack.spec.given(field):
            stack.error(field, "importing a database is not supported; remove it")
    return stack
