"""AWX's Django settings files."""

import json

from ...objects.names import HTTP_PORT
from ...objects.quantities import parse_quantity
from ...pods.django import LDAP_CA_FILE
from ...pods.programs import database_root_certificate, render
from ...pods.volumes import SECRETS_FOLDER
from ...problems import Json
from ...spec.resolving.extra_settings import literal, statement
from ...spec.stack import Stack
from .job_pods import job_pod_spec

DEFAULT_EVENT_WORKERS = 4

_ALWAYS = {
    "IS_K8S": True,
    "AWX_AUTO_DEPROVISION_INSTANCES": True,
    "ALLOWED_HOSTS": ["*"],
    "USE_X_FORWARDED_PORT": True,
    "INTERNAL_API_URL": f"http://127.0.0.1:{HTTP_PORT}",
    "BROADCAST_WEBSOCKET_PORT": HTTP_PORT,
    "BROADCAST_WEBSOCKET_PROTOCOL": "http",
    "STATIC_ROOT": "/var/lib/awx/public/static",
    "PROJECTS_ROOT": "/var/lib/awx/projects",
    "JOBOUTPUT_ROOT": "/var/lib/awx/job_status",
    "EMAIL_SUBJECT_PREFIX": "[AWX] ",
}


def _assignments(values: Json) -> list[str]:
    return [f"{name} = {literal(value)}" for name, value in values.items() if value is not None]


def settings_file(stack: Stack, *, web: bool) -> str:
    """Only web gets the settings that only web reads, so that changing them restarts nothing else."""
    spec = stack.spec
    limits = spec.task_resource_requirements.get("limits", {})
    cpus = int(parse_quantity(limits.get("cpu")) or 0)
    values: Json = {
        **_ALWAYS,
        "RECEPTOR_LOG_LEVEL": spec.receptor_log_level,
        "OPTIONAL_API_URLPATTERN_PREFIX": spec.api_urlpattern_prefix,
        "SYSTEM_TASK_ABS_CPU": limits.get("cpu"),
        "SYSTEM_TASK_ABS_MEM": limits.get("memory"),
        "JOB_EVENT_WORKERS": cpus if cpus > DEFAULT_EVENT_WORKERS else None,
    }
    if spec.gitops.job_pods.managed:
        values["DEFAULT_EXECUTION_QUEUE_POD_SPEC_OVERRIDE"] = json.dumps(job_pod_spec(stack), sort_keys=True)
    if web:
        values |= {
            "STATIC_URL": f"{stack.base_path}/static/",
            "CSRF_COOKIE_SECURE": spec.csrf_cookie_secure,
            "SESSION_COOKIE_SECURE": spec.session_cookie_secure,
            "CSRF_TRUSTED_ORIGINS": [f"https://{host}" for host in stack.public_hosts] or None,
        }
    lines = _assignments(values)
    if spec.extra_settings:
        lines += ["", "# extra_settings", *map(statement, spec.extra_settings)]
    return render("settings.py", assignments="\n".join(lines))


def conf_d_files(stack: Stack) -> dict[str, str]:
    """The files that the operator keeps in /etc/tower/conf.d, under the same names but with no secret value."""
    spec, images = stack.spec, stack.images
    keepalives = {"keepalives": int(spec.postgres_keepalives)}
    if spec.postgres_keepalives:
        keepalives |= {
            f"keepalives_{n}": getattr(spec, f"postgres_keepalives_{n}") for n in ("idle", "interval", "count")
        }
    environments = {
        "GLOBAL_JOB_EXECUTION_ENVIRONMENTS": [{"name": n, "image": i} for n, i in images.execution_environments],
        "CONTROL_PLANE_EXECUTION_ENVIRONMENT": images.control_plane_ee,
    }
    ldap = ["AUTH_LDAP_GLOBAL_OPTIONS = {}"]
    if spec.ldap_cacert_secret:
        options = f"ldap.OPT_X_TLS_REQUIRE_CERT: True, ldap.OPT_X_TLS_CACERTFILE: {LDAP_CA_FILE!r}"
        ldap = ["import ldap", f"AUTH_LDAP_GLOBAL_OPTIONS = {{{options}}}"]
    if spec.ldap_password_secret:
        ldap += [
            f"with open('{SECRETS_FOLDER}/ldap/ldap-password', 'rb') as _file:",
            "    AUTH_LDAP_BIND_PASSWORD = _file.read().decode()",
        ]
    return {
        "credentials.py": render(
            "credentials.py",
            overrides=literal(stack.database.overrides),
            keepalives=literal(keepalives),
            root_certificate=literal(database_root_certificate(stack)),
        ),
        "execution_environments.py": "\n".join(_assignments(environments)) + "\n",
        "ldap.py": "\n".join(ldap) + "\n",
    }
