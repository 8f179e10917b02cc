from django.conf import settings
from django.core.management.base import BaseCommand, CommandError

from awx.main.models import Instance


class Command(BaseCommand):
    def add_arguments(self, parser):
        parser.add_argument("--hostname", default=settings.CLUSTER_HOST_ID)
        parser.add_argument("--id", type=int)
        parser.add_argument("--wait", action="store_true")
        parser.add_argument("--retry", type=float)
        parser.add_argument("--retry_sleep", type=float)

    def handle(self, **options):
        field = "id" if options["id"] else "hostname"
        if not Instance.objects.filter(**{field: options[field]}).update(enabled=False):
            raise CommandError(f"There is no instance {options[field]}.")
