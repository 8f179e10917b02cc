from django.db import migrations, models


def table(model, **fields):
    key = models.AutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")
    return migrations.CreateModel(model, [("id", key), *fields.items()])


def flag(default=False):
    return models.BooleanField(default=default)


class Migration(migrations.Migration):
    dependencies = [("auth", "0012_alter_user_first_name_max_length"), ("conf", "0001_initial")]
    operations = [
        table("Organization", name=models.TextField(unique=True)),
        table("CredentialType", namespace=models.TextField(), kind=models.TextField()),
        table(
            "Credential",
            name=models.TextField(),
            credential_type=models.ForeignKey("main.CredentialType", models.CASCADE),
            inputs=models.JSONField(default=dict),
        ),
        table(
            "ExecutionEnvironment",
            name=models.TextField(unique=True),
            image=models.TextField(),
            managed=flag(),
            credential=models.ForeignKey("main.Credential", models.SET_NULL, null=True),
        ),
        table(
            "Instance",
            hostname=models.TextField(unique=True),
            uuid=models.TextField(default=""),
            node_type=models.TextField(default="hybrid"),
            node_state=models.TextField(default="installed"),
            managed=flag(),
            enabled=flag(True),
            managed_by_policy=flag(True),
            capacity=models.IntegerField(default=0),
            version=models.TextField(default=""),
            last_seen=models.DateTimeField(null=True),
        ),
        table(
            "InstanceGroup",
            name=models.TextField(unique=True),
            is_container_group=flag(),
            pod_spec_override=models.TextField(default=""),
            instances=models.ManyToManyField("main.Instance"),
        ),
        table("UnifiedJobTemplate", fields=models.JSONField(default=dict)),
        table(
            "UnifiedJobTemplateInstanceGroupMembership",
            unifiedjobtemplate=models.ForeignKey("main.UnifiedJobTemplate", models.CASCADE),
            instancegroup=models.ForeignKey("main.InstanceGroup", models.CASCADE),
        ),
        table(
            "UnifiedJob",
            template=models.ForeignKey("main.UnifiedJobTemplate", models.CASCADE),
            instance_group=models.ForeignKey("main.InstanceGroup", models.SET_NULL, null=True),
            status=models.TextField(default="pending"),
            controller_node=models.TextField(default=""),
            execution_node=models.TextField(default=""),
            job_explanation=models.TextField(default=""),
            finished=models.DateTimeField(null=True),
            extra_vars=models.JSONField(default=dict),
            stdout=models.TextField(default=""),
        ),
        table(
            "ReceptorAddress",
            instance=models.ForeignKey("main.Instance", models.CASCADE, related_name="receptor_addresses"),
            address=models.TextField(unique=True),
            port=models.IntegerField(default=27199),
            protocol=models.TextField(default="tcp"),
            websocket_path=models.TextField(default=""),
            is_internal=flag(),
            canonical=flag(),
            peers_from_control_nodes=flag(),
        ),
    ]
