"""What a restart or a restore costs: nothing where no write can be lost, and otherwise a pause and a stop."""

import json
import re
import shutil
import subprocess

import pytest
from harness import children, servers
from harness.fleet import FOREVER_MS, Fleet, command_line, on_stores
from harness.servers import PASSWORD

OPEN = [("open", None)] * 2
HALTED = [("paused", "new_incarnation"), ("stopped", "new_incarnation")]
# How to make each server stop syncing, at once and again after a restart, and how to undo that.
SYNCING = {
    "redis": lambda server, on: server.call("config", "set", "appendfsync", "always" if on else "everysec"),
    "postgres": lambda server, on: (server.administer(f"ALTER SYSTEM SET fsync = {on}"), server.restart()),
    "mysql": lambda server, on: server.sql(f"SET GLOBAL innodb_flush_log_at_trx_commit = {1 if on else 2}"),
}


def use(fleet, url=None):
    fleet.init(url=url)
    fleet.create_tag(url=url)


def states(fleet, url=None, tag=None):
    """Those of the namespace and the tag, each with its cause."""
    options = ["--namespace", fleet.name, "--tag", tag or fleet.name, "--json"]
    lines = children.run(command_line("lease", "status", url or fleet.server.url, *options)).splitlines()
    return [(value["state"], value["cause"]) for value in map(json.loads, lines)]


def create(url, tag):
    command = command_line("segments", "create", url, tag, "--start", "1", "--step", "1")
    return subprocess.run(command, capture_output=True, text=True, timeout=children.PATIENCE_S)


@on_stores(["sqlite", "postgres", "pgbouncer", "mysql", "oracle_mysql", "redis", "valkey"])
def test_a_crash_of_a_server_that_syncs_stops_no_tag(fleet):
    use(fleet)
    fleet.segments().take()
    fleet.server.restart()
    namespace, tag = states(fleet)
    # A Redis that was started from older files looks the same, and leases are cheap to protect from that.
    assert namespace == (HALTED if fleet.server.family == "redis" else OPEN)[0]
    assert tag == OPEN[1] and fleet.segments().take()[0] > 100


@pytest.mark.parametrize("kind", ["redis", "valkey", "postgres", "mysql", "oracle_mysql"])
def test_a_server_that_does_not_sync_is_refused_a_new_tag_and_stops_an_old_one_at_a_restart(kind, tmp_path):
    with servers.running(kind) as server, Fleet(server, tmp_path) as fleet:
        sync = SYNCING[server.family]
        sync(server, False)
        refusal = create(server.url, "order")
        assert refusal.returncode == 1 and re.search("Set (appendonly yes|fsync = on|innodb_flush)", refusal.stderr)
        fleet.init()
        fleet.create_tag(url=server.url + "?" + re.search(r"add (\S+) to its URL", refusal.stderr)[1])
        fleet.segments().take()
        # The start time of MySQL is worked out from two clocks, and must not waver.
        assert [states(fleet) for _ in range(8)] == [OPEN] * 8
        server.restart()
        sync(server, False)
        assert states(fleet) == HALTED
        assert states(fleet, f"{server.url}?durable=true")[1] == OPEN[1]
        sync(server, True)
        assert create(server.url, "order").returncode == 0


def test_a_redis_whose_settings_are_hidden_is_judged_by_info_and_not_trusted_over_a_restart(fleet_on):
    fleet = fleet_on("redis")
    server, url = fleet.server, fleet.server.url_with(user="hosted")
    account = ["acl", "setuser", "hosted", "on", f">{PASSWORD}", "~*", "+@all", "-config"]
    server.call(*account)
    use(fleet, url)
    server.restart()
    server.call(*account)
    assert states(fleet, url) == HALTED
    server.call("config", "set", "appendonly", "no")
    assert "does not sync" in create(url, "unlogged").stderr
    server.call("config", "set", "appendonly", "yes")
    server.call(*account, "-info")
    assert "INFO is denied" in fleet.segments(url=url, timeout_ms=FOREVER_MS).refusal().message


def test_a_backup_of_redis_stops_no_tag(tmp_path):
    with servers.running("redis") as server, Fleet(server, tmp_path) as fleet:
        server.call("config", "set", "repl-backlog-ttl", "1", "repl-diskless-sync-delay", "0")
        use(fleet)
        server.call("--rdb", tmp_path / "backup.rdb")
        fleet.segments().take()
        fleet.wait_until(lambda: "repl_backlog_active:0" in server.call("info", "replication"))
        assert states(fleet) == [HALTED[0], OPEN[1]]


def test_a_postgres_client_follows_a_renamed_schema_and_needs_no_view_of_replication(tmp_path):
    with servers.running("postgres") as server, Fleet(server, tmp_path) as fleet:
        server._psql("postgres", "ids", "REVOKE SELECT ON pg_stat_replication FROM PUBLIC")
        server.sql(f"CREATE SCHEMA one; ALTER ROLE {server.user} SET search_path = one, two")
        fleet.create_tag()
        holder = fleet.segments()
        holder.take()
        server.sql("ALTER SCHEMA one RENAME TO two")
        assert len(holder.take(500)) == 500


def test_a_postgres_table_that_is_loaded_from_a_backup_is_a_new_incarnation(fleet_on):
    fleet = fleet_on("postgres")
    use(fleet)
    for table in ["leaf_alloc", "snowmint_leases"]:
        fleet.server.sql(f"CREATE TEMP TABLE dump AS TABLE {table}; TRUNCATE {table}; INSERT INTO {table} TABLE dump")
    assert states(fleet) == HALTED


def test_so_is_an_sqlite_file_that_a_copy_replaces(fleet_on):
    fleet = fleet_on("sqlite")
    use(fleet)
    shutil.copy(fleet.server.file, fleet.folder / "backup").replace(fleet.server.file)
    assert states(fleet) == HALTED


@on_stores(["mysql", "oracle_mysql"])
def test_a_tag_stops_under_every_spelling_that_reaches_its_row(fleet):
    use(fleet)
    fleet.server.sql("SET GLOBAL server_id = @@server_id + 1")
    assert states(fleet, tag=fleet.name.upper()) == HALTED
    children.run(command_line("segments", "advance", fleet.server.url, fleet.name.upper(), "--by", "1"))
    assert states(fleet)[1] == OPEN[1]


def test_a_postgres_role_that_commits_lazily_still_claims_durably(tmp_path):
    with servers.running("postgres") as server, Fleet(server, tmp_path) as fleet:
        fleet.create_tag()
        server.sql(
            "CREATE FUNCTION note() RETURNS trigger LANGUAGE plpgsql AS "
            "$$ BEGIN INSERT INTO seen VALUES (current_setting('synchronous_commit')); RETURN NULL; END $$;"
            "CREATE TABLE seen (setting text); CREATE CONSTRAINT TRIGGER at_commit AFTER UPDATE ON leaf_alloc "
            "INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION note()"
        )
        for setting, used in [("off", "on"), ("remote_apply", "remote_apply")]:
            server.sql(f"ALTER ROLE {server.user} SET synchronous_commit = {setting}; TRUNCATE seen")
            fleet.segments().take()
            assert server.sql("SELECT DISTINCT setting FROM seen") == used


def test_stand_ins_for_hosted_postgres(tmp_path):
    """Each has what its makers or users report, which is all that can be tried here."""
    with servers.running("postgres") as server, Fleet(server, tmp_path) as fleet:

        def as_superuser(statements):
            server._psql("postgres", "ids", statements)

        # Neon has fsync off, restarts at each wake, and gives a restored branch another timeline.
        as_superuser("ALTER DATABASE ids SET neon.timeline_id = 'a1'")
        SYNCING["postgres"](server, False)
        use(fleet)
        server.restart()
        assert states(fleet) == OPEN
        as_superuser("ALTER DATABASE ids SET neon.timeline_id = 'b2'")
        assert states(fleet) == HALTED

        # Aurora has these two functions, but they fail.
        for name in ["pg_current_wal_lsn", "pg_last_wal_receive_lsn"]:
            as_superuser(
                f"ALTER FUNCTION {name} RENAME TO real_{name};"
                f"CREATE FUNCTION pg_catalog.{name}() RETURNS pg_lsn LANGUAGE plpgsql AS "
                f"$$ BEGIN RAISE feature_not_supported USING MESSAGE = 'Function {name}() is not supported'; END $$"
            )
        refusal = create(server.url, "unknown").stderr
        assert create(server.url + "?" + re.search(r"add (\S+) to its URL", refusal)[1], "unknown").returncode == 0
        as_superuser("CREATE FUNCTION pg_catalog.aurora_version() RETURNS text RETURN '15.4.0'")
        assert create(server.url, "aurora").returncode == 0
