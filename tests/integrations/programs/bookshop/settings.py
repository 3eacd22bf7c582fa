from settings import *  # noqa: F403
from settings import INSTALLED_APPS

ROOT_URLCONF = "bookshop.urls"
INSTALLED_APPS = ["bookshop", "rest_framework", "django_filters", *INSTALLED_APPS[1:]]
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
REST_FRAMEWORK = {
    "DEFAULT_SCHEMA_CLASS": "snowmint.rest_framework.AutoSchema",
    "DEFAULT_FILTER_BACKENDS": [
        "django_filters.rest_framework.DjangoFilterBackend",
        "rest_framework.filters.OrderingFilter",
        "rest_framework.filters.SearchFilter",
    ],
}
