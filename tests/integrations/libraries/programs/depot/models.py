"""Both fields as keys, a plain column, and relations to each."""

from django.apps import apps
from django.conf import settings
from django.db import models
from snowmint.django import SnowflakeField


class Base(models.Model):
    if apps.is_installed("simple_history"):
        from simple_history.models import HistoricalRecords

        history = HistoricalRecords(inherit=True)

    class Meta:
        abstract = True


class Customer(Base):
    name = models.CharField(max_length=20)


class Order(Base):
    id = SnowflakeField(primary_key=True, default=settings.SNOWMINT.next)
    tweet = SnowflakeField()
    count = models.IntegerField(default=1)
    customer = models.ForeignKey(Customer, models.CASCADE)


class Line(Base):
    order = models.ForeignKey(Order, models.CASCADE)
    readers = models.ManyToManyField(Customer)
