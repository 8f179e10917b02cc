# Written by awx-gitops. Edit the stack, not this file.
apiVersion: v1
kind: ConfigMap
metadata:
  annotations:
    kustomize.toolkit.fluxcd.io/substitute: disabled
  labels:
    app.kubernetes.io/component: awx
    app.kubernetes.io/managed-by: awx-operator
    app.kubernetes.io/part-of: awx
    awx-gitops/instance: awx
  name: awx-programs
  namespace: awx
data:
  await_secrets.py: |
    """An init container that ends as soon as some Secrets exist.

    The kubelet refreshes mounted Secrets about once a minute, but also whenever a container ends. So the next
    container sees them at once.
    """

    from . import kube
    from .waiting import Waiting, config, until_done


    def check() -> None:
        for secret in config()["secrets"].values():
            if kube.get_secret(secret["name"]) is None:
                advice = "The log of the Job that creates it says why." if secret["created"] else "Create it."
                raise Waiting(f"the Secret {secret['name']} does not exist. {advice}")


    if __name__ == "__main__":
        until_done(check)
  create_secrets.py: |
    """Creates the Secrets that the stack neither gives nor names, each only if it is absent."""

    import functools

    from . import key_guard, kube
    from .database import connect
    from .schema import has_schema
    from .secret_values import new_values, secret_fields
    from .waiting import config, log, until_done


    def ensure(role: str) -> None:
        options = config()
        name = options["secrets"][role]["name"]
        if kube.get_secret(name) is not None:
            log(f"Keeping the Secret {name}.")
            return
        if role == "secret-key" and not options["accept_new_secret_key"]:
            with connect(kube.database_secret()) as connection:
                if has_schema(connection):
                    raise key_guard.lost_key()
        values = new_values(role, options["name"])
        if role == "database":
            values |= {key: value.encode() for key, value in options["new_database"].items()}
        created = kube.create_secret(name, values, options["labels"], **secret_fields(role))
        log(f"{'Created' if created else 'Keeping'} the Secret {name}.")


    def main() -> None:
        # The database's first, so that it can start. The key last, because that needs the database.
        for role in sorted(config()["create"], key=lambda role: (role != "database", role == "secret-key")):
            until_done(functools.partial(ensure, role), pause=0.5)


    if __name__ == "__main__":
        main()
  database.py: |
    """Connections to PostgreSQL, and the few facts that we keep in it."""

    from collections.abc import Iterator
    from contextlib import contextmanager
    from typing import Any

    import psycopg

    from .mounted import read_secret
    from .waiting import Waiting, config

    Connection = psycopg.Connection[tuple[Any, ...]]
    # Held by whoever changes the schema or replaces the data. The number is arbitrary, and must never change.
    SETUP_LOCK = 0x6177782D67697473
    STATE_TABLE = "awx_gitops_state"


    def connection_options(secret: dict[str, bytes]) -> dict[str, Any]:
        """libpq's keywords for the stack's database."""
        options = config()["database"]
        values = {key: value.decode().strip() for key, value in secret.items()} | options["overrides"]
        result = {
            "host": values["host"],
            "port": values["port"],
            "dbname": values["database"],
            "user": values["username"],
            "password": secret["password"].decode(),
            "sslmode": values.get("sslmode") or "prefer",
        }
        if result["sslmode"].startswith("verify-"):
            result["sslrootcert"] = options["root_certificate"]
        if values.get("target_session_attrs"):
            result["target_session_attrs"] = values["target_session_attrs"]
        return result


    @contextmanager
    def connect(secret: dict[str, bytes] | None = None) -> Iterator[Connection]:
        """A connection in autocommit mode. Losing it, like not getting it, is a reason to wait."""
        options = connection_options(secret or read_secret("database"))
        try:
            with psycopg.connect(
                **options, autocommit=True, connect_timeout=5, keepalives_idle=30, application_name="awx-gitops"
            ) as connection:
                yield connection
        except psycopg.OperationalError as error:
            reason = " ".join(str(error).split())
            if "password authentication failed" in reason and config()["database"]["managed"]:
                reason += ". If its Secret has changed, restart the database's pod: it takes the password at start"
            raise Waiting(f"the database at {options['host']} cannot be used: {reason}") from None


    def scalar(connection: Connection, query: str, *parameters: object) -> Any:
        row = connection.execute(query, parameters or None).fetchone()
        return row[0] if row else None


    def has_table(connection: Connection, table: str) -> bool:
        return scalar(connection, "SELECT to_regclass(%s)", table) is not None


    def take_setup_lock(connection: Connection) -> None:
        """Held until the connection ends."""
        if not scalar(connection, "SELECT pg_try_advisory_lock(%s)", SETUP_LOCK):
            raise Waiting("another Job holds the database's setup lock.")


    def read_state(connection: Connection, key: str) -> str | None:
        if not has_table(connection, STATE_TABLE):
            return None
        value: str | None = scalar(connection, f"SELECT value FROM {STATE_TABLE} WHERE key = %s", key)
        return value


    def write_state(connection: Connection, key: str, value: str) -> None:
        connection.execute(f"CREATE TABLE IF NOT EXISTS {STATE_TABLE} (key text PRIMARY KEY, value text NOT NULL)")
        connection.execute(
            f"INSERT INTO {STATE_TABLE} VALUES (%s, %s) ON CONFLICT (key) DO UPDATE SET value = excluded.value",
            (key, value),
        )
  gate.py: |
    """The init container that holds web and task pods back until AWX can safely start."""

    from pathlib import Path

    from . import key_guard
    from .database import connect
    from .mounted import MissingSecret, read_secret
    from .schema import is_set_up, refuse_newer_schema
    from .waiting import Waiting, config, log, until_done

    # AWX reads its Secrets from this copy. It is what was checked here, and it stays if a Secret is deleted.
    CHECKED = Path("/var/run/checked-secrets")


    def check() -> dict[str, dict[str, bytes]]:
        database = read_secret("database")
        with connect(database) as connection:
            refuse_newer_schema(connection)
            if not is_set_up(connection):
                raise Waiting(
                    "the setup Job has not finished with this database; its log says why. If that Job is complete, "
                    "the database was replaced since: delete the Job and apply or sync again."
                )
            try:
                key = read_secret("secret-key")
            except MissingSecret:
                raise key_guard.lost_key() from None
            key_guard.refuse_wrong_key(connection, key["secret_key"].strip())
        secrets = {role: read_secret(role) for role in config()["secrets"]}
        return secrets | {"database": database, "secret-key": {"SECRET_KEY": key["secret_key"]}}


    def main() -> None:
        for role, values in until_done(check).items():
            if role in config()["copy"]:
                (CHECKED / role).mkdir(exist_ok=True)
                for key, value in values.items():
                    (CHECKED / role / key).write_bytes(value)
        log("The database is set up, and the secret key fits it.")


    if __name__ == "__main__":
        main()
  key_guard.py: |
    """Keeps AWX from starting with a secret key that is not its database's."""

    import base64
    import hashlib
    import hmac
    from collections.abc import Iterator

    from .database import Connection, has_table
    from .waiting import Refusal, config

    ACCEPT = "If it is lost for good, set spec.gitops.accept_new_secret_key: true and enter every stored secret again."
    _TOKEN = r"\$encrypted\$(?:UTF8\$)?AESCBC\$([A-Za-z0-9+/=]+)"
    # For each table that AWX encrypts in: the rows' ids, the fields' names and the fields' values.
    _ENCRYPTED = {
        "main_credential": "SELECT id, key, value FROM main_credential, jsonb_each_text(inputs::jsonb)",
        "conf_setting": "SELECT id, 'value', value::text FROM conf_setting",
        "main_notificationtemplate": (
            "SELECT id, 'notification_configuration', value FROM main_notificationtemplate, "
            "jsonb_each_text(coalesce(nullif(notification_configuration::text, ''), '{}')::jsonb)"
        ),
        # Survey passwords are encrypted with no id.
        "main_jobtemplate": "SELECT NULL::integer, 'value', survey_spec::text FROM main_jobtemplate",
        "main_workflowjobtemplate": "SELECT NULL::integer, 'value', survey_spec::text FROM main_workflowjobtemplate",
    }
    _HAS_COLUMN = "SELECT 1 FROM pg_attribute WHERE attrelid = to_regclass(%s) AND attname = %s"
    _COLUMNS = {
        "main_credential": "inputs",
        "main_notificationtemplate": "notification_configuration",
        "main_jobtemplate": "survey_spec",
        "main_workflowjobtemplate": "survey_spec",
    }


    def _encrypted_values(connection: Connection, *tables: str) -> Iterator[tuple[int | None, str, str]]:
        for table in tables:
            # A first migration may be halfway, with a table that lacks its later columns.
            if (
                has_table(connection, table)
                and connection.execute(_HAS_COLUMN, (table, _COLUMNS.get(table, "id"))).fetchone()
            ):
                yield from connection.execute(
                    "SELECT id, field, substring(value FROM %(token)s) "
                    f"FROM ({_ENCRYPTED[table]}) AS found (id, field, value) WHERE value ~ %(token)s",
                    {"token": _TOKEN},
                )


    def made_with(secret_key: bytes, row_id: int | None, field: str, stored: str) -> bool:
        """AWX stores Fernet tokens under a key for each field. Checking the signature needs no decryption."""
        salt = ("" if row_id is None else str(row_id)) + field
        signing_key = hashlib.sha512(secret_key + salt.encode()).digest()[:32]
        try:
            token = base64.urlsafe_b64decode(base64.b64decode(stored))
        except ValueError:
            return False
        return hmac.compare_digest(hmac.digest(signing_key, token[:-32], "sha256"), token[-32:])


    def key_fits(connection: Connection, secret_key: bytes) -> bool:
        """False if the database has encrypted values and the key decrypts none of them."""
        empty = True
        for value in _encrypted_values(connection, *_ENCRYPTED):
            if made_with(secret_key, *value):
                return True
            empty = False
        return empty


    def _refuse_unreadable_settings(connection: Connection, secret_key: bytes) -> None:
        """AWX loads all of its settings at once, so one that it cannot decrypt breaks it.

        A person deletes them, since the key may be wrong only by mistake.
        """
        ids = [value[0] for value in _encrypted_values(connection, "conf_setting") if not made_with(secret_key, *value)]
        if ids:
            rows = connection.execute("SELECT key, id FROM conf_setting WHERE id = ANY(%s) ORDER BY id", (ids,)).fetchall()
            raise Refusal(
                "AWX cannot run with settings that were encrypted with another key: "
                f"{', '.join(row[0] for row in rows)}. Run this in its database, and enter them again once it is up: "
                f"DELETE FROM conf_setting WHERE id IN ({', '.join(str(row[1]) for row in rows)});"
            )


    def refuse_wrong_key(connection: Connection, secret_key: bytes) -> None:
        if config()["accept_new_secret_key"]:
            _refuse_unreadable_settings(connection, secret_key)
        elif not key_fits(connection, secret_key):
            raise Refusal(
                f"the secret key in the Secret {config()['secrets']['secret-key']['name']} decrypts nothing in this "
                "database. Put the original key back. If that Secret is immutable, nodes keep its old value: put the "
                f"key in a Secret of another name and set spec.secret_key_secret to that. {ACCEPT}"
            )


    def lost_key() -> Refusal:
        return Refusal(
            f"the database already holds an AWX, but the Secret {config()['secrets']['secret-key']['name']} with its "
            "secret key is missing, and a new key could not decrypt the stored credentials. Create that Secret again "
            f"with the original value under secret_key; AWX then starts by itself. {ACCEPT}"
        )
  kube.py: |
    """The Kubernetes API, for a pod's own namespace."""

    import base64
    import functools
    import os
    from collections.abc import Callable
    from http import HTTPStatus
    from typing import Any

    import kubernetes
    import urllib3

    from .waiting import Waiting, config

    TIMEOUT_SECONDS = 10


    @functools.cache
    def client() -> Any:
        configuration = kubernetes.client.Configuration()
        kubernetes.config.load_incluster_config(configuration)  # type: ignore[no-untyped-call]
        configuration.proxy = None
        configuration.retries = False
        return kubernetes.client.ApiClient(configuration)


    def core() -> Any:
        return kubernetes.client.CoreV1Api(client())


    def call(doing: str, method: Callable[..., Any], tolerate: HTTPStatus | None = None, **arguments: Any) -> Any:
        """None for the one tolerated status. Any other failure proves nothing, and is a reason to try again."""
        try:
            return method(namespace=os.environ["MY_POD_NAMESPACE"], _request_timeout=TIMEOUT_SECONDS, **arguments)
        except kubernetes.client.ApiException as error:
            if error.status == tolerate:
                return None
            # Not the body of the answer, which can quote what was sent.
            raise Waiting(f"the Kubernetes API answered {error.status} {error.reason} to {doing}.") from None
        except (urllib3.exceptions.HTTPError, OSError) as error:
            raise Waiting(f"the Kubernetes API cannot be reached for {doing} ({type(error).__name__}).") from None


    def get_secret(name: str) -> dict[str, bytes] | None:
        secret = call(f"reading the Secret {name}", core().read_namespaced_secret, HTTPStatus.NOT_FOUND, name=name)
        if secret is None:
            return None
        return {key: base64.b64decode(value) for key, value in (secret.data or {}).items()}


    def database_secret() -> dict[str, bytes]:
        """Through the API, since a mounted copy can lag a minute behind."""
        wanted = config()["secrets"]["database"]
        values = get_secret(wanted["name"]) or {}
        if missing := [key for key in wanted["keys"].values() if not values.get(key)]:
            raise Waiting(f"the Secret {wanted['name']} is missing, or has no {', '.join(missing)}.")
        optional = {key: values[key] for key in ("sslmode", "target_session_attrs") if key in values}
        return optional | {ours: values[theirs] for ours, theirs in wanted["keys"].items()}


    def create_secret(name: str, values: dict[str, bytes], labels: dict[str, str], **fields: Any) -> bool:
        """False if someone else was first."""
        body = {
            "metadata": {"name": name, "labels": labels},
            "data": {key: base64.b64encode(value).decode() for key, value in values.items()},
            **fields,
        }
        created = call(f"creating the Secret {name}", core().create_namespaced_secret, HTTPStatus.CONFLICT, body=body)
        return created is not None


    def route_host(name: str) -> str:
        """The host that OpenShift gave to a Route."""
        route = call(
            f"reading the Route {name}",
            kubernetes.client.CustomObjectsApi(client()).get_namespaced_custom_object,
            group="route.openshift.io",
            version="v1",
            plural="routes",
            name=name,
        )
        if not route["spec"].get("host"):
            raise Waiting(f"the Route {name} has no host yet.")
        return str(route["spec"]["host"])
  ledger.py: |
    """What backups, restores and upgrades remember: in a table that no dump holds and no restore drops, and in
    ConfigMaps that outlive the database."""

    from http import HTTPStatus

    from . import kube
    from .database import Connection, has_table, scalar
    from .waiting import Waiting, config

    TABLE = "awx_gitops_ledger"
    # New with every fresh install and restore. Retention touches only backups that carry the present one.
    INSTALL = "install"
    # The same, but a restore carries it over: backups that share it are of one AWX's history.
    LINEAGE = "lineage"
    # Set from the moment that the old contents are gone until the new ones are whole.
    UNFINISHED = "unfinished"
    FENCED_BY = "fenced-by"
    BACKED_UP_FOR = "backed-up-for"


    def entries(connection: Connection) -> dict[str, str]:
        if not has_table(connection, TABLE):
            return {}
        return {row[0]: row[1] for row in connection.execute(f"SELECT key, value FROM {TABLE}")}


    def read(connection: Connection, key: str) -> str | None:
        return entries(connection).get(key)


    def write(connection: Connection, key: str, value: str) -> None:
        connection.execute(f"CREATE TABLE IF NOT EXISTS {TABLE} (key text PRIMARY KEY, value text NOT NULL)")
        connection.execute(
            f"INSERT INTO {TABLE} VALUES (%s, %s) ON CONFLICT (key) DO UPDATE SET value = excluded.value", (key, value)
        )


    def erase(connection: Connection, key: str) -> None:
        if read(connection, key) is not None:
            connection.execute(f"DELETE FROM {TABLE} WHERE key = %s", (key,))


    def _alter_role(connection: Connection, change: str) -> None:
        # Any role may change its own defaults, so this needs no rights, and it binds a superuser too.
        prefix = scalar(connection, "SELECT 'ALTER ROLE SESSION_USER IN DATABASE ' || quote_ident(current_database())")
        connection.execute(f"{prefix} {change}")


    def fence(connection: Connection, by: str) -> None:
        """Make AWX's new sessions read-only. This one must have set itself writable."""
        with connection.transaction():
            write(connection, FENCED_BY, by)
            _alter_role(connection, "SET default_transaction_read_only = on")


    def unfence(connection: Connection) -> None:
        with connection.transaction():
            erase(connection, FENCED_BY)
            _alter_role(connection, "RESET default_transaction_read_only")


    def evict(connection: Connection, tools: bool = False) -> None:
        """End AWX's sessions, which stay as writable as they began. `tools` includes what a killed Job of ours left."""
        query = """
            SELECT count(pg_terminate_backend(pid)) FROM pg_stat_activity
            WHERE datname = current_database() AND usename = session_user AND backend_type = 'client backend'
                AND application_name !~ %s
        """
        scalar(connection, query, "^awx-gitops$" if tools else "^awx-gitops")


    def upgrade_key(major: int) -> str:
        return f"upgraded-from-{major}"


    def await_upgrade(connection: Connection) -> None:
        if major := config()["upgrade_from"]:
            known = entries(connection)
            if upgrade_key(major) not in known or known.get(FENCED_BY) == upgrade_key(major):
                raise Waiting(f"the upgrade from PostgreSQL {major} is not finished. Its Job's log says why.")


    def has_record(name: str) -> bool:
        read_map = kube.core().read_namespaced_config_map
        return kube.call(f"reading the ConfigMap {name}", read_map, HTTPStatus.NOT_FOUND, name=name) is not None


    def create_record(name: str, text: str) -> None:
        body = {"metadata": {"name": name, "labels": config()["labels"]}, "data": {"result": text}}
        kube.call(
            f"creating the ConfigMap {name}", kube.core().create_namespaced_config_map, HTTPStatus.CONFLICT, body=body
        )
  mesh_nodes.py: |
    """Registers the stack's mesh ingresses in AWX, and deregisters those that have left the stack."""

    import contextlib
    import functools
    import io
    import json

    from .database import Connection, read_state, write_state
    from .waiting import config, log, until_done

    REGISTERED = "mesh-nodes"
    PORT = 27199


    def _add_address(node: str, address: str, port: int, **flags: bool) -> None:
        from django.core.management import call_command

        with contextlib.redirect_stdout(io.StringIO()) as output:
            call_command("add_receptor_address", instance=node, address=address, port=port, protocol="ws", **flags)
        if "Successfully" not in output.getvalue():  # The command exits with 0 either way.
            raise RuntimeError(f"AWX did not take the address {address}: {output.getvalue().strip()}")


    def _route_host(node: str) -> str:
        from . import kube  # Slow to import, and seldom needed.

        return until_done(functools.partial(kube.route_host, node))


    def register_mesh_nodes(connection: Connection) -> None:
        from django.core.management import call_command

        wanted = {node: host or _route_host(node) for node, host in config()["mesh"].items()}
        # Only nodes that we registered are ours to remove.
        for node, host in json.loads(read_state(connection, REGISTERED) or "{}").items():
            if wanted.get(node) != host:
                call_command("deprovision_instance", hostname=node)
                log(f"Deregistered the mesh node {node} at {host}.")
        write_state(connection, REGISTERED, json.dumps(wanted))
        for node, host in wanted.items():
            call_command("provision_instance", hostname=node, node_type="hop")
            _add_address(node, node, PORT, peers_from_control_nodes=True, is_internal=True, canonical=True)
            _add_address(node, host, 443)
            log(f"Registered the mesh node {node} at {host}.")
  mounted.py: |
    """Secrets as the kubelet mounts them: a folder for each role, which fills once the Secret exists."""

    from pathlib import Path

    from .waiting import Waiting, config

    SECRETS = Path("/etc/tower/secrets")


    class MissingSecret(Waiting):
        pass


    def read_secret(role: str) -> dict[str, bytes]:
        """The Secret's values, under our names for its keys."""
        wanted = config()["secrets"][role]
        try:
            values = {file.name: file.read_bytes() for file in (SECRETS / role).glob("[!.]*")}
        except FileNotFoundError:  # The kubelet is replacing the files.
            values = {}
        if role == "secret-key" and "SECRET_KEY" in values:
            values["secret_key"] = values.pop("SECRET_KEY")
        missing = [theirs for ours, theirs in wanted["keys"].items() if not values.get(ours)]
        if missing:
            raise MissingSecret(f"the Secret {wanted['name']} is missing, or has no {', '.join(missing)}.")
        return values


    def read_secret_key() -> bytes:
        return read_secret("secret-key")["secret_key"].strip()
  postgres-password.sh: |
    # shellcheck shell=bash
    # Sourced by sclorg's start script, while the server listens only on its socket.
    psql --quiet --set ON_ERROR_STOP=1 --file /opt/awx-gitops/postgres-password.sql
    rm -f /var/lib/pgsql/data/.unfinished-initdb
  postgres-password.sql: |
    /* The server reads the files itself, so the password passes through no shell, argument or statement log. */
    DO $body$
    BEGIN
      EXECUTE format(
        'ALTER ROLE %I PASSWORD %L',
        btrim(pg_read_file('/etc/tower/secrets/database/username'), E' \r\n'),
        pg_read_file('/etc/tower/secrets/database/password')
      );
    EXCEPTION WHEN OTHERS THEN
      RAISE EXCEPTION 'Cannot set the password (SQLSTATE %). The username must stay as it was at first.', SQLSTATE;
    END
    $body$;
  postgres-start.sh: |
    #!/bin/bash
    # Starts PostgreSQL through its image's own scripts, with the Secret's password whatever the volume remembers.
    # Usage: postgres-start.sh sclorg|official [server arguments]
    set -euo pipefail
    flavour=$1
    shift
    secret=/etc/tower/secrets/database
    here=$(dirname "$0")
    unfinished=/var/lib/pgsql/data/.unfinished-initdb

    refuse() {
      echo "$*" | tee /dev/termination-log
      exit 1
    }

    # The operator ran version 13 on the official image, with the data in another folder.
    if [ -d /var/lib/pgsql/data/pgdata ] && [ -z "$(ls -A "$PGDATA" 2>/dev/null)" ]; then
      [ "$flavour" = official ] || refuse "This claim's data is from the official postgres image. Set postgres_image" \
        "to that, or during an upgrade gitops.database.upgrade_from_image, such as postgres:13."
      export PGDATA=/var/lib/pgsql/data/pgdata
    fi

    # The scripts of both images skip initialization if they find data, even if they were killed halfway through it.
    # The mark is made only beside an empty folder, and goes before the server first accepts a client.
    if [ -e "$unfinished" ]; then
      echo "The first start was interrupted. What it left is moved aside, and the database is initialized again."
      [ ! -e "$PGDATA" ] || mv "$PGDATA" "$PGDATA.interrupted-$(date +%s)"
    fi
    if [ -z "$(ls -A "$PGDATA" 2>/dev/null)" ] && [ ! -e /var/lib/pgsql/data/PG_VERSION ]; then
      not_ours="The volume is not this user's. Set postgres_data_volume_init: true to hand it over."
      [ ! -d "$PGDATA" ] || [ -r "$PGDATA" ] || refuse "$not_ours"
      service=${HOSTNAME%-*}
      host=$(tr -d ' \n' <"$secret/host" | cut -d. -f1)
      if [ "${AWX_GITOPS_UPGRADE:-}" = old ]; then
        refuse "There is no database here to upgrade. Correct gitops.database.upgrade_from, or remove it."
      elif [[ -z ${AWX_GITOPS_UPGRADE:-} && $host != "$service" && $host =~ ^${service%-*}(-[0-9]+)?$ ]]; then
        refuse "Refusing to start an empty database: its Secret says that the data is in $host. Set" \
          "gitops.database.version back, or set upgrade_from to copy the data. If that data is gone, set the" \
          "Secret's host to $service."
      fi
      touch "$unfinished" || refuse "$not_ours"
    fi

    username=$(tr -d '\n' <"$secret/username")
    database=$(tr -d '\n' <"$secret/database")

    if [ "$flavour" = sclorg ]; then
      # sclorg would put the password in psql's arguments. It gets a throwaway, and postgres-password.sh, mounted in
      # place of its hook, sets the real one.
      POSTGRESQL_PASSWORD=$(head -c 16 /dev/urandom | od -An -tx1 | tr -d ' \n')
      export POSTGRESQL_USER=$username POSTGRESQL_DATABASE=$database POSTGRESQL_PASSWORD
      exec run-postgresql "$@"
    fi

    export POSTGRES_USER=$username POSTGRES_DB=$database POSTGRES_PASSWORD_FILE=$secret/password
    # The official script has no hook for later starts. This one, beside it, only prepares the data.
    docker-ensure-initdb.sh
    tr '\n' ' ' <"$here/postgres-password.sql" | postgres --single -c exit_on_error=on template1 >/dev/null
    rm -f "$unfinished"
    exec docker-entrypoint.sh postgres "$@"
  receptor_identity.py: |
    """An init container that gives its pod a receptor certificate, signed by the stack's authority."""

    import ipaddress
    import socket
    from pathlib import Path

    from cryptography import x509
    from cryptography.hazmat.primitives import hashes, serialization
    from cryptography.hazmat.primitives.asymmetric import ec, rsa
    from cryptography.x509.oid import ExtendedKeyUsageOID

    from .mounted import read_secret
    from .secret_values import PEM, new_key, private_pem, start_certificate
    from .waiting import config, until_done

    TLS = Path("/etc/receptor/tls")
    RECEPTOR_NODE_ID = x509.ObjectIdentifier("1.3.6.1.4.1.2312.19.1")
    UTF8_STRING = 0x0C


    def issue(authority: dict[str, bytes], node: str, hosts: list[str], addresses: list[str]) -> tuple[bytes, bytes]:
        """A certificate and its key."""
        issuer = x509.load_pem_x509_certificate(authority["tls.crt"])
        signer = serialization.load_pem_private_key(authority["tls.key"], password=None)
        assert isinstance(signer, rsa.RSAPrivateKey | ec.EllipticCurvePrivateKey)
        names = [
            *map(x509.DNSName, [node, *hosts]),
            *(x509.IPAddress(ipaddress.ip_address(address)) for address in addresses),
            # A node's id has at most 63 characters, so its DER length is one byte.
            x509.OtherName(RECEPTOR_NODE_ID, bytes([UTF8_STRING, len(node)]) + node.encode()),
        ]
        key = new_key(2048)
        usage = x509.ExtendedKeyUsage([ExtendedKeyUsageOID.CLIENT_AUTH, ExtendedKeyUsageOID.SERVER_AUTH])
        certificate = (
            start_certificate(node, key, issuer.subject)
            .add_extension(x509.SubjectAlternativeName(names), critical=False)
            .add_extension(usage, critical=False)
        )
        return certificate.sign(signer, hashes.SHA256()).public_bytes(PEM), private_pem(key)


    def main() -> None:
        options = config()
        node, hosts = options.get("node") or socket.gethostname(), options.get("hosts", [])
        if options.get("route"):
            from . import kube  # Slow to import, and seldom needed.

            hosts = [until_done(lambda: kube.route_host(node))]
        authority = until_done(lambda: read_secret("receptor-ca"))
        certificate, key = issue(authority, node, hosts, options.get("addresses", []))
        (TLS / "receptor.crt").write_bytes(certificate)
        (TLS / "receptor.key").write_bytes(key)
        # Made here so that the runtime, which mounts the authority's certificate in it, need not.
        (TLS / "ca").mkdir(exist_ok=True)


    if __name__ == "__main__":
        main()
  schema.py: |
    """Compares the database's schema with the image's, without the cost of starting Django."""

    import functools
    import importlib.util
    from pathlib import Path

    from .database import Connection, has_table, read_state, write_state
    from .waiting import Refusal

    # Each package whose sub-packages are Django apps, and what their labels start with.
    APP_PACKAGES = {"awx": "", "ansible_base": "dab_"}
    READY_FOR = "ready-for-schema"


    @functools.cache
    def image_migrations() -> dict[str, str]:
        """The newest migration of each app in this image."""
        newest: dict[str, str] = {}
        for package, prefix in APP_PACKAGES.items():
            found = importlib.util.find_spec(package)
            for root in (found and found.submodule_search_locations) or ():
                for file in sorted(Path(root).glob("*/migrations/[0-9]*.py")):
                    newest[prefix + file.parent.parent.name] = file.stem
        return newest


    def applied_migrations(connection: Connection) -> dict[str, str]:
        """The newest migration of each app in the database."""
        if not has_table(connection, "django_migrations"):
            return {}
        rows = connection.execute('SELECT app, max(name COLLATE "C") FROM django_migrations GROUP BY app')
        return {row[0]: row[1] for row in rows}


    def has_schema(connection: Connection) -> bool:
        return has_table(connection, "django_migrations")


    def needs_migration(connection: Connection) -> bool:
        """Whether a database that holds an AWX is older than this image."""
        applied = applied_migrations(connection)
        return any(name < image_migrations().get(app, "") for app, name in applied.items())


    def refuse_newer_schema(connection: Connection) -> None:
        for app, name in sorted(applied_migrations(connection).items()):
            known = image_migrations().get(app)
            if known and name != known and name[:4] >= known[:4]:
                raise Refusal(
                    f"the database's schema is newer than this image (it has {app}.{name}; the image ends at {known}). "
                    "AWX cannot be downgraded. Set image_version back to the newer version, or restore a backup "
                    "from before the upgrade."
                )


    def _fingerprint() -> str:
        return " ".join(f"{app}.{name}" for app, name in sorted(image_migrations().items()))


    def is_set_up(connection: Connection) -> bool:
        """Whether a setup Job has finished all of its work for this image's schema."""
        return read_state(connection, READY_FOR) == _fingerprint()


    def record_set_up(connection: Connection, done: bool) -> None:
        write_state(connection, READY_FOR, _fingerprint() if done else "")
  secret_values.py: |
    """New values for a stack's Secrets."""

    import secrets
    import string
    from datetime import UTC, datetime, timedelta

    from cryptography import x509
    from cryptography.hazmat.primitives import hashes, serialization
    from cryptography.hazmat.primitives.asymmetric import rsa
    from cryptography.x509.oid import NameOID

    PEM = serialization.Encoding.PEM
    # The role of each Secret that is one random value, and that value's key.
    RANDOM_KEYS = {"database": "password", "secret-key": "secret_key", "admin": "password", "websocket": "secret"}


    def new_key(bits: int) -> rsa.RSAPrivateKey:
        return rsa.generate_private_key(public_exponent=65537, key_size=bits)


    def private_pem(key: rsa.RSAPrivateKey) -> bytes:
        # PKCS #1 is the one form that every version of receptor reads.
        return key.private_bytes(PEM, serialization.PrivateFormat.TraditionalOpenSSL, serialization.NoEncryption())


    def start_certificate(common_name: str, key: rsa.RSAPrivateKey, issuer: x509.Name | None) -> x509.CertificateBuilder:
        subject = x509.Name([x509.NameAttribute(NameOID.COMMON_NAME, common_name[:64])])
        now = datetime.now(UTC)
        return (
            x509.CertificateBuilder()
            .subject_name(subject)
            .issuer_name(issuer or subject)
            .public_key(key.public_key())
            .serial_number(x509.random_serial_number())
            .not_valid_before(now - timedelta(hours=1))  # Nodes' clocks differ.
            .not_valid_after(now + timedelta(days=3650))
            .add_extension(x509.SubjectKeyIdentifier.from_public_key(key.public_key()), critical=False)
        )


    def new_values(role: str, awx_name: str) -> dict[str, bytes]:
        """For the database this is only the password."""
        if role in RANDOM_KEYS:
            return {
                RANDOM_KEYS[role]: "".join(secrets.choice(string.ascii_letters + string.digits) for _ in range(32)).encode()
            }
        key = new_key(4096)
        if role == "work-signing":
            public = key.public_key().public_bytes(PEM, serialization.PublicFormat.SubjectPublicKeyInfo)
            return {"work-private-key.pem": private_pem(key), "work-public-key.pem": public}
        authority = start_certificate(f"{awx_name} receptor CA", key, None).add_extension(
            x509.BasicConstraints(ca=True, path_length=None), critical=True
        )
        return {"tls.crt": authority.sign(key, hashes.SHA256()).public_bytes(PEM), "tls.key": private_pem(key)}


    def secret_fields(role: str) -> dict[str, object]:
        """What a new Secret of this role has beside its data."""
        if role == "receptor-ca":
            return {"type": "kubernetes.io/tls"}
        return {"immutable": True} if role == "secret-key" else {}
  setup.py: |
    """Brings the database up to date for this image, in one Django process. Safe to repeat, overlap and kill."""

    import gc
    import importlib
    from contextlib import suppress

    from . import key_guard, ledger
    from .database import Connection, connect, has_table, scalar, take_setup_lock
    from .mesh_nodes import register_mesh_nodes
    from .mounted import read_secret, read_secret_key
    from .schema import is_set_up, record_set_up, refuse_newer_schema
    from .setup_guards import await_backup, lift_abandoned_fence, refuse_empty_beside_another
    from .waiting import config, log, until_done


    def _start_django() -> None:
        import awx
        import django

        awx.prepare_env()
        django.setup()
        # Migrating builds and drops thousands of model classes. By default Python's collector then spends much of
        # the time rescanning everything else.
        gc.freeze()
        gc.set_threshold(100_000, 10, 10)


    def _migrate(connection: Connection) -> None:
        from django.core.management import call_command

        if not has_table(connection, "auth_user") or not scalar(connection, "SELECT count(*) FROM auth_user"):
            # AWX's one migration outside a transaction cannot be repeated if it is killed midway. It is outside
            # only for the sake of rows that a new database does not have.
            with suppress(ModuleNotFoundError):
                importlib.import_module("awx.main.migrations.0139_isolated_removal").Migration.atomic = True
        call_command("migrate", interactive=False)


    def _create_admin() -> None:
        from django.contrib.auth import get_user_model

        users, admin = get_user_model().objects, config()["admin"]
        if users.filter(username=admin["user"]).exists():
            log(f"The user {admin['user']} exists, and keeps its password.")
        else:
            users.create_superuser(admin["user"], admin["email"], read_secret("admin")["password"].decode())
            log(f"Created the user {admin['user']}.")


    def _register_execution_environments() -> None:
        from django.core.management import call_command

        options = {}
        if "registry" in config()["secrets"]:
            registry = {key: value.decode() for key, value in read_secret("registry").items()}
            options = {
                "registry_url": registry["url"].strip(),
                "registry_username": registry["username"].strip(),
                "registry_password": registry["password"],
                "verify_ssl": registry.get("ssl_verify", "").strip().lower() not in ("false", "no", "off", "0", "n", "f"),
            }
        call_command("register_default_execution_environments", **options)


    def _set_up(connection: Connection) -> None:
        _start_django()
        from django.core.management import call_command
        from django.db import transaction

        if not is_set_up(connection):
            record_set_up(connection, False)
        _migrate(connection)
        with transaction.atomic():
            _create_admin()
            _register_execution_environments()
            if config()["preload"]:
                call_command("create_preload_data")
        register_mesh_nodes(connection)
        # If an upgrade was taken back before it migrated, its backup is too old for the next try.
        ledger.erase(connection, ledger.BACKED_UP_FOR)
        record_set_up(connection, True)


    def attempt() -> None:
        for role in config()["secrets"]:
            read_secret(role)
        with connect() as connection:
            take_setup_lock(connection)
            lift_abandoned_fence(connection)
            refuse_empty_beside_another(connection)
            refuse_newer_schema(connection)
            key_guard.refuse_wrong_key(connection, read_secret_key())
            await_backup(connection)
            try:
                _set_up(connection)
            except Exception as error:
                # Django has read its settings for good by now, so only a new process can try again.
                raise RuntimeError("Setup failed, and will start over.") from error
        log("AWX is set up.")


    if __name__ == "__main__":
        until_done(attempt, pause=0.5)
  setup_guards.py: |
    """What must hold before the setup Job, which has the setup lock, may change the database."""

    import json
    import re

    from . import kube, ledger
    from .database import Connection, read_state
    from .schema import READY_FOR, has_schema, image_migrations, needs_migration
    from .waiting import Refusal, Waiting, config, log


    def lift_abandoned_fence(connection: Connection) -> None:
        """A restore that is killed and then taken out of Git leaves AWX read-only."""
        ledger.await_upgrade(connection)
        known = ledger.entries(connection)
        if ledger.UNFINISHED in known:
            raise Refusal(
                f"the database holds what an interrupted restore, import or upgrade left ({known[ledger.UNFINISHED]}). "
                "Put that back in the stack, or add an AWXRestore, and let it finish."
            )
        if ledger.FENCED_BY in known:
            connection.execute("SET default_transaction_read_only = off")
            ledger.unfence(connection)
            ledger.evict(connection)
            log(f"Made the database writable again, after {known[ledger.FENCED_BY]} was given up.")


    def refuse_empty_beside_another(connection: Connection) -> None:
        """The server's start script goes by its Secret, which may have been edited or made anew."""
        options = config()
        if not options["claim"] or has_schema(connection):
            return
        claims = kube.call("listing claims", kube.core().list_namespaced_persistent_volume_claim).items
        for name in (claim.metadata.name for claim in claims):
            if name != options["claim"] and re.fullmatch(rf"postgres(-[0-9]+|)-{options['name']}-postgres\1-0", name):
                raise Refusal(
                    f"this database is empty, and the claim {name} may hold the real one. Set gitops.database.version "
                    "to that claim's, or set upgrade_from to copy it. If its data is not wanted, delete the claim."
                )


    def migration_target() -> str:
        return json.dumps(image_migrations(), sort_keys=True)


    def is_migrating(connection: Connection) -> bool:
        """Whether a setup Job has begun with this database and not finished."""
        return read_state(connection, READY_FOR) == ""


    def lacks_backup(connection: Connection) -> bool:
        """Whether a migration is about to begin, with no backup taken for it."""
        return (
            needs_migration(connection)
            and not is_migrating(connection)
            and ledger.read(connection, ledger.BACKED_UP_FOR) != migration_target()
        )


    def await_backup(connection: Connection) -> None:
        if config()["backup_first"] and lacks_backup(connection):
            raise Waiting(f"the migration is held until the Job {config()['name']}-premigration has taken a backup.")
  waiting.py: |
    """Nothing orders the stack's pods, so each one waits for what it needs and says what that is."""

    import json
    import os
    import sys
    import time
    from collections.abc import Callable
    from contextlib import suppress
    from pathlib import Path
    from typing import Any, TypeVar

    T = TypeVar("T")
    REPORTED_REFUSAL = Path("/var/run/awx-gitops/refusal")
    TERMINATION_LOG = Path("/dev/termination-log")
    REMINDER_SECONDS = 60


    class Waiting(Exception):
        """Not yet. The message says what is missing."""


    class Refusal(Waiting):
        """Not until a person acts. The message says what is wrong and how to mend it."""


    def log(message: str) -> None:
        print(message, flush=True)


    def config() -> Any:
        return json.loads(os.environ["AWX_GITOPS_CONFIG"])


    def _show_in_describe(message: str) -> None:
        """Exit, once for each new refusal, since `kubectl describe` shows only a container's last words.

        Exiting every time would bring Kubernetes' back-off, and minutes of delay after the fault is mended.
        """
        with suppress(OSError):
            if not REPORTED_REFUSAL.exists() or REPORTED_REFUSAL.read_text() != message:
                REPORTED_REFUSAL.write_text(message)
                TERMINATION_LOG.write_text(message)
                sys.exit(1)


    def until_done(step: Callable[[], T], pause: float = 1.0) -> T:
        """Run the step until it stops raising Waiting."""
        said, said_at = "", 0.0
        while True:
            try:
                return step()
            except Waiting as reason:
                refused = isinstance(reason, Refusal)
                message = f"{'Refusing to go on' if refused else 'Waiting'}: {reason}"
                if message != said or time.monotonic() - said_at > REMINDER_SECONDS:
                    log(message)
                    said, said_at = message, time.monotonic()
                if refused:
                    _show_in_describe(message)
                time.sleep(pause * 3 if refused else pause)
  revision-8e431876a4: ''
  revision-7b61b53304: ''
  revision-4620837e45: ''
  revision-229f81d6b6: ''
  revision-a5adc353ca: ''
  revision-33e8044e32: ''
