"""The system check for an app whose AppConfig overrides DEFAULT_AUTO_FIELD."""

import re
import sys

import pytest
from harness import children
from integrations.databases import django_database
from integrations.recipes import recipes

SETTINGS = """
INSTALLED_APPS = ["shop", "blog", "django.contrib.auth", "django.contrib.contenttypes", "rest_framework.authtoken"]
DATABASES = {"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": "site.db"}}
SECRET_KEY = "for tests"
"""
MODELS = """
from django.contrib.auth.models import User
from django.db import models
class Customer(User):
    pass
class Order(models.Model):
    name = models.TextField()
"""
FIRST_KEY = "from shop.models import Order; print(Order.objects.create().pk)"
MANY_TO_MANY = "    related = models.ManyToManyField('self')"
FIRST_LINK = """
from shop.models import Order
Order.objects.create().related.add(Order.objects.create())
print(Order.related.through.objects.first().pk)
"""


class Project:
    """Has the app `shop` as `startapp` writes it, and the same as `blog` among the installed packages."""

    def __init__(self, folder):
        self.folder = folder
        self.env = {"SNOWMINT_WORKER": "1", "PYTHONDONTWRITEBYTECODE": "1"}
        (blog := folder / "site-packages/blog").mkdir(parents=True)
        self.manage("startapp", "shop")
        self.manage("startapp", "blog", blog)
        (folder / "shop/models.py").write_text(MODELS)
        (blog / "models.py").write_text("from django.db import models\nclass Post(models.Model): pass")
        (folder / "settings.py").write_text(SETTINGS + recipes("frameworks.md", "Django")[0])
        self.env |= {"DJANGO_SETTINGS_MODULE": "settings", "PYTHONPATH": str(blog.parent)}

    def manage(self, *arguments):
        return children.run([sys.executable, "-m", "django", *arguments], cwd=self.folder, env=self.env)

    def append(self, name, line):
        with (self.folder / name).open("a") as file:
            print(line, file=file)

    def refusal(self):
        with pytest.raises(AssertionError, match="SystemCheckError") as caught:
            self.manage("check")
        return str(caught.value)

    def first_key(self):
        self.manage("makemigrations", "shop")
        self.manage("migrate")
        return int(self.manage("shell", "--no-imports", "-c", FIRST_KEY))


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path / "site")


def test_only_the_projects_own_app_is_named_and_the_hint_gives_it_ids(project):
    message = project.refusal()
    assert message.count("snowmint.E003") == 1
    assert "The app 'shop' gets auto-increment keys for Order, because shop.apps.ShopConfig overrides" in message
    project.append("shop/apps.py", "    " + re.findall("`(.*?)`", message)[0])
    assert project.first_key() > 2**53


@pytest.fixture(params=["sqlite", "postgres", "mysql"])
def server(request, servers):
    yield (server := servers[request.param])
    if server.family == "mysql":
        # Its `wipe` can't drop tables that refer to each other.
        server.sql(f"SET foreign_key_checks = 0; DROP TABLE {', '.join(server.sql('SHOW TABLES').split())}")
    server.wipe()


def test_the_hint_first_widens_an_app_that_was_migrated_with_32_bits(project, server):
    project.append("settings.py", "import pymysql; pymysql.install_as_MySQLdb()")
    project.append("settings.py", f"DATABASES = {{'default': {django_database(server)}}}")
    project.append("settings.py", 'DEFAULT_AUTO_FIELD = "django.db.models.AutoField"')
    project.append("shop/apps.py", '    default_auto_field = "django.db.models.AutoField"')
    project.append("shop/models.py", MANY_TO_MANY)
    assert project.first_key() == 1

    project.append("settings.py", 'DEFAULT_AUTO_FIELD = "snowmint.django.SnowflakeAutoField"')
    silence, wider, *operations, snowflake, _ = re.findall("`(.*?)`", project.refusal())
    project.append("settings.py", silence)
    project.append("shop/apps.py", f"    {wider}")
    project.manage("makemigrations", "shop", "--name", "widen")
    project.append("shop/migrations/0002_widen.py", f"    operations += [{', '.join(operations)}]")
    assert project.first_key() == 2

    project.append("settings.py", "del SILENCED_SYSTEM_CHECKS")
    project.append("shop/apps.py", f"    {snowflake}")
    assert project.first_key() > 2**53
    assert int(project.manage("shell", "--no-imports", "-c", FIRST_LINK)) > 2**53


def test_the_other_hint_keeps_the_counter(project):
    project.append("shop/models.py", "    " + re.findall("`(.*?)`", project.refusal())[1])
    assert project.first_key() == 1


def test_a_project_that_converts_one_model_at_a_time_passes(project):
    project.append("settings.py", 'DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"')
    assert "no issues" in project.manage("check")
