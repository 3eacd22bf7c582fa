"""The system checks on views as people write them. A leak fails one, and a sound view passes."""

from django.core import checks
from django.test import SimpleTestCase, override_settings
from django.urls import path
from rest_framework import generics, pagination, serializers, views
from snowmint.rest_framework import ModelSerializer, PublicIdRelatedField

from bookshop.models import Book, Line, Order


class Lines(ModelSerializer):
    class Meta:
        model = Line
        fields = ["id"]


def failures(base, route="", **members):
    view = type("View", (base,), {"serializer_class": Lines, **members})
    urls = type("Urls", (), {"urlpatterns": [path(route, view.as_view())]})
    with override_settings(ROOT_URLCONF=urls):
        return [each.id for each in checks.run_checks(tags=["urls"])]


class Checks(SimpleTestCase):
    def test_a_list_does_not_look_up_its_routes_parameter(self):
        assert failures(generics.ListCreateAPIView, "orders/<pk>/lines/") == []
        for base in (generics.RetrieveAPIView, generics.DestroyAPIView, generics.GenericAPIView):
            assert failures(base, "lines/<pk>/") == ["snowmint.E102"]

    def test_a_view_need_not_be_generic(self):
        assert failures(views.APIView, get_serializer_class=lambda view: Lines) == []

    def test_a_views_filters_may_be_for_another_model_than_its_serializer(self):
        rows = Order.objects.all()
        assert failures(generics.GenericAPIView, get_queryset=lambda view: rows, filterset_fields=["day"]) == []

    def test_a_serializer_may_get_its_model_later(self):
        late = type("Late", (serializers.ModelSerializer,), {})
        assert failures(generics.ListAPIView, serializer_class=late) == []

    def test_stock_cursors_fail_only_if_a_key_can_be_their_order(self):
        def paged(ordering, **members):
            pages = type("Pages", (pagination.CursorPagination,), {"ordering": ordering})
            return failures(generics.ListAPIView, queryset=Order.objects.all(), pagination_class=pages, **members)

        assert paged("-day", filter_backends=[]) == paged(["day", "id"], filter_backends=[]) == []
        assert paged("-day") == paged("-id", filter_backends=[]) == paged(["pk"], filter_backends=[])
        assert paged("-day") == ["snowmint.E104"]

    def test_a_declared_relation_may_not_take_the_key(self):
        def declared(field):
            plain = type("Plain", (serializers.Serializer,), {"book": field})
            return failures(generics.CreateAPIView, serializer_class=plain)

        for many in (False, True):
            assert declared(serializers.PrimaryKeyRelatedField(queryset=Book.objects, many=many)) == ["snowmint.E105"]
            assert declared(PublicIdRelatedField(Book.public_id.field.codec, queryset=Book.objects, many=many)) == []
