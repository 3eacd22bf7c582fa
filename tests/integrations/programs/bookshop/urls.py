from typing import Annotated

from django.contrib import admin
from django.urls import path, register_converter
from ninja import ModelSchema, NinjaAPI
from rest_framework import generics
from snowmint import rest_framework
from snowmint.django import public_id_converter
from snowmint.pydantic import PublicId

from bookshop.api import routes
from bookshop.models import Book, Order

orders = Order.public_id.field.codec
searched = ["public_id", "=customer__public_id", "books__public_id__exact", "^receipt__public_id"]
admin.site.register(Order, search_fields=searched, list_display=["public_id"], readonly_fields=["public_id"])
api = NinjaAPI()


class OrderSchema(ModelSchema):
    id: Annotated[int, PublicId(orders, from_key=True)]

    class Meta:
        model = Order
        fields = ["public_id"]


@api.get("/orders/{id}/", response=OrderSchema)
def read_order(request, id: Annotated[int, PublicId(orders)]):
    return Order.objects.get(pk=id)


class Converted(rest_framework.ModelSerializer):
    class Meta:
        model = Book
        fields = ["url"]
        extra_kwargs = {"url": {"view_name": "converted"}}


register_converter(public_id_converter(Book.public_id.field.codec), "book")
converted = generics.RetrieveAPIView.as_view(queryset=Book.objects.all(), serializer_class=Converted)
urlpatterns = [
    *routes(rest_framework, rest_framework.CursorPagination, "public_id"),
    path("converted/<book:pk>/", converted, name="converted"),
    path("ninja/", api.urls),
    path("admin/", admin.site.urls),
]
