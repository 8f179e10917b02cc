from django.contrib.auth.models import User  # noqa: F401 (AWX exports it from here too)
from django.db import models

from awx.main.utils import decrypt_field, encrypt_field


class Organization(models.Model):
    name = models.TextField(unique=True)


class CredentialType(models.Model):
    namespace = models.TextField()
    kind = models.TextField()


class Credential(models.Model):
    SECRET_INPUTS = ("password", "ssh_key_data", "become_password", "token")

    name = models.TextField()
    credential_type = models.ForeignKey(CredentialType, models.CASCADE)
    inputs = models.JSONField(default=dict)

    def save(self, *args, **kwargs):
        # The row's id is part of the key, so it has to exist first.
        super().save(*args, **kwargs)
        for field in self.inputs.keys() & self.SECRET_INPUTS:
            self.inputs[field] = encrypt_field(self, field)
        super().save()

    def get_input(self, field):
        return decrypt_field(self, field)


class ExecutionEnvironment(models.Model):
    name = models.TextField(unique=True)
    image = models.TextField()
    managed = models.BooleanField(default=False)
    credential = models.ForeignKey(Credential, models.SET_NULL, null=True)


class Instance(models.Model):
    hostname = models.TextField(unique=True)
    uuid = models.TextField(default="")
    node_type = models.TextField(default="hybrid")
    node_state = models.TextField(default="installed")
    managed = models.BooleanField(default=False)
    enabled = models.BooleanField(default=True)
    managed_by_policy = models.BooleanField(default=True)
    capacity = models.IntegerField(default=0)
    version = models.TextField(default="")
    last_seen = models.DateTimeField(null=True)


class InstanceGroup(models.Model):
    name = models.TextField(unique=True)
    is_container_group = models.BooleanField(default=False)
    pod_spec_override = models.TextField(default="")
    instances = models.ManyToManyField(Instance)


class UnifiedJobTemplate(models.Model):
    """A project, an inventory or a job template, with the fields that it was posted with."""

    fields = models.JSONField(default=dict)


class UnifiedJobTemplateInstanceGroupMembership(models.Model):
    unifiedjobtemplate = models.ForeignKey(UnifiedJobTemplate, models.CASCADE)
    instancegroup = models.ForeignKey(InstanceGroup, models.CASCADE)


class UnifiedJob(models.Model):
    template = models.ForeignKey(UnifiedJobTemplate, models.CASCADE)
    instance_group = models.ForeignKey(InstanceGroup, models.SET_NULL, null=True)
    status = models.TextField(default="pending")
    controller_node = models.TextField(default="")
    execution_node = models.TextField(default="")
    job_explanation = models.TextField(default="")
    finished = models.DateTimeField(null=True)
    extra_vars = models.JSONField(default=dict)
    stdout = models.TextField(default="")


class ReceptorAddress(models.Model):
    instance = models.ForeignKey(Instance, models.CASCADE, related_name="receptor_addresses")
    address = models.TextField(unique=True)
    port = models.IntegerField(default=27199)
    protocol = models.TextField(default="tcp")
    websocket_path = models.TextField(default="")
    is_internal = models.BooleanField(default=False)
    canonical = models.BooleanField(default=False)
    peers_from_control_nodes = models.BooleanField(default=False)
