"""After an insert that fails or meets a conflict, each of the manual's models is as it would be with a stock key."""

import re
from types import SimpleNamespace

import pytest
import sqlalchemy as sa
import sqlmodel
from integrations.recipes import recipes
from snowmint import IdGenerator, SnowmintError
from snowmint.pydantic import SnowflakeId
from snowmint.sqlalchemy import SnowflakeType
from sqlalchemy import orm
from sqlalchemy.dialects import mysql, postgresql, sqlite

DRIVERS = {"sqlite": "sqlite", "postgres": "postgresql+psycopg", "mysql": "mysql+pymysql"}
# For each heading of the manual: its stock key, and a model around a key.
MODELS = {
    "SQLAlchemy": (
        "id: Mapped[int] = mapped_column(primary_key=True)",
        """
class Base(orm.DeclarativeBase): pass
class Tag(Base):
    __tablename__ = {table!r}
    {key}
    name: Mapped[str] = mapped_column(sa.String(20), unique=True)
""",
    ),
    "Dataclasses": (
        "id: Mapped[int] = mapped_column(primary_key=True, init=False)",
        """
class Base(orm.MappedAsDataclass, orm.DeclarativeBase): pass
class Tag(Base):
    __tablename__ = {table!r}
    {key}
    name: Mapped[str] = mapped_column(sa.String(20), unique=True)
""",
    ),
    "SQLModel": (
        "id: int | None = Field(default=None, primary_key=True)",
        """
class Base(sqlmodel.SQLModel, registry=orm.registry()): pass
class Tag(Base, table=True):
    __tablename__ = {table!r}
    {key}
    name: str = Field(unique=True)
""",
    ),
}


@pytest.fixture(params=DRIVERS)
def engine(request, servers):
    server = servers[request.param]
    url = f"sqlite:///{server.file}" if request.param == "sqlite" else server.url
    engine = sa.create_engine(sa.make_url(url).set(drivername=DRIVERS[request.param]))
    yield engine
    engine.dispose()
    server.wipe()


@pytest.fixture
def repeats():
    """A test puts a stored key here, to play a second machine that has the same worker."""
    return []


@pytest.fixture(params=MODELS)
def models(request, engine, repeats):
    """A model with a stock key and one with the manual's. Each has one row, named "taken"."""
    generator = IdGenerator("standard", {"worker": 731})
    ids = SimpleNamespace(next=lambda: repeats.pop() if repeats else generator.next())
    names = {"sa": sa, "orm": orm, "Mapped": orm.Mapped, "mapped_column": orm.mapped_column, "ids": ids}
    names |= {"sqlmodel": sqlmodel, "Field": sqlmodel.Field, "SnowflakeId": SnowflakeId, "SnowflakeType": SnowflakeType}
    stock_key, source = MODELS[request.param]
    [our_key] = re.findall(r"^    (id: .*)", recipes("frameworks.md", request.param)[0], re.MULTILINE)

    def define(table, key):
        exec(source.format(table=table, key=key), scope := {"__name__": __name__, **names})
        model = scope["Tag"]
        model.__table__.create(engine)
        with orm.Session(engine) as session, session.begin():
            session.add(model(name="taken"))
        return model

    return SimpleNamespace(stock=define("stock", stock_key), ours=define("ours", our_key))


def names_by_key(session, model):
    return {key: name for key, name in session.execute(sa.select(model.id, model.name))}


def left(session, tag):
    """The row that an object's key leads to, and all the rows."""
    names = names_by_key(session, type(tag))
    return tag.id and names.get(tag.id, "no row"), sorted(names.values())


def upsert(engine, model, updating=False):
    if engine.name == "mysql":
        return mysql.insert(model).on_duplicate_key_update(name=model.name)
    insert = (postgresql if engine.name == "postgresql" else sqlite).insert(model)
    if updating:
        return insert.on_conflict_do_update(index_elements=["name"], set_={"name": insert.excluded.name})
    return insert.on_conflict_do_nothing()


@pytest.mark.parametrize("retry", ["add", "merge"])
@pytest.mark.parametrize("nested", [False, True], ids=["transaction", "savepoint"])
def test_a_failed_flush_and_its_retry_leave_what_a_stock_key_does(engine, models, nested, retry):
    def play(model):
        with orm.Session(engine) as session:
            tag = model(name="taken")
            with pytest.raises(sa.exc.IntegrityError), session.begin_nested() if nested else session.begin():
                session.add(tag)
            failed = left(session, tag)
            tag.name = "free"
            getattr(session, retry)(tag)
            session.commit()
            return failed, left(session, tag)

    assert play(models.ours) == play(models.stock)


@pytest.mark.parametrize("retry", ["add", "merge"])
@pytest.mark.parametrize("others", [0, 3], ids=["alone", "in a batch"])
def test_the_retry_of_a_repeated_key_inserts(engine, models, repeats, others, retry):
    with orm.Session(engine) as session:
        repeats.extend(names_by_key(session, models.ours))
        names = ["loser", *(f"other {number}" for number in range(others))]
        session.add_all(tags := [models.ours(name=name) for name in names])
        with pytest.raises(sa.exc.IntegrityError):
            session.commit()
        session.rollback()
        for tag in tags:
            getattr(session, retry)(tag)
        session.commit()
        assert sorted(names_by_key(session, models.ours).values()) == [*names, "taken"]


def test_an_upsert_reports_a_given_key_as_with_a_stock_key(engine, models):
    def play(model):
        with engine.begin() as connection:
            statement = upsert(engine, model).values(id=7, name="seven")
            return [connection.execute(statement).inserted_primary_key for _ in range(2)]

    assert play(models.ours) == play(models.stock)


@pytest.mark.parametrize("engine", ["postgres"], indirect=True)
def test_an_upsert_needs_no_right_but_insert(engine, models):
    with engine.connect() as connection:
        connection.exec_driver_sql("REVOKE SELECT ON ours FROM CURRENT_USER")
        connection.execute(upsert(engine, models.ours).values(name="free"))
        connection.exec_driver_sql("GRANT SELECT ON ours TO CURRENT_USER")
        assert sorted(names_by_key(connection, models.ours).values()) == ["free", "taken"]


def test_an_upsert_counts_its_rows_as_with_a_stock_key(engine, models):
    def play(model):
        statement = upsert(engine, model).execution_options(preserve_rowcount=True)
        rows = [{"name": "taken"}, {"name": "a"}, {"id": 99, "name": "b"}, [{"name": "c"}, {"name": "d"}]]
        statements = [*map(statement.values, rows), statement.values(name="e").inline()]
        with engine.begin() as connection:
            return [connection.execute(each).rowcount for each in statements]

    assert play(models.ours) == play(models.stock)


def test_an_upsert_of_many_rows_and_one_that_returns_objects(engine, models):
    statement = upsert(engine, models.ours)
    with orm.Session(engine) as session:
        session.execute(statement.values([{"name": "a"}, {"name": "b"}]))
        session.execute(statement, [{"name": "c"}])
        session.execute(statement, [{"name": "d"}, {"name": "taken"}])
        assert sorted(names_by_key(session, models.ours).values()) == [*"abcd", "taken"]
        tag = session.scalars(upsert(engine, models.ours, True).values(name="taken").returning(models.ours)).one()
        assert left(session, tag)[0] == "taken"


def assert_refused_and_take_the_way_out(connection, insert, query, around=lambda statement: statement):
    with pytest.raises(SnowmintError, match=f"same ID in {insert.table.name}.id") as caught:
        connection.execute(around(insert.from_select(["name"], query)))
    assert caught.value.code == "invalid_option"
    exec(str(caught.value).split("`")[1], {"connection": connection, "insert": insert, "query": query})


@pytest.mark.parametrize(
    ("engine", "form"),
    [
        *((name, form) for name in DRIVERS for form in ("plain", "upsert")),
        *[("mysql", "IGNORE"), ("sqlite", "OR IGNORE"), ("sqlite", "OR REPLACE"), ("postgres", "cte")],
    ],
    indirect=["engine"],
)
def test_an_insert_from_a_select_is_refused_and_its_way_out_keeps_every_row(engine, models, form):
    insert = upsert(engine, models.ours) if form in ("upsert", "cte") else sa.insert(models.ours)
    if form.isupper():
        insert = insert.prefix_with(form)
    query = sa.select(models.stock.name.label("title")).where(models.stock.name != "taken")

    def around(statement):
        return sa.select(statement.returning(models.ours.id).cte()) if form == "cte" else statement

    with engine.connect() as connection:
        connection.execute(sa.insert(models.stock), [{"name": "a"}, {"name": "b"}])
        assert_refused_and_take_the_way_out(connection, insert, query, around)
        assert sorted(names_by_key(connection, models.ours).values()) == ["a", "b", "taken"]


@pytest.fixture
def events(engine):
    """A table whose IDs are not unique, so that the database would let one repeat."""
    ids = IdGenerator("standard", {"worker": 731})
    columns = [sa.Column("id", SnowflakeType, default=ids.next), sa.Column("name", sa.String(20))]
    table = sa.Table("events", sa.MetaData(), *columns)
    table.create(engine)
    return table


@pytest.mark.parametrize("names", ["", "abc"], ids=["no rows", "three rows"])
def test_a_select_into_a_column_that_is_not_unique_is_refused_too(engine, events, names):
    with engine.connect() as connection:
        for name in names:
            connection.execute(events.insert(), {"name": name})
        assert_refused_and_take_the_way_out(connection, events.insert(), sa.select(events.c.name))
        assert len(set(connection.scalars(sa.select(events.c.id)))) == 2 * len(names)


@pytest.mark.parametrize("engine", ["postgres"], indirect=True)
def test_a_select_may_supply_ids_that_a_nested_insert_made(engine, events):
    copies = events.to_metadata(events.metadata, name="copies")
    copies.create(engine)
    made = events.insert().values(name="a").returning(events).cte()
    with engine.connect() as connection:
        connection.execute(copies.insert().from_select(["id", "name"], sa.select(made)))
        assert connection.execute(sa.select(copies)).one() == connection.execute(sa.select(events)).one()
