import time
from pathlib import Path

from django.conf import settings
from django.db import connection
from django.db.migrations.recorder import MigrationRecorder


def is_migrated():
    """Like AWX, look at the newest migration of `main` only."""
    newest = max(file.stem for file in Path(__file__).parent.glob("0*.py"))
    return ("main", newest) in MigrationRecorder(connection).applied_migrations()


def take_time(apps, schema_editor):
    time.sleep(float(settings.STAND_IN_MIGRATION_SECONDS))
