import contextlib
import time

from django.core.management.base import BaseCommand
from django.db import Error, connection

from awx.main.migrations import is_migrated


class Command(BaseCommand):
    help = "Not a command of AWX. Like its script wait-for-migrations, it hides errors and has no deadline."

    def handle(self, **options):
        while True:
            with contextlib.suppress(Error):
                if is_migrated():
                    return
            connection.close()
            time.sleep(2)
