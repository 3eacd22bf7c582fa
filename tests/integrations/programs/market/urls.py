from django.shortcuts import get_object_or_404
from django.urls import path
from drf_spectacular.views import SpectacularJSONAPIView
from ninja import ModelSchema, NinjaAPI
from ninja.orm import register_field
from rest_framework import routers, serializers, viewsets
from snowmint.django import SnowflakeField
from snowmint.pydantic import SnowflakeId
from snowmint.rest_framework import ModelSerializer

from market.models import Customer, Order, Receipt, Tag


class CustomerSerializer(ModelSerializer):
    class Meta:
        model = Customer
        fields = ["id", "tweet", "order_set"]
        read_only_fields = ["order_set"]


class TagSerializer(ModelSerializer):
    class Meta:
        model = Tag
        fields = "__all__"


class OrderSerializer(ModelSerializer):
    buyer = serializers.PrimaryKeyRelatedField(source="customer", read_only=True)
    buyers_tweet = serializers.ReadOnlyField(source="customer.tweet")

    class Meta:
        model = Order
        fields = "id pk customer customer_id buyer buyers_tweet referrer tags channel quantity".split()  # noqa: SIM905


class ReceiptSerializer(ModelSerializer):
    class Meta:
        model = Receipt
        fields = "__all__"


class DeepSerializer(ModelSerializer):
    class Meta:
        model = Customer
        fields = ["order_set"]
        depth = 2


def views(serializer, **filters):
    model = serializer.Meta.model
    members = {"queryset": model.objects.order_by("pk"), "serializer_class": serializer, "filterset_fields": filters}
    return type(f"{model.__name__}Views", (viewsets.ModelViewSet,), members)


router = routers.SimpleRouter()
router.register("customers", views(CustomerSerializer, tweet=["exact"]))
router.register("tags", views(TagSerializer))
router.register("receipts", views(ReceiptSerializer))
router.register("deep", views(DeepSerializer), basename="deep")
router.register(
    "orders", views(OrderSerializer, id=["exact", "in", "gte"], customer=["exact"], tags=["exact"], quantity=["exact"])
)

register_field(SnowflakeField, SnowflakeId)
api = NinjaAPI()


class OrderSchema(ModelSchema):
    tags: list[SnowflakeId]

    class Meta:
        model = Order
        fields = ["id", "customer"]

    @staticmethod
    def resolve_tags(order):
        return [tag.pk for tag in order.tags.all()]


@api.get("/orders/{id}/", response=OrderSchema)
def read_order(request, id: SnowflakeId):
    return get_object_or_404(Order, pk=id)


urlpatterns = [*router.urls, path("schema/", SpectacularJSONAPIView.as_view()), path("ninja/", api.urls)]
