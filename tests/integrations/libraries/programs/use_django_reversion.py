from project import TWEET, Customer, Line, Order, customer, line, order

# isort: split
import reversion
from reversion.models import Version

for model in Customer, Order, Line:
    reversion.register(model)
with reversion.create_revision():
    for row in customer, order, line:
        row.save()
Customer.objects.all().delete()
Version.objects.get_deleted(Order).get().revision.revert()
stored = Line.objects.values_list("pk", "order", "order__tweet", "order__customer", "readers").get()
assert stored == (line.pk, order.pk, TWEET, customer.pk, customer.pk)
