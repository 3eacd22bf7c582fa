"""Polling a PostgreSQL table for new rows while IDs commit out of order."""

import pytest
import sqlalchemy as sa
from integrations.recipes import recipes
from snowmint import IdGenerator

ids = IdGenerator("standard", {"worker": 1}, state="process")
PREPARE, POLL = recipes("sql.md", "Polling for new rows")


@pytest.fixture
def engine(servers):
    server = servers["postgres"]
    server.sql("CREATE TABLE orders (id bigint PRIMARY KEY)")
    engine = sa.create_engine(sa.make_url(server.url).set(drivername="postgresql+psycopg"))
    yield engine
    engine.dispose()
    server.wipe()


def insert(connection, *keys):
    connection.execute(sa.text("INSERT INTO orders (id) VALUES (:id)"), [{"id": key} for key in keys])


class Consumer:
    def __init__(self, engine, query):
        self.engine, self.query, self.last, self.seen = engine, sa.text(query), {"xact": "0", "id": -1}, []

    def catch_up(self):
        with self.engine.connect() as connection:
            while rows := connection.execute(self.query, self.last).mappings().all():
                self.seen += [row["id"] for row in rows]
                self.last = dict(rows[-1])


@pytest.mark.parametrize("late_writer_starts", ["first", "last"])
def test_polling_by_id_loses_a_late_row_and_the_recipe_loses_none(engine, late_writer_starts):
    # More rows than a page holds share one transaction.
    existing, late, *prompt = [ids.next() for _ in range(252)]
    with engine.begin() as connection:
        insert(connection, existing)
        connection.exec_driver_sql(PREPARE)
    by_id, by_recipe = Consumer(engine, "SELECT * FROM orders WHERE id > :id ORDER BY id"), Consumer(engine, POLL)

    with engine.begin() as held_open:
        if late_writer_starts == "first":
            insert(held_open, late)
        with engine.begin() as connection:
            insert(connection, *prompt)
        if late_writer_starts == "last":
            insert(held_open, late)
        by_id.catch_up()
        by_recipe.catch_up()
    by_id.catch_up()
    by_recipe.catch_up()

    assert by_id.seen == [existing, *prompt]
    assert sorted(by_recipe.seen) == [existing, late, *prompt]
