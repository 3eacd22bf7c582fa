"""The shop's API, which can be built from snowmint's classes or from the stock ones."""

from django.urls import path
from drf_spectacular.views import SpectacularJSONAPIView
from rest_framework import routers, serializers, viewsets

from bookshop.models import Book, Customer, Line, Member, Order, Parcel, Receipt

FIELDS = {
    Customer: "id pk public_id name order_set member",
    Member: "id customer_ptr_id name",
    Book: "id orders given line_set",
    Order: "id customer customer_id books gifts line_set receipt parcel day",
    Line: "id order book",
    Receipt: "pk order",
    Parcel: "pk order",
}


def routes(serializer_classes, pagination, lookup):
    def add(name, model, base, declared=None, **meta):
        meta = type("Meta", (), {"model": model, **meta})
        field = "order__public_id" if model is Parcel and lookup != "pk" else lookup
        members = {
            "queryset": model.objects.all(),
            "serializer_class": type(name.title(), (base,), {"Meta": meta, **(declared or {})}),
            "pagination_class": type("Pages", (pagination,), {"ordering": "-pk", "page_size": 2}),
            "lookup_field": field,
            "search_fields": [field],
            "filterset_fields": {"customer" if lookup == "pk" else f"customer__{lookup}": ["exact", "in"]}
            if model is Order
            else None,
            "ordering_fields": [*FIELDS[Order].split(), "pk", "public_id"] if model is Order else ["pk"],
        }
        router.register(name, type(f"{name.title()}Views", (viewsets.ModelViewSet,), members), name)

    plain, linked = serializer_classes.ModelSerializer, serializer_classes.HyperlinkedModelSerializer
    router = routers.DefaultRouter()
    for model, fields in FIELDS.items():
        name = model.__name__.lower()
        read_only = ["order_set", "member", "line_set", "given", "receipt", "parcel", "pk"]
        add(name, model, plain, fields=fields.split(), read_only_fields=read_only)
        add(f"linked{name}", model, linked, fields="__all__")
    add("deep", Line, plain, fields="__all__", depth=2)
    add("linkeddeep", Line, linked, fields="__all__", depth=2)
    declared = {
        "buyer": serializers.PrimaryKeyRelatedField(read_only=True),
        "itself": serializers.PrimaryKeyRelatedField(source="id", read_only=True),
        "label": serializers.StringRelatedField(source="customer"),
        "slug": serializers.SlugRelatedField(source="customer", slug_field="id", read_only=True),
        "number": serializers.CharField(source="customer.pk", read_only=True),
        "customer_id": serializers.IntegerField(),
    }
    add("declared", Order, plain, declared, fields=list(declared))
    return [*router.urls, path("schema/", SpectacularJSONAPIView.as_view())]
