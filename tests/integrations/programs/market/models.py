from django.db import models
from snowmint.django import SnowflakeField


class Customer(models.Model):
    tweet = SnowflakeField(null=True, blank=True, unique=True)


class Tag(models.Model):
    name = models.CharField(max_length=20, default="")


class Brand(Tag):
    pass


class Order(models.Model):
    customer = models.ForeignKey(Customer, models.CASCADE)
    referrer = models.ForeignKey(Customer, models.SET_NULL, to_field="tweet", null=True, related_name="+")
    tags = models.ManyToManyField(Tag, blank=True)
    channel = SnowflakeField(null=True, choices=[(175928847299117063, "web")])
    quantity = models.IntegerField(default=1)


class Receipt(models.Model):
    order = models.OneToOneField(Order, models.CASCADE, primary_key=True)
