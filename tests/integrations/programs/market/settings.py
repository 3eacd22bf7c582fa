"""Settings for an application whose models never mention their keys."""

import json
import os

from snowmint import IdGenerator

DEFAULT_AUTO_FIELD = "snowmint.django.SnowflakeAutoField"
SNOWMINT = IdGenerator("standard", {"worker": os.environ["SNOWMINT_WORKER"]})

DATABASES = {"default": json.loads(os.environ["DATABASE"])}
SECRET_KEY = "for tests"
ALLOWED_HOSTS = ["*"]
ROOT_URLCONF = "market.urls"
INSTALLED_APPS = ["market", "django.contrib.auth", "django.contrib.contenttypes", "drf_spectacular", "django_filters"]
REST_FRAMEWORK = {
    "DEFAULT_SCHEMA_CLASS": "snowmint.rest_framework.AutoSchema",
    "DEFAULT_FILTER_BACKENDS": ["django_filters.rest_framework.DjangoFilterBackend"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
}
# A failing test shows the traceback of a 500.
LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "handlers": {"stderr": {"class": "logging.StreamHandler", "level": "ERROR"}},
    "root": {"handlers": ["stderr"]},
}
