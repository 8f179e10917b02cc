import os
from pathlib import Path

from django.conf import settings
from django.core.management import call_command
from django.core.management.base import BaseCommand

from awx.main.models import Instance


class Command(BaseCommand):
    help = "All that the task container does at its start, in one process to save CPU. It runs no jobs."

    def handle(self, **options):
        call_command("wait_for_migrations")
        call_command("provision_instance")
        Path("/etc/receptor/receptor.conf.lock").touch()
        Instance.objects.filter(hostname=settings.CLUSTER_HOST_ID).update(node_state="ready")
        self.stdout.flush()
        os.execvp("sleep", ["sleep", "infinity"])
