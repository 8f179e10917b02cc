from awx.main.migrations import take_time
from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("main", "0002_slow")]
    operations = [migrations.RunPython(take_time)]
