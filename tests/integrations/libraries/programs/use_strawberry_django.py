import os

from project import TWEET, Customer, Order, customer, order

# isort: split
import strawberry
import strawberry_django
from snowmint.django import SnowflakeField  # noqa: F401

exec(os.environ["DOCUMENTED_LINE"])


@strawberry_django.type(Customer, fields=["id", "public_id"])
class CustomerType:
    pass


@strawberry_django.filter_type(Order)
class OrderFilter:
    tweet: strawberry.auto


@strawberry_django.type(Order, fields=["id", "tweet"], filters=OrderFilter)
class OrderType:
    customer: CustomerType


@strawberry_django.input(Order, fields=["tweet", "customer"])
class OrderInput:
    pass


@strawberry.type
class Query:
    orders: list[OrderType] = strawberry_django.field()


@strawberry.type
class Mutation:
    create: OrderType = strawberry_django.mutations.create(OrderInput)


schema = strawberry.Schema(Query, Mutation)
data = f'{{tweet: "{TWEET + 1}", customer: {{set: "{customer.pk}"}}}}'
result = schema.execute_sync(f"mutation {{ create(data: {data}) {{ tweet }} }}")
assert result.data == {"create": {"tweet": str(TWEET + 1)}}, result
result = schema.execute_sync(f'{{ orders(filters: {{tweet: "{TWEET}"}}) {{ id tweet customer {{ id publicId }} }} }}')
buyer = {"id": str(customer.pk), "publicId": customer.public_id}
expected = {"id": str(order.pk), "tweet": str(TWEET), "customer": buyer}
assert result.data == {"orders": [expected]}, result
