"""Every kind of key and of relation, with one line for each model's public ID."""

import uuid

from django.db import models
from snowmint import IdCodec
from snowmint.django import PublicIdField, SnowflakeField

KEY = "the bookshop's key, for its tests only"


class Person(models.Model):
    public_id = PublicIdField(IdCodec("cus", KEY))
    name = models.CharField(max_length=20, blank=True)

    class Meta:
        abstract = True


class Customer(Person):
    id = models.AutoField(primary_key=True)


class Regular(Customer):
    class Meta:
        proxy = True


class Member(Customer):
    pass


class Courier(Customer):
    """A child whose key is not its parent's."""

    badge = models.IntegerField(primary_key=True)
    person = models.OneToOneField(Customer, models.CASCADE, parent_link=True, related_name="courier")


class Book(models.Model):
    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    public_id = PublicIdField(IdCodec("book", KEY, kind="uuid"))


class Order(models.Model):
    id = SnowflakeField(primary_key=True, editable=False)
    public_id = PublicIdField(IdCodec("ord", KEY))
    customer = models.ForeignKey(Customer, models.CASCADE, null=True)
    books = models.ManyToManyField(Book, through="Line", related_name="orders")
    gifts = models.ManyToManyField(Book, blank=True, related_name="given")
    day = models.DateField(default="2026-01-01")

    def __str__(self):
        return f"Order {self.pk}"

    @property
    def buyer(self):
        return self.customer


class Line(models.Model):
    public_id = PublicIdField(IdCodec("line", KEY))
    order = models.ForeignKey(Order, models.CASCADE)
    book = models.ForeignKey(Book, models.CASCADE)

    class Meta:
        unique_together = [("order", "book")]


class Receipt(models.Model):
    order = models.OneToOneField(Order, models.CASCADE, primary_key=True)
    public_id = PublicIdField(IdCodec("rcp", KEY))


class Parcel(models.Model):
    """It has no public ID of its own, but its key is an order's."""

    order = models.OneToOneField(Order, models.CASCADE, primary_key=True)
