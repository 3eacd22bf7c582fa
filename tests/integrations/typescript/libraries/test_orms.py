"""The TypeScript page's recipes for ORMs. Each program has checks of its own."""

import pytest
from harness import children
from integrations.typescript.typescript_page import TABLES, assert_stored

ODD = 175928847299117063
on_sql = pytest.mark.parametrize("database", ["postgres", "oracle_mysql", "mysql"], indirect=True)
# MariaDB can't run Kysely's subqueries.
on_postgres_and_mysql = pytest.mark.parametrize("database", ["postgres", "oracle_mysql"], indirect=True)
on_mongodb = pytest.mark.parametrize("database", ["mongodb"], indirect=True)


@on_postgres_and_mysql
def test_kysely_keeps_ids_as_text_at_any_depth(run, database):
    database.sql(TABLES)
    assert_stored(run("use-kysely"), database)


def test_without_the_pages_pool_kysely_rounds_a_nested_id_and_exact_refuses_it(run, database):
    database.sql(f"{TABLES} INSERT INTO orders VALUES ({ODD}, NULL, 'tea')")
    assert run("forget-the-pool").split() == [str(int(float(ODD))), "unsafe_number"]


@on_sql
def test_typeorm_keeps_ids_as_text(run, database):
    assert_stored(run("use-typeorm"), database)


@on_sql
def test_sequelize_keeps_ids_as_text(run, database):
    assert_stored(run("use-sequelize"), database)


def test_prisma_keeps_ids_exact_and_sends_them_as_text(run, folder, env, database):
    prisma = children.program(folder.parent / "node_modules" / "prisma" / "build" / "index.js")
    # Without this variable, the command reports its use and looks for updates.
    options = {"cwd": folder, "env": {"CHECKPOINT_DISABLE": "1", **env}}
    children.run([*prisma, "generate"], **options)
    diff = ["migrate", "diff", "--from-empty", "--to-schema-datamodel=.", "--script"]
    database.sql(children.run([*prisma, *diff], **options))
    assert_stored(run("use-prisma"), database, '"Order"')


@on_mongodb
def test_mongoose_stores_64_bit_integers_and_sends_text(run):
    keys = [int(key) for key in run("use-mongoose").split()]
    assert len(set(keys)) == 100
    assert any(int(float(key)) != key for key in keys), "no ID here could be rounded"


@on_mongodb
def test_mongoose_takes_each_maker_as_a_default(run):
    assert run("mongoose-defaults").split() == ["uuid7", "uuid4", "ulid", "nanoid", "objectId"]


def test_mikro_orm_takes_each_maker_as_on_create(run, database):
    assert_stored(run("use-mikro-orm"), database)
