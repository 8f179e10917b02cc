from django.db import models

from awx.main.utils import encrypt_field


class Setting(models.Model):
    key = models.CharField(max_length=255)
    value = models.JSONField(null=True)

    def save(self, *args, **kwargs):
        # The row's id is part of the key, so it has to exist first.
        super().save(*args, **kwargs)
        if self.key.endswith(("_PASSWORD", "_SECRET")):
            self.value = encrypt_field(self, "value")
            super().save()
