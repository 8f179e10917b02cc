# Written by awx-gitops. Edit the stack, not this file.
apiVersion: v1
kind: ConfigMap
metadata:
  annotations:
    argocd.argoproj.io/compare-options: IgnoreExtraneous
    argocd.argoproj.io/sync-options: Prune=false
    kustomize.toolkit.fluxcd.io/substitute: disabled
  labels:
    app.kubernetes.io/component: awx
    app.kubernetes.io/managed-by: awx-operator
    app.kubernetes.io/part-of: awx
    awx-gitops/frozen: 'true'
    awx-gitops/instance: awx
  name: awx-program-common-clone-record-2fbdddaa4d
  namespace: awx
data:
  common.clone_record.py: |
    from __future__ import annotations
    import json
    import os
    from typing import TYPE_CHECKING
    if TYPE_CHECKING:
        from .database import Connection
    CLONE_OF, SWITCHED_OFF = "clone-of", "switched-off"
    ABOUT = "clone_of"
    STOPPED = "stopped-for-clone"
    SETTINGS = (
        "INSIGHTS_TRACKING_STATE",
        "INSTALL_UUID",
        "LOG_AGGREGATOR_ENABLED",
        "PENDO_TRACKING_STATE",
        "REDHAT_PASSWORD",
        "REDHAT_USERNAME",
        "SUBSCRIPTIONS_PASSWORD",
        "SUBSCRIPTIONS_USERNAME",
        "TOWER_URL_BASE",
    )
    IGNORED_IN_FILES = (*SETTINGS, "LOGGING", "RESOURCE_SERVER")

    def _read(connection: Connection, key: str) -> str | None:
        from .database import has_table, scalar
        if not has_table(connection, "awx_gitops_ledger"):
            return None
        value: str | None = scalar(connection, "SELECT value FROM awx_gitops_ledger WHERE key = %s", key)
        return value

    def original(connection: Connection) -> str | None:
        return _read(connection, CLONE_OF)

    def is_clone(connection: Connection) -> bool:
        return original(connection) is not None

    def is_stopped(connection: Connection) -> bool:
        return _read(connection, STOPPED) is not None

    def switched_off(connection: Connection) -> dict[str, list[str]]:
        switched: dict[str, list[str]] = json.loads(_read(connection, SWITCHED_OFF) or "{}")
        return switched

    def ignored_in_files(connection: Connection) -> str:
        return " ".join(IGNORED_IN_FILES) if is_clone(connection) else ""

    def tell_django(connection: Connection) -> None:
        os.environ["AWX_GITOPS_CLONE_IGNORES"] = ignored_in_files(connection)
immutable: true
---
apiVersion: v1
kind: ConfigMap
metadata:
  annotations:
    argocd.argoproj.io/compare-options: IgnoreExtraneous
    argocd.argoproj.io/sync-options: Prune=false
    kustomize.toolkit.fluxcd.io/substitute: disabled
  labels:
    app.kubernetes.io/component: awx
    app.kubernetes.io/managed-by: awx-operator
    app.kubernetes.io/part-of: awx
    awx-gitops/frozen: 'true'
    awx-gitops/instance: awx
  name: awx-program-common-database-17db4223bc
  namespace: awx
data:
  common.database.py: |
    from __future__ import annotations
    from collections.abc import Iterator
    from contextlib import contextmanager
    from typing import Any
    import psycopg
    from .environment import access
    from .mounted_secrets import read_secret
    from .waiting import Refusal, Waiting
    Connection = psycopg.Connection[tuple[Any, ...]]
    SETUP_LOCK = 0x6177782D67697473
    STATE_TABLE = "awx_gitops_state"
    PASSED_OVER = "This was done before the database was replaced."
    _WATCH_THIS_CLIENT = "SET tcp_keepalives_idle = 60; SET tcp_keepalives_interval = 10; SET tcp_keepalives_count = 6"

    def connection_options(secret: dict[str, bytes]) -> dict[str, Any]:
        options = access()["database"]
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
        options = connection_options(secret or read_secret("database"))
        try:
            with psycopg.connect(
                **options, autocommit=True, connect_timeout=5, keepalives_idle=30, application_name="awx-gitops"
            ) as connection:
                connection.execute(_WATCH_THIS_CLIENT)
                yield connection
        except psycopg.OperationalError as error:
            reason = " ".join(str(error).split())
            is_denied = "password authentication failed" in reason
            raise Waiting(
                "wrong-database-password" if is_denied else "database-unavailable",
                f"the database at {options['host']} cannot be used: {reason}",
            ) from None

    def scalar(connection: Connection, query: str, *parameters: object) -> Any:
        row = connection.execute(query, parameters or None).fetchone()
        return row[0] if row else None

    def has_table(connection: Connection, table: str) -> bool:
        return scalar(connection, "SELECT to_regclass(%s)", table) is not None

    def refuse_shared_sessions(connection: Connection) -> None:
        with psycopg.connect(connection.info.dsn, password=connection.info.password, autocommit=True) as other:
            ours, theirs = ({scalar(each, "SELECT pg_backend_pid()") for _ in range(2)} for each in (connection, other))
            ours.add(scalar(connection, "SELECT pg_backend_pid()"))
        if len(ours) > 1 or len(theirs) > 1 or ours == theirs:
            raise Refusal(
                "transaction-pooler",
                f"{connection.info.host} is a pooler in transaction or statement mode, but AWX's notifications and the "
                "setup lock each need a session of their own. Set it to session mode, or connect to the server itself.",
            )

    def take_setup_lock(connection: Connection) -> None:
        if not access()["database"]["managed"]:
            refuse_shared_sessions(connection)
        if not scalar(connection, "SELECT pg_try_advisory_lock(%s)", SETUP_LOCK):
            raise Waiting("setup-lock-held", "another Job holds the database's setup lock.")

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
immutable: true
---
apiVersion: v1
kind: ConfigMap
metadata:
  annotations:
    argocd.argoproj.io/compare-options: IgnoreExtraneous
    argocd.argoproj.io/sync-options: Prune=false
    kustomize.toolkit.fluxcd.io/substitute: disabled
  labels:
    app.kubernetes.io/component: awx
    app.kubernetes.io/managed-by: awx-operator
    app.kubernetes.io/part-of: awx
    awx-gitops/frozen: 'true'
    awx-gitops/instance: awx
  name: awx-program-common-environment-52fd5fdefb
  namespace: awx
data:
  common.environment.py: |
    from __future__ import annotations
    import hashlib
    import json
    import os
    import re
    from typing import TYPE_CHECKING, Any
    if TYPE_CHECKING:
        from ..options.common import Access
    LATE_VALUES = "/etc/awx-gitops/values"
    _PLACEHOLDER = r"(?a)(\x24+)(\{[A-Za-z_]\w*(?:[:=,^/#%](?:[^{}\n]|\{\w+\})*)?\})|\x3cpath:[^<>\n]+>"

    def _filled(data: Any) -> Any:
        if isinstance(data, dict):
            return {_filled(key): _filled(item) for key, item in data.items()}
        if not isinstance(data, str):
            return [_filled(item) for item in data] if isinstance(data, list) else data

        def fill(match: re.Match[str]) -> str:
            dollars, braces = match.groups("")
            if dollars and len(dollars) % 2 == 0:
                return dollars[::2] + braces
            key = hashlib.sha256((dollars[:1] + braces or match[0]).encode()).hexdigest()[:12]
            with open(f"{LATE_VALUES}/{key}", "rb") as file:
                value = file.read().decode()[1:-1]
            return dollars[1::2] + (json.dumps(value)[1:-1] if data.startswith('{"') else value)
        return re.sub(_PLACEHOLDER, fill, data)

    def read_options() -> Any:
        options = json.loads(os.environ["AWX_GITOPS_CONFIG"])
        return _filled(options) if os.path.isdir(LATE_VALUES) else options

    def access() -> Access:
        options: Access = read_options()
        return options
immutable: true
---
apiVersion: v1
kind: ConfigMap
metadata:
  annotations:
    argocd.argoproj.io/compare-options: IgnoreExtraneous
    argocd.argoproj.io/sync-options: Prune=false
    kustomize.toolkit.fluxcd.io/substitute: disabled
  labels:
    app.kubernetes.io/component: awx
    app.kubernetes.io/managed-by: awx-operator
    app.kubernetes.io/part-of: awx
    awx-gitops/frozen: 'true'
    awx-gitops/instance: awx
  name: awx-program-common-key-guard-7010789717
  namespace: awx
data:
  common.key_guard.py: |
    from __future__ import annotations
    import base64
    import hashlib
    import hmac
    from collections.abc import Iterator
    from .database import Connection, has_table
    from .environment import access
    from .waiting import Refusal
    ACCEPT = "If it is lost for good, set spec.gitops.accept_new_secret_key: true and enter every stored secret again."
    _TOKEN = r"\$encrypted\$(?:UTF8\$)?AESCBC\$([A-Za-z0-9+/=]+)"
    _ENCRYPTED = {
        "main_credential": "SELECT id, key, value FROM main_credential, jsonb_each_text(inputs::jsonb)",
        "conf_setting": "SELECT id, 'value', value::text FROM conf_setting",
        "main_notificationtemplate": (
            "SELECT id, 'notification_configuration', value FROM main_notificationtemplate, "
            "jsonb_each_text(coalesce(nullif(notification_configuration::text, ''), '{}')::jsonb)"
        ),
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

    def encrypted_values(connection: Connection, *tables: str) -> Iterator[tuple[int | None, str, str]]:
        for table in tables or _ENCRYPTED:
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
        salt = ("" if row_id is None else str(row_id)) + field
        signing_key = hashlib.sha512(secret_key + salt.encode()).digest()[:32]
        try:
            token = base64.urlsafe_b64decode(base64.b64decode(stored))
        except ValueError:
            return False
        return hmac.compare_digest(hmac.digest(signing_key, token[:-32], "sha256"), token[-32:])

    def key_fits(connection: Connection, secret_key: bytes) -> bool:
        empty = True
        for value in encrypted_values(connection):
            if made_with(secret_key, *value):
                return True
            empty = False
        return empty

    def _refuse_unreadable_settings(connection: Connection, secret_key: bytes) -> None:
        ids = [value[0] for value in encrypted_values(connection, "conf_setting") if not made_with(secret_key, *value)]
        if ids:
            rows = connection.execute("SELECT key, id FROM conf_setting WHERE id = ANY(%s) ORDER BY id", (ids,)).fetchall()
            raise Refusal(
                "settings-of-another-key",
                "AWX cannot run with settings that were encrypted with another key: "
                f"{', '.join(row[0] for row in rows)}. Run this in its database, and enter them again once it is up: "
                f"DELETE FROM conf_setting WHERE id IN ({', '.join(str(row[1]) for row in rows)});",
            )

    def refuse_wrong_key(connection: Connection, secret_key: bytes) -> None:
        if access()["accept_new_secret_key"]:
            _refuse_unreadable_settings(connection, secret_key)
        elif not key_fits(connection, secret_key):
            raise Refusal(
                "wrong-secret-key",
                f"the secret key in the Secret {access()['secrets']['secret-key']['name']} decrypts nothing in this "
                "database. Put the original key back. If that Secret is immutable, nodes keep its old value: put the "
                f"key in a Secret of another name and set spec.secret_key_secret to that. {ACCEPT}",
            )

    def lost_key() -> Refusal:
        return Refusal(
            "secret-key-lost",
            f"the database already holds an AWX, but the Secret {access()['secrets']['secret-key']['name']} with its "
            "secret key is missing, and a new key could not decrypt the stored credentials. Create that Secret again "
            f"with the original value under secret_key; AWX then starts by itself. {ACCEPT}",
        )
immutable: true
---
apiVersion: v1
kind: ConfigMap
metadata:
  annotations:
    argocd.argoproj.io/compare-options: IgnoreExtraneous
    argocd.argoproj.io/sync-options: Prune=false
    kustomize.toolkit.fluxcd.io/substitute: disabled
  labels:
    app.kubernetes.io/component: awx
    app.kubernetes.io/managed-by: awx-operator
    app.kubernetes.io/part-of: awx
    awx-gitops/frozen: 'true'
    awx-gitops/instance: awx
  name: awx-program-common-kube-24e20e661e
  namespace: awx
data:
  common.kube.py: |
    from __future__ import annotations
    import base64
    import functools
    import os
    from collections.abc import Callable
    from http import HTTPStatus
    from typing import Any
    import kubernetes
    import urllib3
    from .environment import access
    from .waiting import Waiting
    TIMEOUT_SECONDS = 10

    @functools.cache
    def client() -> Any:
        configuration = kubernetes.client.Configuration()
        kubernetes.config.load_incluster_config(configuration)
        configuration.proxy = None
        configuration.retries = False
        return kubernetes.client.ApiClient(configuration)

    def core() -> Any:
        return kubernetes.client.CoreV1Api(client())

    def call(doing: str, method: Callable[..., Any], tolerate: HTTPStatus | None = None, **arguments: Any) -> Any:
        try:
            return method(namespace=os.environ["MY_POD_NAMESPACE"], _request_timeout=TIMEOUT_SECONDS, **arguments)
        except kubernetes.client.ApiException as error:
            if error.status == tolerate:
                return None
            raise Waiting(
                "api-forbidden" if error.status == HTTPStatus.FORBIDDEN else "api-unavailable",
                f"the Kubernetes API answered {error.status} {error.reason} to {doing}.",
            ) from None
        except (urllib3.exceptions.HTTPError, OSError) as error:
            raise Waiting(
                "api-unavailable", f"the Kubernetes API cannot be reached for {doing} ({type(error).__name__})."
            ) from None

    def get_secret(name: str) -> dict[str, bytes] | None:
        secret = call(f"reading the Secret {name}", core().read_namespaced_secret, HTTPStatus.NOT_FOUND, name=name)
        if secret is None:
            return None
        return {key: base64.b64decode(value) for key, value in (secret.data or {}).items()}

    def database_secret() -> dict[str, bytes]:
        wanted = access()["secrets"]["database"]
        values = get_secret(wanted["name"]) or {}
        if missing := [key for key in wanted["keys"].values() if not values.get(key)]:
            raise Waiting("secret-incomplete", f"the Secret {wanted['name']} is missing, or has no {', '.join(missing)}.")
        optional = {key: values[key] for key in ("sslmode", "target_session_attrs") if key in values}
        return optional | {ours: values[theirs] for ours, theirs in wanted["keys"].items()}

    def create_secret(name: str, values: dict[str, bytes], labels: dict[str, str], **fields: Any) -> bool:
        body = {
            "metadata": {"name": name, "labels": labels},
            "data": {key: base64.b64encode(value).decode() for key, value in values.items()},
            **fields,
        }
        created = call(f"creating the Secret {name}", core().create_namespaced_secret, HTTPStatus.CONFLICT, body=body)
        return created is not None

    def route_host(name: str) -> str:
        route = call(
            f"reading the Route {name}",
            kubernetes.client.CustomObjectsApi(client()).get_namespaced_custom_object,
            group="route.openshift.io",
            version="v1",
            plural="routes",
            name=name,
        )
        if not route["spec"].get("host"):
            raise Waiting("route-without-host", f"the Route {name} has no host yet.")
        return str(route["spec"]["host"])
immutable: true
---
apiVersion: v1
kind: ConfigMap
metadata:
  annotations:
    argocd.argoproj.io/compare-options: IgnoreExtraneous
    argocd.argoproj.io/sync-options: Prune=false
    kustomize.toolkit.fluxcd.io/substitute: disabled
  labels:
    app.kubernetes.io/component: awx
    app.kubernetes.io/managed-by: awx-operator
    app.kubernetes.io/part-of: awx
    awx-gitops/frozen: 'true'
    awx-gitops/instance: awx
  name: awx-program-common-mounted-secrets-2bd19a6beb
  namespace: awx
data:
  common.mounted_secrets.py: |
    from pathlib import Path
    from .environment import access
    from .waiting import Waiting
    SECRETS = Path("/etc/tower/secrets")

    class MissingSecret(Waiting):
        pass

    def read_secret(role: str) -> dict[str, bytes]:
        wanted = access()["secrets"][role]
        try:
            values = {file.name: file.read_bytes() for file in (SECRETS / role).glob("[!.]*")}
        except FileNotFoundError:
            values = {}
        if role == "secret-key" and "SECRET_KEY" in values:
            values["secret_key"] = values.pop("SECRET_KEY")
        missing = [theirs for ours, theirs in wanted["keys"].items() if not values.get(ours)]
        if missing:
            raise MissingSecret(
                "secret-incomplete", f"the Secret {wanted['name']} is missing, or has no {', '.join(missing)}."
            )
        return values

    def read_secret_key() -> bytes:
        return read_secret("secret-key")["secret_key"].strip()
immutable: true
---
apiVersion: v1
kind: ConfigMap
metadata:
  annotations:
    argocd.argoproj.io/compare-options: IgnoreExtraneous
    argocd.argoproj.io/sync-options: Prune=false
    kustomize.toolkit.fluxcd.io/substitute: disabled
  labels:
    app.kubernetes.io/component: awx
    app.kubernetes.io/managed-by: awx-operator
    app.kubernetes.io/part-of: awx
    awx-gitops/frozen: 'true'
    awx-gitops/instance: awx
  name: awx-program-common-roster-41bd4639d1
  namespace: awx
data:
  common.roster.py: |
    from __future__ import annotations
    import os
    import re
    from collections.abc import Collection, Iterable
    from http import HTTPStatus
    from typing import Any
    import kubernetes
    from . import kube
    from .waiting import Waiting, log

    def wanted_jobs(name: str = "") -> set[str]:
        name, read = name or os.environ["AWX_GITOPS_ROSTER"], kube.core().read_namespaced_config_map
        roster = kube.call(f"reading the ConfigMap {name}", read, HTTPStatus.NOT_FOUND, name=name)
        return set(roster.data or ()) if roster else set()

    def is_wanted() -> bool:
        return os.environ["AWX_GITOPS_JOB"] in wanted_jobs()

    def await_wanted() -> None:
        if not is_wanted():
            raise Waiting(
                "job-not-in-stack",
                "this Job is not in the stack that was last applied, so it does nothing. It may be deleted.",
            )

    def list_jobs(selector: str) -> list[Any]:
        api = kubernetes.client.BatchV1Api(kube.client())
        return list(kube.call("listing Jobs", api.list_namespaced_job, label_selector=selector).items)

    def unwanted(jobs: Iterable[Any], wanted: Collection[str]) -> set[str]:
        hashed = (job for job in jobs if re.search("-[0-9a-f]{10}$", job.metadata.name))
        own = (job for job in hashed if "awx-gitops/role" in job.spec.template.metadata.labels)
        return {job.metadata.name for job in own if not job.metadata.owner_references and job.metadata.name not in wanted}

    def delete_job(name: str) -> None:
        delete = kubernetes.client.BatchV1Api(kube.client()).delete_namespaced_job
        kube.call(f"deleting the Job {name}", delete, HTTPStatus.NOT_FOUND, name=name, propagation_policy="Background")
        log(f"Deleted the Job {name}, which has left the stack.")
immutable: true
---
apiVersion: v1
kind: ConfigMap
metadata:
  annotations:
    argocd.argoproj.io/compare-options: IgnoreExtraneous
    argocd.argoproj.io/sync-options: Prune=false
    kustomize.toolkit.fluxcd.io/substitute: disabled
  labels:
    app.kubernetes.io/component: awx
    app.kubernetes.io/managed-by: awx-operator
    app.kubernetes.io/part-of: awx
    awx-gitops/frozen: 'true'
    awx-gitops/instance: awx
  name: awx-program-common-schema-b44748fe71
  namespace: awx
data:
  common.schema.py: |
    from __future__ import annotations
    import functools
    import importlib.util
    from collections.abc import Mapping
    from pathlib import Path
    from .database import Connection, has_table, read_state, write_state
    from .waiting import Refusal
    APP_PACKAGES = {"awx": "", "ansible_base": "dab_"}
    READY_FOR = "ready-for-schema"

    @functools.cache
    def image_migrations() -> dict[str, str]:
        newest: dict[str, str] = {}
        for package, prefix in APP_PACKAGES.items():
            spec = importlib.util.find_spec(package)
            for root in (spec and spec.submodule_search_locations) or ():
                for file in sorted(Path(root).glob("*/migrations/[0-9]*.py")):
                    newest[prefix + file.parent.parent.name] = file.stem
        return newest

    def _checked_migrations() -> dict[str, str]:
        if "main" not in image_migrations():
            raise Refusal(
                "unknown-image",
                "this image has no migrations in awx/main/migrations, so nothing can check that it fits the database. "
                "Set image and image_version to a supported AWX or Ascender.",
            )
        return image_migrations()

    def applied_migrations(connection: Connection) -> dict[str, str]:
        if not has_table(connection, "django_migrations"):
            return {}
        rows = connection.execute('SELECT app, max(name COLLATE "C") FROM django_migrations GROUP BY app')
        return {row[0]: row[1] for row in rows}

    def has_schema(connection: Connection) -> bool:
        return has_table(connection, "django_migrations")

    def needs_migration(connection: Connection) -> bool:
        newest = _checked_migrations()
        return any(name < newest.get(app, "") for app, name in applied_migrations(connection).items())

    def newer_than_image(applied: Mapping[str, str]) -> str | None:
        newest = _checked_migrations()
        for app, name in sorted(applied.items()):
            known = newest.get(app)
            if known and name != known and name[:4] >= known[:4]:
                return f"it has {app}.{name}; the image ends at {known}"
        return None

    def refuse_newer_schema(connection: Connection) -> None:
        if ahead := newer_than_image(applied_migrations(connection)):
            raise Refusal(
                "schema-too-new",
                f"the database's schema is newer than this image ({ahead}). AWX cannot be downgraded. "
                "Set image_version back to the newer version, or restore a backup from before the upgrade.",
            )

    def _fingerprint() -> str:
        return " ".join(f"{app}.{name}" for app, name in sorted(_checked_migrations().items()))

    def is_set_up(connection: Connection) -> bool:
        return read_state(connection, READY_FOR) == _fingerprint()

    def record_set_up(connection: Connection, done: bool) -> None:
        write_state(connection, READY_FOR, _fingerprint() if done else "")
immutable: true
---
apiVersion: v1
kind: ConfigMap
metadata:
  annotations:
    argocd.argoproj.io/compare-options: IgnoreExtraneous
    argocd.argoproj.io/sync-options: Prune=false
    kustomize.toolkit.fluxcd.io/substitute: disabled
  labels:
    app.kubernetes.io/component: awx
    app.kubernetes.io/managed-by: awx-operator
    app.kubernetes.io/part-of: awx
    awx-gitops/frozen: 'true'
    awx-gitops/instance: awx
  name: awx-program-common-secret-values-8db183ca8c
  namespace: awx
data:
  common.secret_values.py: |
    from __future__ import annotations
    import secrets
    import string
    from datetime import datetime, timedelta, timezone
    from cryptography import x509
    from cryptography.hazmat.primitives import hashes, serialization
    from cryptography.hazmat.primitives.asymmetric import rsa
    from cryptography.x509.oid import NameOID
    PEM = serialization.Encoding.PEM
    RANDOM_KEYS = {"database": "password", "secret-key": "secret_key", "admin": "password", "websocket": "secret"}

    def new_key(bits: int) -> rsa.RSAPrivateKey:
        return rsa.generate_private_key(public_exponent=65537, key_size=bits)

    def private_pem(key: rsa.RSAPrivateKey) -> bytes:
        return key.private_bytes(PEM, serialization.PrivateFormat.TraditionalOpenSSL, serialization.NoEncryption())

    def start_certificate(common_name: str, key: rsa.RSAPrivateKey, issuer: x509.Name | None) -> x509.CertificateBuilder:
        subject = x509.Name([x509.NameAttribute(NameOID.COMMON_NAME, common_name[:64])])
        now = datetime.now(timezone.utc)
        return (
            x509.CertificateBuilder()
            .subject_name(subject)
            .issuer_name(issuer or subject)
            .public_key(key.public_key())
            .serial_number(x509.random_serial_number())
            .not_valid_before(now - timedelta(hours=1))
            .not_valid_after(now + timedelta(days=3650))
            .add_extension(x509.SubjectKeyIdentifier.from_public_key(key.public_key()), critical=False)
        )

    def new_values(role: str, awx_name: str) -> dict[str, bytes]:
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
        if role == "receptor-ca":
            return {"type": "kubernetes.io/tls"}
        return {"immutable": True} if role == "secret-key" else {}
immutable: true
---
apiVersion: v1
kind: ConfigMap
metadata:
  annotations:
    argocd.argoproj.io/compare-options: IgnoreExtraneous
    argocd.argoproj.io/sync-options: Prune=false
    kustomize.toolkit.fluxcd.io/substitute: disabled
  labels:
    app.kubernetes.io/component: awx
    app.kubernetes.io/managed-by: awx-operator
    app.kubernetes.io/part-of: awx
    awx-gitops/frozen: 'true'
    awx-gitops/instance: awx
  name: awx-program-common-upgrade-guard-e946ce93c7
  namespace: awx
data:
  common.upgrade_guard.py: |
    from typing import Any
    import psycopg
    from .database import Connection, connection_options, has_table, read_state, scalar
    from .waiting import Refusal, Waiting
    COPIED_DURING = "copied-during-freeze"
    FREEZE = "freeze"

    def freeze_of(old_server: Connection) -> str:
        query = "SELECT value FROM awx_gitops_ledger WHERE key = %s"
        return (has_table(old_server, "awx_gitops_ledger") and scalar(old_server, query, FREEZE)) or ""

    def old_server_options(options: dict[str, Any], host: str) -> dict[str, Any]:
        return {key: value for key, value in options.items() if key != "target_session_attrs"} | {"host": host}

    def refuse_stale_copy(connection: Connection, secret: dict[str, bytes]) -> None:
        host = scalar(connection, "SELECT current_setting('awx_gitops.old_server', true)")
        copied_during = read_state(connection, COPIED_DURING) if host else None
        if not copied_during:
            return
        try:
            with psycopg.connect(**old_server_options(connection_options(secret), host), connect_timeout=5) as old_server:
                freeze = freeze_of(old_server)
        except psycopg.OperationalError:
            raise Waiting(
                "old-server-silent",
                f"the old server {host} does not answer, so nothing says that the upgrade's copy is current. If the "
                "upgrade is finished, remove gitops.database.upgrade_from.",
            ) from None
        if freeze != copied_during:
            raise Refusal(
                "upgrade-copy-stale",
                f"the upgrade was taken back after it had copied {host}, so the copy may be stale. The upgrade Job's log "
                "says what to do. If that Job is complete, delete it and apply again.",
            )
immutable: true
---
apiVersion: v1
kind: ConfigMap
metadata:
  annotations:
    argocd.argoproj.io/compare-options: IgnoreExtraneous
    argocd.argoproj.io/sync-options: Prune=false
    kustomize.toolkit.fluxcd.io/substitute: disabled
  labels:
    app.kubernetes.io/component: awx
    app.kubernetes.io/managed-by: awx-operator
    app.kubernetes.io/part-of: awx
    awx-gitops/frozen: 'true'
    awx-gitops/instance: awx
  name: awx-program-common-waiting-c4195289d0
  namespace: awx
data:
  common.waiting.py: |
    from __future__ import annotations
    import json
    import sys
    import time
    from collections.abc import Callable
    from contextlib import suppress
    from pathlib import Path
    from typing import TYPE_CHECKING, TypeVar
    if TYPE_CHECKING:
        from typing import Unpack
        from ..options.results import Facts
    T = TypeVar("T")
    REPORTED_REFUSAL = Path("/var/run/awx-gitops/refusal")
    TERMINATION_LOG = Path("/dev/termination-log")
    REMINDER_SECONDS = 60
    WAITING, REFUSING, FAILED = "Waiting: ", "Refusing to go on: ", "Failed: "
    _LAST_WORDS = 4000

    class Obstacle(Exception):

        def __init__(self, code: str, message: str, **facts: Unpack[Facts]) -> None:
            super().__init__(message)
            self.code, self.facts = code, facts

    class Waiting(Obstacle):
        pass

    class Refusal(Waiting):
        pass

    def log(message: str) -> None:
        print(message, flush=True)

    def _line(code: str, message: str, facts: Facts) -> str:
        words = " ".join(message.split()).encode()[:2500].decode(errors="ignore")
        return f"{words} [code: {code}{f' {json.dumps(facts)}' if facts else ''}]"

    def log_wait(code: str, message: str) -> None:
        log(_line(code, WAITING + message, {}))

    def conclude(code: str, message: str, *details: str, **facts: Unpack[Facts]) -> None:
        line = _line(code, message, facts)
        log("\n".join([*details, line]))
        with suppress(OSError):
            TERMINATION_LOG.write_text("\n".join([line, *details]).encode()[:_LAST_WORDS].decode(errors="ignore"))

    def _show_in_describe(message: str) -> None:
        with suppress(OSError):
            if not REPORTED_REFUSAL.exists() or REPORTED_REFUSAL.read_text() != message:
                REPORTED_REFUSAL.write_text(message)
                TERMINATION_LOG.write_text(message)
                sys.exit(1)

    def until_done(step: Callable[[], T], pause: float = 1.0) -> T:
        said, said_at = "", 0.0
        while True:
            try:
                return step()
            except Waiting as reason:
                refused = isinstance(reason, Refusal)
                message = _line(reason.code, f"{REFUSING if refused else WAITING}{reason}", reason.facts)
                if message != said or time.monotonic() - said_at > REMINDER_SECONDS:
                    log(message)
                    said, said_at = message, time.monotonic()
                if refused:
                    _show_in_describe(message)
                time.sleep(pause * 3 if refused else pause)
immutable: true
---
apiVersion: v1
kind: ConfigMap
metadata:
  annotations:
    argocd.argoproj.io/compare-options: IgnoreExtraneous
    argocd.argoproj.io/sync-options: Prune=false
    kustomize.toolkit.fluxcd.io/substitute: disabled
  labels:
    app.kubernetes.io/component: awx
    app.kubernetes.io/managed-by: awx-operator
    app.kubernetes.io/part-of: awx
    awx-gitops/frozen: 'true'
    awx-gitops/instance: awx
  name: awx-program-config-drain-7216b62ff4
  namespace: awx
data:
  config.drain.sh: |
    #!/bin/sh
    heartbeat=/var/lib/pre-stop/draining
    drained=/var/lib/pre-stop/drained
    program() {
      cd /opt/awx-gitops && /var/lib/awx/venv/awx/bin/python -m runtime.startup.drain "$1" >/proc/1/fd/1 2>&1
    }
    case $1 in
    lead)
      touch "$heartbeat"
      program drain &
      drain=$!
      while kill -0 "$drain" 2>/dev/null; do
        touch "$heartbeat"
        sleep 1
      done
      touch "$drained"
      wait "$drain"
      ;;
    follow)
      for _ in 1 2 3 4 5 6 7 8 9 10; do
        [ -e "$heartbeat" ] || sleep 1
      done
      while [ ! -e "$drained" ] && [ -n "$(find "$heartbeat" -mmin -1 2>/dev/null)" ]; do
        sleep 1
      done
      ;;
    rejoin)
      if [ -e "$heartbeat" ]; then
        program rejoin && rm -f "$heartbeat" "$drained"
      fi
      ;;
    alive)
      shift
      [ $# = 0 ] || "$@" || exit
      cd /opt/awx-gitops && timeout 15 /var/lib/awx/venv/awx/bin/python -m runtime.startup.liveness
      [ $? != 3 ]
      ;;
    esac
immutable: true
---
apiVersion: v1
kind: ConfigMap
metadata:
  annotations:
    argocd.argoproj.io/compare-options: IgnoreExtraneous
    argocd.argoproj.io/sync-options: Prune=false
    kustomize.toolkit.fluxcd.io/substitute: disabled
  labels:
    app.kubernetes.io/component: awx
    app.kubernetes.io/managed-by: awx-operator
    app.kubernetes.io/part-of: awx
    awx-gitops/frozen: 'true'
    awx-gitops/instance: awx
  name: awx-program-startup-drain-9772ecaa7f
  namespace: awx
data:
  startup.drain.py: |
    from __future__ import annotations
    import socket
    import sys
    import time
    from collections.abc import Callable
    from contextlib import suppress
    from typing import TYPE_CHECKING
    import psycopg
    from ..common.database import connect
    from ..common.environment import read_options
    from ..common.waiting import Waiting, log, until_done
    from . import sidecars
    from .task_nodes import describe, jobs_on, live_nodes, pause_scheduler, stop_giving_jobs
    if TYPE_CHECKING:
        from ..options.awx import Drain
    config: Callable[[], Drain] = read_options
    NODE = socket.gethostname()
    POLL_SECONDS = 2
    CANCEL_SECONDS = 10
    OUTAGE_SECONDS = 150
    _ACTIVE_STATES = ("Pending", "Running")
    _EXPLAIN = """
        UPDATE main_unifiedjob SET job_explanation = %s
        WHERE controller_node = %s AND (status = 'running' OR status = 'error' AND finished > now() - interval '10 seconds')
    """

    def _active_units() -> list[str]:
        with suppress(OSError, ValueError):
            return [unit for unit, status in sidecars.work_units().items() if status["StateName"] in _ACTIVE_STATES]
        return []

    def _has_unsaved_output() -> bool:
        with suppress(OSError):
            return sidecars.has_unsaved_output()
        return False

    def _own_jobs() -> list[int] | None:
        with suppress(Waiting, psycopg.Error), connect() as connection:
            connection.execute("SET statement_timeout = '5s'")
            stop_giving_jobs(connection, [NODE])
            if NODE not in live_nodes(connection):
                return None
            if jobs := jobs_on(connection, [NODE]):
                return jobs
            pause_scheduler(connection)
            return jobs_on(connection, [NODE])
        return None

    def wait_for_jobs(seconds: int) -> str | None:
        deadline, reached_at = time.monotonic() + seconds - CANCEL_SECONDS, time.monotonic()
        known: list[int] = []
        while True:
            jobs = _own_jobs()
            if jobs is None:
                if not known and not _active_units():
                    return None
                if time.monotonic() - reached_at > OUTAGE_SECONDS:
                    return f"its task pod was stopping, and was out of touch with the database for {OUTAGE_SECONDS} seconds"
                log("Draining: this node is out of touch with the database, and jobs are still running.")
            else:
                if not jobs and not _has_unsaved_output():
                    return None
                if jobs and jobs != known:
                    log(f"Draining: waiting for {describe(jobs)} to end.")
                known, reached_at = jobs, time.monotonic()
            if time.monotonic() + POLL_SECONDS > deadline:
                return f"its task pod had to stop, and termination_grace_period_seconds is {seconds}"
            time.sleep(POLL_SECONDS)

    def _sign_off(gave_up: str | None) -> None:
        with suppress(Waiting, psycopg.Error), connect() as connection:
            connection.execute("SET statement_timeout = '2s'")
            connection.execute("UPDATE main_instance SET enabled = false, version = '' WHERE hostname = %s", (NODE,))
            if gave_up:
                connection.execute(_EXPLAIN, (f"This job was cancelled because {gave_up}.", NODE))

    def drain() -> None:
        gave_up = wait_for_jobs(config()["seconds"])
        units = _active_units()
        for unit in units:
            with suppress(OSError):
                log(f"Cancelling work because {gave_up or 'AWX no longer knows it'}: {sidecars.cancel(unit)}")
        if units:
            time.sleep(CANCEL_SECONDS / 2)
        _sign_off(gave_up)
        log("Drained.")

    def rejoin() -> None:
        with connect() as connection:
            query = "UPDATE main_instance SET enabled = true, managed_by_policy = true WHERE hostname = %s"
            connection.execute(query, (NODE,))
    if __name__ == "__main__":
        if sys.argv[1] == "rejoin":
            until_done(rejoin)
        else:
            drain()
immutable: true
---
apiVersion: v1
kind: ConfigMap
metadata:
  annotations:
    argocd.argoproj.io/compare-options: IgnoreExtraneous
    argocd.argoproj.io/sync-options: Prune=false
    kustomize.toolkit.fluxcd.io/substitute: disabled
  labels:
    app.kubernetes.io/component: awx
    app.kubernetes.io/managed-by: awx-operator
    app.kubernetes.io/part-of: awx
    awx-gitops/frozen: 'true'
    awx-gitops/instance: awx
  name: awx-program-startup-gate-f29402de05
  namespace: awx
data:
  startup.gate.py: |
    from __future__ import annotations
    import time
    from collections.abc import Callable
    from contextlib import suppress
    from pathlib import Path
    from typing import TYPE_CHECKING
    from ..common import clone_record, key_guard
    from ..common.database import connect
    from ..common.environment import access, read_options
    from ..common.mounted_secrets import MissingSecret, read_secret
    from ..common.schema import is_set_up, refuse_newer_schema
    from ..common.upgrade_guard import refuse_stale_copy
    from ..common.waiting import Waiting, log, until_done
    from . import upgrade_hold
    if TYPE_CHECKING:
        from ..options.awx import Gate
    config: Callable[[], Gate] = read_options
    CHECKED = Path("/var/run/checked-secrets")
    VALKEY_SOCKET = Path("/var/run/valkey/valkey.sock")
    WAIT_FOR_MIGRATIONS = """\
    #!/bin/sh
    [ -n "$(find "$0" -mmin -2)" ] || exec /usr/local/bin/wait-for-migrations
    """
    STARTED = time.monotonic()

    def check() -> dict[str, dict[str, bytes]]:
        database = read_secret("database")
        with connect(database) as connection:
            refuse_newer_schema(connection)
            if clone_record.is_stopped(connection):
                raise Waiting("awaiting-replacement", "a restore is replacing the data; its Job's log says how far it is.")
            if not is_set_up(connection):
                raise Waiting(
                    "awaiting-setup",
                    "the setup Job has not finished with this database; its log says why. If that Job is complete, "
                    "the database was replaced since: delete the Job and apply or sync again.",
                )
            refuse_stale_copy(connection, database)
            try:
                key = read_secret("secret-key")
            except MissingSecret:
                raise key_guard.lost_key() from None
            key_guard.refuse_wrong_key(connection, key["secret_key"].strip())
            if config()["hold_seconds"] and upgrade_hold.outgoing_nodes(connection):
                upgrade_hold.await_jobs(connection, STARTED + config()["hold_seconds"])
            (CHECKED / "clone-ignores").write_text(clone_record.ignored_in_files(connection))
        secrets = {role: read_secret(role) for role in access()["secrets"]}
        return secrets | {"database": database, "secret-key": {"SECRET_KEY": key["secret_key"]}}

    def main() -> None:
        with suppress(FileExistsError):
            VALKEY_SOCKET.symlink_to("redis.sock")
        for role, values in until_done(check).items():
            if role in config()["copy"]:
                (CHECKED / role).mkdir(exist_ok=True)
                for key, value in values.items():
                    (CHECKED / role / key).write_bytes(value)
        script = CHECKED / "wait-for-migrations"
        script.write_text(WAIT_FOR_MIGRATIONS)
        script.chmod(0o755)
        log("The database is set up, and the secret key fits it.")
    if __name__ == "__main__":
        main()
immutable: true
---
apiVersion: v1
kind: ConfigMap
metadata:
  annotations:
    argocd.argoproj.io/compare-options: IgnoreExtraneous
    argocd.argoproj.io/sync-options: Prune=false
    kustomize.toolkit.fluxcd.io/substitute: disabled
  labels:
    app.kubernetes.io/component: awx
    app.kubernetes.io/managed-by: awx-operator
    app.kubernetes.io/part-of: awx
    awx-gitops/frozen: 'true'
    awx-gitops/instance: awx
  name: awx-program-startup-heal-database-3bda48a1a7
  namespace: awx
data:
  startup.heal_database.py: |
    from __future__ import annotations
    from http import HTTPStatus
    from typing import Any
    import kubernetes
    from ..common import kube
    from ..common.waiting import log

    def is_down(pod: Any) -> bool:
        ready = any(each.type == "Ready" and each.status == "True" for each in pod.status.conditions or ())
        return not ready and not pod.metadata.deletion_timestamp

    def is_outdated(pod: Any, stateful_set: Any) -> bool:
        strategy, status = stateful_set.spec.update_strategy, stateful_set.status
        held = strategy.type != "RollingUpdate" or (strategy.rolling_update and strategy.rolling_update.partition)
        if held or status.observed_generation != stateful_set.metadata.generation:
            return False
        return bool(pod.metadata.labels.get("controller-revision-hash") != status.update_revision)

    def heal(name: str) -> None:
        core, apps, pod_name = kube.core(), kubernetes.client.AppsV1Api(kube.client()), f"{name}-0"
        pod = kube.call(f"reading the pod {pod_name}", core.read_namespaced_pod, HTTPStatus.NOT_FOUND, name=pod_name)
        if not (pod and is_down(pod)):
            return
        read = apps.read_namespaced_stateful_set
        stateful_set = kube.call(f"reading the StatefulSet {name}", read, HTTPStatus.NOT_FOUND, name=name)
        if stateful_set and is_outdated(pod, stateful_set):
            just_this = {"preconditions": {"uid": pod.metadata.uid}}
            kube.call(f"deleting the pod {pod_name}", core.delete_namespaced_pod, name=pod_name, body=just_this)
            log(f"Deleted the pod {pod_name}, which was not ready and had an outdated template.")
immutable: true
---
apiVersion: v1
kind: ConfigMap
metadata:
  annotations:
    argocd.argoproj.io/compare-options: IgnoreExtraneous
    argocd.argoproj.io/sync-options: Prune=false
    kustomize.toolkit.fluxcd.io/substitute: disabled
  labels:
    app.kubernetes.io/component: awx
    app.kubernetes.io/managed-by: awx-operator
    app.kubernetes.io/part-of: awx
    awx-gitops/frozen: 'true'
    awx-gitops/instance: awx
  name: awx-program-startup-healer-cba93c82ec
  namespace: awx
data:
  startup.healer.py: |
    from __future__ import annotations
    import itertools
    import time
    from collections.abc import Callable
    from contextlib import suppress
    from http import HTTPStatus
    from typing import TYPE_CHECKING, Any
    import kubernetes
    from ..common import kube, roster
    from ..common.environment import read_options
    from ..common.waiting import Waiting, log, until_done
    from .heal_database import heal
    if TYPE_CHECKING:
        from ..options.healer import Healer
    config: Callable[[], Healer] = read_options
    PAUSE_SECONDS = 5
    ROSTER_ROUNDS = 6
    READING_SECONDS = 15
    RESULT = "awx-gitops/result"

    def _patch(kind: str, method: Callable[..., Any], obj: Any, body: dict[str, Any]) -> None:
        name = obj.metadata.name
        body["metadata"] = {**body.get("metadata", {}), "uid": obj.metadata.uid}
        kube.call(
            f"ending the {kind} {name}", method, HTTPStatus.NOT_FOUND, name=name, body=body, field_manager="awx-gitops"
        )

    def end_if_held_open(pod: Any) -> None:
        ends = {each.name: each.state.terminated for each in pod.status.container_statuses or ()}
        if pod.metadata.deletion_timestamp or pod.spec.active_deadline_seconds == 1 or not any(ends.values()):
            return
        batch, name = kubernetes.client.BatchV1Api(kube.client()), pod.metadata.labels["job-name"]
        job = kube.call(f"reading the Job {name}", batch.read_namespaced_job, HTTPStatus.NOT_FOUND, name=name)
        if not job or job.metadata.uid not in (owner.uid for owner in pod.metadata.owner_references or ()):
            return
        own = [ends.pop(container.name, None) for container in job.spec.template.spec.containers]
        if not (all(own) and ends):
            return
        held = f"which only {' and '.join(ends)} kept running"
        if any(end.exit_code for end in own):
            if pod.spec.restart_policy == "Never":
                _patch("pod", kube.core().patch_namespaced_pod, pod, {"spec": {"activeDeadlineSeconds": 1}})
                log(f"Stopped the failed pod {pod.metadata.name}, {held}.")
        elif job.spec.completion_mode == "Indexed" and job.spec.completions:
            if time.time() - max(end.finished_at.timestamp() for end in own) < READING_SECONDS:
                return
            result = {RESULT: own[0].message or ""}
            body = {"metadata": {"annotations": result}, "spec": {"completions": 0, "parallelism": 0}}
            _patch("Job", batch.patch_namespaced_job, job, body)
            log(f"Completed the Job {name}, {held}.")

    def delete_left_jobs(suspects: set[str]) -> set[str]:
        jobs, wanted = roster.list_jobs(config()["ours"]), roster.wanted_jobs(config()["roster"])
        left = roster.unwanted(jobs, wanted) if wanted else set()
        for name in left & suspects:
            roster.delete_job(name)
        return left - suspects

    def attempt() -> None:
        for name in config()["stateful_sets"]:
            heal(name)
        running: Any = {"label_selector": f"{config()['ours']},job-name", "field_selector": "status.phase=Running"}
        for pod in kube.call("listing the pods of Jobs", kube.core().list_namespaced_pod, **running).items:
            end_if_held_open(pod)
    if __name__ == "__main__":
        log(f"Watching the pods of {' and of '.join([*config()['stateful_sets'], 'Jobs'])}.")
        suspects = set[str]()
        for number in itertools.count():
            until_done(attempt, PAUSE_SECONDS)
            if not number % ROSTER_ROUNDS:
                with suppress(Waiting):
                    suspects = delete_left_jobs(suspects)
            time.sleep(PAUSE_SECONDS)
immutable: true
---
apiVersion: v1
kind: ConfigMap
metadata:
  annotations:
    argocd.argoproj.io/compare-options: IgnoreExtraneous
    argocd.argoproj.io/sync-options: Prune=false
    kustomize.toolkit.fluxcd.io/substitute: disabled
  labels:
    app.kubernetes.io/component: awx
    app.kubernetes.io/managed-by: awx-operator
    app.kubernetes.io/part-of: awx
    awx-gitops/frozen: 'true'
    awx-gitops/instance: awx
  name: awx-program-startup-liveness-6c429e2cdd
  namespace: awx
data:
  startup.liveness.py: |
    from __future__ import annotations
    import socket
    import sys
    from contextlib import suppress
    from importlib.metadata import version
    from ..common.database import Connection, connect, scalar
    from ..common.schema import is_set_up
    from ..common.waiting import Waiting
    from .task_nodes import live_nodes, takes_jobs
    RESTART = 3
    _IS_DISABLED = "SELECT NOT enabled FROM main_instance WHERE hostname = %s"
    _OTHER_VERSION = """
        SELECT true FROM main_instance
        WHERE node_type = 'control' AND version NOT IN ('', %s) AND last_seen > now() - interval '2 minutes'
    """

    def needs_restart(connection: Connection, node: str) -> bool:
        if scalar(connection, "SHOW transaction_read_only") == "on" or not is_set_up(connection):
            return False
        if node in live_nodes(connection) and takes_jobs(connection, node):
            return False
        return not (scalar(connection, _IS_DISABLED, node) or scalar(connection, _OTHER_VERSION, version("awx")))

    def main() -> None:
        with suppress(Waiting), connect() as connection:
            if needs_restart(connection, socket.gethostname()):
                print("AWX no longer lists this pod as a node that takes jobs.")
                sys.exit(RESTART)
    if __name__ == "__main__":
        main()
immutable: true
---
apiVersion: v1
kind: ConfigMap
metadata:
  annotations:
    argocd.argoproj.io/compare-options: IgnoreExtraneous
    argocd.argoproj.io/sync-options: Prune=false
    kustomize.toolkit.fluxcd.io/substitute: disabled
  labels:
    app.kubernetes.io/component: awx
    app.kubernetes.io/managed-by: awx-operator
    app.kubernetes.io/part-of: awx
    awx-gitops/frozen: 'true'
    awx-gitops/instance: awx
  name: awx-program-startup-readiness-59661feb6e
  namespace: awx
data:
  startup.readiness.py: |
    import socket
    import sys
    from ..common.database import connect
    from ..common.waiting import Waiting
    from . import sidecars
    from .task_nodes import takes_jobs

    def main() -> None:
        try:
            with connect() as connection:
                if not takes_jobs(connection, socket.gethostname()):
                    sys.exit("AWX does not list this pod as a node that takes jobs.")
            sidecars.work_units()
        except Waiting as reason:
            sys.exit(f"Not ready: {reason}")
        except (OSError, ValueError):
            sys.exit("Receptor does not answer.")
    if __name__ == "__main__":
        main()
immutable: true
---
apiVersion: v1
kind: ConfigMap
metadata:
  annotations:
    argocd.argoproj.io/compare-options: IgnoreExtraneous
    argocd.argoproj.io/sync-options: Prune=false
    kustomize.toolkit.fluxcd.io/substitute: disabled
  labels:
    app.kubernetes.io/component: awx
    app.kubernetes.io/managed-by: awx-operator
    app.kubernetes.io/part-of: awx
    awx-gitops/frozen: 'true'
    awx-gitops/instance: awx
  name: awx-program-startup-receptor-identity-544f4a79cc
  namespace: awx
data:
  startup.receptor_identity.py: |
    from __future__ import annotations
    import ipaddress
    import socket
    from collections.abc import Callable
    from pathlib import Path
    from typing import TYPE_CHECKING
    from cryptography import x509
    from cryptography.hazmat.primitives import hashes, serialization
    from cryptography.hazmat.primitives.asymmetric import ec, rsa
    from cryptography.x509.oid import ExtendedKeyUsageOID
    from ..common.environment import read_options
    from ..common.mounted_secrets import read_secret
    from ..common.secret_values import PEM, new_key, private_pem, start_certificate
    from ..common.waiting import until_done
    if TYPE_CHECKING:
        from ..options.awx import ReceptorIdentity
    config: Callable[[], ReceptorIdentity] = read_options
    TLS = Path("/etc/receptor/tls")
    RECEPTOR_NODE_ID = x509.ObjectIdentifier("1.3.6.1.4.1.2312.19.1")
    UTF8_STRING = 0x0C

    def issue(authority: dict[str, bytes], node: str, hosts: list[str], addresses: list[str]) -> tuple[bytes, bytes]:
        issuer = x509.load_pem_x509_certificate(authority["tls.crt"])
        signer = serialization.load_pem_private_key(authority["tls.key"], password=None)
        assert isinstance(signer, (rsa.RSAPrivateKey, ec.EllipticCurvePrivateKey))
        names = [
            *map(x509.DNSName, [node, *hosts]),
            *(x509.IPAddress(ipaddress.ip_address(address)) for address in addresses),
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
            from ..common import kube
            hosts = [until_done(lambda: kube.route_host(node))]
        authority = until_done(lambda: read_secret("receptor-ca"))
        certificate, key = issue(authority, node, hosts, options.get("addresses", []))
        (TLS / "receptor.crt").write_bytes(certificate)
        (TLS / "receptor.key").write_bytes(key)
        (TLS / "ca").mkdir(exist_ok=True)
    if __name__ == "__main__":
        main()
immutable: true
---
apiVersion: v1
kind: ConfigMap
metadata:
  annotations:
    argocd.argoproj.io/compare-options: IgnoreExtraneous
    argocd.argoproj.io/sync-options: Prune=false
    kustomize.toolkit.fluxcd.io/substitute: disabled
  labels:
    app.kubernetes.io/component: awx
    app.kubernetes.io/managed-by: awx-operator
    app.kubernetes.io/part-of: awx
    awx-gitops/frozen: 'true'
    awx-gitops/instance: awx
  name: awx-program-startup-sidecars-ce50d204be
  namespace: awx
data:
  startup.sidecars.py: |
    from __future__ import annotations
    import json
    import socket
    from typing import Any
    RECEPTOR = "/var/run/receptor/receptor.sock"
    REDIS = "/var/run/redis/redis.sock"

    def _ask(path: str, command: str, *, greets: bool = False) -> str:
        with socket.socket(socket.AF_UNIX) as connection:
            connection.settimeout(5)
            connection.connect(path)
            with connection.makefile() as answers:
                if greets:
                    answers.readline()
                connection.sendall(f"{command}\n".encode())
                return answers.readline()

    def work_units() -> dict[str, Any]:
        return json.loads(_ask(RECEPTOR, "work list", greets=True)) or {}

    def cancel(unit: str) -> str:
        return _ask(RECEPTOR, f"work release {unit}", greets=True).strip()

    def has_unsaved_output() -> bool:
        return _ask(REDIS, "LLEN callback_tasks").strip() != ":0"
immutable: true
---
apiVersion: v1
kind: ConfigMap
metadata:
  annotations:
    argocd.argoproj.io/compare-options: IgnoreExtraneous
    argocd.argoproj.io/sync-options: Prune=false
    kustomize.toolkit.fluxcd.io/substitute: disabled
  labels:
    app.kubernetes.io/component: awx
    app.kubernetes.io/managed-by: awx-operator
    app.kubernetes.io/part-of: awx
    awx-gitops/frozen: 'true'
    awx-gitops/instance: awx
  name: awx-program-startup-task-nodes-f569c76420
  namespace: awx
data:
  startup.task_nodes.py: |
    from __future__ import annotations
    from ..common.database import Connection, scalar
    SCHEDULER_LOCK = 1226251610
    _READY_NODES = "SELECT hostname, version FROM main_instance WHERE node_type = 'control' AND node_state = 'ready'"
    _LIVE_NODES = f"{_READY_NODES} AND last_seen > now() - interval '4 minutes'"
    _BUSY = """
        SELECT id FROM main_unifiedjob
        WHERE (status IN ('waiting', 'running') OR finished > now() - interval '5 seconds') AND controller_node = ANY(%s)
        ORDER BY id
    """
    _LEAVE_GROUPS = """
        WITH leaving AS (UPDATE main_instance SET managed_by_policy = false WHERE hostname = ANY(%s) RETURNING id)
        DELETE FROM main_instancegroup_instances WHERE instance_id IN (SELECT id FROM leaving)
    """
    _TAKES_JOBS = """
        SELECT true FROM main_instance node JOIN main_instancegroup_instances ON instance_id = node.id
        WHERE hostname = %s AND node_state = 'ready' AND enabled AND capacity > 0
    """

    def _nodes(connection: Connection, query: str) -> dict[str, str]:
        known = "SELECT true FROM pg_attribute WHERE attrelid = to_regclass('main_instance') AND attname = 'node_state'"
        return {row[0]: row[1] for row in connection.execute(query)} if scalar(connection, known) else {}

    def ready_nodes(connection: Connection) -> dict[str, str]:
        return _nodes(connection, _READY_NODES)

    def live_nodes(connection: Connection) -> dict[str, str]:
        return _nodes(connection, _LIVE_NODES)

    def jobs_on(connection: Connection, nodes: list[str]) -> list[int]:
        return [row[0] for row in connection.execute(_BUSY, (nodes,))]

    def describe(jobs: list[int]) -> str:
        return f"job{'s' if len(jobs) > 1 else ''} {', '.join(map(str, jobs))}"

    def takes_jobs(connection: Connection, node: str) -> bool:
        return bool(scalar(connection, _TAKES_JOBS, node))

    def stop_giving_jobs(connection: Connection, nodes: list[str]) -> None:
        connection.execute(_LEAVE_GROUPS, (nodes,))

    def pause_scheduler(connection: Connection) -> None:
        connection.execute("SELECT pg_advisory_lock_shared(%s)", (SCHEDULER_LOCK,))
immutable: true
---
apiVersion: v1
kind: ConfigMap
metadata:
  annotations:
    argocd.argoproj.io/compare-options: IgnoreExtraneous
    argocd.argoproj.io/sync-options: Prune=false
    kustomize.toolkit.fluxcd.io/substitute: disabled
  labels:
    app.kubernetes.io/component: awx
    app.kubernetes.io/managed-by: awx-operator
    app.kubernetes.io/part-of: awx
    awx-gitops/frozen: 'true'
    awx-gitops/instance: awx
  name: awx-program-startup-upgrade-hold-d48b33dda1
  namespace: awx
data:
  startup.upgrade_hold.py: |
    from __future__ import annotations
    import time
    from collections.abc import Callable
    from importlib.metadata import version
    from ..common.database import Connection
    from ..common.schema import needs_migration
    from ..common.waiting import log, log_wait
    from .task_nodes import describe, jobs_on, live_nodes, pause_scheduler, stop_giving_jobs
    POLL_SECONDS = 2

    def outgoing_nodes(connection: Connection) -> list[str]:
        migrates = needs_migration(connection)
        return [node for node, its in live_nodes(connection).items() if migrates or its not in ("", version("awx"))]

    def await_jobs(connection: Connection, deadline: float, check: Callable[[], None] = lambda: None) -> None:
        pause_scheduler(connection)
        known: list[int] = []
        while jobs := jobs_on(connection, outgoing_nodes(connection)):
            if time.monotonic() > deadline:
                log(f"The time is up, so the upgrade goes ahead without waiting for {describe(jobs)}.")
                return
            if jobs != known:
                log_wait("upgrade-held", f"the upgrade is held until {describe(jobs)} can end. New jobs stay pending.")
            known = jobs
            time.sleep(POLL_SECONDS)
            check()

    def hand_over(connection: Connection, deadline: float, check: Callable[[], None]) -> None:
        log_wait("upgrade-held", "new jobs stay pending until a task pod of this version is ready.")
        while (nodes := outgoing_nodes(connection)) and time.monotonic() < deadline:
            if version("awx") in live_nodes(connection).values():
                stop_giving_jobs(connection, nodes)
                return
            time.sleep(POLL_SECONDS)
            check()
immutable: true
---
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
  common.await_secrets.py: |
    from . import kube
    from .environment import access
    from .waiting import Waiting, until_done

    def check() -> None:
        for secret in access()["secrets"].values():
            if kube.get_secret(secret["name"]) is None:
                advice = "The log of the Job that creates it says why." if secret["created"] else "Create it."
                raise Waiting(
                    "awaiting-secrets" if secret["created"] else "secret-missing",
                    f"the Secret {secret['name']} does not exist. {advice}",
                )
    if __name__ == "__main__":
        until_done(check)
  common.claims.py: |
    from __future__ import annotations
    import re

    def database_server(stack: str, claim: str) -> str | None:
        match = re.fullmatch(rf"postgres(-[0-9]+|)-({re.escape(stack)}-postgres\1)-0", claim)
        return match[2] if match else None
  common.ledger.py: |
    from __future__ import annotations
    import secrets
    from collections.abc import Callable
    from http import HTTPStatus
    from typing import TYPE_CHECKING
    from . import clone_record, kube
    from .database import Connection, has_table, scalar
    from .environment import read_options
    from .upgrade_guard import FREEZE
    from .waiting import Waiting
    if TYPE_CHECKING:
        from ..options.data import AfterUpgrade
    config: Callable[[], AfterUpgrade] = read_options
    TABLE = "awx_gitops_ledger"
    INSTALL = "install"
    LINEAGE = "lineage"
    SITE = "site"
    COPIED_FROM = "copied_from"
    WAY_BACK = "way-back"
    UNFINISHED = "unfinished"
    FENCED_BY = "fenced-by"
    BACKED_UP_FOR = "backed-up-for"
    COPIED_AT = "copied-at"
    LAST_BACKUP = "last-backup"
    RESTORE_TO_COME = "restore-to-come"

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

    def site(connection: Connection) -> str | None:
        return read(connection, SITE) or read(connection, INSTALL)

    def identity(connection: Connection) -> dict[str, str]:
        known = entries(connection)
        ids = {key: known.get(key) or secrets.token_hex(6) for key in (INSTALL, LINEAGE)}
        ids |= {SITE: known.get(SITE) or ids[INSTALL], COPIED_FROM: known.get(COPIED_FROM, "")}
        for key, value in ids.items():
            if known.get(key) != value:
                write(connection, key, value)
        return ids | ({clone_record.ABOUT: known[clone_record.CLONE_OF]} if clone_record.CLONE_OF in known else {})

    def _alter_role(connection: Connection, change: str) -> None:
        prefix = scalar(connection, "SELECT 'ALTER ROLE SESSION_USER IN DATABASE ' || quote_ident(current_database())")
        connection.execute(f"{prefix} {change}")

    def fence(connection: Connection, by: str) -> None:
        with connection.transaction():
            write(connection, FENCED_BY, by)
            _alter_role(connection, "SET default_transaction_read_only = on")

    def unfence(connection: Connection) -> None:
        with connection.transaction():
            for key in (FENCED_BY, FREEZE, clone_record.STOPPED):
                erase(connection, key)
            _alter_role(connection, "RESET default_transaction_read_only")

    def evict(connection: Connection, tools: bool = False) -> None:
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
                raise Waiting(
                    "awaiting-upgrade", f"the upgrade from PostgreSQL {major} is not finished. Its Job's log says why."
                )

    def has_record(name: str) -> bool:
        read_map = kube.core().read_namespaced_config_map
        return kube.call(f"reading the ConfigMap {name}", read_map, HTTPStatus.NOT_FOUND, name=name) is not None

    def create_record(name: str, labels: dict[str, str], text: str) -> None:
        body = {"metadata": {"name": name, "labels": labels}, "data": {"result": text}}
        kube.call(
            f"creating the ConfigMap {name}", kube.core().create_namespaced_config_map, HTTPStatus.CONFLICT, body=body
        )
  common.role_names.py: |
    from __future__ import annotations
    _RENAMED = {
        "approve": "approval",
        "audit": "auditor",
        "creator": "admin",
        "executionenvironment_admin": "execution_environment_admin",
        "jobtemplate_admin": "job_template_admin",
        "notificationtemplate_admin": "notification_admin",
        "workflowjobtemplate_admin": "workflow_admin",
    }

    def model_and_role(definition: str) -> tuple[str, str]:
        model, _, rest = definition.removesuffix(" Compat").lower().partition(" ")
        action = rest.replace(" ", "_")
        return model, _RENAMED.get(action, action)
  config.postgres-password.sh: |
    psql --quiet --set ON_ERROR_STOP=1 --file /opt/awx-gitops/postgres-password.sql --file /opt/awx-gitops/postgres-room.sql
    rm -f /var/lib/pgsql/data/.unfinished-initdb
  config.postgres-password.sql: |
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
  config.postgres-room.sql: |
    DO $body$
    BEGIN
      CREATE OR REPLACE FUNCTION public.awx_gitops_free_bytes() RETURNS bigint
      LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $function$
      BEGIN
        CREATE TEMPORARY TABLE volume (free_blocks bigint, block_size bigint) ON COMMIT DROP;
        COPY volume FROM PROGRAM 'stat -f -c %a,%S .' (FORMAT csv);
        RETURN (SELECT free_blocks * block_size FROM volume);
      END
      $function$;
    EXCEPTION WHEN OTHERS THEN
      RAISE WARNING 'Restores will not be able to measure the volume: %', SQLERRM;
    END
    $body$;
  config.postgres-start.sh: |
    #!/bin/bash
    set -euo pipefail
    family=$1
    shift
    secret=/etc/tower/secrets/database
    here=$(dirname "$0")
    unfinished=/var/lib/pgsql/data/.unfinished-initdb
    service=${HOSTNAME%-*}
    refuse() {
      echo "${*:2} [code: $1]" | tee /dev/termination-log
      exit 1
    }
    random() {
      head -c 16 /dev/urandom | od -An -tx1 | tr -d ' \n'
    }
    launcher=docker-entrypoint.sh
    [ "$family" != sclorg ] || launcher=run-postgresql
    command -v $launcher >/dev/null || refuse wrong-image-family "This image has no $launcher, so it is not of the" \
      "family $family. Correct gitops.database.image_family, or for the old server of an upgrade upgrade_from_image_family."
    if [ -d /var/lib/pgsql/data/pgdata ] && [ -z "$(ls -A "$PGDATA" 2>/dev/null)" ]; then
      [ "$family" != sclorg ] || refuse data-of-official-image "This claim's data is from the official postgres image." \
        "Set postgres_image to that, or during an upgrade gitops.database.upgrade_from_image, such as postgres:13."
      export PGDATA=/var/lib/pgsql/data/pgdata
    fi
    if [ -e "$unfinished" ]; then
      echo "The first start was interrupted. What it left is moved aside, and the database is initialized again."
      [ ! -e "$PGDATA" ] || mv "$PGDATA" "$PGDATA.interrupted-$(date +%s)"
    fi
    if [ -z "$(ls -A "$PGDATA" 2>/dev/null)" ] && [ ! -e /var/lib/pgsql/data/PG_VERSION ]; then
      not_ours="The volume is not this user's. Set postgres_data_volume_init: true to hand it over."
      [ ! -d "$PGDATA" ] || [ -r "$PGDATA" ] || refuse volume-not-ours "$not_ours"
      host=$(tr -d ' \n' <"$secret/host" | cut -d. -f1)
      if [[ -n ${AWX_GITOPS_OLD_SERVER:-} && $(postgres --version) != *") ${service##*-}"[!0-9]* ]]; then
        refuse wrong-postgres-image "The upgrade is to version ${service##*-}, but this image has $(postgres --version)." \
          "Correct postgres_image."
      elif [[ -z ${AWX_GITOPS_OLD_SERVER:-} && $host != "$service" && $host =~ ^${service%-*}(-[0-9]+)?$ ]]; then
        refuse other-database-claim "Refusing to start an empty database: its Secret says that the data is in $host." \
          "Set gitops.database.version back, or set upgrade_from to that version. If that data is gone, set the" \
          "Secret's host to $service."
      fi
      touch "$unfinished" || refuse volume-not-ours "$not_ours"
    fi
    [ -z "${AWX_GITOPS_OLD_SERVER:-}" ] || set -- -c "awx_gitops.old_server=$AWX_GITOPS_OLD_SERVER" "$@"
    set -- -c tcp_keepalives_idle=60 -c tcp_keepalives_interval=10 -c tcp_user_timeout=120000 "$@"
    username=$(tr -d '\n' <"$secret/username")
    database=$(tr -d '\n' <"$secret/database")
    if [ "$family" = sclorg ]; then
      POSTGRESQL_PASSWORD=$(random)
      export POSTGRESQL_USER=$username POSTGRESQL_DATABASE=$database POSTGRESQL_PASSWORD
      export POSTGRESQL_MAX_CONNECTIONS=${POSTGRESQL_MAX_CONNECTIONS:-${AWX_GITOPS_MAX_CONNECTIONS:-100}}
      exec run-postgresql "$@"
    fi
    export POSTGRES_USER=$username POSTGRES_DB=$database POSTGRES_PASSWORD_FILE=$secret/password
    PATH=$here/bin:$PATH docker-entrypoint.sh postgres
    rm -f "$unfinished"
    if [ -n "${AWX_GITOPS_MAX_CONNECTIONS:-}" ] && [ "$(postgres -C max_connections "$@")" = 100 ]; then
      set -- -c "max_connections=$AWX_GITOPS_MAX_CONNECTIONS" "$@"
    fi
    exec docker-entrypoint.sh postgres "$@"
  startup.absent_nodes.py: |
    from __future__ import annotations
    from ..common import kube, ledger
    from ..common.database import Connection
    from ..common.waiting import log
    from .task_nodes import ready_nodes, stop_giving_jobs
    _SILENT_SINCE = "SELECT hostname FROM main_instance WHERE last_seen < %s::timestamptz"

    def retire_absent_nodes(connection: Connection, stack: str) -> None:
        if not (nodes := ready_nodes(connection)):
            return
        selector = f"app.kubernetes.io/name={stack}-task"
        pods = kube.call("listing pods", kube.core().list_namespaced_pod, label_selector=selector).items
        present = {pod.metadata.name for pod in pods}
        present -= {row[0] for row in connection.execute(_SILENT_SINCE, (ledger.read(connection, ledger.COPIED_AT),))}
        if absent := sorted(nodes.keys() - present):
            stop_giving_jobs(connection, absent)
            connection.execute("UPDATE main_instance SET enabled = false WHERE hostname = ANY(%s)", (absent,))
            log(f"These task nodes are gone, and get no more jobs: {', '.join(absent)}.")
  startup.ascender.py: |
    from __future__ import annotations
    import importlib.util
    from collections.abc import Collection
    from pathlib import Path
    from typing import NamedTuple
    from ..common.database import Connection
    from ..common.schema import has_schema
    from ..common.waiting import Refusal, log
    from .object_roles import restore_object_roles, untranslatable_roles
    _INSERTED = {
        "0183_auto_20230522_2151": "0184_django_indexes",
        "0184_alter_credentialtype_kind": "0184_django_indexes",
        "0186a_disable_NEXT_UI": "0187_hop_nodes",
        "0187a_mountain_credential": "0188_add_bitbucket_dc_webhook",
    }
    _IN_EVERY_ASCENDER = "0184_alter_credentialtype_kind"
    _NEW_ROLE_SYSTEM = "0192_custom_roles"
    _ONLY_IN_AWX = [
        "0191_add_django_permissions",
        _NEW_ROLE_SYSTEM,
        "0193_alter_notification_notification_type_and_more",
        "0194_alter_inventorysource_source_and_more",
        "0195_EE_permissions",
    ]
    _TEMPLATES = "main_unifiedjobtemplate JOIN {} ON unifiedjobtemplate_ptr_id = id"
    _BUILT_IN_TYPES = "(SELECT id AS credential_type_id, namespace FROM main_credentialtype WHERE managed) AS types"
    _DELETE_OTHER_TYPES = """
        WITH deleted AS (DELETE FROM main_credentialtype WHERE managed AND namespace <> ALL(%s) RETURNING id)
        DELETE FROM main_activitystream_credential_type WHERE credentialtype_id IN (SELECT id FROM deleted)
    """

    class Kinds(NamedTuple):
        credentials: Collection[str]
        inventory_sources: Collection[str]
        notifications: Collection[str]
        projects: Collection[str]

    def _image_is_ascender() -> bool:
        package = importlib.util.find_spec("awx")
        roots = (package and package.submodule_search_locations) or ()
        return any(Path(root, "main/migrations", f"{_IN_EVERY_ASCENDER}.py").exists() for root in roots)

    def _image_kinds() -> Kinds:
        import awx
        import django
        awx.prepare_env()
        django.setup()
        from awx.main import models
        return Kinds(
            credentials=models.ManagedCredentialType.registry,
            inventory_sources=dict(models.InventorySource.SOURCE_CHOICES),
            notifications=dict(models.NotificationTemplate.NOTIFICATION_TYPE_CHOICES),
            projects=dict(models.Project.SCM_TYPE_CHOICES),
        )

    def _applied(connection: Connection) -> set[str]:
        return {row[0] for row in connection.execute("SELECT name FROM django_migrations WHERE app = 'main'")}

    def _objects_of_other_kinds(connection: Connection, kinds: Kinds) -> list[str]:
        credentials = f"main_credential JOIN {_BUILT_IN_TYPES} USING (credential_type_id)"
        others = []
        for noun, table, column, known in (
            ("credential", credentials, "namespace", kinds.credentials),
            ("inventory source", _TEMPLATES.format("main_inventorysource"), "source", kinds.inventory_sources),
            ("notification template", "main_notificationtemplate", "notification_type", kinds.notifications),
            ("project", _TEMPLATES.format("main_project"), "scm_type", kinds.projects),
        ):
            query = f"SELECT name, {column} FROM {table} WHERE {column} <> ALL(%s) ORDER BY name"
            others += [f"the {kind} {noun} {name!r}" for name, kind in connection.execute(query, (list(known),))]
        return others

    def convert(connection: Connection, kinds: Kinds) -> None:
        with connection.transaction():
            applied = _applied(connection)
            obstacles = _objects_of_other_kinds(connection, kinds)
            if _NEW_ROLE_SYSTEM in applied:
                obstacles += untranslatable_roles(connection)
            if obstacles:
                raise Refusal(
                    "no-ascender-equivalent",
                    f"Ascender has no equivalent of {'; '.join(obstacles)}. The database is still AWX's. Delete or "
                    "replace these in AWX, and the move goes on by itself. To stay on AWX, revert the change of image.",
                )
            if _NEW_ROLE_SYSTEM in applied:
                restore_object_roles(connection)
            connection.execute(_DELETE_OTHER_TYPES, (list(kinds.credentials),))
            connection.execute("DELETE FROM django_migrations WHERE app = 'main' AND name = ANY(%s)", (_ONLY_IN_AWX,))
            for name, following in _INSERTED.items():
                if following in applied:
                    record = "INSERT INTO django_migrations (app, name, applied) VALUES ('main', %s, now())"
                    connection.execute(record, (name,))

    def take_over_from_awx(connection: Connection) -> None:
        if not (_image_is_ascender() and has_schema(connection)):
            return
        applied = _applied(connection)
        if _INSERTED[_IN_EVERY_ASCENDER] in applied and _IN_EVERY_ASCENDER not in applied:
            convert(connection, _image_kinds())
            log("Converted AWX's database for Ascender.")
  startup.container_groups.py: |
    from __future__ import annotations
    import json
    from typing import TYPE_CHECKING, Any
    from ..common.database import Connection, read_state, write_state
    from ..common.waiting import Refusal, log
    if TYPE_CHECKING:
        from ..options.awx import ContainerGroup
    REGISTERED = "container-groups"

    def _is_used(group: Any) -> bool:
        memberships = [r for r in group._meta.related_objects if r.related_model.__name__.endswith("GroupMembership")]
        return group.unifiedjob_set.filter(finished=None).exists() or any(
            each.related_model.objects.filter(**{each.field.name: group}).exists() for each in memberships
        )

    def _retire(group: Any, needs: list[str], provided: list[str]) -> None:
        from django.conf import settings
        if not _is_used(group):
            log(f"Deleting the container group {group.name}, which has left the stack.")
            group.delete()
        elif missing := sorted(set(needs) - set(provided)):
            group.pod_spec_override = settings.DEFAULT_EXECUTION_QUEUE_POD_SPEC_OVERRIDE
            group.save()
            log(f"The container group {group.name} is still in use. Without {', '.join(missing)}, it gets the default pod.")
        else:
            log(f"The container group {group.name} has left the stack, but is still in use. It stays as it is.")

    def register_container_groups(connection: Connection, wanted: dict[str, ContainerGroup], provided: list[str]) -> None:
        from awx.main.models import InstanceGroup
        if taken := InstanceGroup.objects.filter(name__in=wanted, is_container_group=False).first():
            raise Refusal(
                "instance-group-taken",
                f"AWX has an instance group {taken.name} already. Rename it, or the container group.",
            )
        registered = json.loads(read_state(connection, REGISTERED) or "{}")
        leaving = InstanceGroup.objects.filter(name__in=registered.keys() - wanted.keys(), is_container_group=True)
        for group in leaving.all():
            _retire(group, registered[group.name], provided)
        kept = {group.name: registered[group.name] for group in leaving.all()}
        write_state(connection, REGISTERED, json.dumps(kept | {name: group["needs"] for name, group in wanted.items()}))
        for name, options in wanted.items():
            fields = {"is_container_group": True, "pod_spec_override": options["pod"]}
            InstanceGroup.objects.update_or_create(name=name, defaults=fields)
            log(f"Registered the container group {name}.")
  startup.create_secrets.py: |
    from __future__ import annotations
    import functools
    from collections.abc import Callable
    from typing import TYPE_CHECKING
    from ..common import key_guard, kube
    from ..common.database import connect
    from ..common.environment import access, read_options
    from ..common.schema import has_schema
    from ..common.secret_values import new_values, secret_fields
    from ..common.waiting import conclude, log, until_done
    if TYPE_CHECKING:
        from ..options.data import CreateSecrets
    config: Callable[[], CreateSecrets] = read_options

    def ensure(role: str) -> None:
        options = config()
        name = access()["secrets"][role]["name"]
        if kube.get_secret(name) is not None:
            log(f"Keeping the Secret {name}.")
            return
        if role == "secret-key" and not access()["accept_new_secret_key"]:
            with connect(kube.database_secret()) as connection:
                if has_schema(connection):
                    raise key_guard.lost_key()
        values = new_values(role, options["name"])
        if role == "database":
            values |= {key: value.encode() for key, value in options["new_database"].items()}
        created = kube.create_secret(name, values, options["labels"], **secret_fields(role))
        log(f"{'Created' if created else 'Keeping'} the Secret {name}.")

    def main() -> None:
        for role in sorted(config()["create"], key=lambda role: (role != "database", role == "secret-key")):
            until_done(functools.partial(ensure, role), pause=0.5)
        conclude("secrets-exist", "Each Secret that this Job creates exists.")
    if __name__ == "__main__":
        main()
  startup.mesh_nodes.py: |
    from __future__ import annotations
    import contextlib
    import functools
    import io
    import json
    from collections.abc import Callable
    from typing import TYPE_CHECKING
    from ..common.database import Connection, read_state, write_state
    from ..common.environment import read_options
    from ..common.waiting import Refusal, log, until_done
    if TYPE_CHECKING:
        from ..options.awx import Setup
    config: Callable[[], Setup] = read_options
    REGISTERED = "mesh-nodes"
    PORT = 27199

    def _add_address(node: str, address: str, port: int, **flags: bool) -> None:
        from django.core.management import call_command
        with contextlib.redirect_stdout(io.StringIO()) as output:
            call_command("add_receptor_address", instance=node, address=address, port=port, protocol="ws", **flags)
        if "Successfully" not in output.getvalue():
            raise RuntimeError(f"AWX did not take the address {address}: {output.getvalue().strip()}")

    def _route_host(node: str) -> str:
        from ..common import kube
        return until_done(functools.partial(kube.route_host, node))

    def register_mesh_nodes(connection: Connection) -> None:
        from django.core.management import call_command, get_commands
        if config()["mesh"] and "add_receptor_address" not in get_commands():
            raise Refusal(
                "mesh-unsupported",
                "this image cannot register a mesh ingress. Use AWX 23.8.0 or later, or remove the AWXMeshIngress.",
            )
        wanted = {node: host or _route_host(node) for node, host in config()["mesh"].items()}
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
  startup.object_roles.py: |
    from __future__ import annotations
    from typing import NamedTuple
    from ..common.database import Connection
    from ..common.role_names import model_and_role
    _AUDITOR = "System Auditor"
    _ASSIGNMENTS = """
        SELECT definition.name, user_id, team_id, model, object_id
        FROM (
            SELECT role_definition_id, user_id, NULL AS team_id, content_type_id, object_id FROM dab_rbac_roleuserassignment
            UNION ALL
            SELECT role_definition_id, NULL, team_id, content_type_id, object_id FROM dab_rbac_roleteamassignment
        ) AS assignment
        JOIN dab_rbac_roledefinition AS definition ON definition.id = role_definition_id
        LEFT JOIN django_content_type AS type ON type.id = assignment.content_type_id
    """
    _ROLES = """
        SELECT model, object_id::text, role_field, role.id
        FROM main_rbac_roles AS role LEFT JOIN django_content_type AS type ON type.id = content_type_id
    """
    _FORGET_TEAM_GRANTS = """
        DELETE FROM main_rbac_roles_parents USING main_team, main_rbac_roles AS child
        WHERE to_role_id = main_team.member_role_id AND from_role_id = child.id
            AND NOT child.implicit_parents::jsonb @> to_jsonb(to_role_id)
    """
    _GRANT_TO_SUPERUSERS = """
        INSERT INTO main_rbac_roles_members (role_id, user_id)
        SELECT role.id, account.id FROM main_rbac_roles AS role, auth_user AS account
        WHERE singleton_name = 'system_administrator' AND is_superuser
    """
    _FILL_ANCESTORS = """
        WITH RECURSIVE line (descendent_id, ancestor_id) AS (
            SELECT id, id FROM main_rbac_roles
            UNION
            SELECT descendent_id, to_role_id FROM line JOIN main_rbac_roles_parents ON from_role_id = ancestor_id
        )
        INSERT INTO main_rbac_role_ancestors (descendent_id, ancestor_id, role_field, content_type_id, object_id)
        SELECT descendent_id, ancestor_id, role_field, coalesce(content_type_id, 0), coalesce(object_id, 0)
        FROM line JOIN main_rbac_roles ON id = descendent_id
    """

    class _Grant(NamedTuple):
        definition: str
        old_role: int | None
        user: int | None
        team_role: int | None

    def _old_field(definition: str, model: str | None) -> str | None:
        if definition == _AUDITOR:
            return "system_auditor"
        subject, role = model_and_role(definition)
        return f"{role}_role" if subject == model else None

    def _grants(connection: Connection) -> set[_Grant]:
        roles = {row[:3]: row[3] for row in connection.execute(_ROLES)}
        return {
            _Grant(
                definition,
                roles.get((model, target, _old_field(definition, model))),
                user,
                roles["team", str(team), "member_role"] if team else None,
            )
            for definition, user, team, model, target in connection.execute(_ASSIGNMENTS)
        }

    def untranslatable_roles(connection: Connection) -> list[str]:
        names = {grant.definition for grant in _grants(connection) if grant.old_role is None}
        return [f"the assignments of the role {name!r}" for name in sorted(names)]

    def restore_object_roles(connection: Connection) -> None:
        query = r"SELECT tablename FROM pg_tables WHERE schemaname = current_schema() AND tablename LIKE 'dab\_rbac\_%'"
        new_tables = ", ".join(row[0] for row in connection.execute(query))
        connection.execute(f"LOCK {new_tables}")
        grants = _grants(connection)
        connection.execute("DELETE FROM main_rbac_roles_members")
        connection.execute(_FORGET_TEAM_GRANTS)
        connection.execute(_GRANT_TO_SUPERUSERS)
        with connection.cursor() as cursor:
            cursor.executemany(
                "INSERT INTO main_rbac_roles_members (role_id, user_id) VALUES (%s, %s)",
                {(grant.old_role, grant.user) for grant in grants if grant.user},
            )
            cursor.executemany(
                "INSERT INTO main_rbac_roles_parents (from_role_id, to_role_id) VALUES (%s, %s) ON CONFLICT DO NOTHING",
                {(grant.old_role, grant.team_role) for grant in grants if grant.team_role},
            )
        connection.execute("DELETE FROM main_rbac_role_ancestors")
        connection.execute(_FILL_ANCESTORS)
        connection.execute(f"TRUNCATE {new_tables}")
  startup.setup.py: |
    from __future__ import annotations
    import functools
    import gc
    import importlib
    import shutil
    import sys
    import time
    from collections.abc import Callable
    from contextlib import suppress
    from pathlib import Path
    from typing import TYPE_CHECKING
    from ..common import clone_record, key_guard, ledger, roster
    from ..common.database import SETUP_LOCK, Connection, connect, has_table, scalar, take_setup_lock
    from ..common.environment import access, read_options
    from ..common.mounted_secrets import read_secret, read_secret_key
    from ..common.schema import is_set_up, needs_migration, record_set_up, refuse_newer_schema
    from ..common.waiting import Refusal, Waiting, conclude, log, until_done
    from . import upgrade_hold
    from .absent_nodes import retire_absent_nodes
    from .ascender import take_over_from_awx
    from .container_groups import register_container_groups
    from .mesh_nodes import register_mesh_nodes
    from .setup_guards import await_backup, lift_abandoned_fence, refuse_empty_beside_another
    from .task_nodes import stop_giving_jobs
    if TYPE_CHECKING:
        from ..options.awx import Setup
    config: Callable[[], Setup] = read_options

    def refuse_image_without_uwsgi() -> None:
        if not (Path(sys.executable).with_name("uwsgi").exists() or shutil.which("uwsgi")):
            raise Refusal(
                "unknown-image",
                "this image has no uwsgi, through which the stack's nginx reaches AWX. The database is unchanged. "
                "Set image and image_version to a supported AWX or Ascender.",
            )

    def _start_django() -> None:
        import awx
        import django
        awx.prepare_env()
        django.setup()
        gc.freeze()
        gc.set_threshold(100_000, 10, 10)

    def _migrate(connection: Connection) -> None:
        from django.core.management import call_command
        if not has_table(connection, "auth_user") or not scalar(connection, "SELECT count(*) FROM auth_user"):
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
        if "registry" in access()["secrets"]:
            registry = {key: value.decode() for key, value in read_secret("registry").items()}
            options = {
                "registry_url": registry["url"].strip(),
                "registry_username": registry["username"].strip(),
                "registry_password": registry["password"],
                "verify_ssl": registry.get("ssl_verify", "").strip().lower() not in ("false", "no", "off", "0", "n", "f"),
            }
        call_command("register_default_execution_environments", **options)

    def _forget_saved_defaults(connection: Connection) -> None:
        for name, value in (
            ("TOWER_URL_BASE", "https://towerhost"),
            ("LOG_AGGREGATOR_MAX_DISK_USAGE_PATH", "/var/lib/awx"),
        ):
            connection.execute("DELETE FROM conf_setting WHERE key = %s AND value::text = %s", (name, f'"{value}"'))

    def _set_up(connection: Connection) -> None:
        _start_django()
        from django.core.management import call_command
        from django.db import transaction
        if not is_set_up(connection):
            record_set_up(connection, False)
        outdated = upgrade_hold.outgoing_nodes(connection) if needs_migration(connection) else []
        _migrate(connection)
        if outdated:
            stop_giving_jobs(connection, outdated)
        with transaction.atomic():
            _create_admin()
            _register_execution_environments()
            if config()["preload"]:
                call_command("create_preload_data")
        register_mesh_nodes(connection)
        _forget_saved_defaults(connection)
        ledger.erase(connection, ledger.BACKED_UP_FOR)
        record_set_up(connection, True)

    @functools.cache
    def _end_of_hold() -> float:
        return time.monotonic() + config()["hold_seconds"]

    def _leave_if_reverted() -> None:
        wanted = True
        with suppress(Waiting):
            wanted = roster.is_wanted()
        if not wanted:
            raise Waiting("upgrade-taken-back", "the upgrade was taken back, so jobs can start again.")

    def attempt() -> None:
        roster.await_wanted()
        refuse_image_without_uwsgi()
        for role in access()["secrets"]:
            read_secret(role)
        with connect() as connection:
            take_setup_lock(connection)
            lift_abandoned_fence(connection)
            refuse_empty_beside_another(connection)
            refuse_newer_schema(connection)
            key_guard.refuse_wrong_key(connection, read_secret_key())
            await_backup(connection)
            clone_record.tell_django(connection)
            retire_absent_nodes(connection, config()["name"])
            holding = config()["hold_seconds"] and upgrade_hold.outgoing_nodes(connection)
            if holding:
                upgrade_hold.await_jobs(connection, _end_of_hold(), _leave_if_reverted)
            take_over_from_awx(connection)
            migrates = needs_migration(connection)
            try:
                _set_up(connection)
            except Refusal:
                raise
            except Exception as error:
                raise RuntimeError("Setup failed, and will start over.") from error
            register_container_groups(connection, config()["container_groups"], config()["provided"])
            if holding and not migrates:
                connection.execute("SELECT pg_advisory_unlock(%s)", (SETUP_LOCK,))
                upgrade_hold.hand_over(connection, time.monotonic() + config()["hold_seconds"], _leave_if_reverted)
        conclude("set-up", "AWX is set up.")
    if __name__ == "__main__":
        until_done(attempt, pause=0.5)
  startup.setup_guards.py: |
    from __future__ import annotations
    import json
    from collections.abc import Callable
    from typing import TYPE_CHECKING
    from ..common import kube, ledger
    from ..common.claims import database_server
    from ..common.database import Connection, read_state
    from ..common.environment import read_options
    from ..common.schema import READY_FOR, has_schema, image_migrations, needs_migration
    from ..common.waiting import Refusal, Waiting, log
    if TYPE_CHECKING:
        from ..options.awx import Setup
    config: Callable[[], Setup] = read_options

    def lift_abandoned_fence(connection: Connection) -> None:
        ledger.await_upgrade(connection)
        known = ledger.entries(connection)
        if ledger.UNFINISHED in known:
            raise Refusal(
                "replacement-interrupted",
                f"the database holds what an interrupted restore, import or upgrade left ({known[ledger.UNFINISHED]}). "
                "Put that back in the stack, or add an AWXRestore, and let it finish.",
            )
        if ledger.FENCED_BY in known:
            connection.execute("SET default_transaction_read_only = off")
            ledger.unfence(connection)
            ledger.evict(connection)
            log(f"Made the database writable again, after {known[ledger.FENCED_BY]} was given up.")
        ledger.erase(connection, ledger.RESTORE_TO_COME)

    def refuse_empty_beside_another(connection: Connection) -> None:
        options = config()
        if not options["claim"] or has_schema(connection):
            return
        claims = kube.call("listing claims", kube.core().list_namespaced_persistent_volume_claim).items
        for name in (claim.metadata.name for claim in claims):
            if name != options["claim"] and database_server(options["name"], name):
                raise Refusal(
                    "other-database-claim",
                    f"this database is empty, and the claim {name} may hold the real one. Set gitops.database.version "
                    "to that claim's, or set upgrade_from to copy it. If its data is not wanted, delete the claim.",
                )

    def migration_target() -> str:
        return json.dumps(image_migrations(), sort_keys=True)

    def is_migrating(connection: Connection) -> bool:
        return read_state(connection, READY_FOR) == ""

    def lacks_backup(connection: Connection) -> bool:
        return (
            needs_migration(connection)
            and not is_migrating(connection)
            and ledger.read(connection, ledger.BACKED_UP_FOR) != migration_target()
        )

    def await_backup(connection: Connection) -> None:
        if config()["backup_first"] and lacks_backup(connection):
            raise Waiting(
                "awaiting-premigration",
                f"the migration is held until the Job {config()['name']}-premigration has taken a backup.",
            )
  startup.tidy.py: |
    from __future__ import annotations
    import os
    import time
    from collections.abc import Callable
    from http import HTTPStatus
    from typing import TYPE_CHECKING, Any
    import kubernetes
    from ..common import kube
    from ..common.environment import read_options
    from ..common.roster import delete_job, list_jobs, unwanted
    from ..common.waiting import Waiting, conclude, log, until_done
    if TYPE_CHECKING:
        from ..options.data import Tidy
    config: Callable[[], Tidy] = read_options
    STARTED = time.monotonic()
    ROSTER_DELAY_SECONDS = 30
    FROZEN = "awx-gitops/frozen"
    FLUX = "kustomize.toolkit.fluxcd.io"

    def _delete_config_map(name: str) -> None:
        kube.call(
            f"deleting the ConfigMap {name}", kube.core().delete_namespaced_config_map, HTTPStatus.NOT_FOUND, name=name
        )

    def _forget_backups(config_maps: dict[str, Any]) -> None:
        options = config()
        for name, record in config_maps.items():
            data = record.data or {}
            if name.startswith(options["record_prefix"]) and "result" in data and name not in options["records"]:
                _delete_config_map(name)
                log(f"Deleted the ConfigMap {name}, whose AWXBackup has left the stack. It said:\n{data['result']}")

    def _mounted_by(workloads: list[Any]) -> set[str]:
        volumes = [volume for workload in workloads for volume in workload.spec.template.spec.volumes or ()]
        projected = [source for volume in volumes if volume.projected for source in volume.projected.sources or ()]
        return {source.config_map.name for source in (*volumes, *projected) if source.config_map}

    def _keep_from_flux(config_map: Any, roster: Any) -> None:
        name, labels = config_map.metadata.name, config_map.metadata.labels
        if f"{FLUX}/name" in labels and not config_map.metadata.owner_references:
            owner = {"apiVersion": "v1", "kind": "ConfigMap", "name": roster.metadata.name, "uid": roster.metadata.uid}
            body = {"metadata": {"annotations": {f"{FLUX}/prune": "disabled"}, "ownerReferences": [owner]}}
            patch = kube.core().patch_namespaced_config_map
            kube.call(f"keeping the ConfigMap {name}", patch, name=name, body=body, field_manager="awx-gitops")

    def _tend_frozen(config_maps: dict[str, Any], roster: Any, jobs: list[Any]) -> None:
        current = set(roster.metadata.annotations[FROZEN].split())
        list_sets = kubernetes.client.AppsV1Api(kube.client()).list_namespaced_replica_set
        used = _mounted_by([*jobs, *kube.call("listing ReplicaSets", list_sets, label_selector=config()["ours"]).items])
        for name, config_map in config_maps.items():
            if name in current:
                _keep_from_flux(config_map, roster)
            elif FROZEN in config_map.metadata.labels and name not in used:
                _delete_config_map(name)
                log(f"Deleted the ConfigMap {name}, which nothing uses any more.")
        if late := current - config_maps.keys():
            raise Waiting("config-map-missing", f"the ConfigMap {min(late)} does not exist.")

    def attempt() -> None:
        ours, own, roster_name = config()["ours"], os.environ["AWX_GITOPS_JOB"], os.environ["AWX_GITOPS_ROSTER"]
        jobs = list_jobs(ours)
        listed = kube.call("listing ConfigMaps", kube.core().list_namespaced_config_map, label_selector=ours).items
        config_maps = {config_map.metadata.name: config_map for config_map in listed}
        if not (roster := config_maps.get(roster_name)):
            raise Waiting("config-map-missing", f"the ConfigMap {roster_name} does not exist.")
        wanted = (roster.data or {}).keys()
        if own not in wanted and time.monotonic() - STARTED < ROSTER_DELAY_SECONDS:
            raise Waiting("job-not-in-stack", "this Job is not in the stack that was last applied.")
        gone = unwanted(jobs, wanted)
        for name in sorted(gone, key=lambda name: (name == own, name)):
            delete_job(name)
        if own in wanted:
            _forget_backups(config_maps)
            _tend_frozen(config_maps, roster, [job for job in jobs if job.metadata.name not in gone])
    if __name__ == "__main__":
        until_done(attempt)
        conclude("tidied", "What has left the stack is deleted.")
  revision-65b82c828a: ''
  revision-18df804c45: ''
  revision-50209e84aa: ''
  revision-d380961ff9: ''
  revision-3ad8506f1f: ''
---
apiVersion: v1
kind: ConfigMap
metadata:
  annotations:
    awx-gitops/frozen: |
      awx-program-common-clone-record-2fbdddaa4d
      awx-program-common-database-17db4223bc
      awx-program-common-environment-52fd5fdefb
      awx-program-common-key-guard-7010789717
      awx-program-common-kube-24e20e661e
      awx-program-common-mounted-secrets-2bd19a6beb
      awx-program-common-roster-41bd4639d1
      awx-program-common-schema-b44748fe71
      awx-program-common-secret-values-8db183ca8c
      awx-program-common-upgrade-guard-e946ce93c7
      awx-program-common-waiting-c4195289d0
      awx-program-config-drain-7216b62ff4
      awx-program-startup-drain-9772ecaa7f
      awx-program-startup-gate-f29402de05
      awx-program-startup-heal-database-3bda48a1a7
      awx-program-startup-healer-cba93c82ec
      awx-program-startup-liveness-6c429e2cdd
      awx-program-startup-readiness-59661feb6e
      awx-program-startup-receptor-identity-544f4a79cc
      awx-program-startup-sidecars-ce50d204be
      awx-program-startup-task-nodes-f569c76420
      awx-program-startup-upgrade-hold-d48b33dda1
      awx-task-files-5fdbfd0d61
      awx-web-files-60123dd961
    awx-gitops/uses: secret/awx-admin-password secret/awx-broadcast-websocket secret/awx-postgres-configuration secret/awx-receptor-ca secret/awx-receptor-work-signing secret/awx-secret-key
    awx-gitops/workloads: |
      Deployment awx-postgres-healer
      Deployment awx-task
      Deployment awx-web
      StatefulSet awx-postgres-15
  labels:
    app.kubernetes.io/component: awx
    app.kubernetes.io/managed-by: awx-operator
    app.kubernetes.io/part-of: awx
    awx-gitops/instance: awx
  name: awx-jobs
  namespace: awx
data:
  awx-secrets-f84e80ca67: ''
  awx-setup-0d84c289a5: ''
  awx-tidy-aec3694e4f: ''
