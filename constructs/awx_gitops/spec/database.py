"""Decides who runs the database."""

import re
from dataclasses import dataclass

from .fields import AwxSpec
from .images import StackImages, is_official_postgres
from .placeholders import has_placeholder
from .problems import Document, Report
from .secrets import StackSecret, readable_values

PORT = 5432
_EXTERNAL_OPTIONS = ("host", "port", "name", "ca_secret")


@dataclass(frozen=True)
class StackDatabase:
    managed: bool
    version: int
    # The managed database's StatefulSet and Service.
    service: str
    official_image: bool
    # None if only the live Secret knows.
    port: int | None
    # Connection values that the spec sets in place of the Secret's.
    overrides: dict[str, str]


def _is_managed(
    spec: AwxSpec, secret: StackSecret, values: dict[str, str] | None, source: Document, report: Report
) -> bool:
    options = spec.gitops.database
    if options.mode:
        return options.mode == "statefulset"
    if options.host:
        return False
    if values is not None and not has_placeholder(values.get("type")):
        return values.get("type", "").strip() == "managed"
    if secret.origin == "created":
        return True
    report.error(
        source,
        "spec.postgres_configuration_secret",
        f"the Secret {secret.name} cannot be read here, so nothing says who runs the database; under spec add "
        "`gitops: {database: {mode: external}}`, or `mode: statefulset` if the Secret has `type: managed`",
    )
    return False


def _check_managed_secret(database: StackDatabase, values: dict[str, str], document: Document, report: Report) -> None:
    host, port = (values.get(key, "").strip() for key in ("host", "port"))
    other = re.fullmatch(r".+-postgres(?:-([0-9]+))?", host.partition(".")[0])
    if other and other[1] != str(database.version):
        major = other[1] or "12"
        report.error(
            document,
            "metadata.name",
            f"its host is that of a PostgreSQL {major} database, and this stack would start an empty "
            f"{database.version} beside it; set spec.gitops.database.version: {major}, then upgrade explicitly",
        )
    elif host and not has_placeholder(host) and host.partition(".")[0] != database.service:
        report.warn(document, "metadata.name", f"its host is not {database.service}, the managed database")
    if port and not has_placeholder(port) and port != str(PORT):
        report.error(document, "metadata.name", f"the managed database listens on {PORT}; set port to that")


def resolve_database(
    name: str, spec: AwxSpec, secret: StackSecret, images: StackImages, source: Document, report: Report
) -> StackDatabase:
    options = spec.gitops.database
    values = readable_values(secret.document.data) if secret.document else None
    managed = _is_managed(spec, secret, values, source, report)
    port = str(PORT if managed else options.port or (values or {}).get(options.keys.port, "")).strip()
    overrides = {
        "host": options.host,
        "port": options.port,
        "database": options.name,
        "sslmode": options.sslmode or (options.ca_secret and "verify-full"),
    }
    database = StackDatabase(
        managed=managed,
        version=options.version,
        service=f"{name}-postgres-{options.version}",
        official_image=is_official_postgres(images.postgres),
        port=int(port) if re.fullmatch("[0-9]{1,5}", port) else None,
        overrides={key: str(value) for key, value in overrides.items() if value},
    )
    if managed:
        for field in (*_EXTERNAL_OPTIONS, "keys"):
            if options.given(field):
                message = "is for an external database; set mode: external beside it, or remove it"
                report.error(source, f"spec.gitops.database.{field}", message)
        if secret.document and values:
            _check_managed_secret(database, values, secret.document, report)
    return database
