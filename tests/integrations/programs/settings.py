"""Settings for a small Django project, which a test copies and runs."""

import json
import os

SNOWMINT_WORKER = os.environ["SNOWMINT_WORKER"]
DATABASES = {"default": json.loads(os.environ["DATABASE"])}

SECRET_KEY = "for tests"
ROOT_URLCONF = "shop.urls"
STATIC_URL = "static/"
INSTALLED_APPS = [
    "shop",
    *(f"django.contrib.{app}" for app in ["admin", "auth", "contenttypes", "sessions", "messages"]),
]
MIDDLEWARE = [
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
]
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ]
        },
    }
]
