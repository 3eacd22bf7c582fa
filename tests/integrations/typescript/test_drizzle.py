"""The TypeScript page's recipes for drivers and Drizzle. MariaDB can't run Drizzle's relational queries."""

import json

import pytest
from harness import children
from harness.prerequisites import tool
from integrations.typescript.typescript_page import PAGE, TABLES, assert_stored

ODD = 175928847299117063
ROUNDED = int(float(ODD))
SOURCE_FLAG = "--harmony-json-parse-with-source"


def is_node_20():
    return children.run([tool("node"), "--version"]).startswith("v20.")


@pytest.mark.parametrize("database", ["postgres", "oracle_mysql"], indirect=True)
def test_ids_are_exact_text_in_joins_filters_and_relational_queries(project, env, database):
    database.sql(TABLES)
    assert f"`node {SOURCE_FLAG}`" in PAGE
    flags = [SOURCE_FLAG] if database.family == "mysql" and is_node_20() else []
    printed = children.run([tool("node"), *flags, project / database.family / "use-drizzle.mjs"], env=env)
    assert_stored(printed, database)


@pytest.mark.parametrize("database", ["oracle_mysql"], indirect=True)
def test_a_relational_query_on_mysql_is_refused_without_node_20s_flag(project, env, database):
    if not is_node_20():
        pytest.skip("later versions of Node need no flag")
    database.sql(TABLES)
    refusal = children.refusal_of(children.program(project / "mysql" / "use-drizzle.mjs"), env=env)
    assert "unsafe_number" in refusal
    assert "mapRelationalRow" in refusal


@pytest.mark.parametrize(
    ("database", "expected"),
    [
        ("postgres", [f"Drizzle's bigint: {ODD}", f"select: {ODD}", "with: unsafe_number"]),
        ("oracle_mysql", [f"Drizzle's bigint: {ROUNDED}", "select: unsafe_number", "with: unsafe_number"]),
    ],
    indirect=["database"],
    ids=["postgres", "oracle_mysql"],
)
def test_without_the_pages_pool_a_rounded_id_is_refused(project, env, database, expected):
    database.sql(f"{TABLES} INSERT INTO customers VALUES (1, 'Ada'); INSERT INTO orders VALUES ({ODD}, 1, 'tea')")
    printed = children.run(children.program(project / database.family / "forget-the-pool.mjs"), env=env)
    assert printed.splitlines() == expected


def test_the_json_parser_turns_large_integers_into_text_and_changes_nothing_else(project):
    large = [2**53, 2**53 + 1, ODD, 2**63 - 1]
    texts = [str(ODD), f'"{ODD}', f'\\", {ODD}, "', "\\", f"é\n{ODD}" * 100_000]
    others = [0, -5, 2**53 - 1, 0.12345678901234566, 1e300, -1.5e-300, True, False, None, {str(ODD): []}]
    document = json.dumps([[value, large] for value in texts + others])
    parsed = children.run(children.program(project / "postgres" / "parse-json.mjs"), stdin=document)
    assert json.loads(parsed) == [[value, [str(key) for key in large]] for value in texts + others]
