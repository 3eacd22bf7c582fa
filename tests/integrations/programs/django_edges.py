"""A one-file Django project whose URLs and API have public IDs. It checks itself."""

# Django must be set up before the rest is imported.
# ruff: noqa: E402

import django
from django.conf import settings

settings.configure(
    ROOT_URLCONF=__name__,
    ALLOWED_HOSTS=["testserver"],
    DATABASES={"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": ":memory:"}},
    REST_FRAMEWORK={"UNAUTHENTICATED_USER": None, "DEFAULT_AUTHENTICATION_CLASSES": []},
)
django.setup()

from django.db import connection, models
from django.test import Client
from django.urls import path, register_converter, reverse
from rest_framework import generics, routers, serializers, viewsets
from snowmint import IdCodec
from snowmint.django import SnowflakeField, public_id_converter
from snowmint.rest_framework import PublicIdField, PublicIdRelatedField

KEY, ID = "a-key-for-these-tests-0123456789-abcdef", 175928847299117063
orders, plain = IdCodec("ord", KEY), IdCodec.plain("ord")


class Order(models.Model):
    id = SnowflakeField(primary_key=True)
    parent = models.ForeignKey("self", models.CASCADE, null=True)

    class Meta:
        app_label = "shop"


class OrderSerializer(serializers.ModelSerializer):
    id = PublicIdField(orders, read_only=True)
    parent = PublicIdRelatedField(orders, queryset=Order.objects.all(), allow_null=True)

    class Meta:
        model = Order
        fields = ["id", "parent"]


view = generics.RetrieveUpdateAPIView.as_view(queryset=Order.objects.all(), serializer_class=OrderSerializer)
register_converter(public_id_converter(orders), "order")
register_converter(public_id_converter(plain), "plain")
urlpatterns = [path("orders/<order:pk>/", view, name="order"), path("plain/<plain:pk>/", view)]


class Orders(viewsets.ModelViewSet):
    queryset, serializer_class, lookup_value_converter = Order.objects.all(), OrderSerializer, "order"


router = routers.SimpleRouter(use_regex_path=False)
router.register("routed", Orders, "routed")
urlpatterns += router.urls

with connection.schema_editor() as editor:
    editor.create_model(Order)
Order.objects.create(id=ID)
client, text = Client(), orders.encode(ID)
url = f"/orders/{text}/"

assert {reverse("order", args=[each]) for each in (ID, str(ID), text)} == {url}
assert client.get(url).json() == {"id": text, "parent": None}
assert client.patch(url, {"parent": text}, "application/json").json() == {"id": text, "parent": text}
assert Order.objects.get().parent_id == ID
assert KEY not in repr(OrderSerializer())

for bad in [str(ID), text[:-1], text.upper(), "ord_" + "0" * 26, "usr" + text[3:], orders.encode(5)]:
    assert client.get(f"/orders/{bad}/").status_code == 404, bad
    assert client.patch(url, {"parent": bad}, "application/json").status_code == 400, bad
for bad in [ID, True, [text], {"id": text}, 1.5]:
    assert client.patch(url, {"parent": bad}, "application/json").status_code == 400, bad
assert [client.get(f"/plain/{plain.encode(key)}/").status_code for key in (ID, 2**64 - 1)] == [200, 404]

# A row that is missing must not be named by its key.
assert str(ID + 1) not in client.patch(url, {"parent": orders.encode(ID + 1)}, "application/json").text

many = PublicIdRelatedField(orders, queryset=Order.objects.all(), many=True)
assert many.to_representation(many.to_internal_value([text])) == [text]
assert str(ID) not in str(many.choices)
assert PublicIdField(orders, allow_blank=True, allow_null=True).run_validation("") is None
assert [client.get(f"/routed/{each}/").status_code for each in (text, ID)] == [200, 404]
