from django.conf import settings
from django.core.management.base import BaseCommand, CommandError

from awx.main.models import Instance, InstanceGroup


class Command(BaseCommand):
    def add_arguments(self, parser):
        parser.add_argument("--hostname")
        parser.add_argument("--node_type", default="hybrid", choices=["control", "execution", "hop", "hybrid"])
        parser.add_argument("--uuid")

    def handle(self, hostname, node_type, uuid, **options):
        if not hostname:
            if not settings.AWX_AUTO_DEPROVISION_INSTANCES:
                raise CommandError("Give --hostname, or set AWX_AUTO_DEPROVISION_INSTANCES.")
            hostname, node_type, uuid = settings.CLUSTER_HOST_ID, "control", settings.SYSTEM_UUID
            InstanceGroup.objects.get_or_create(name="controlplane")
            default = {"is_container_group": True}
            if settings.DEFAULT_EXECUTION_QUEUE_POD_SPEC_OVERRIDE:
                default["pod_spec_override"] = settings.DEFAULT_EXECUTION_QUEUE_POD_SPEC_OVERRIDE
            InstanceGroup.objects.update_or_create(name="default", defaults=default)
        # AWX matches on the UUID first, so pods that share one rename a single row.
        known = uuid and Instance.objects.filter(uuid=uuid).exists()
        fields = {"hostname": hostname, "uuid": uuid or "", "node_type": node_type}
        _, created = Instance.objects.update_or_create(
            **({"uuid": uuid} if known else {"hostname": hostname}),
            defaults={**fields, "node_state": "installed", "managed": True},
        )
        return f"(changed: {created})"
