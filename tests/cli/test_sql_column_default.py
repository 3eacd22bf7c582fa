"""`PREFIX_next()` on PostgreSQL never gives an ID twice."""

import contextlib
import subprocess
import time
import uuid
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psycopg
import pytest
from harness import servers as all_servers
from harness.servers.postgres import postgres_program
from harness.system_clock import SystemClock
from snowmint import Layout

# Eight IDs a millisecond, so that most ticks fill.
CRAMPED = "time:41,worker:10,sequence:3;tick=1ms;epoch=2026-01-01"
# So long a tick that many calls share one.
COARSE = "time:35,worker:10,sequence:18;tick=100ms;epoch=2020-01-01"
# No test outlasts a tick of this one.
GLACIAL = f"time:20,worker:10,sequence:33;tick=86400s;epoch={int(time.time()) - 90_000}s"
# What `snowmint sql postgresql --layout standard --field worker=7` printed while the word was the sequences' sum.
RELEASED = (Path(__file__).with_name("fixtures") / "postgresql-default-1.sql").read_text()
INSERT = "INSERT INTO orders SELECT FROM generate_series(1, %s)"


@pytest.fixture
def script(snowmint):
    def written(layout="standard", *flags, field="worker=7"):
        return snowmint("sql", "postgresql", "--layout", layout, "--field", field, *flags).text

    return written


@pytest.fixture
def schema():
    return f"s{uuid.uuid4().hex[:12]}"


@pytest.fixture
def connect(servers, schema):
    """Connects to a schema of this test's own. The account is no superuser."""
    with contextlib.ExitStack() as stack:

        def connected(**options):
            connection = psycopg.connect(servers["postgres"].url, **{"autocommit": True, **options})
            stack.enter_context(connection).execute(f"SET search_path = {schema}")
            return connection

        connected().execute(f"CREATE SCHEMA {schema}")
        yield connected
    servers["postgres"].sql(f"DROP SCHEMA {schema} CASCADE")


def with_table(connection, script):
    connection.execute(script)
    # With no key, a duplicate is there to be counted.
    connection.execute("CREATE TABLE orders (id bigint NOT NULL DEFAULT snowmint_next())")
    return connection


def one(connection, query):
    return connection.execute(query).fetchone()[0]


def distinct_count(connection):
    count, distinct = connection.execute("SELECT count(*), count(DISTINCT id) FROM orders").fetchone()
    assert distinct == count
    return count


def sequences(connection):
    query = "SELECT sequencename FROM pg_sequences WHERE schemaname = current_schema() ORDER BY 1"
    return [name for [name] in connection.execute(query) if name.startswith("snowmint_")]


def let_the_schema_shadow_built_in_functions(connection, schema):
    connection.execute(f"ALTER FUNCTION snowmint_next SET search_path = {schema}, pg_catalog")


def in_parallel(work, connections):
    with ThreadPoolExecutor(len(connections)) as pool:
        return list(pool.map(work, connections))


@contextlib.contextmanager
def on_a_fake_clock():
    with all_servers.running("postgres") as server:
        clock = SystemClock(server.folder)
        server.env = clock.env
        server.stop()
        server.start()
        yield server, clock


@pytest.mark.parametrize(
    ("spec", "field"), [("standard", "worker"), ("sonyflake", "machine"), ("seata", "worker"), ("js53", "worker")]
)
def test_an_id_has_its_field_and_the_time_of_the_call(connect, script, spec, field):
    connection, layout = connect(), Layout(spec)
    connection.execute(script(spec, field=f"{field}=7"))
    query = "SELECT clock_timestamp(), snowmint_next(), clock_timestamp() FROM generate_series(1, 3000)"
    rows = connection.execute(query).fetchall()
    for before, id, after in rows:
        decoded = layout.decode(id)
        assert decoded.fields[field] == 7
        assert (before - decoded.time).total_seconds() * 1e6 < layout.tick_us and decoded.time <= after
    ids = [id for _, id, _ in rows]
    assert ids == sorted(set(ids))


def test_slow_ids_spread_over_shards(connect, script):
    connection = connect()
    connection.execute(script())
    ids = "SELECT snowmint_next() AS id, pg_sleep(0.002) FROM generate_series(1, 80)"
    query = f"SELECT count(DISTINCT id % 4) FROM ({ids}) ids"
    assert one(connection, query) == 4


@pytest.mark.parametrize(("spec", "rows"), [("standard", 2000), (CRAMPED, 100)])
def test_many_clients_get_distinct_ids_and_none_from_the_future(connect, script, spec, rows):
    admin = with_table(connect(), script(spec))

    def insert(connection):
        for turn in range(100):
            connection.execute(INSERT, [1 if turn % 10 else rows])

    in_parallel(insert, [connect() for _ in range(8)])
    assert distinct_count(admin) == 8 * (90 + 10 * rows)
    assert one(admin, "SELECT snowmint_time(max(id)) <= clock_timestamp() FROM orders")


def test_clients_that_stall_at_every_step_get_distinct_ids(connect, script, schema):
    """Functions that shadow the built-in ones pause around them, which makes rare interleavings common."""
    admin = with_table(connect(), script(CRAMPED))
    for name, arguments, values in [
        ("pg_sequence_last_value", "regclass", "$1"),
        ("setval", "regclass, bigint", "$1, $2"),
    ]:
        admin.execute(f"""
            CREATE FUNCTION {name}({arguments}) RETURNS bigint LANGUAGE plpgsql AS $$ BEGIN
                PERFORM pg_sleep(0.004) WHERE random() < 0.15;
                RETURN pg_catalog.{name}({values});
            END $$""")

    let_the_schema_shadow_built_in_functions(admin, schema)
    in_parallel(lambda connection: connection.execute(INSERT, [60]), [connect() for _ in range(12)])
    assert distinct_count(admin) == 12 * 60


@pytest.mark.parametrize(
    "change",
    [
        "ALTER SEQUENCE {0} CACHE 100",
        "ALTER SEQUENCE {0} INCREMENT -1",
        "ALTER SEQUENCE {0} INCREMENT 1000000000 CYCLE",
        "ALTER SEQUENCE {0} RESTART",
        "SELECT setval('{0}', 1)",
        "SELECT setval('{0}', 1, false)",
        "SELECT setval('{0}', last_value - 5) FROM {0}",
        "SELECT nextval('{0}')",
    ],
)
@pytest.mark.parametrize("changed", [slice(0, 1), slice(1, 2), slice(0, 2)], ids=["base", "count", "both"])
def test_ids_stay_distinct_when_a_sequence_is_changed(connect, script, change, changed):
    admin = with_table(connect(), script(COARSE))
    clients, names = [connect() for _ in range(3)], sequences(admin)[changed]

    # As installed, the count has an increment that makes nextval fail.
    admin.execute(f"ALTER SEQUENCE {names[-1]} INCREMENT 1")

    def insert():
        for client in clients * 2:
            client.execute(INSERT, [30])

    for _ in range(3):
        insert()
        for name in names:
            admin.execute(change.format(name))
            # Two that go back by the same step at once are a restored copy, which only the clock keeps apart.
            if "last_value" in change:
                insert()
        insert()
        # The sessions stay open, with whatever they have cached.
        for name in names:
            admin.execute(f"ALTER SEQUENCE {name} CACHE 1 INCREMENT 1 NO CYCLE")
    assert distinct_count(admin) >= 6 * 180


def test_many_clients_get_distinct_ids_from_cached_sequences(connect, script):
    # A tick holds about as many IDs as a session caches.
    admin = with_table(connect(), script("time:41,worker:10,sequence:7;tick=1ms;epoch=2026-01-01"))
    for name in sequences(admin):
        admin.execute(f"ALTER SEQUENCE {name} CACHE 100")
    in_parallel(lambda client: [client.execute(INSERT, [30]) for _ in range(100)], [connect() for _ in range(8)])
    assert distinct_count(admin) == 8 * 100 * 30


@pytest.mark.parametrize(
    ("change", "cause"), [("SET UNLOGGED", "is unlogged"), ("MAXVALUE 50 CYCLE RESTART", "out of bounds")]
)
def test_a_setting_that_cannot_be_safe_is_refused_with_the_statement_that_undoes_it(connect, script, change, cause):
    connection = with_table(connect(), script(COARSE))
    connection.execute(INSERT, [100])
    for name in sequences(connection):
        connection.execute(f"ALTER SEQUENCE {name} {change}")
    with pytest.raises(psycopg.Error, match=f"snowmint: .*{cause}") as refusal:
        connection.execute(INSERT, [100])
    connection.execute(refusal.value.diag.message_hint)
    connection.execute(INSERT, [100])
    assert distinct_count(connection) == 200


def test_a_sequence_that_is_set_to_the_highest_key_is_refused_until_the_worker_changes(connect, script):
    connection = with_table(connect(), script(COARSE))
    connection.execute(INSERT, [100])
    connection.execute(f"SELECT setval('{sequences(connection)[0]}', max(id)) FROM orders")
    with pytest.raises(psycopg.errors.RaiseException, match="an unused --field value"):
        connection.execute(INSERT, [100])
    connection.execute(script(COARSE, field="worker=8"))
    connection.execute(INSERT, [100])
    assert distinct_count(connection) == 200


def test_the_first_call_does_not_wait_for_a_tick(connect, script):
    connection = with_table(connect(), script(GLACIAL))
    connection.execute("SET statement_timeout = '10s'")
    connection.execute(INSERT, [100])
    assert distinct_count(connection) == 100


@pytest.mark.parametrize("rows", [0, 100])
def test_an_upgrade_leaves_the_sequences_in_step_so_that_no_tick_is_skipped(connect, script, rows):
    connection = with_table(connect(), RELEASED)
    connection.execute(RELEASED.replace('"snowmint_', '"other_').replace("E'snowmint_", "E'other_"))
    connection.execute(INSERT, [rows])
    connection.execute(script())
    with pytest.raises(psycopg.Error):
        connection.execute("SELECT other_next()")
    base, count = (one(connection, f"SELECT last_value FROM {name}") for name in sequences(connection))
    assert count - base == 2**62


@pytest.mark.parametrize("loss", ["ALTER SEQUENCE {0} RESTART", "SELECT setval('{0}', 1)", "DROP SEQUENCE {0}"])
def test_lost_sequences_skip_one_tick_even_if_the_file_is_run_again_and_calls_are_cancelled(connect, script, loss):
    connection, layout = with_table(connect(), script(GLACIAL)), Layout(GLACIAL)
    connection.execute("SET statement_timeout = '10s'")
    id = one(connection, "SELECT snowmint_next()")
    for name in sequences(connection):
        connection.execute(loss.format(name))
    connection.execute(script(GLACIAL))
    for _ in range(2):
        with pytest.raises(psycopg.errors.QueryCanceled), connection.transaction():
            connection.execute("SET LOCAL statement_timeout = 500; SELECT snowmint_next()")
    # The sequences now say that the tick is full, so a call in the next one won't wait.
    base, count = (one(connection, f"SELECT last_value FROM {name}") for name in sequences(connection))
    assert base == count - 2**62 == ((id >> layout.field_shifts["time"]) + 1 << 33) - 1


def test_running_the_file_again_keeps_security_definer(connect, script):
    connection = connect()
    for is_definer in (False, True):
        connection.execute(script())
        assert one(connection, "SELECT prosecdef FROM pg_proc WHERE oid = 'snowmint_next'::regproc") == is_definer
        connection.execute("ALTER FUNCTION snowmint_next() SECURITY DEFINER")


def test_lastval_is_as_it_was_before_the_call(connect, script):
    connection = connect()
    connection.execute(script())
    connection.execute("CREATE TABLE notes (number serial, id bigint DEFAULT snowmint_next())")
    connection.execute("SELECT setval('notes_number_seq', 41); INSERT INTO notes DEFAULT VALUES")
    assert one(connection, "SELECT lastval()") == 42


def test_no_function_takes_a_sequence(connect, script, schema):
    connection = connect()
    connection.execute(script())
    query = f"SELECT DISTINCT oidvectortypes(proargtypes) FROM pg_proc WHERE pronamespace = '{schema}'::regnamespace"
    assert {types for [types] in connection.execute(query)} == {"", "bigint", "timestamp with time zone"}


def test_a_callers_search_path_and_temporary_objects_lead_it_nowhere_else(connect, script, schema):
    connection = with_table(connect(), script())
    connection.execute("CREATE FUNCTION clock_timestamp() RETURNS timestamptz RETURN '2020-01-01Z'::timestamptz")
    for name in sequences(connection):
        connection.execute(f"CREATE TEMPORARY SEQUENCE {name}")
    connection.execute(f"SET search_path = pg_temp, {schema}, pg_catalog")
    connection.execute(INSERT, [100])
    assert distinct_count(connection) == 100
    assert not any(one(connection, f"SELECT is_called FROM pg_temp.{name}") for name in sequences(connection))
    connection.execute("DISCARD TEMP")


def test_awkward_names_stay_names(connect, script, schema):
    name = "it's \\ $$ %s"
    with connect().transaction(force_rollback=True) as transaction:
        connection = transaction.connection
        connection.execute(f'CREATE SCHEMA "{name}"; SET search_path = "{name}"')
        connection.execute(script("standard", "--name", name))
        assert Layout("standard").decode(one(connection, f'SELECT "{name}_next"()')).fields["worker"] == 7


def test_the_released_sequences_carry_on_with_their_grants_and_without_the_function_that_set_any(script):
    with on_a_fake_clock() as (server, clock), psycopg.connect(server.url, autocommit=True) as connection:
        server.administer(f"CREATE ROLE app; GRANT app TO {server.user}")
        [grant] = [line.removeprefix("--") for line in RELEASED.splitlines() if "GRANT" in line]
        with_table(connection, RELEASED).execute(grant.replace("that_role", "app"))
        connection.execute("GRANT INSERT ON orders TO app; GRANT EXECUTE ON FUNCTION snowmint_next TO app")
        connection.execute("REVOKE EXECUTE ON FUNCTION snowmint_next FROM PUBLIC")
        connection.execute(RELEASED.replace('"snowmint_', '"other_').replace("E'snowmint_", "E'other_"))
        # A high count shows that the sum is kept, and not the base alone.
        connection.execute(f"SELECT setval('{sequences(connection)[1]}', 10000000000)")
        connection.execute(INSERT, [5000])
        highest = one(connection, "SELECT max(id) FROM orders")

        clock.run_at_offset(-60_000)
        connection.execute(script())
        connection.execute(script())
        with pytest.raises(psycopg.errors.RaiseException, match="clock_moved_backwards"):
            connection.execute(INSERT, [1])
        clock.run_at_offset(-600)
        connection.execute("SET ROLE app")
        connection.execute(INSERT, [5000])
        connection.execute("RESET ROLE")
        assert one(connection, f"SELECT count(*) FROM orders WHERE id > {highest}") == 5000
        assert distinct_count(connection) == 10_000
        assert not one(connection, "SELECT has_function_privilege('public', 'snowmint_next()', 'EXECUTE')")
        assert one(connection, "SELECT to_regproc('snowmint_claim')") is None

        # Another name for the same worker gives no ID until its own file has been run again.
        with pytest.raises(psycopg.errors.SequenceGeneratorLimitExceeded, match="reached maximum value"):
            connection.execute("SELECT other_next()")
        connection.execute(script("standard", "--name", "other"))
        assert one(connection, "SELECT max(id) FROM orders") < one(connection, "SELECT other_next()")


def test_an_open_transaction_holds_up_nobody_and_a_rollback_gives_nothing_back(connect, script):
    admin, slow = with_table(connect(), script()), connect(autocommit=False)
    first = one(slow, "SELECT snowmint_next()")
    time.sleep(0.005)
    admin.execute("SET lock_timeout = '5s'")
    second = one(admin, "SELECT snowmint_next()")
    assert one(admin, "SELECT count(*) FROM pg_locks WHERE locktype = 'advisory'") == 0
    slow.rollback()
    assert first < second < one(admin, "SELECT snowmint_next()")


def test_cancelled_statements_leave_no_lock_and_no_duplicate(connect, script):
    admin = with_table(connect(), script(CRAMPED))

    def insert(connection):
        for turn in range(40):
            with pytest.raises(psycopg.errors.QueryCanceled), connection.transaction():
                connection.execute(f"SET LOCAL statement_timeout = {1 + turn % 7}")
                connection.execute(INSERT, [10**5])
            connection.execute(INSERT, [5])

    in_parallel(insert, [connect() for _ in range(6)])
    assert one(admin, "SELECT count(*) FROM pg_locks WHERE locktype = 'advisory'") == 0
    assert distinct_count(admin) == 6 * 40 * 5


def test_it_works_through_pgbouncer(servers, script):
    with contextlib.ExitStack() as stack:
        url = servers["pgbouncer"].url
        clients = [
            stack.enter_context(psycopg.connect(url, autocommit=True, prepare_threshold=None)) for _ in range(30)
        ]
        with_table(clients[0], script(CRAMPED))
        in_parallel(lambda connection: [connection.execute(INSERT, [3]) for _ in range(40)], clients)
        assert distinct_count(clients[0]) == 30 * 40 * 3


def test_a_clock_that_steps_back_makes_it_wait_or_fail(script):
    with on_a_fake_clock() as (server, clock), psycopg.connect(server.url, autocommit=True) as connection:
        with_table(connection, script(CRAMPED)).execute(INSERT, [2000])
        highest = one(connection, "SELECT max(id) FROM orders")
        clock.run_at_offset(-600)
        assert one(connection, "SELECT snowmint_next()") > highest
        connection.execute(INSERT, [2000])

        clock.run_at_offset(-3_600_000)
        with pytest.raises(psycopg.errors.RaiseException, match="clock_moved_backwards"):
            connection.execute(INSERT, [1])
        # As the hint says, a value that was never used starts afresh.
        connection.execute(script(CRAMPED, field="worker=8"))
        connection.execute(INSERT, [1])

        clock.run_at_offset(-10 * 365 * 86_400_000)
        with pytest.raises(psycopg.errors.RaiseException, match="layout_expired"):
            connection.execute(INSERT, [1])
        assert distinct_count(connection) == 4001


def test_after_a_crash_and_a_step_back_ids_carry_on_above_the_stored_ones(script):
    def insert_until_the_crash(connection):
        with pytest.raises(psycopg.OperationalError), connection:
            while True:
                connection.execute(INSERT, [20])

    with on_a_fake_clock() as (server, clock):
        with psycopg.connect(server.url, autocommit=True) as connection:
            with_table(connection, script(CRAMPED)).execute(INSERT, [20])
        for crash in (1, 2, 3):
            clients = [psycopg.connect(server.url, autocommit=True) for _ in range(4)]
            with ThreadPoolExecutor(4) as pool:
                inserting = [pool.submit(insert_until_the_crash, client) for client in clients]
                time.sleep(0.3)
                server.kill()
                for client in inserting:
                    client.result()
            clock.run_at_offset(-2000 * crash)
            server.start()
            with psycopg.connect(server.url, autocommit=True) as connection:
                assert one(connection, "SELECT max(id) FROM orders") < one(connection, "SELECT snowmint_next()")
                assert distinct_count(connection) >= 20


@pytest.mark.parametrize("format", ["plain", "custom"])
def test_a_restored_dump_carries_on_above_its_rows(script, format):
    with on_a_fake_clock() as (server, clock):
        with psycopg.connect(server.url, autocommit=True) as connection:
            with_table(connection, script()).execute(INSERT, [5000])
            connection.execute("CREATE INDEX ON orders (snowmint_time(id))")
        dump = subprocess.check_output([postgres_program("pg_dump"), f"--format={format}", server.url])
        server.administer(f"CREATE DATABASE copy OWNER {server.user}")
        copy = server.url.replace("/ids", "/copy")
        restore = ["psql", "-Xq", "--set=ON_ERROR_STOP=1"] if format == "plain" else ["pg_restore", "--exit-on-error"]
        subprocess.run([postgres_program(restore[0]), *restore[1:], f"--dbname={copy}"], input=dump, check=True)

        clock.run_at_offset(-60_000)
        with psycopg.connect(copy, autocommit=True) as connection:
            with pytest.raises(psycopg.errors.RaiseException, match="clock_moved_backwards"):
                connection.execute(INSERT, [1])
            clock.run_at_offset(0)
            connection.execute(script())
            connection.execute(INSERT, [5000])
            assert distinct_count(connection) == 10_000


def test_a_copy_of_the_schema_alone_makes_ids(script):
    """That is how a logical replica starts, and its sequences have never been called."""
    with all_servers.running("postgres") as server:
        with psycopg.connect(server.url, autocommit=True) as connection:
            highest = one(with_table(connection, script(CRAMPED)), "SELECT snowmint_next()")
        dump = subprocess.check_output([postgres_program("pg_dump"), "--schema-only", server.url])
        server.administer(f"CREATE DATABASE copy OWNER {server.user}")
        copy = server.url.replace("/ids", "/copy")
        subprocess.run([postgres_program("psql"), "-Xq", "--set=ON_ERROR_STOP=1", copy], input=dump, check=True)

        with contextlib.ExitStack() as stack:
            clients = [stack.enter_context(psycopg.connect(copy, autocommit=True)) for _ in range(8)]
            in_parallel(lambda connection: connection.execute(INSERT, [20]), clients)
            assert distinct_count(clients[0]) == 8 * 20
            assert one(clients[0], "SELECT min(id) FROM orders") > highest


def test_installing_again_is_harmless_even_during_inserts(connect, script):
    text = script(CRAMPED)
    admin = with_table(connect(), text)
    clients = [(connect(), statement) for statement in [text, text, INSERT % 20, INSERT % 20]]
    in_parallel(lambda client: [client[0].execute(client[1]) for _ in range(40)], clients)
    assert distinct_count(admin) == 2 * 40 * 20


def test_a_second_schema_cannot_take_the_same_worker(connect, script, schema):
    connect().execute(script())
    with connect().transaction(force_rollback=True) as transaction:
        other = transaction.connection
        other.execute(f"CREATE SCHEMA {schema}_tenant; SET search_path = {schema}_tenant")
        other.execute(script(field="worker=8"))
        with pytest.raises(psycopg.errors.RaiseException, match="another schema"):
            other.execute(script())


def test_a_sequence_that_reads_as_null_is_never_taken_for_zero(connect, script, schema):
    """That is what PostgreSQL 18 gives a role that may set a sequence but not read it."""
    connection = connect()
    connection.execute(script())
    connection.execute("CREATE FUNCTION pg_sequence_last_value(regclass) RETURNS bigint RETURN NULL::bigint")
    connection.execute("CREATE FUNCTION has_sequence_privilege(regclass, text) RETURNS boolean RETURN false")
    let_the_schema_shadow_built_in_functions(connection, schema)
    with pytest.raises(psycopg.errors.InsufficientPrivilege, match="needs USAGE and UPDATE"):
        connection.execute("SELECT snowmint_next()")


def test_another_layout_cannot_replace_the_installed_one_but_new_labels_can(connect, script, snowmint):
    connection = connect()
    connection.execute(script())
    with pytest.raises(psycopg.errors.RaiseException, match="another layout"):
        connection.execute(script("leaf"))
    with pytest.raises(psycopg.errors.RaiseException, match="another layout"):
        connection.execute(snowmint("sql", "postgresql", "--layout", "uuid7").text)
    connection.execute(script("time:41,worker:10(database=7),sequence:12;tick=1ms;epoch=2026-01-01"))
    assert one(connection, "SELECT now() - snowmint_time(snowmint_next()) < interval '1 minute'")


def test_a_layout_is_known_without_the_comment_that_names_it(connect, script):
    connection = connect()
    connection.execute(script())
    connection.execute("COMMENT ON FUNCTION snowmint_time IS NULL")
    for other in ("leaf", "time:41,worker:9,sequence:13;tick=1ms;epoch=2026-01-01"):
        with pytest.raises(psycopg.errors.RaiseException, match="another layout"):
            connection.execute(script(other))
    assert one(connection, "SELECT snowmint_time(0)") == Layout("standard").epoch
    connection.execute(script())


def test_two_names_for_one_worker_share_its_ids(connect, script):
    connection = connect()
    connection.execute(script(CRAMPED, "--name", "orders"))
    connection.execute(script(CRAMPED.replace("worker", "node"), "--name", "users", field="node=7"))
    ids = "SELECT unnest(ARRAY[orders_next(), users_next()]) AS id FROM generate_series(1, 500)"
    query = f"SELECT count(DISTINCT id) FROM ({ids}) ids"
    assert one(connection, query) == 1000


def test_the_sequences_keep_the_names_that_databases_hold(script):
    assert "CREATE SEQUENCE IF NOT EXISTS snowmint_760ae4fa4e1dd18e_count;" in script()


def test_another_role_needs_only_the_grant_in_the_script_whatever_its_search_path(servers, connect, script, schema):
    server, text = servers["postgres"], script()
    owner = with_table(connect(), text)
    server.administer(f"CREATE ROLE {schema}; GRANT {schema} TO {server.user}")
    # The role may use the table's schema, but not that of the functions.
    owner.execute(f"CREATE SCHEMA {schema}_shop; ALTER TABLE orders SET SCHEMA {schema}_shop")
    owner.execute(f"SET search_path = {schema}, {schema}_shop")
    owner.execute(f"GRANT USAGE ON SCHEMA {schema}_shop TO {schema}; GRANT INSERT ON orders TO {schema}")
    app, insert = connect(), f"INSERT INTO {schema}_shop.orders DEFAULT VALUES"
    app.execute(f"SET ROLE {schema}; SET search_path = ''")
    with pytest.raises(psycopg.errors.InsufficientPrivilege):
        app.execute(insert)
    [grant] = [line.removeprefix("--") for line in text.splitlines() if "GRANT" in line]
    owner.execute(grant.replace("that_role", schema))
    app.execute(insert)
    assert distinct_count(owner) == 1
