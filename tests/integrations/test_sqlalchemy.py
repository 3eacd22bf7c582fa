"""The column type, in Core, the ORM and Alembic."""

import pickle

import pytest
import snowmint
import sqlalchemy as sa
from alembic.autogenerate import compare_metadata, produce_migrations, render_python_code
from alembic.migration import MigrationContext
from alembic.operations import Operations
from snowmint import IdGenerator, SnowmintError
from snowmint.sqlalchemy import SnowflakeType
from sqlalchemy.orm import DeclarativeBase, Mapped, Session, mapped_column, relationship

# A double can't hold it.
ID = 175928847299117063

ids = IdGenerator("standard", {"worker": 731}, state="process")


class Base(DeclarativeBase):
    pass


class Order(Base):
    __tablename__ = "orders"
    id: Mapped[int] = mapped_column(SnowflakeType, primary_key=True, default=ids.next)
    tweet: Mapped[int | None] = mapped_column(SnowflakeType)
    lines: Mapped[list["Line"]] = relationship()


class Line(Base):
    __tablename__ = "lines"
    id: Mapped[int] = mapped_column(SnowflakeType, primary_key=True, default=ids.next)
    order_id = mapped_column(sa.ForeignKey("orders.id"))


orders = Order.__table__


@pytest.fixture(params=["sqlite", "postgres"])
def empty(request, servers):
    """A connection whose work is rolled back."""
    if request.param == "sqlite":
        engine = sa.create_engine("sqlite://")
    else:
        engine = sa.create_engine(sa.make_url(servers["postgres"].url).set(drivername="postgresql+psycopg"))
    with engine.connect() as connection:
        yield connection
    engine.dispose()


@pytest.fixture
def connection(empty):
    Base.metadata.create_all(empty)
    return empty


def test_core_gives_each_row_its_own_id(connection):
    [first] = connection.execute(orders.insert()).inserted_primary_key
    connection.execute(orders.insert(), [{"tweet": None}] * 500)
    connection.execute(orders.insert().values([{"tweet": 1}, {"tweet": 2}]))
    stored = connection.scalars(sa.select(orders.c.id).order_by(orders.c.id)).all()
    assert (len(stored), stored[0]) == (503, first)
    assert {ids.layout.decode(id).fields["worker"] for id in stored} == {731}


def test_the_orm_fills_keys_and_foreign_keys(connection):
    with Session(connection) as session:
        order, loose = Order(lines=[Line(), Line()]), Line()
        session.add_all([order, loose])
        session.flush()
        session.expire_all()
        assert [line.order_id for line in order.lines] == [order.id] * 2
        assert loose.order_id is None
        assert session.get(Order, str(order.id)) is order


@pytest.mark.parametrize("value", [ID, str(ID)], ids=["int", "text"])
def test_an_int_or_text_keeps_every_digit(connection, value):
    connection.execute(orders.insert(), [{"id": value}, {"id": ID - 1}])
    for condition in (Order.id == value, Order.id >= value, Order.id.in_([value]), Order.id.between(value, value)):
        query = sa.select(Order.id).where(condition)
        assert connection.scalars(query).all() == [ID]
        assert str(ID) in str(query.compile(connection, compile_kwargs={"literal_binds": True}))


def test_bounds_may_pass_the_layouts_years(connection):
    connection.execute(orders.insert().values(id=2**63 - 1))
    low, high = ids.layout.bounds("2000-01-01", "3000-01-01")
    assert connection.scalars(sa.select(Order.id).where(Order.id >= low, Order.id < high)).all() == [2**63 - 1]
    assert connection.scalars(sa.select(Order.id).where(Order.id.between(low, high))).all() == [2**63 - 1]
    assert connection.scalars(sa.select(Order.id).where(Order.id > -1)).all() == [2**63 - 1]
    assert connection.scalars(sa.select(Order.id).where(Order.id >= high)).all() == []


@pytest.mark.parametrize(("value", "code"), [(float(ID), "unsafe_number"), ("tea", "invalid_id")])
def test_a_bad_id_never_reaches_the_database(connection, value, code):
    for statement in (
        orders.insert().values(id=value),
        orders.update().values(tweet=value),
        orders.select().where(Order.id < value),
        orders.select().where(Order.id.in_([1, value])),
        sa.select(Line).where(Line.order_id == value),
    ):
        with pytest.raises(sa.exc.StatementError) as caught:
            connection.execute(statement)
        assert isinstance(caught.value.orig, SnowmintError)
        assert caught.value.orig.code == code


NO_IDS = [-1, "-1", 2**63, 2**64, str(2**64), -(2**64), pytest.param("9" * 5000, id="5000 digits")]


@pytest.mark.parametrize("value", NO_IDS)
def test_a_number_that_is_no_id_matches_no_row(connection, value):
    stored = [0, ID, 2**63 - 1]
    connection.execute(orders.insert(), [{"id": id} for id in stored])

    def found(condition):
        return connection.scalars(sa.select(Order.id).where(condition).order_by(Order.id)).all()

    with Session(connection) as session:
        assert session.get(Order, value) is None
        assert session.get(Order, ID).id == ID
        assert session.query(Line).filter_by(order_id=value).all() == []
    assert found(Order.id == value) == []
    assert found(Order.id.in_([value, ID])) == [ID]
    assert found(Order.id != value) == found(Order.id.not_in([value])) == stored
    assert found(Order.id.is_distinct_from(value)) == stored
    below, above = ([], stored) if str(value).startswith("-") else (stored, [])
    assert (found(Order.id < value), found(Order.id >= value)) == (below, above)
    assert connection.execute(orders.delete().where(Order.id == value)).rowcount == 0


@pytest.mark.parametrize("value", [-1, "-1", 2**64, str(2**64)])
def test_a_number_that_is_no_id_is_never_stored(connection, value):
    named = sa.bindparam("key", type_=SnowflakeType)
    for statement, parameters in (
        (orders.insert(), {"id": value}),
        (orders.update().values(tweet=value), {}),
        (orders.update().where((Order.id == named) | (Order.id > 0)).values(tweet=named), {"key": value}),
        (orders.update().where(Order.id != value).values(tweet=value), {}),
    ):
        with pytest.raises(sa.exc.StatementError) as caught:
            connection.execute(statement, parameters)
        assert isinstance(caught.value.orig, SnowmintError)


def test_an_alembic_migration_makes_a_plain_bigint_and_then_finds_no_change(empty):
    context = MigrationContext.configure(empty, opts={"compare_type": True, "compare_server_default": True})
    code = render_python_code(produce_migrations(context, Base.metadata).upgrade_ops)
    assert "snowmint.sqlalchemy.SnowflakeType()" in code
    assert "731" not in code

    exec(f"if True:\n    {code}", {"op": Operations(context), "sa": sa, "snowmint": snowmint})
    assert compare_metadata(context, Base.metadata) == []
    key = sa.inspect(empty).get_columns("orders")[0]
    assert (str(key["type"]), key["default"]) == ("BIGINT", None)


def test_a_key_with_no_default_does_not_count_from_one(empty):
    table = sa.Table("bare", sa.MetaData(), sa.Column("id", SnowflakeType, primary_key=True))
    table.create(empty)
    with pytest.raises(sa.exc.IntegrityError):
        empty.execute(sa.text("INSERT INTO bare DEFAULT VALUES"))


def test_the_type_pickles_and_names_its_python_type():
    assert pickle.loads(pickle.dumps(SnowflakeType())).python_type is int
