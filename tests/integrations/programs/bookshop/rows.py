"""Rows whose keys can't occur in a response by chance."""

import re
import uuid

from django.test import TestCase

from bookshop.models import Book, Customer, Line, Member, Order, Parcel, Receipt

RAW_KEY = re.compile(r"73197319|feedface")


class Stocked(TestCase):
    @classmethod
    def setUpTestData(cls):
        cls.customers = [Member.objects.create(id=731973190 + n).customer_ptr for n in range(3)]
        cls.books = [Book.objects.create(id=uuid.UUID(f"feedface{n:024}")) for n in range(3)]
        cls.orders = []
        for n, (customer, book) in enumerate(zip(cls.customers, cls.books, strict=True)):
            order = Order.objects.create(id=731973197319731900 + n, customer_id=customer.pk)
            order.gifts.add(book)
            Line.objects.create(id=7319731900 + n, order=order, book=book)
            Receipt.objects.create(order=order)
            Parcel.objects.create(order=order)
            cls.orders.append(order)
        cls.order, cls.customer, cls.book = cls.orders[0], Customer.objects.get(pk=731973190), cls.books[0]
