"""The TypeScript page's recipes for ORMs, on PostgreSQL. Each program has checks of its own."""

from harness import children
from integrations.typescript.typescript_page import TABLES, run_prisma
from snowmint import Layout


def assert_stores_what_it_prints(program, env, postgres, table, count):
    printed = sorted(map(int, children.run(children.program(program), env=env).split()))
    assert printed == [int(key) for key in postgres.sql(f'SELECT id FROM "{table}" ORDER BY id').split()]
    assert [Layout("standard").decode(key).fields["worker"] for key in printed] == [7] * count
    assert printed[0] > 2**53, "these IDs are too small to show rounding"
    column = f"table_name = '{table}' AND column_name = 'id'"
    described = f"SELECT data_type, column_default IS NULL FROM information_schema.columns WHERE {column}"
    assert postgres.sql(described) == "bigint\tt"


def test_drizzle_calls_the_unbound_method_for_each_row(project, env, postgres):
    postgres.sql(TABLES)
    assert_stores_what_it_prints(project / "use-drizzle.mjs", env, postgres, "orders", 100)


def test_prisma_gives_an_id_to_every_row_however_nested(project, env, postgres):
    postgres.sql(run_prisma(project, "migrate", "diff", "--from-empty", "--to-schema-datamodel=.", "--script", env=env))
    assert_stores_what_it_prints(project / "use-prisma.mjs", env, postgres, "Order", 22)


def test_sequelize_keeps_ids_as_text(project, env, postgres):
    assert_stores_what_it_prints(project / "use-sequelize.mjs", env, postgres, "orders", 100)
