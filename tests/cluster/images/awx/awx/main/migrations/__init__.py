import time
from pathlib import Path

from django.conf import settings
from django.db.migrations.recorder import MigrationRecorder


def is_migrated():
    """Like AWX, look at the newest migration of `main` only, and fail on an empty database."""
    newest = max(file.stem for file in Path(__file__).parent.glob("0*.py"))
    return MigrationRecorder.Migration.objects.filter(app="main", name=newest).exists()


def take_time(apps, schema_editor):
    time.sleep(float(settings.STAND_IN_MIGRATION_SECONDS))
