from django.db import migrations

from awx.main.migrations import take_time


class Migration(migrations.Migration):
    dependencies = [("main", "0001_initial")]
    operations = [
        migrations.RunPython(take_time),
        migrations.RunSQL(
            "INSERT INTO main_credentialtype (namespace, kind) VALUES ('ssh', 'ssh'), ('registry', 'registry')"
        ),
    ]
