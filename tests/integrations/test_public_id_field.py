"""PublicIdField in a small shop, which is migrated and tested with Django's own commands."""

import json
import shutil
import sys
from pathlib import Path

import pytest
from harness import children
from integrations.databases import django_database
from integrations.recipes import recipes

SQLITE = {"ENGINE": "django.db.backends.sqlite3", "NAME": "bookshop.db"}


def manage(project, *arguments, database=SQLITE):
    env = {"DJANGO_SETTINGS_MODULE": "bookshop.settings", "SNOWMINT_WORKER": "1", "DATABASE": json.dumps(database)}
    return children.run([sys.executable, "-m", "django", *arguments], cwd=project, env=env)


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    folder = tmp_path_factory.mktemp("django") / "project"
    shutil.copytree(Path(__file__).with_name("programs"), folder)
    manage(folder, "makemigrations", "bookshop")
    return folder


def test_a_migration_has_no_trace_of_it(project):
    migration = (project / "bookshop/migrations/0001_initial.py").read_text().lower()
    assert "receipt" in migration
    assert [word for word in ("public", "codec", "tests only") if word in migration] == []


def test_the_field_and_the_api_on_sqlite(project):
    manage(project, "test", "bookshop")


def test_the_field_on_postgres(project, servers):
    server = servers["postgres"]
    # The account may not create databases, so Django is told to keep the one that it has.
    database = {**django_database(server), "TEST": {"NAME": "ids"}}
    try:
        manage(project, "test", "bookshop.test_field", "--keepdb", database=database)
    finally:
        server.wipe()


def test_the_manuals_model_and_views(tmp_path):
    [models], [views] = recipes("public-ids.md", "Django"), recipes("public-ids.md", "The REST framework")
    (tmp_path / "guide").mkdir()
    for name, source in {"__init__": "", "models": models, "views": views}.items():
        (tmp_path / "guide" / f"{name}.py").write_text(source)
    shutil.copy(Path(__file__).with_name("programs") / "use_the_guide.py", tmp_path)
    children.run([sys.executable, "use_the_guide.py"], cwd=tmp_path, env={"SNOWMINT_KEY": "tests only " * 3 + "."})
