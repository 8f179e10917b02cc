from django.core.management.base import BaseCommand, CommandError

from awx.main.models import Instance


class Command(BaseCommand):
    def add_arguments(self, parser):
        parser.add_argument("--hostname")

    def handle(self, hostname, **options):
        if not hostname:
            raise CommandError("Give --hostname.")
        deleted, _ = Instance.objects.filter(hostname=hostname).delete()
        return f"(changed: {bool(deleted)})"
