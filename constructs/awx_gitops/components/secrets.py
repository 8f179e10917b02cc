"""The Job that creates, once, each Secret that the stack neither gives nor names."""

from ..objects.manifests import job, retained_labels, rule, service_account
from ..pods.pod import Pod
from ..pods.programs import database_client_extras, run_program, secrets_config
from ..pods.transfers import await_transfers, transfer_record
from ..problems import Json
from ..spec.resolving.database import PORT
from ..spec.stack import Stack


def new_database_values(stack: Stack) -> dict[str, str]:
    """All of a new database Secret but its password."""
    kind = stack.spec.deployment_type
    return {
        "host": stack.database.service,
        "port": str(PORT),
        "database": kind,
        "username": kind,
        "type": "managed",
    }


def secrets(stack: Stack) -> list[Json]:
    roles = [role for role, secret in stack.secrets.items() if secret.origin == "created"]
    if not roles:
        return []
    name = f"{stack.name}-secrets"
    # Before it creates a key, it asks the database whether that holds an AWX.
    read = sorted({*roles, "database"} if "secret-key" in roles else roles)
    pod = Pod(stack, name, "maintenance", account=name, token=True)
    config = {
        **secrets_config(stack, read),
        "name": stack.name,
        "create": roles,
        "labels": retained_labels(stack),
    }
    if "database" in roles:
        config["new_database"] = new_database_values(stack)
    container = {"resources": stack.spec.init_container_resource_requirements, **database_client_extras(stack)}
    if "database" in roles and (transfer_record(stack) or stack.database.upgrade_from):
        # The database must run before it can be filled. The others wait, since a backup may bring them back.
        first = config | {"create": ["database"]}
        run_program(pod, "create-database-secret", "create_secrets", first, init=True, **container)
    rules = await_transfers(pod)
    run_program(pod, "create-secrets", "create_secrets", config, **container)
    # Kubernetes cannot limit `create` by name.
    rules += [
        rule("secrets", "get", names=[stack.secrets[role].name for role in read]),
        rule("secrets", "create"),
    ]
    jobs = [] if stack.spec.idle_deployment else [job(stack, name, pod.template())]
    return [*jobs, *service_account(stack, name, rules)]
