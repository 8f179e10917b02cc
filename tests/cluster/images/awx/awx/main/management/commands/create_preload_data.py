from django.core.management.base import BaseCommand

from awx.main.models import Credential, CredentialType, Organization, User


class Command(BaseCommand):
    def handle(self, **options):
        if Organization.objects.exists():
            return "(changed: False)"
        admin = User.objects.filter(is_superuser=True).earliest("pk")
        Organization.objects.create(name="Default")
        Credential.objects.create(
            name="Demo Credential",
            credential_type=CredentialType.objects.get(namespace="ssh"),
            inputs={"username": admin.username},
        )
        return "(changed: True)"
