"""Run by Django's own runner, on tables that the generated migrations made."""

import pickle
from decimal import Decimal

from django.conf import settings
from django.contrib.auth.models import User
from django.core import serializers
from django.core.exceptions import ValidationError
from django.db import connection, models, transaction
from django.forms import modelform_factory
from django.http import Http404
from django.shortcuts import get_object_or_404
from django.test import TestCase
from django.test.utils import isolate_apps
from snowmint import SnowmintError
from snowmint.django import SnowflakeField

from shop.models import Line, Order, ids

# A double can't hold it.
ID = 175928847299117063


class Models(TestCase):
    def test_keys_are_plain_bigints(self):
        for field in (Order._meta.pk, Line._meta.get_field("order")):
            self.assertEqual((field.db_type(connection), field.db_type_suffix(connection)), ("bigint", None))

    def test_a_new_row_costs_one_query_and_has_this_deployments_worker(self):
        with self.assertNumQueries(1):
            Order().save()
        self.assertEqual(ids.layout.decode(Order.objects.get().id).fields["worker"], int(settings.SNOWMINT_WORKER))

    def test_bulk_create_gives_each_row_its_own_id(self):
        orders = Order.objects.bulk_create([Order() for _ in range(500)] + [Order(id=None)])
        self.assertEqual(list(Order.objects.order_by("id")), orders)

    def test_clearing_the_key_saves_a_copy(self):
        order = Order.objects.create()
        order.pk = None
        order.save()
        self.assertEqual(Order.objects.count(), 2)

    def test_lookups_take_an_int_or_text(self):
        Order.objects.create(id=ID - 1)
        order = Order.objects.create(id=ID)
        line = order.line_set.create()
        for value in (ID, str(ID)):
            for lookup in ({"pk": value}, {"id__in": [value]}, {"id__gte": value}, {"id__range": (value, value)}):
                self.assertEqual(Order.objects.get(**lookup), order)
            self.assertEqual(Order.objects.get(id__lt=value).id, ID - 1)
            self.assertEqual(Line.objects.select_related("order").get(order=value), line)

    def test_bounds_may_pass_the_layouts_years(self):
        order = Order.objects.create(tweet=1)
        low, high = ids.layout.bounds("2000-01-01", "3000-01-01")
        self.assertEqual(Order.objects.get(id__gte=low, id__lt=high), order)
        self.assertFalse(Order.objects.filter(id__gte=high))
        self.assertEqual(Order.objects.get(id__gt=-1, id__lt=2**64), order)
        self.assertEqual(Order.objects.get(tweet__lt=models.F("id")), order)

    def test_a_float_is_refused_everywhere(self):
        rounded = float(ID)
        attempts = [
            lambda: Order.objects.create(id=rounded),
            lambda: Order.objects.bulk_create([Order(tweet=rounded), Order()]),
            lambda: Order.objects.update(tweet=rounded),
            lambda: Order.objects.filter(id__in=[rounded]),
            lambda: Line.objects.create(order_id=rounded),
            *(lambda name=name: Order.objects.filter(**{name: rounded}) for name in ("id", "id__gte", "id__lt")),
            *(lambda name=name: Line.objects.filter(**{name: rounded}) for name in ("order", "order__gte")),
        ]
        for number, attempt in enumerate(attempts):
            with self.subTest(number), self.assertRaises(SnowmintError) as caught, transaction.atomic():
                attempt()
            self.assertEqual(caught.exception.code, "unsafe_number")

    def test_an_impossible_key_finds_nothing(self):
        Order.objects.create(id=ID).line_set.create()
        for key in (-1, "-1", 2**63, 10**25, -(10**25), "9" * 5000, Decimal("1e999999"), ID + Decimal("0.5")):
            with self.subTest(str(key)[:30]):
                self.assertRaises(Http404, get_object_or_404, Order, pk=key)
                self.assertFalse(Line.objects.filter(order=key))
                self.assertEqual(Order.objects.filter(id__in=[key, ID]).count(), 1)
                self.assertEqual(Line.objects.filter(order__in=[key, ID]).count(), 1)
                self.assertEqual(Order.objects.exclude(pk=key).count(), 1)

    def test_a_decimal_compares_exactly(self):
        Order.objects.bulk_create([Order(id=5), Order(id=ID - 1), Order(id=ID)])
        self.assertEqual(Order.objects.get(id=Decimal(ID)).id, ID)
        self.assertEqual(Order.objects.get(id__lt=Decimal("5.01")).id, 5)
        self.assertEqual(Order.objects.filter(id__gte=Decimal("5.01")).count(), 2)
        self.assertEqual(Order.objects.filter(id__range=(-1, 10**25)).count(), 3)

    def test_an_impossible_key_is_never_stored(self):
        order = Order.objects.create()
        for order.tweet in (-1, "-1", 10**25, Decimal("1.5")):
            attempts = [
                order.save,
                lambda: Order.objects.bulk_create([Order(tweet=order.tweet), Order()]),
                lambda: Order.objects.bulk_update([order], ["tweet"]),
                lambda: Order.objects.update(tweet=order.tweet),
                lambda: Line.objects.create(order_id=order.tweet),
            ]
            for number, attempt in enumerate(attempts):
                with self.subTest(number), self.assertRaises(SnowmintError), transaction.atomic():
                    attempt()

    def test_full_clean_reports_the_code(self):
        for value, code in [(1.0, "unsafe_number"), (True, "invalid_id"), (-1, "invalid_id"), (2**63, "max_value")]:
            with self.assertRaises(ValidationError) as caught:
                Order(tweet=value).full_clean()
            self.assertEqual(caught.exception.error_dict["tweet"][0].code, code)

    def test_rows_survive_fixtures_and_caches(self):
        Order.objects.create(id=ID)
        for form in ("json", "xml"):
            [loaded] = serializers.deserialize(form, serializers.serialize(form, Order.objects.all()))
            self.assertEqual(loaded.object.id, ID)
        self.assertEqual(pickle.loads(pickle.dumps(Order.objects.filter(id__gte=ID))).get().id, ID)

    @isolate_apps("shop")
    def test_one_id_as_the_default_fails_the_system_check(self):
        class Mistaken(models.Model):
            id = SnowflakeField(primary_key=True, default=ids.next())
            parent = SnowflakeField(default=0)

        self.assertEqual([(error.id, error.obj.name) for error in Mistaken.check()], [("snowmint.E001", "id")])


class Forms(TestCase):
    OrderForm = modelform_factory(Order, fields="__all__")

    def test_a_generated_id_is_not_asked_for(self):
        self.assertEqual(list(self.OrderForm().fields), ["tweet"])

    def test_text_keeps_every_digit(self):
        self.assertEqual(self.OrderForm({"tweet": f" {ID} "}).save().tweet, ID)
        self.assertIsNone(self.OrderForm({"tweet": ""}).save().tweet)

    def test_bad_text_is_a_form_error(self):
        for text in ("1.7592884729911706e17", "12.0", "-1", "100%", str(2**63)):
            self.assertEqual(list(self.OrderForm({"tweet": text}).errors), ["tweet"])


class Admin(TestCase):
    def setUp(self):
        self.client.force_login(User.objects.create_superuser("admin"))

    def test_an_order_is_added_with_its_lines(self):
        lines = {"TOTAL_FORMS": 3, "INITIAL_FORMS": 0, "0-item": "tea", "1-item": "cup"}
        self.client.post("/admin/shop/order/add/", {"tweet": ID, **{f"line_set-{key}": lines[key] for key in lines}})
        self.assertEqual(Order.objects.get(tweet=ID).line_set.count(), 2)

    def test_an_id_is_edited_as_text(self):
        order = Order.objects.create(tweet=ID)
        page = self.client.get(f"/admin/shop/order/{order.id}/change/")
        self.assertContains(page, f'<input type="text" name="tweet" value="{ID}"')

    def test_search_finds_an_id_and_survives_a_word(self):
        Order.objects.create(id=ID)
        for text, count in [(ID, 1), (ID + 1, 0), ("tea", 0)]:
            self.assertEqual(self.client.get("/admin/shop/order/", {"q": text}).context["cl"].result_count, count)

    def test_a_bad_id_in_the_address_is_not_found(self):
        self.assertRedirects(self.client.get("/admin/shop/order/tea/change/"), "/admin/")
