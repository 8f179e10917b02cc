"""Decides who runs the database."""

import re
from dataclasses import dataclass

from ...objects.images import Reference, moved
from ...objects.placeholders import has_placeholder
from ...objects.secrets import readable_values
from ...problems import Document, Report
from ..fields import AwxSpec
from .images import StackImages
from .postgres_images import is_official_postgres
from .secrets import StackSecret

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
    # During an upgrade: the major and the image of the server to copy from.
    upgrade_from: int | None = None
    upgrade_from_image: str = ""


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


def _major_of(host: str) -> str | None:
    """Of the managed database that has this host. The operator's version 12 had no number."""
    found = re.fullmatch(r".+-postgres(?:-([0-9]+))?", host.strip().partition(".")[0])
    return (found[1] or "12") if found else None


def _check_managed_secret(database: StackDatabase, values: dict[str, str], document: Document, report: Report) -> None:
    old_service = f"{database.service.rpartition('-')[0]}-{database.upgrade_from}"
    host, port = (values.get(key, "").strip() for key in ("host", "port"))
    major = _major_of(host)
    if major and major != str(database.version) and not database.upgrade_from:
        report.error(
            document,
            "metadata.name",
            f"its host is that of a PostgreSQL {major} database, and this stack would start an empty "
            f"{database.version} beside it; under spec.gitops.database set `version: {major}` to stay, or "
            f"`upgrade_from: {major}` to copy it. After an upgrade, set the host to {database.service}",
        )
    elif host and not has_placeholder(host) and host.partition(".")[0] not in (database.service, old_service):
        report.warn(document, "metadata.name", f"its host is not {database.service}, the managed database")
    if port and not has_placeholder(port) and port != str(PORT):
        report.error(document, "metadata.name", f"the managed database listens on {PORT}; set port to that")


def _old_image(spec: AwxSpec, managed: bool, image: str, source: Document, report: Report) -> str:
    """Check an upgrade's options, and return the image of the server that it copies from."""
    options, path = spec.gitops.database, "spec.gitops.database.upgrade_from"
    if not options.upgrade_from:
        if options.upgrade_from_image:
            report.warn(source, f"{path}_image", "has no effect, since upgrade_from is not set")
        return ""
    if not managed:
        report.error(source, path, "an external database is upgraded by whoever runs it; remove this")
    elif options.upgrade_from >= options.version:
        report.error(source, path, f"must be older than version, which is {options.version}; raise that")
    if options.upgrade_from_image:
        return moved(options.upgrade_from_image, spec.gitops.registry)
    new = Reference.parse(image)
    if is_official_postgres(image):
        # The variant stays, since the C library decides how text is sorted.
        return f"{new.repository}:{options.upgrade_from}{''.join(new.tag.partition('-')[1:])}"
    repository = re.sub("postgresql-[0-9]+", f"postgresql-{options.upgrade_from}", new.repository)
    if (repository == new.repository and options.upgrade_from < options.version) or new.digest:
        report.error(source, path, "the old server's image cannot be told from the new one's; set upgrade_from_image")
    return f"{repository}:{new.tag}"


def resolve_database(
    name: str, spec: AwxSpec, secret: StackSecret, images: StackImages, source: Document, report: Report
) -> StackDatabase:
    options = spec.gitops.database
    values = readable_values(secret.document.data) if secret.document else None
    managed = _is_managed(spec, secret, values, source, report)
    port = str(PORT if managed else options.port or (values or {}).get(options.keys.port, "")).strip()
    service = f"{name}-postgres-{options.version}"
    # No Secret is ever updated, so after an upgrade its host is that of the old server.
    host = (values or {}).get("host")
    outdated = host is None or has_placeholder(host) or _major_of(host) not in (None, str(options.version))
    overrides = {
        "host": service if managed and outdated else options.host,
        "port": options.port,
        "database": options.name,
        "sslmode": options.sslmode or (options.ca_secret and "verify-full"),
    }
    database = StackDatabase(
        managed=managed,
        version=options.version,
        service=service,
        official_image=is_official_postgres(images.postgres),
        port=int(port) if re.fullmatch("[0-9]{1,5}", port) else None,
        overrides={key: str(value) for key, value in overrides.items() if value},
        upgrade_from=options.upgrade_from if managed and (options.upgrade_from or 99) < options.version else None,
        upgrade_from_image=_old_image(spec, managed, images.postgres, source, report),
    )
    if managed:
        for field in (*_EXTERNAL_OPTIONS, "keys"):
            if options.given(field):
                message = "is for an external database; set mode: external beside it, or remove it"
                report.error(source, f"spec.gitops.database.{field}", message)
        if secret.document and values:
            _check_managed_secret(database, values, secret.document, report)
    return database
