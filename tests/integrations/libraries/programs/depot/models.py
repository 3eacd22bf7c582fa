"""Both fields as keys, a plain column, and relations to each, and a public ID."""

from django.apps import apps
from django.conf import settings
from django.db import models
from snowmint import IdCodec
from snowmint.django import PublicIdField, SnowflakeField

KEYS = ["the depot's new key, for its tests only", "the depot's old key, for its tests only"]


class Base(models.Model):
    if apps.is_installed("simple_history"):
        from simple_history.models import HistoricalRecords

        history = HistoricalRecords(inherit=True)

    class Meta:
        abstract = True


class Customer(Base):
    public_id = PublicIdField(IdCodec("cus", KEYS))
    name = models.CharField(max_length=20)


class Member(Customer):
    pass


class Order(Base):
    id = SnowflakeField(primary_key=True, default=settings.SNOWMINT.next)
    tweet = SnowflakeField()
    count = models.IntegerField(default=1)
    customer = models.ForeignKey(Customer, models.CASCADE)


class Line(Base):
    order = models.ForeignKey(Order, models.CASCADE)
    readers = models.ManyToManyField(Customer)
