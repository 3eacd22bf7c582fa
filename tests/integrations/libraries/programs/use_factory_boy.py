from project import TWEET, Customer, Order

# isort: split
import factory


class CustomerFactory(factory.django.DjangoModelFactory):
    class Meta:
        model = Customer


class OrderFactory(factory.django.DjangoModelFactory):
    tweet = TWEET + 1
    customer = factory.SubFactory(CustomerFactory)

    class Meta:
        model = Order


made = {(order.pk, order.customer.pk) for order in OrderFactory.create_batch(3)}
assert len(made) == 3 and min(map(min, made)) > 2**53
assert set(Order.objects.filter(tweet=TWEET + 1).values_list("pk", "customer")) == made
