"""Fields about the database and the projects volume."""

from typing import Annotated

from pydantic import AfterValidator

from .model import Model
from .types import (
    Annotations,
    Count,
    Flag,
    Labels,
    Mounts,
    Name,
    OneOf,
    Quantity,
    Resources,
    Storage,
    Text,
    Texts,
    Tolerations,
    Volumes,
    matching,
    option,
)
from .workloads import SecurityContext


def _has_size(storage: dict[str, dict[str, str]]) -> dict[str, dict[str, str]]:
    if "storage" not in storage.get("requests", {}):
        raise ValueError("has no size; add requests: {storage: 8Gi}")
    return storage


class PostgresSetting(Model):
    keeps_empty = ("value",)

    setting: Annotated[Text, matching(r"[A-Za-z_][\w.]*", "a PostgreSQL parameter name")] = option(..., "Its name.")
    value: Text = option(..., "Its value.")


class Database(Model):
    """Database"""

    postgres_configuration_secret: Name | None = option(
        None,
        "Secret with `host`, `port`, `database`, `username` and `password`, and optionally `sslmode`, "
        "`target_session_attrs` and `type`.",
    )
    old_postgres_configuration_secret: Name | None = option(None, "The same for a database to import, once.")
    pg_dump_suffix: Text | None = option(None, "More `pg_dump` arguments for that import.")
    ca_trust_bundle: Text = option(
        "/etc/pki/tls/certs/ca-bundle.crt", "The file of authorities for `verify-ca` and `verify-full`."
    )
    postgres_keepalives: Flag = option(True, "TCP keepalives on AWX's listening connection.")
    postgres_keepalives_idle: Count = option(5, "Seconds before the first.")
    postgres_keepalives_interval: Count = option(5, "Seconds between them.")
    postgres_keepalives_count: Count = option(5, "How many may be lost.")
    postgres_storage_class: Annotated[Text, matching(r"[-a-z0-9.]*", "a storage class name")] | None = option(
        None, 'The claim\'s class. `""` binds a volume that has none.'
    )
    postgres_storage_requirements: Annotated[Storage, AfterValidator(_has_size)] = option(
        {"requests": {"storage": "8Gi"}}, "The claim's size. Fixed once live."
    )
    postgres_resource_requirements: Resources = option(
        {"requests": {"cpu": "10m", "memory": "64Mi"}}, "For the database container."
    )
    postgres_init_container_resource_requirements: Resources | None = option(None, "By default the same.")
    postgres_selector: Labels = option({}, "The database's node selector.")
    postgres_tolerations: Tolerations = option([], "Its tolerations.")
    postgres_priority_class: Name | None = option(None, "Its priority class.")
    postgres_annotations: Annotations = option({}, "For its pod.")
    postgres_security_context_settings: SecurityContext = option({}, "Pod and container keys, for its pod.")
    postgres_extra_args: Texts = option([], "Arguments for the server.")
    postgres_extra_settings: list[PostgresSetting] = option([], "Server parameters.")
    postgres_extra_volumes: Volumes = option([], "More volumes for its pod.")
    postgres_extra_volume_mounts: Mounts = option([], "More mounts for its containers.")
    postgres_data_volume_init: Flag = option(
        False, "Hand the volume over in a root init container. Needed only where `fsGroup` has no effect."
    )
    postgres_init_container_commands: Text | None = option(None, "Shell commands to run there instead.")


class Projects(Model):
    """Projects"""

    projects_persistence: Flag = option(False, "Keep `/var/lib/awx/projects` on a claim.")
    projects_existing_claim: Name | None = option(None, "Your own claim, instead of `<name>-projects-claim`.")
    projects_storage_class: Name | None = option(None, "The claim's class.")
    projects_storage_size: Quantity = option("8Gi", "Its size.")
    projects_storage_access_mode: Annotated[str, OneOf("ReadWriteMany", "ReadWriteOnce")] = option(
        "ReadWriteMany", "With ReadWriteOnce, web and task pods are kept on one node."
    )
