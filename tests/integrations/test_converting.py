"""The manual's recipes for a live table, on PostgreSQL, while old and new code insert at once."""

import contextlib
import json
import re
import sys
import textwrap
import time

import pytest
from harness import children
from harness.servers.daemon import HOST
from integrations.recipes import recipes

# Inserts until its input ends, and prints how many rows it made. A failed insert ends it with an error.
LOOP = """
import select, sys
count = 0
while not select.select([sys.stdin], [], [], 0.005)[0]:
    insert()
    count += 1
print(count)
"""

DJANGO_SETTINGS = """
import json, os
INSTALLED_APPS = ["shop"]
DATABASES = {"default": json.loads(os.environ["DATABASE"])}
"""
DJANGO_MODELS = """
from django.db import models
class Tag(models.Model):
    pass
class Order(models.Model):
    tags = models.ManyToManyField(Tag)
class Line(models.Model):
    order = models.ForeignKey(Order, models.CASCADE)
"""
DJANGO_POD = """
import django
django.setup()
from shop.models import Line, Order, Tag
def insert():
    order = Order.objects.create()
    order.tags.add(Tag.objects.create())
    Line.objects.create(order=Order.objects.get(pk=Order.objects.latest("pk").pk))
"""

SQLALCHEMY_MODELS = """
import os
import sqlalchemy as sa
from snowmint import IdGenerator
from snowmint.sqlalchemy import SnowflakeType
from sqlalchemy.orm import DeclarativeBase, Mapped, mapped_column
ids = IdGenerator("standard", {{"worker": 1}})
engine = sa.create_engine(os.environ["URL"])
class Base(DeclarativeBase):
    pass
class Order(Base):
    __tablename__ = "orders"
    {key}
class Line(Base):
    __tablename__ = "lines"
    id: Mapped[int] = mapped_column(primary_key=True)
    order_id = mapped_column(sa.ForeignKey("orders.id"))
"""
SQLALCHEMY_POD = """
from models import Line, Order, engine, sa
def insert():
    with sa.orm.Session(engine) as session, session.begin():
        session.add(Order())
        session.add(Line(order_id=session.get_one(Order, session.scalar(sa.func.max(Order.id))).id))
"""
ALEMBIC_ENV = """
from alembic import context
from models import Base, engine
with engine.begin() as connection:
    context.configure(connection, target_metadata=Base.metadata)
    context.run_migrations()
"""


class Site:
    """A project's folder and its database."""

    def __init__(self, folder, server):
        self.folder, self.sql, self.inserted = folder, server.sql, 0
        login = {"HOST": HOST, "PORT": server.port, "USER": server.user, "PASSWORD": server.password}
        self.env = {
            "DATABASE": json.dumps({"ENGINE": "django.db.backends.postgresql", "NAME": "ids", **login}),
            "URL": re.sub(r"^\w+", "postgresql+psycopg", server.url),
            "DJANGO_SETTINGS_MODULE": "settings",
            "SNOWMINT_WORKER": "1",
            "PYTHONDONTWRITEBYTECODE": "1",
        }

    def write(self, name, text):
        (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        (self.folder / name).write_text(text)

    def run(self, *arguments):
        return children.run([sys.executable, "-m", *arguments], cwd=self.folder, env=self.env)

    @contextlib.contextmanager
    def pod(self, program):
        with children.started([sys.executable, "-c", program + LOOP], cwd=self.folder, env=self.env) as process:
            yield process
            output, _ = process.communicate(timeout=children.PATIENCE_S)
            assert process.returncode == 0
            self.inserted += int(output)

    def await_rows(self, table, *pods):
        """Waits until each pod, given with the kind of key that it makes, has inserted some more."""
        deadline = time.monotonic() + children.PATIENCE_S
        for process, keys in pods:
            query = f"SELECT count(*) FROM {table} WHERE id {keys}"
            wanted = int(self.sql(query)) + 10
            while int(self.sql(query)) < wanted:
                assert process.poll() is None and time.monotonic() < deadline

    def assert_converted(self, table):
        assert int(self.sql(f"SELECT count(*) FROM {table}")) == self.inserted
        with pytest.raises(ChildProcessError, match="not-null"):
            self.sql(f"INSERT INTO {table} DEFAULT VALUES")


COUNTED, MINTED = "< 2^31", "> 2^53"


@pytest.fixture
def site(tmp_path, servers):
    yield Site(tmp_path / "site", servers["postgres"])
    servers["postgres"].wipe()


def test_django(site):
    widen, settings, drop = recipes("converting-a-table.md", "Django")
    site.write("shop/__init__.py", "")
    site.write("shop/models.py", DJANGO_MODELS)
    for field in ("AutoField", "BigAutoField"):
        site.write("settings.py", f"{DJANGO_SETTINGS}DEFAULT_AUTO_FIELD = 'django.db.models.{field}'")
        site.run("django", "makemigrations", "shop")
        site.run("django", "migrate")
    site.sql(widen)

    with contextlib.ExitStack() as later:
        with site.pod(DJANGO_POD) as old:
            site.await_rows("shop_order", (old, COUNTED))
            site.write("settings.py", DJANGO_SETTINGS + settings)
            site.run("django", "makemigrations", "shop", "--name", "convert")
            assert "ALTER" not in site.run("django", "sqlmigrate", "shop", "0003")
            new = later.enter_context(site.pod(DJANGO_POD))
            site.await_rows("shop_order", (new, MINTED), (old, COUNTED))
            site.run("django", "migrate")
            site.await_rows("shop_order_tags", (new, MINTED), (old, COUNTED))

        body = textwrap.indent(f"dependencies = [('shop', '0003_convert')]\n{drop}", "    ")
        header = "from django.db import migrations\nclass Migration(migrations.Migration):\n"
        site.write("shop/migrations/0004_drop.py", header + body)
        site.run("django", "migrate")
        site.await_rows("shop_order", (new, MINTED))

    site.assert_converted("shop_order")
    assert "No changes detected" in site.run("django", "makemigrations", "--check")


@pytest.mark.parametrize("counter", ["", "sa.Identity(), "], ids=["serial", "identity"])
def test_alembic(site, counter):
    widen, key, drop = recipes("converting-a-table.md", "Alembic")

    def declare(kind):
        line = f"id = mapped_column(sa.{kind}, {counter}primary_key=True)"
        site.write("models.py", SQLALCHEMY_MODELS.format(key=line))

    def migrate(name, after, upgrade):
        header = f"import sqlalchemy as sa\nfrom alembic import op\nrevision, down_revision = {name!r}, {after!r}\n"
        site.write(f"migrations/versions/{name}.py", header + upgrade)
        site.run("alembic", "upgrade", "head")

    declare("Integer")
    site.run("alembic", "init", "migrations")
    site.write("migrations/env.py", ALEMBIC_ENV)
    site.run("alembic", "revision", "--autogenerate", "--rev-id", "create")
    declare("BigInteger")
    migrate("widen", "create", widen)

    with contextlib.ExitStack() as later:
        with site.pod(SQLALCHEMY_POD) as old:
            site.await_rows("orders", (old, COUNTED))
            site.write("models.py", SQLALCHEMY_MODELS.format(key=key))
            new = later.enter_context(site.pod(SQLALCHEMY_POD))
            site.await_rows("orders", (new, MINTED), (old, COUNTED))
        migrate("drop", "widen", drop)
        site.await_rows("orders", (new, MINTED))

    site.assert_converted("orders")
    assert "No new upgrade operations" in site.run("alembic", "check")


def test_alembics_own_migration_runs_once_its_template_has_the_import(site):
    [line] = recipes("frameworks.md", "Alembic")
    site.write("models.py", SQLALCHEMY_MODELS.format(key=recipes("converting-a-table.md", "Alembic")[1]))
    site.run("alembic", "init", "migrations")
    site.write("migrations/env.py", ALEMBIC_ENV)
    template = (site.folder / "migrations/script.py.mako").read_text()
    site.write("migrations/script.py.mako", template.replace("from alembic", f"{line}from alembic"))
    site.run("alembic", "revision", "--autogenerate")
    site.run("alembic", "upgrade", "head")
    site.assert_converted("orders")
