from django.core.management.base import BaseCommand

from awx.main.models import Instance, ReceptorAddress

FLAGS = ("is_internal", "canonical", "peers_from_control_nodes")


class Command(BaseCommand):
    def add_arguments(self, parser):
        parser.add_argument("--instance", required=True)
        parser.add_argument("--address", required=True)
        parser.add_argument("--port", type=int, default=27199)
        parser.add_argument("--websocket_path", default="")
        parser.add_argument("--protocol", default="tcp", choices=["tcp", "ws", "wss"])
        for flag in FLAGS:
            parser.add_argument(f"--{flag}", action="store_true")

    def handle(self, instance, address, **options):
        fields = {name: options[name] for name in ("port", "websocket_path", "protocol", *FLAGS)}
        fields["instance"] = Instance.objects.filter(hostname=instance).first()
        if not fields["instance"]:
            # AWX reports this and exits with 0.
            return f"Error: there is no instance {instance}."
        _, created = ReceptorAddress.objects.update_or_create(address=address, defaults=fields)
        return f"Successfully {'added' if created else 'updated'} receptor address {address}"
