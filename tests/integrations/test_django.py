"""The model field, in a project that is migrated and tested with Django's own commands."""

import json
import shutil
import sys
from pathlib import Path

import pytest
from harness import children
from integrations.databases import django_database

SQLITE = {"ENGINE": "django.db.backends.sqlite3", "NAME": "shop.db"}


def manage(project, *arguments, worker=731, database=SQLITE):
    env = {"DJANGO_SETTINGS_MODULE": "settings", "SNOWMINT_WORKER": str(worker), "DATABASE": json.dumps(database)}
    return children.run([sys.executable, "-m", "django", *arguments], cwd=project, env=env)


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    folder = tmp_path_factory.mktemp("django") / "project"
    shutil.copytree(Path(__file__).with_name("programs"), folder)
    manage(folder, "makemigrations", "shop")
    return folder


def test_a_migration_holds_no_worker_and_no_id(project):
    migration = (project / "shop/migrations/0001_initial.py").read_text()
    assert "snowmint.django.SnowflakeField(editable=False, primary_key=True, serialize=False)" in migration
    assert "default" not in migration
    assert "731" not in migration


def test_another_deployment_finds_no_change(project):
    assert "No changes detected" in manage(project, "makemigrations", "--check", worker=5)


def test_models_forms_and_admin_on_sqlite(project):
    manage(project, "test", "shop")


def test_models_forms_and_admin_on_postgres(project, servers):
    server = servers["postgres"]
    # The account may not create databases, so Django is told to keep the one that it has.
    database = {**django_database(server), "TEST": {"NAME": "ids"}}
    try:
        manage(project, "test", "shop", "--keepdb", database=database)
    finally:
        server.wipe()
