from project import TWEET, Customer, Order, customer, order

# isort: split
import graphene
from graphene_django import DjangoListField, DjangoObjectType
from graphene_django.filter import DjangoFilterConnectionField


class CustomerType(DjangoObjectType):
    class Meta:
        model = Customer
        fields = ["id", "public_id"]


class OrderType(DjangoObjectType):
    class Meta:
        model = Order
        fields = ["id", "tweet", "customer"]
        filter_fields = ["tweet"]
        use_connection = True


class Query(graphene.ObjectType):
    orders = DjangoListField(OrderType)
    search = DjangoFilterConnectionField(OrderType)


schema = graphene.Schema(Query)
result = schema.execute("{ orders { id tweet customer { id publicId } } }")
buyer = {"id": str(customer.pk), "publicId": customer.public_id}
expected = {"id": str(order.pk), "tweet": str(TWEET), "customer": buyer}
assert result.data == {"orders": [expected]}, result
for tweet, edges in (TWEET, [{"node": {"id": str(order.pk)}}]), (TWEET + 1, []):
    result = schema.execute(f'{{ search(tweet: "{tweet}") {{ edges {{ node {{ id }} }} }} }}')
    assert result.data == {"search": {"edges": edges}}, result
