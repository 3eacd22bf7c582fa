"""Run by Django's own runner, on tables that the generated migrations made."""

from django.conf import settings
from django.contrib.auth.models import Group, User
from django.core.exceptions import ImproperlyConfigured
from django.forms import inlineformset_factory, modelform_factory
from django.test import TestCase, override_settings
from rest_framework import serializers
from snowmint import SnowmintError
from snowmint.rest_framework import ModelSerializer

from market.models import Brand, Customer, Order, Tag


class Keys(TestCase):
    def assert_minted(self, rows, count):
        workers = [settings.SNOWMINT.layout.decode(row.pk).fields["worker"] for row in rows]
        self.assertEqual(workers, [731] * count)

    def test_a_row_gets_its_key_when_saved_in_one_query(self):
        for row in (Tag(), Customer()):
            self.assertIsNone(row.pk)
            with self.assertNumQueries(1):
                row.save()
            self.assertIs(type(row.pk), int)
            self.assert_minted([type(row).objects.get(pk=row.pk)], 1)

    def test_a_migrations_rows_have_keys(self):
        self.assert_minted(Tag.objects.filter(name="seeded"), 3)

    def test_bulk_create_and_many_to_many_tables(self):
        tags = Tag.objects.bulk_create([Tag() for _ in range(300)])
        self.assertEqual(list(Tag.objects.filter(name="").order_by("pk")), tags)
        self.assertEqual(Tag.objects.get(pk=tags[0].pk), tags[0])
        Order.objects.create(customer=Customer.objects.create()).tags.set(tags)
        self.assert_minted(Order.tags.through.objects.all(), 300)

    def test_an_object_that_is_listed_twice_makes_two_rows(self):
        Tag.objects.bulk_create([Tag(name="twin")] * 2)
        self.assert_minted(Tag.objects.filter(name="twin"), 2)

    def test_a_child_model_shares_its_parents_key(self):
        with self.assertNumQueries(2):
            (brand := Brand(name="tea")).save()
        self.assertIs(type(brand.pk), int)
        self.assert_minted(Brand.objects.filter(pk=brand.id), 1)

    def test_an_inline_formset_edits_a_row_by_its_key(self):
        order = Order.objects.create(customer=Customer.objects.create())
        formset = inlineformset_factory(Customer, Order, fk_name="customer", fields=["quantity"])
        data = {"a-TOTAL_FORMS": 1, "a-INITIAL_FORMS": 1, "a-0-id": str(order.pk), "a-0-quantity": 7}
        edited = formset(data, instance=order.customer, prefix="a")
        self.assertTrue(edited.is_valid())
        edited.save()
        self.assertEqual(Order.objects.get().quantity, 7)

    def test_a_given_key_updates_as_a_stock_one_does(self):
        tag = Tag.objects.create()
        Tag(pk=tag.pk, name="tea").save()
        self.assertEqual(Tag.objects.get(pk=tag.pk).name, "tea")

    def test_an_app_with_its_own_kind_of_key_still_fills_its_many_to_many_tables(self):
        user = User.objects.create()
        user.groups.add(Group.objects.create())
        self.assertEqual(user.groups.count(), 1)

    def test_a_float_is_refused(self):
        for lookup in ("pk", "pk__gte", "pk__lt", "pk__gt", "pk__lte"):
            self.assertRaises(SnowmintError, Tag.objects.filter, **{lookup: 1.0})

    def test_the_key_stays_out_of_forms(self):
        self.assertEqual(list(modelform_factory(Tag, fields="__all__")().fields), ["name"])

    @override_settings(SNOWMINT={"worker": 1})
    def test_a_setting_that_is_no_generator_is_reported(self):
        self.assertEqual([error.id for error in Tag.check()], ["snowmint.E002"])
        self.assertRaisesMessage(ImproperlyConfigured, "settings.SNOWMINT", Tag().save)


class StockSerializer(TestCase):
    class Serializer(serializers.ModelSerializer):
        class Meta:
            model = Customer
            fields = "__all__"

    def test_it_keeps_its_output(self):
        customer = Customer.objects.create(tweet=2**62 + 1)
        self.assertEqual(self.Serializer(customer).data, {"id": customer.pk, "tweet": 2**62 + 1})

    def test_it_refuses_an_impossible_id(self):
        for tweet in (-5, 2**63, 10**25):
            self.assertFalse(self.Serializer(data={"tweet": tweet}).is_valid())


class DeclaredRelations(TestCase):
    class Serializer(ModelSerializer):
        customer = serializers.SlugRelatedField(slug_field="id", read_only=True)
        names = serializers.SlugRelatedField(source="tags", slug_field="name", many=True, read_only=True)
        keys = serializers.PrimaryKeyRelatedField(source="tags.all", many=True, read_only=True)

        class Meta:
            model = Order
            fields = ["customer", "names", "keys"]

    def test_those_that_show_an_id_show_it_as_text(self):
        order = Order.objects.create(customer=Customer.objects.create())
        tag = order.tags.create(name="tea")
        expected = {"customer": str(order.customer_id), "names": ["tea"], "keys": [str(tag.pk)]}
        self.assertEqual(self.Serializer(order).data, expected)
