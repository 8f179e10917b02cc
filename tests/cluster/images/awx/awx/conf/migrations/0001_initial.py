from django.db import migrations, models


class Migration(migrations.Migration):
    operations = [
        migrations.CreateModel(
            "Setting",
            [
                ("id", models.AutoField(primary_key=True)),
                ("key", models.CharField(max_length=255)),
                ("value", models.JSONField(null=True)),
            ],
        )
    ]
