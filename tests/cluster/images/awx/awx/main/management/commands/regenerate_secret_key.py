import os
import secrets

from django.core.management.base import BaseCommand, CommandError
from django.db import transaction

from awx.conf.models import Setting
from awx.main.models import Credential
from awx.main.utils.encryption import decrypt_field, encrypt_field, is_encrypted


class Command(BaseCommand):
    def add_arguments(self, parser):
        parser.add_argument("--use-custom-key", action="store_true")

    @transaction.atomic
    def handle(self, use_custom_key, **options):
        key = os.environ.get("TOWER_SECRET_KEY") if use_custom_key else secrets.token_urlsafe(33)
        if not key:
            raise CommandError("Set TOWER_SECRET_KEY.")
        for credential in Credential.objects.all():
            for field, value in credential.inputs.items():
                if is_encrypted(value):
                    credential.inputs[field] = decrypt_field(credential, field)
                    credential.inputs[field] = encrypt_field(credential, field, secret_key=key)
            credential.save()
        for setting in Setting.objects.all():
            if is_encrypted(setting.value):
                setting.value = decrypt_field(setting, "value")
                setting.value = encrypt_field(setting, "value", secret_key=key)
                setting.save()
        return key
