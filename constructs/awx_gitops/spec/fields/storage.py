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

    setting: Annotated[Text, matching(r"[A-Za-z_][\w.]*", "a PostgreSQL parameter name")] = option(
        ..., "The name of a PostgreSQL parameter, such as `shared_buffers`."
    )
    value: Text = option(..., "The parameter's value, with its unit if it has one, such as `256MB`.")


class Database(Model):
    """Database"""

    postgres_configuration_secret: Name | None = option(
        None,
        "The Secret that says how to reach the database. It has the keys `host`, `port`, `database`, `username` "
        "and `password`, and optionally `sslmode`, `target_session_attrs` and `type`.",
    )
    old_postgres_configuration_secret: Name | None = option(
        None,
        "The Secret of another AWX's database, whose data is imported once. It has the keys `host`, `port`, "
        "`database`, `username` and `password`.",
    )
    pg_dump_suffix: Text | None = option(
        None, "More arguments for `pg_dump` when it reads the database of `old_postgres_configuration_secret`."
    )
    ca_trust_bundle: Text = option(
        "/etc/pki/tls/certs/ca-bundle.crt",
        "The file in AWX's containers against which the database's certificate is verified, if the `sslmode` is "
        "`verify-ca` or `verify-full` and `gitops.database.ca_secret` is not set.",
    )
    postgres_keepalives: Flag = option(
        True, "Whether AWX sends TCP keepalives on the database connections on which it waits for messages."
    )
    postgres_keepalives_idle: Count = option(
        5, "The seconds that a database connection is idle before AWX sends the first keepalive."
    )
    postgres_keepalives_interval: Count = option(5, "The seconds between keepalives that the database does not answer.")
    postgres_keepalives_count: Count = option(
        5, "How many keepalives may go unanswered before AWX gives a database connection up."
    )
    postgres_storage_class: Annotated[Text, matching(r"[-a-z0-9.]*", "a storage class name")] | None = option(
        None,
        "The storage class of the managed database's claim. It cannot change once the database exists. "
        'With `""` the claim binds a volume that has no class.',
    )
    postgres_storage_requirements: Annotated[Storage, AfterValidator(_has_size)] = option(
        {"requests": {"storage": "8Gi"}},
        "The size of the managed database's claim. This field cannot change once the database exists.",
    )
    postgres_resource_requirements: Resources = option(
        {"requests": {"cpu": "10m", "memory": "64Mi"}},
        "The CPU and memory requests and limits of the managed database's container.",
    )
    postgres_init_container_resource_requirements: Resources | None = option(
        None,
        "The requests and limits of the init container that `postgres_data_volume_init` adds. By default they are "
        "those of `postgres_resource_requirements`.",
    )
    postgres_selector: Labels = option({}, "The labels that a node must have to run the managed database.")
    postgres_tolerations: Tolerations = option([], "The tolerations of the managed database's pod.")
    postgres_priority_class: Name | None = option(None, "The priority class of the managed database's pod.")
    postgres_annotations: Annotations = option({}, "Annotations for the managed database's pod.")
    postgres_security_context_settings: SecurityContext = option(
        {}, "The security context of the managed database. It takes the keys of both a pod's and a container's context."
    )
    postgres_extra_args: Texts = option(
        [], "Command-line arguments for the managed PostgreSQL server. They win over `postgres_extra_settings`."
    )
    postgres_extra_settings: list[PostgresSetting] = option(
        [],
        "Parameters for the managed PostgreSQL server. Their names and values are checked at synthesis, and a "
        "change restarts the server.",
    )
    postgres_extra_volumes: Volumes = option([], "More volumes for the managed database's pod.")
    postgres_extra_volume_mounts: Mounts = option(
        [], "Where the managed database's containers mount the volumes of `postgres_extra_volumes`."
    )
    postgres_data_volume_init: Flag = option(
        False,
        "Whether an init container that runs as root makes the database's user the owner of its volume. This is "
        "needed only on storage where `fsGroup` has no effect.",
    )
    postgres_init_container_commands: Text | None = option(
        None, "Shell commands that the init container of `postgres_data_volume_init` runs in place of its own."
    )


class Projects(Model):
    """Projects"""

    projects_persistence: Flag = option(
        False,
        "Whether AWX's projects folder, `/var/lib/awx/projects`, is kept on a claim that web and task pods share.",
    )
    projects_existing_claim: Name | None = option(
        None, "A claim of your own for the projects folder. By default the stack makes `<name>-projects-claim`."
    )
    projects_storage_class: Name | None = option(None, "The storage class of the projects claim.")
    projects_storage_size: Quantity = option("8Gi", "The size of the projects claim.")
    projects_storage_access_mode: Annotated[str, OneOf("ReadWriteMany", "ReadWriteOnce")] = option(
        "ReadWriteMany",
        "The access mode of the projects claim. With `ReadWriteOnce`, web and task pods are kept on one node.",
    )
