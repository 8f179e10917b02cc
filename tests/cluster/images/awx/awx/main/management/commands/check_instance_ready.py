from django.conf import settings
from django.core.management.base import BaseCommand, CommandError

from awx.main.models import Instance


class Command(BaseCommand):
    def handle(self, **options):
        if not Instance.objects.filter(hostname=settings.CLUSTER_HOST_ID, node_state="ready").exists():
            raise CommandError("This instance is not ready.")
