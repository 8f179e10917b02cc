"""The smallest Django project that behaves like AWX where a deployment touches it."""

import os
import sys
from importlib.metadata import version

__version__ = version("awx")


def prepare_env():
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "awx.settings")


def manage():
    from django.core.management import execute_from_command_line
    from django.db import connection

    prepare_env()
    if not os.environ.get("SKIP_PG_VERSION_CHECK"):
        connection.ensure_connection()
    if sys.argv[1:2] in (["version"], ["--version"]):
        print(__version__)
    else:
        execute_from_command_line()
