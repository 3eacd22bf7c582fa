"""Plays each scenario on Django models that differ only in their keys, and prints what it left as JSON."""

import contextlib
import itertools
import json
import os
import tempfile
from types import SimpleNamespace
from unittest import mock

import django
import pymysql
from asgiref.sync import async_to_sync
from django.conf import settings
from django.core.files.base import ContentFile
from django.core.serializers.base import DeserializedObject
from django.db import DatabaseError, connection, models, transaction
from django.forms import modelform_factory
from snowmint import IdGenerator
from snowmint.django import SnowflakeAutoField, SnowflakeField

ids = IdGenerator("standard", {"worker": 731})
# A scenario puts a stored key here, to play a second machine that has the same worker.
repeats = []


def next_id():
    return repeats.pop() if repeats else ids.next()


pymysql.install_as_MySQLdb()
media = tempfile.TemporaryDirectory()
settings.configure(
    DATABASES={"default": json.loads(os.environ["DATABASE"])},
    INSTALLED_APPS=[__name__],
    MEDIA_ROOT=media.name,
    SNOWMINT=SimpleNamespace(next=next_id),
)
django.setup()

KEYS = {
    "stock_auto": models.BigAutoField(primary_key=True),
    "auto": SnowflakeAutoField(primary_key=True),
    "stock_default": models.BigIntegerField(primary_key=True, default=itertools.count(1).__next__, editable=False),
    "default": SnowflakeField(primary_key=True, default=next_id),
}
SCENARIOS = []


class Models:
    """The models of one kind of key, and the notes that a scenario takes on them."""

    def __init__(self, kind):
        def model(title, base, meta=None, **fields):
            options = type("Meta", (), meta or {})
            return type(f"{kind}_{title}", (base,), {"__module__": __name__, "Meta": options, **fields})

        name, size = models.CharField(max_length=20, unique=True), models.IntegerField(default=0)
        logo = models.FileField(upload_to=lambda tag, name: f"{tag.pk}/{name}")
        self.Tag = model("tag", models.Model, id=KEYS[kind], name=name, size=size, logo=logo)
        self.Proxy = model("proxy", self.Tag, {"proxy": True})
        self.Brand = model("brand", self.Tag, code=models.IntegerField(unique=True))
        self.notes = []

    @contextlib.contextmanager
    def attempt(self, *objects):
        """Notes how the block ended, and the objects and rows that it left."""
        outcome = "done"
        try:
            yield
        except (DatabaseError, ValueError, TypeError, KeyboardInterrupt) as error:
            outcome = type(error).__name__
        names = dict(self.Tag.objects.values_list("pk", "name"))
        self.notes.append(
            {
                "outcome": outcome,
                "keys": [None if each.pk is None else names.get(each.pk, "no row") for each in objects],
                "states": [[each._state.adding, each._state.db] for each in objects],
                "rows": list(self.Tag.objects.order_by("name").values_list("name", "size")),
            }
        )

    def fail_and_retry(self, tag, insert):
        for name in ("taken", "free"):
            tag.name = name
            with self.attempt(tag):
                insert()

    def upsert(self, tags):
        target = ["name"] if connection.features.supports_update_conflicts_with_target else None
        self.Tag.objects.bulk_create(tags, update_conflicts=True, update_fields=["size"], unique_fields=target)

    def repeat_the_stored_key(self):
        repeats.append(self.Tag.objects.get().pk)


def scenario(function):
    """Each begins with one row, named "taken"."""
    SCENARIOS.append(function)


@scenario
def save(m):
    m.fail_and_retry(tag := m.Tag(), tag.save)


@scenario
def force_insert(m):
    m.fail_and_retry(tag := m.Tag(), lambda: tag.save(force_insert=True))


@scenario
def asave(m):
    m.fail_and_retry(tag := m.Tag(), async_to_sync(tag.asave))


@scenario
def proxy(m):
    m.fail_and_retry(tag := m.Proxy(), tag.save)


@scenario
def raw_save(m):
    m.fail_and_retry(tag := m.Tag(), DeserializedObject(tag).save)


@scenario
def savepoint(m):
    with transaction.atomic():
        m.fail_and_retry(tag := m.Tag(), transaction.atomic(tag.save))


@scenario
def parent_table(m):
    m.fail_and_retry(brand := m.Brand(code=1), brand.save)


@scenario
def child_table(m):
    m.Brand.objects.create(name="first", code=1)
    brand = m.Brand(name="second")
    for brand.code in (1, 2):
        with m.attempt(brand):
            brand.save()


@scenario
def bad_value(m):
    tag = m.Tag(name="free")
    for tag.size in ("tea", 1):
        with m.attempt(tag):
            tag.save()


@scenario
def interrupt(m):
    tag = m.Tag(name="free")
    with m.attempt(tag), connection.execute_wrapper(mock.Mock(side_effect=KeyboardInterrupt)):
        tag.save()


@scenario
def force_update(m):
    tag = m.Tag(name="free")
    with m.attempt(tag):
        tag.save(force_update=True)


@scenario
def form(m):
    form = modelform_factory(m.Tag, fields=["name"])({"name": "free"})
    form.full_clean()
    m.fail_and_retry(form.instance, form.save)


@scenario
def get_or_create(m):
    with m.attempt():
        m.Tag.objects.get_or_create(size=1, defaults={"name": "taken"})
    with m.attempt():
        m.Tag.objects.update_or_create(size=1, defaults={"name": "free"})


@scenario
def bulk_create_in_batches(m):
    tags = [m.Tag(name=name) for name in "abcde"]
    for tags[2].name in ("taken", "c"):
        with m.attempt(*tags):
            m.Tag.objects.bulk_create(tags, batch_size=2)


@scenario
def abulk_create_beside_a_given_key(m):
    tags = [m.Tag(pk=1000, name="given"), m.Tag(name="taken")]
    with m.attempt(*tags):
        async_to_sync(m.Tag.objects.abulk_create)(tags)


@scenario
def update_conflicts(m):
    tags = [m.Tag(name="taken", size=1), m.Tag(name="free")]
    with m.attempt(*tags):
        m.upsert(tags)


@scenario
def ignore_conflicts(m):
    tags = [m.Tag(name="taken", size=1), m.Tag(name="free")]
    with m.attempt(*tags):
        m.Tag.objects.bulk_create(tags, ignore_conflicts=True)


@scenario
def conflict_of_a_given_key(m):
    tag = m.Tag(pk=12345, name="taken")
    m.Tag.objects.bulk_create([tag], ignore_conflicts=True)
    m.notes.append(tag.pk)


@scenario
def upsert_of_a_stored_object(m):
    m.upsert([tag := m.Tag.objects.get()])
    tag.size = 1
    with m.attempt(tag):
        tag.save()


@scenario
def row_that_the_base_manager_hides(m):
    tag = m.Tag(name="free")
    with m.attempt(tag), mock.patch.object(m.Tag._meta, "base_manager", m.Tag.objects.none()):
        m.Tag.objects.bulk_create([tag], ignore_conflicts=True)


@scenario
def upload(m):
    tag = m.Tag.objects.create(name="free", logo=ContentFile(b"", name="logo.png"))
    m.notes.append([tag.logo.name, tag.pk])


@scenario
def repeated_key_that_is_ignored(m):
    m.repeat_the_stored_key()
    tag = m.Tag(name="loser")
    m.Tag.objects.bulk_create([tag], ignore_conflicts=True)
    with m.attempt(tag):
        tag.save()


@scenario
def repeated_key(m):
    m.repeat_the_stored_key()
    tag = m.Tag(name="loser")
    for _ in range(2):
        with m.attempt(tag):
            tag.save()


@scenario
def repeated_key_in_bulk(m):
    tag = m.Tag(pk=None, name="loser")
    m.repeat_the_stored_key()
    with m.attempt(tag):
        m.Tag.objects.bulk_create([tag])
    with m.attempt(tag):
        tag.save()


@scenario
def repeated_key_for_a_copy(m):
    tag = m.Tag.objects.get()
    m.repeat_the_stored_key()
    tag.pk, tag.name = None, "loser"
    for _ in range(2):
        with m.attempt(tag):
            tag.save()


notes = {}
for kind in KEYS:
    m = Models(kind)
    with connection.schema_editor() as editor:
        editor.create_model(m.Tag)
        editor.create_model(m.Brand)
    for play in SCENARIOS:
        repeats.clear()
        m.Tag.objects.all().delete()
        m.Tag.objects.create(name="taken")
        m.notes = notes.setdefault(play.__name__, {})[kind] = []
        play(m)
print(json.dumps(notes))
