import os

from project import Line, ids

# isort: split
from model_bakery import baker
from snowmint.django import SnowflakeField  # noqa: F401

exec(os.environ["DOCUMENTED_LINE"])

made = set()
for line in baker.make(Line, _quantity=3, make_m2m=True):
    line = Line.objects.get(pk=line.pk)
    made |= {line.pk, line.order.pk, line.order.tweet, line.order.customer.pk}
assert len(made) == 12
assert {ids.layout.decode(id).fields["worker"] for id in made} == {1}
