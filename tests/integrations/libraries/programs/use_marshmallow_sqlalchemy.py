import os

import sqlalchemy as sa
from snowmint.sqlalchemy import SnowflakeType
from sqlalchemy.orm import DeclarativeBase, Mapped, Session, mapped_column, relationship

ID = 175928847299117063


class Base(DeclarativeBase):
    pass


class Customer(Base):
    __tablename__ = "customers"
    id: Mapped[int] = mapped_column(SnowflakeType, primary_key=True)


class Order(Base):
    __tablename__ = "orders"
    id: Mapped[int] = mapped_column(SnowflakeType, primary_key=True)
    tweet: Mapped[int | None] = mapped_column(SnowflakeType)
    customer_id: Mapped[int] = mapped_column(sa.ForeignKey("customers.id"))
    customer: Mapped[Customer] = relationship()


engine = sa.create_engine("sqlite://")
Base.metadata.create_all(engine)
session = Session(engine)
session.add(order := Order(id=ID, tweet=ID + 1, customer=Customer(id=ID + 2)))
session.commit()

# An application may import these long after its models.
from marshmallow import fields  # noqa: E402, F401
from marshmallow_sqlalchemy import SQLAlchemyAutoSchema  # noqa: E402


class CustomerSchema(SQLAlchemyAutoSchema):
    class Meta:
        model = Customer
        load_instance = True


class OrderSchema(SQLAlchemyAutoSchema):
    exec(os.environ["DOCUMENTED_LINE"])

    class Meta:
        model = Order
        include_fk = include_relationships = load_instance = True


schema = OrderSchema(session=session)
dumped = schema.dump(order)
assert dumped == {"id": str(ID), "tweet": str(ID + 1), "customer_id": str(ID + 2), "customer": str(ID + 2)}, dumped
del dumped["customer"]
assert schema.load({**dumped, "tweet": str(ID + 3)}) is order
assert (order.tweet, order.customer.id) == (ID + 3, ID + 2)
assert schema.dump(schema.load({**dumped, "tweet": None}))["tweet"] is None
for bad in float(ID), "tea", -1:
    assert list(schema.validate({**dumped, "tweet": bad})) == ["tweet"]
