"""The defaults of AWX that matter to a deployment, then the deployment's own files in the same scope."""

# ruff: noqa: F401 (AWX leaves these modules in scope, and settings files use them)
import base64
import copy
import errno
import os
import re
import socket
import sys
import tempfile
from datetime import timedelta
from pathlib import Path as _Path

INSTALLED_APPS = [
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "awx.conf",
    "awx.main",
]
MIDDLEWARE = [
    "awx.views.require_migrations",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
]
ROOT_URLCONF = "awx.views"
DEFAULT_AUTO_FIELD = "django.db.models.AutoField"
USE_TZ = True
USE_I18N = False
TIME_ZONE = "UTC"
# A proper hash would cost a third of a second of CPU for each request.
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "handlers": {"console": {"class": "logging.StreamHandler"}},
    "loggers": {name: {"handlers": ["console"], "level": "WARNING"} for name in ("awx", "django")},
}

CACHES = {"default": {"BACKEND": "django.core.cache.backends.locmem.LocMemCache"}}
TEMPLATES = []
DATABASES = {}
SECRET_KEY = None
ALLOWED_HOSTS = []
SESSION_COOKIE_NAME = "awx_sessionid"
SESSION_COOKIE_SECURE = True
CSRF_COOKIE_SECURE = True
CSRF_TRUSTED_ORIGINS = []
IS_K8S = False
AWX_AUTO_DEPROVISION_INSTANCES = False
CLUSTER_HOST_ID = socket.gethostname()
SYSTEM_UUID = "00000000-0000-0000-0000-000000000000"
BROKER_URL = "unix:///var/run/redis/redis.sock"
CONTROL_PLANE_EXECUTION_ENVIRONMENT = "awx-ee:latest"
GLOBAL_JOB_EXECUTION_ENVIRONMENTS = [{"name": "AWX EE (latest)", "image": "awx-ee:latest"}]
DEFAULT_EXECUTION_QUEUE_POD_SPEC_OVERRIDE = ""
AWX_CONTAINER_GROUP_DEFAULT_NAMESPACE = os.environ.get("MY_POD_NAMESPACE", "default")
AWX_RUNNER_KEEPALIVE_SECONDS = 0
AWX_TASK_ENV = {}
CALLBACK_QUEUE = "callback_tasks"

# Not a setting of AWX: how long the last migration takes, for tests that interrupt it.
STAND_IN_MIGRATION_SECONDS = 0

for _file in [
    _Path(os.environ.get("AWX_SETTINGS_FILE", "/etc/tower/settings.py")),
    *sorted(_Path(os.environ.get("AWX_SETTINGS_DIR", "/etc/tower/conf.d")).glob("*.py")),
]:
    exec(compile(_file.read_bytes(), _file, "exec"))
