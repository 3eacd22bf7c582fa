from django.conf import settings
from django.db import models
from snowmint import IdGenerator
from snowmint.django import SnowflakeField

ids = IdGenerator("standard", {"worker": settings.SNOWMINT_WORKER})


class Keyed(models.Model):
    id = SnowflakeField(primary_key=True, default=ids.next)

    class Meta:
        abstract = True


class Order(Keyed):
    tweet = SnowflakeField(null=True, blank=True)


class Line(Keyed):
    order = models.ForeignKey(Order, models.CASCADE)
    item = models.CharField(max_length=20)
