"""After an insert that fails or meets a conflict, each of the manual's models is as it would be with a stock key."""

import re
from types import SimpleNamespace

import pytest
import sqlalchemy as sa
import sqlmodel
from frameworks.recipes import recipes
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


@pytest.mark.parametrize("engine", ["postgres", "mysql"], indirect=True)
@pytest.mark.parametrize("updating", [False, True], ids=["do nothing", "do update"])
@pytest.mark.parametrize("name", ["taken", "free"])
def test_an_upsert_reports_the_stored_key_or_none(engine, models, name, updating):
    statement = upsert(engine, models.ours, updating)
    with orm.Session(engine) as session:
        for result in (
            session.execute(statement.values(name=name)),
            session.connection().execute(statement, {"name": name}),
        ):
            [key] = result.inserted_primary_key or [None]
            assert key is None or names_by_key(session, models.ours)[key] == name
            assert key is not None or not updating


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


def test_an_upsert_from_a_select_is_refused_and_its_way_out_keeps_every_row(engine, models):
    statement = upsert(engine, models.ours)
    query = sa.select(models.stock.name).where(models.stock.id > 0)
    with engine.connect() as connection:
        connection.execute(sa.insert(models.stock), [{"name": "a"}, {"name": "b"}])
        with pytest.raises(SnowmintError, match="same ID in ours.id") as caught:
            connection.execute(statement.from_select(["name"], query))
        assert caught.value.code == "invalid_option"
        way_out = str(caught.value).split("and run ")[1]
        exec(way_out, {"connection": connection, "upsert": statement, "query": query})
        assert sorted(names_by_key(connection, models.ours).values()) == ["a", "b", "taken"]
