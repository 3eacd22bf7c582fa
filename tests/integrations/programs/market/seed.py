"""Copied in as the second migration."""

from django.db import migrations


def seed(apps, editor):
    tag = apps.get_model("market", "Tag")
    tag.objects.create(name="seeded")
    tag.objects.bulk_create([tag(name="seeded"), tag(name="seeded")])


class Migration(migrations.Migration):
    dependencies = [("market", "0001_initial")]
    operations = [migrations.RunPython(seed)]
