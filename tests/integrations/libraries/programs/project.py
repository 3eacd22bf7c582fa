"""Once imported, a migrated Django project with one row of each model."""

import os

import django
from django.conf import settings
from django.core.management import call_command
from snowmint import IdGenerator

# A double can't hold it.
TWEET = 175928847299117063

ids = IdGenerator("standard", {"worker": 1}, state="process")
settings.configure(
    DATABASES={"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": ":memory:"}},
    DEFAULT_AUTO_FIELD="snowmint.django.SnowflakeAutoField",
    INSTALLED_APPS=["depot", "django.contrib.auth", "django.contrib.contenttypes", *os.environ["LIBRARY_APP"].split()],
    SNOWMINT=ids,
)
django.setup()
call_command("makemigrations", "depot")
call_command("migrate")
call_command("makemigrations", "depot", "--check")

from depot.models import Customer, Line, Order  # noqa: E402

customer = Customer.objects.create(name="Ada")
order = Order.objects.create(tweet=TWEET, customer=customer)
line = Line.objects.create(order=order)
line.readers.add(customer)
assert min(customer.pk, order.pk, line.pk) > 2**53
