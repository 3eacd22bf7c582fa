"""The system check for an app whose AppConfig overrides DEFAULT_AUTO_FIELD."""

import re
import sys

import pytest
from frameworks.recipes import recipes
from harness import children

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


def test_the_other_hint_keeps_the_counter(project):
    project.append("shop/models.py", "    " + re.findall("`(.*?)`", project.refusal())[1])
    assert project.first_key() == 1


def test_a_project_that_converts_one_model_at_a_time_passes(project):
    project.append("settings.py", 'DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"')
    assert "no issues" in project.manage("check")
