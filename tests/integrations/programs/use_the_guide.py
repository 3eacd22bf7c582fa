"""Calls the views of docs/public-ids.md, which its test has written to the app `guide`."""

from importlib import import_module

import django
from django.conf import settings
from django.core.management import call_command

settings.configure(
    ALLOWED_HOSTS=["*"],
    DATABASES={"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": ":memory:"}},
    DEFAULT_AUTO_FIELD="django.db.models.BigAutoField",
    INSTALLED_APPS=["guide"],
    REST_FRAMEWORK={
        "DEFAULT_FILTER_BACKENDS": ["django_filters.rest_framework.DjangoFilterBackend"],
        "PAGE_SIZE": 10,
        "UNAUTHENTICATED_USER": None,
    },
    ROOT_URLCONF=__name__,
)
django.setup()

router = import_module("rest_framework.routers").SimpleRouter()
router.register("orders", import_module("guide.views").OrderViews)
urlpatterns = router.urls
call_command("check")
call_command("migrate", run_syncdb=True)

client = import_module("rest_framework.test").APIClient()
first = client.post("/orders/", {}, format="json").json()["id"]
second = client.post("/orders/", {"replaces": first}, format="json").json()
assert first.startswith("ord_") and second["replaces"] == first
assert client.get(f"/orders/{second['id']}/").json() == second
assert client.get(f"/orders/?replaces__public_id={first}").json()["results"] == [second]
assert client.get("/orders/1/").status_code == 404
