from project import TWEET, Customer, Line, Order, customer, order

# isort: split
import tablib
from depot.models import KEYS
from import_export.formats.base_formats import CSV, JSON, XLSX
from import_export.resources import ModelResource, modelresource_factory
from import_export.widgets import ForeignKeyWidget
from snowmint import IdCodec

MODELS = [Customer, Order, Line]


def stored():
    return [list(model.objects.values()) for model in MODELS], list(Line.objects.values_list("readers"))


before = stored()
for kind in XLSX(), CSV(), JSON():
    resources = [modelresource_factory(model)() for model in MODELS]
    # The admin asks for native types in a spreadsheet.
    files = [kind.export_data(each.export(force_native_type=kind.is_binary())) for each in resources]
    tables = [kind.create_dataset(file) for file in files]
    count = 1 if kind.is_binary() else "1"
    expected = {"id": str(order.pk), "tweet": str(TWEET), "count": count, "customer": str(customer.pk)}
    assert tables[1].dict == [expected], tables[1].dict
    Customer.objects.all().delete()
    # The second time updates the rows.
    for resource, table in [*zip(resources, tables, strict=True)] * 2:
        resource.import_data(table, raise_errors=True)
    assert stored() == before

for rounded in float(TWEET), "1.75929E+17":
    for row in (rounded, TWEET, customer.pk), (order.pk, rounded, customer.pk), (order.pk, TWEET, rounded):
        result = resources[1].import_data(tablib.Dataset(row, headers=["id", "tweet", "customer"]))
        assert result.has_errors() or result.has_validation_errors(), row
        assert stored() == before

resources[1].import_data(tablib.Dataset(("", 5, customer.pk), headers=["id", "tweet", "customer"]), raise_errors=True)
assert Order.objects.get(tweet=5).pk > order.pk

# An export from before a change of key, with a row added by hand.
rows = (customer.pk, IdCodec("cus", KEYS[1]).encode(customer.pk), "Ada L."), ("", "", "Grace")
resources[0].import_data(tablib.Dataset(*rows, headers=["id", "public_id", "name"]), raise_errors=True)
assert [each.name for each in Customer.objects.order_by("pk")] == ["Ada L.", "Grace"]


class Declared(ModelResource):
    parent = ModelResource.DEFAULT_RESOURCE_FIELD(attribute="order", widget=ForeignKeyWidget(Order))

    class Meta:
        model = Line
        fields = ["parent", "order__tweet", "order__customer__id"]


assert Declared().export(force_native_type=True)[0] == (str(order.pk), str(TWEET), str(customer.pk))
