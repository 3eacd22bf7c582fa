"""SQLModel's tables get 64-bit columns from the annotation alone."""

import sys

import pytest
import sqlalchemy as sa
from harness import children
from snowmint import IdGenerator
from snowmint.pydantic import SnowflakeId
from sqlmodel import Field, Relationship, Session, SQLModel, select

# A double can't hold it.
ID = 175928847299117063

ids = IdGenerator("standard", {"worker": 731}, state="process")


class Early(SQLModel, table=True):
    """Defined before the table that it refers to, and with a plain int."""

    id: int | None = Field(default=None, primary_key=True)
    basket_id: int = Field(foreign_key="basket.id")


class Keyed(SQLModel):
    id: SnowflakeId = Field(default_factory=ids.next, primary_key=True)


class Basket(Keyed, table=True):
    tweet: SnowflakeId | None = None
    quantity: int = 1
    items: list["Item"] = Relationship()


class Item(Keyed, table=True):
    basket_id: int | None = Field(default=None, foreign_key="basket.id")


@pytest.fixture(params=["sqlite", "postgres"])
def connection(request, servers):
    url = "sqlite://"
    if request.param == "postgres":
        url = sa.make_url(servers["postgres"].url).set(drivername="postgresql+psycopg")
    engine = sa.create_engine(url)
    with engine.connect() as connection:
        SQLModel.metadata.create_all(connection)
        yield connection
    engine.dispose()


def test_ids_and_foreign_keys_are_bigints_and_other_ints_are_left_alone(connection):
    tables = {table: sa.inspect(connection).get_columns(table) for table in ("early", "basket", "item")}
    narrow = {(table, each["name"]) for table in tables for each in tables[table] if str(each["type"]) != "BIGINT"}
    assert narrow == {("early", "id"), ("basket", "quantity")}
    assert tables["basket"][0]["default"] is None


def test_rows_keep_every_digit(connection):
    with Session(connection) as session:
        session.add(basket := Basket(tweet=ID, items=[Item()]))
        session.flush()
        session.add(Early(basket_id=basket.id))
        session.flush()
        session.expire_all()
        assert session.get(Basket, str(basket.id)) is basket
        assert basket.model_dump(mode="json") == {"id": str(basket.id), "tweet": str(ID), "quantity": 1}
        for model in (Early, Item):
            assert session.exec(select(model).where(model.basket_id == basket.id)).one().basket_id == basket.id


def test_the_order_of_imports_does_not_matter_and_pydantic_alone_loads_no_orm():
    program = """
import sys
from pydantic import TypeAdapter
from snowmint.pydantic import SnowflakeId
TypeAdapter(SnowflakeId)
print("sqlalchemy" in sys.modules)
from sqlmodel import Field, SQLModel
class Row(SQLModel, table=True):
    id: SnowflakeId | None = Field(default=None, primary_key=True)
print(Row.__table__.c.id.type)
"""
    assert children.run([sys.executable, "-c", program]).split() == ["False", "BIGINT"]
