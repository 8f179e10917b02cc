import time

from django.conf import settings
from django.core.management.base import BaseCommand, CommandError

from awx.main.models import Instance, UnifiedJob


class Command(BaseCommand):
    def add_arguments(self, parser):
        parser.add_argument("--hostname", default=settings.CLUSTER_HOST_ID)
        parser.add_argument("--wait", action="store_true")
        parser.add_argument("--retry", type=float)

    def handle(self, hostname, wait, **options):
        if not Instance.objects.filter(hostname=hostname).update(enabled=False):
            raise CommandError(f"There is no instance {hostname}.")
        while wait and UnifiedJob.objects.filter(controller_node=hostname, status__in=("waiting", "running")).exists():
            time.sleep(1)
