import os

from project import TWEET, Customer, Line, Order, customer, line, order

# isort: split
from depot.models import Member
from django.utils import timezone
from simple_history.utils import bulk_create_with_history

order.tweet = TWEET + 1
order.save()
new, old = order.history.all()
assert (old.id, old.tweet, old.customer_id) == (order.pk, TWEET, customer.pk)
assert [(change.old, change.new) for change in new.diff_against(old).changes] == [(TWEET, TWEET + 1)]
assert Line.history.values_list("id", "order").get() == (line.pk, order.pk)
assert customer.history.as_of(timezone.now()).pk == customer.pk

for model, values in (Customer, {}), (Order, {"tweet": TWEET, "customer": customer}):
    for row in bulk_create_with_history([model(**values), model(**values)], model):
        assert row.history.get().id == row.pk > 2**53

customer.name = "Grace"
customer.save()
customer.history.earliest().instance.save()
assert Customer.objects.get(pk=customer.pk).name == "Ada"
exec(os.environ["DOCUMENTED_LINE"], {"record": old})
assert Order.objects.get(pk=order.pk).tweet == TWEET

# A record has the public ID of its row, and is found by it when the row is gone.
for model in Customer, Member:
    row = model.objects.create()
    key, text = row.pk, row.public_id
    assert row.history.most_recent().public_id == text
    row.delete()
    records = model.history.filter(public_id=text)
    assert [(each.id, each.public_id, each.instance.public_id) for each in records] == [(key, text, text)] * 2
