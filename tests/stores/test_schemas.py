"""On PostgreSQL every client of one URL uses one table, whatever a pooler does to the search path."""

import re
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest
from harness import children
from harness.fleet import FOREVER_MS, Fleet, command_line
from harness.servers import PASSWORD, running

TABLES = ["leaf_alloc", "snowmint_leases"]


@pytest.fixture(scope="module")
def dropping_pooler():
    with running("pgbouncer", drops_options=True) as pooler:
        yield pooler


@pytest.fixture
def pooler(dropping_pooler):
    """A pooler that drops `options`, with new server connections to a database that has only empty schemas."""
    dropping_pooler.restart()
    dropping_pooler.wipe()
    dropping_pooler.backend.sql("CREATE SCHEMA ids; CREATE SCHEMA tenant1; CREATE SCHEMA preset")
    return dropping_pooler


@pytest.fixture
def fleet(pooler, tmp_path):
    with Fleet(pooler, tmp_path) as fleet:
        yield fleet
    fleet.assert_promises_kept()


def through(pooler, database):
    return pooler.url.removesuffix("ids") + database


def schemas(server):
    """The schemas that have both tables. None may have only one."""
    query = "SELECT schemaname FROM pg_tables WHERE tablename = '{}' ORDER BY 1"
    segments, leases = (server.sql(query.format(table)).splitlines() for table in TABLES)
    assert segments == leases
    return leases


def furnish(fleet, url, start=1):
    fleet.init(url=url)
    fleet.create_tag(start=start, url=url)


def first_id(fleet, url):
    """A new process's first integer. It also takes a lease, for which it would wait in a new table."""
    holder = fleet.lease("python", url=url)
    holder.take()
    assert "since it is new" not in holder.stderr
    return fleet.segments("python", url=url).take()[0]


def refusals(fleet, url):
    return [
        start("python", url=url, timeout_ms=FOREVER_MS).refusal().message for start in (fleet.lease, fleet.segments)
    ]


def test_a_search_path_that_another_client_left_behind_moves_no_table(fleet, pooler):
    url = through(pooler, "shared")
    furnish(fleet, url)
    pooler.sql("SET search_path = tenant1", "shared")
    fleet.init(url=url)
    assert first_id(fleet, url) == 1
    assert schemas(pooler) == ["public"]
    assert pooler.sql("SHOW search_path", "shared") == "tenant1"


def test_tables_are_not_made_on_a_search_path_that_another_client_left_behind(fleet, pooler):
    pooler.sql("SET search_path = tenant1", "shared")
    furnish(fleet, through(pooler, "shared"))
    assert schemas(pooler) == ["public"]


def test_a_changed_search_path_that_leads_to_a_second_table_is_refused_but_not_by_those_who_found_the_first(
    fleet, pooler
):
    url = through(pooler, "shared")
    furnish(fleet, url)
    holder = fleet.segments("python", url=url)
    holder.take()
    furnish(fleet, pooler.backend.url_with(options="-csearch_path=tenant1"), start=10**9)
    pooler.restart()
    pooler.sql("SET search_path = tenant1", "shared")
    assert holder.take(1000).tolist() == list(range(2, 1002))
    for message in refusals(fleet, url):
        assert '"public", "tenant1"' in message
        assert "schema=NAME" in message


def test_a_search_path_that_the_pooler_sets_for_everyone_is_followed_to_the_only_table(fleet, pooler):
    furnish(fleet, pooler.backend.url_with(options="-csearch_path=preset"))
    assert first_id(fleet, through(pooler, "preset")) == 1
    assert schemas(pooler) == ["preset"]


def test_options_hold_behind_a_pooler_that_drops_them(fleet, pooler):
    options = "-csearch_path=absent,IDS,public"
    furnish(fleet, pooler.url_with(options=options))
    assert schemas(pooler) == ["ids"]
    assert first_id(fleet, pooler.backend.url_with(options=options)) == 1
    assert first_id(fleet, pooler.url_with(options=options)) > 1


def test_a_table_that_only_dropped_options_lead_to_is_refused_until_the_url_names_its_schema(fleet, pooler):
    furnish(fleet, pooler.url)
    url = pooler.url_with(options="-csearch_path=ids")
    [pasted] = {re.search(r"add (\S+) to every client's URL", message)[1] for message in refusals(fleet, url)}
    assert first_id(fleet, f"{url}&{pasted}") == 1
    assert schemas(pooler) == ["public"]


def test_dropped_options_are_refused_when_their_path_and_the_default_one_both_have_a_table(fleet, pooler):
    furnish(fleet, pooler.url)
    furnish(fleet, pooler.backend.url_with(options="-csearch_path=ids"))
    for message in refusals(fleet, pooler.url_with(options="-csearch_path=ids")):
        assert '"ids", "public"' in message
        assert "schema=NAME" in message


def test_a_pooler_that_refuses_options_is_spared_a_search_path_but_no_other_setting(fleet_on):
    fleet = fleet_on("pgbouncer")
    fleet.server.wipe()
    fleet.server.sql("CREATE SCHEMA ids")
    furnish(fleet, fleet.server.url, start=500)
    url = fleet.server.url_with(options="-c search_path=ids")
    furnish(fleet, url)
    assert first_id(fleet, url) == 1
    assert schemas(fleet.server) == ["ids", "public"]
    for message in refusals(fleet, fleet.server.url_with(options="-c search_path=ids -c synchronous_commit=on")):
        assert "ALTER ROLE" in message


def test_a_table_in_another_schema_is_not_made_again_unless_a_schema_is_named(fleet, pooler):
    furnish(fleet, pooler.backend.url_with(options="-csearch_path=ids"))
    for url in (pooler.url, pooler.backend.url_with(options="-csearch_path=$user,public")):
        with pytest.raises(AssertionError, match="schema=NAME"):
            fleet.init(url=url)
        for message in refusals(fleet, url):
            assert '"ids"' in message
    assert schemas(pooler) == ["ids"]
    furnish(fleet, pooler.url_with(schema="public", options="-csearch_path=ids"))
    assert schemas(pooler) == ["ids", "public"]


def test_of_several_tables_the_first_on_the_roles_path_is_used(fleet, pooler):
    server = pooler.backend
    furnish(fleet, server.url)
    server.sql(f"CREATE SCHEMA {server.user}")
    assert first_id(fleet, server.url) == 1
    furnish(fleet, server.url_with(options=f"-csearch_path={server.user}"), start=5000)
    assert first_id(fleet, server.url) == 5000


def test_a_table_that_is_moved_away_is_not_made_again(fleet, pooler):
    furnish(fleet, pooler.url)
    holder = fleet.lease("python", timeout_ms=2000).stream()
    fleet.wait_for_ids(holder)
    pooler.sql("; ".join(f"ALTER TABLE {table} SET SCHEMA ids" for table in TABLES))
    fleet.wait_until(lambda: holder.refusals)
    assert schemas(pooler) == ["ids"]


def test_roles_with_different_paths_that_race_make_one_table(pooler):
    server = pooler.backend
    roles = [f"racer{number}" for number in range(4)]
    for role in roles:
        server.administer(f"CREATE ROLE {role} LOGIN PASSWORD '{PASSWORD}'; GRANT {role} TO {server.user}")
        server.administer(f"ALTER ROLE {role} SET default_transaction_isolation = serializable")
        server.sql(f"CREATE SCHEMA {role} AUTHORIZATION {role}")

    def init(role):
        command = command_line("lease", "init", "--assume-new", server.url_with(user=role))
        return subprocess.run(command, capture_output=True, timeout=children.PATIENCE_S).returncode

    try:
        with ThreadPoolExecutor() as threads:
            assert sorted(threads.map(init, roles)) == [0, 1, 1, 1]
        assert server.sql("SELECT count(*) FROM pg_tables WHERE tablename = 'snowmint_leases'") == "1"
    finally:
        server.sql(f"DROP SCHEMA {', '.join(roles)} CASCADE")


@pytest.mark.parametrize("named_by", ["schema", "role"])
def test_a_schemas_name_is_only_a_name(fleet, pooler, named_by):
    server, name = pooler.backend, """Who?"';$1$$\\{table}"""
    quoted = '"' + name.replace('"', '""') + '"'
    server.sql(f"CREATE SCHEMA {quoted}")
    url = server.url_with(schema=name) if named_by == "schema" else server.url
    try:
        if named_by == "role":
            server.sql(f"ALTER ROLE {server.user} SET search_path = {quoted}")
        furnish(fleet, url)
        assert first_id(fleet, url) == 1
        assert schemas(server) == [name]
    finally:
        server.sql(f"ALTER ROLE {server.user} RESET search_path")


def test_a_schema_that_does_not_exist_is_named(fleet, pooler):
    with pytest.raises(AssertionError, match='"absent".*create the schema'):
        fleet.init(url=pooler.url_with(schema="absent"))
