"""The ConfigMap of configuration files, and the mounts that bring them to containers."""

from ..spec.problems import Json
from ..spec.stack import Stack
from .nginx import nginx_conf
from .objects import digest, manifest
from .programs import database_ca, render, runtime_file
from .settings import conf_d_files, settings_file
from .volumes import Mount, config_volume, secret_volume

CONF_D = "/etc/tower/conf.d"
_CONF_D_FILES = ("credentials.py", "execution_environments.py", "ldap.py")


def config_name(stack: Stack) -> str:
    return f"{stack.name}-{stack.spec.deployment_type}-configmap"


def config(stack: Stack) -> list[Json]:
    spec = stack.spec
    data = {
        "settings": settings_file(stack, web=True),
        "task_settings": settings_file(stack, web=False),
        **conf_d_files(stack),
        "nginx_conf": nginx_conf(stack),
        "uwsgi_conf": render(
            "uwsgi.ini",
            mount=stack.base_path or "/",
            processes=spec.uwsgi_processes,
            listen=spec.uwsgi_listen_queue_size,
        ),
        "redis_conf": runtime_file("redis.conf"),
        "receptor_conf": render("receptor.yaml", log_level=spec.receptor_log_level),
    }
    return [manifest(stack, "v1", "ConfigMap", config_name(stack), data=data)]


def config_file(stack: Stack, volume: str, key: str, file: str, path: str) -> Mount:
    return Mount(config_volume(f"{stack.name}-{volume}", config_name(stack), {file: key}), path, file)


def django_mounts(stack: Stack, *, web: bool = False, ldap: bool = False) -> list[Mount]:
    """The settings of a container that runs Django. Its Secrets are the caller's to mount."""
    names = _CONF_D_FILES if ldap else _CONF_D_FILES[:-1]
    conf_d = config_volume(f"{stack.name}-application-credentials", config_name(stack), {n: n for n in names})
    mounts = [
        config_file(stack, "settings", "settings" if web else "task_settings", "settings.py", "/etc/tower/settings.py"),
        *(Mount(conf_d, f"{CONF_D}/{name}", name) for name in names),
        *database_ca(stack),
    ]
    if stack.spec.development_mode:
        mounts.append(Mount({"name": "awx-devel", "hostPath": {"path": "/awx_devel"}}, "/awx_devel"))
    files = stack.spec.extra_settings_files
    taken = set(_CONF_D_FILES)
    for kind, build in (("configmaps", config_volume), ("secrets", secret_volume)):
        for index, file in enumerate(getattr(files, kind, ())):
            if file.key in taken:
                stack.error(("extra_settings_files", kind, index, "key"), "is already a file there; use another key")
            taken.add(file.key)
            volume = build(f"settings-{digest([kind, file.name, file.key])}", file.name, {file.key: file.key})
            mounts.append(Mount(volume, f"{CONF_D}/{file.key}", file.key))
    return mounts
