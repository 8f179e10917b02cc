from django.conf import settings
from django.core.management.base import BaseCommand, CommandError

from awx.main.models import Credential, CredentialType, ExecutionEnvironment


class Command(BaseCommand):
    def add_arguments(self, parser):
        for name in ("url", "username", "password"):
            parser.add_argument(f"--registry-{name}", default="")
        parser.add_argument("--verify-ssl", default=True, type=lambda text: text.lower() in ("1", "true", "yes"))

    def handle(self, registry_url, registry_username, registry_password, verify_ssl, **options):
        credential = None
        if registry_username:
            if not (registry_url and registry_password):
                raise CommandError("A registry user needs a URL and a password.")
            inputs = {"host": registry_url, "username": registry_username, "password": registry_password}
            credential, _ = Credential.objects.update_or_create(
                name="Default Execution Environment Registry Credential",
                credential_type=CredentialType.objects.get(kind="registry"),
                defaults={"inputs": {**inputs, "verify_ssl": verify_ssl}},
            )
        control_plane = {
            "name": "Control Plane Execution Environment",
            "image": settings.CONTROL_PLANE_EXECUTION_ENVIRONMENT,
        }
        for each in [*reversed(settings.GLOBAL_JOB_EXECUTION_ENVIRONMENTS), control_plane]:
            fields = {"image": each["image"], "credential": credential, "managed": each is control_plane}
            ExecutionEnvironment.objects.update_or_create(name=each["name"], defaults=fields)
