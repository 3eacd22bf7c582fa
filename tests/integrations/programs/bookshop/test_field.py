import io
import pickle

from django import forms
from django.contrib.auth.models import User
from django.core.exceptions import FieldError, ImproperlyConfigured
from django.core.management import call_command
from django.db import models, transaction
from django.db.models import Count, F, Max, OuterRef, Subquery, Value
from django.db.models.functions import Cast, Concat
from django.test.utils import isolate_apps
from snowmint import IdCodec
from snowmint.django import PublicIdField

from bookshop.models import KEY, Book, Courier, Customer, Member, Order, Receipt, Regular
from bookshop.rows import Stocked


def bad_ids(row):
    text, codec = row.public_id, type(row).public_id.field.codec
    forged = IdCodec(codec.prefix, KEY[::-1], kind=codec.kind).encode(row.pk)
    return [row.pk, str(row.pk), forged, "x" + text, text[:-1], "", "\0", "\ud800", 1.5, True]


class Field(Stocked):
    def test_it_reads_as_the_encoded_key(self):
        assert self.order.public_id == IdCodec("ord", KEY).encode(self.order.pk)
        assert str(self.customer) == f"Customer object ({self.customer.public_id})"
        assert Customer().public_id is None

    def test_lookups_find_the_row(self):
        for row in (self.order, self.customer, self.book, self.order.receipt):
            rows, text = type(row).objects, row.public_id
            for lookup, value in {"exact": text, "in": [text, "x", None], "icontains": text.upper()}.items():
                assert rows.get(**{f"public_id__{lookup}": value}) == row
                assert rows.exclude(**{f"public_id__{lookup}": value}).count() == 2
            assert rows.filter(public_id__gt=text).count() == 2
            assert rows.in_bulk([text, "x"], field_name="public_id") == {text: row}

    def test_a_bad_text_matches_no_row(self):
        for row in (self.order, self.customer, self.book):
            rows = type(row).objects
            for bad in bad_ids(row):
                for query in ({"public_id": bad}, {"public_id__in": [bad]}, {"public_id__icontains": bad}):
                    assert (rows.filter(**query).count(), rows.exclude(**query).count()) == (0, 3), query

    def test_a_key_too_wide_for_the_column_matches_no_row(self):
        for key in (2**40, 2**63):
            assert not Customer.objects.filter(public_id=IdCodec("cus", KEY).encode(key))

    def test_lookups_cross_relations_both_ways(self):
        lone = Order.objects.create(id=1)
        assert Order.objects.get(customer__public_id=self.customer.public_id) == self.order
        assert Order.objects.exclude(customer__public_id=self.customer.public_id).count() == 3
        assert Order.objects.get(customer__public_id__isnull=True) == lone
        assert not Order.objects.filter(customer__public_id="bad")
        assert Customer.objects.get(order__books__public_id=self.book.public_id) == self.customer
        assert Customer.objects.exclude(order__public_id=self.order.public_id).count() == 2
        assert Customer.objects.exclude(order__public_id="bad").count() == 3

    def test_results_hold_public_ids(self):
        first = Order.objects.order_by("public_id")
        assert first.values("id", "public_id")[0] == {"id": self.order.pk, "public_id": self.order.public_id}
        related = first.values_list("customer__public_id", "books__public_id").distinct()
        assert related[0] == (self.customer.public_id, self.book.public_id)
        assert first.annotate(text=F("public_id"))[0].text == first.only("public_id")[0].public_id
        assert first.values("public_id").annotate(n=Count("books__public_id"))[0]["n"] == 1
        assert first.aggregate(last=Max("public_id")) == {"last": self.orders[-1].public_id}
        assert set(first.order_by().values_list("public_id").union(Order.objects.values_list("public_id"))) == {
            (order.public_id,) for order in self.orders
        }

    def test_subqueries(self):
        assert Order.objects.filter(public_id__in=Order.objects.values("public_id")).count() == 3
        own = Order.objects.filter(customer__public_id=OuterRef("public_id")).values("pk")
        rows = Customer.objects.annotate(text=Subquery(own, output_field=Order.public_id.field))
        assert rows.get(pk=self.customer.pk).text == self.order.public_id
        assert Order.objects.values("customer__public_id").distinct().count() == 3

    def test_what_the_database_cannot_do_is_an_error(self):
        rows = Customer.objects
        for number, attempt in enumerate(
            [
                lambda: list(rows.annotate(text=Cast("public_id", models.CharField()))),
                lambda: list(rows.annotate(text=Concat(Value("/"), "public_id", output_field=models.CharField()))),
                lambda: list(rows.filter(name=F("public_id"))),
                lambda: list(rows.filter(public_id=F("name"))),
                lambda: list(rows.filter(public_id=Value(self.customer.pk))),
                lambda: list(rows.filter(public_id__in=[Value(self.customer.pk)])),
                lambda: list(rows.filter(public_id__in=Order.objects.values("public_id"))),
                lambda: list(rows.filter(public_id__regex="7")),
                lambda: list(rows.values("public_id").union(Order.objects.values("public_id"))),
                lambda: list(rows.values(text=F("public_id")).union(Order.objects.values(text=F("public_id")))),
                lambda: rows.update(name=Subquery(Order.objects.values("public_id")[:1])),
                lambda: list(rows.filter(name__in=Order.objects.values("public_id"))),
                lambda: rows.update(name=F("public_id")),
                lambda: rows.update(public_id=self.customer.public_id),
            ]
        ):
            with self.subTest(number), self.assertRaises(FieldError), transaction.atomic():
                attempt()

    def test_it_cannot_be_set(self):
        assert Order.objects.get_or_create(public_id=self.order.public_id) == (self.order, False)
        with self.assertRaisesMessage(AttributeError, "can't be set"):
            Customer.objects.get_or_create(public_id=IdCodec("cus", KEY).encode(5))
        for other in (self.orders[1].public_id, self.order.pk, None, ""):
            with self.assertRaisesMessage(AttributeError, "can't be set"):
                self.order.public_id = other

    def test_a_child_has_its_parents_public_id(self):
        courier = Courier.objects.create(id=7, badge=self.customer.pk)
        for model, key in [(Regular, self.customer.pk), (Member, self.customer.pk), (Courier, courier.id)]:
            text = Customer.objects.get(pk=key).public_id
            row = model.objects.only("name").get(public_id=text)
            assert (row.id, row.public_id) == (key, text)
        assert Receipt.objects.get(order=self.order).public_id == IdCodec("rcp", KEY).encode(self.order.pk)

    def test_cleaning_forms_and_reloading_leave_it_alone(self):
        form = forms.modelform_factory(Customer, fields="__all__")({"name": "Ada"})
        assert list(form.fields) == ["name"]
        row = form.save()
        for each in (row, Customer(), Book()):
            each.full_clean()
        row.refresh_from_db()
        row.refresh_from_db(fields=["public_id"])
        assert Customer.objects.get(public_id=row.public_id).name == "Ada"

    def test_pickles_and_fixtures_hold_no_secret(self):
        rows = Member.objects.filter(public_id=self.customer.public_id).annotate(text=F("public_id"))
        dump = io.StringIO()
        call_command("dumpdata", "bookshop", stdout=dump)
        assert "public_id" not in dump.getvalue()
        assert KEY.encode() not in pickle.dumps(rows)
        assert pickle.loads(pickle.dumps(rows)).all().get().public_id == self.customer.public_id

    @isolate_apps("bookshop")
    def test_a_codec_must_fit_the_key(self):
        class Coupon(models.Model):
            code = models.CharField(primary_key=True, max_length=9)
            public_id = PublicIdField(IdCodec("cpn", KEY))

        with self.assertRaisesMessage(ImproperlyConfigured, "the key is a CharField"):
            str(Coupon(code="007"))

    def test_the_admin_finds_a_row(self):
        self.client.force_login(User.objects.create_superuser("admin"))
        wanted = [each.public_id for each in (self.order, self.customer, self.book, self.order.receipt)]
        for text, expected in [*((each, [self.order]) for each in wanted), (self.order.pk, []), ("ord_", [])]:
            page = self.client.get("/admin/bookshop/order/", {"q": text})
            assert list(page.context["cl"].result_list) == expected, text
        self.assertContains(self.client.get(f"/admin/bookshop/order/{self.order.pk}/change/"), self.order.public_id)
