"""Leases and segments in a process that was restored from a snapshot."""

import json
import sys

import pytest
from harness import children
from harness.fleet import TIGHT, command_line, workers
from harness.minter import NATIVE
from harness.prerequisites import tool

# Each prints a leased ID and a segment's from before and after, and then stays until its input ends.
PROGRAMS = {
    "python": """if True:
        import sys; from snowmint import *
        layout, url, name = sys.argv[1:]
        sources = [IdGenerator(layout, {"worker": Lease(url, namespace=name, ttl_ms=2000)}), Segments(url, name)]
        before = [source.next() for source in sources]
        after_restore()
        print(*before, *(source.next() for source in sources), flush=True)
        sys.stdin.read()
    """,
    "node": """
        const { IdGenerator, Lease, Segments, afterRestore } = require("snowmint");
        const [layout, url, namespace] = process.argv.slice(1);
        const worker = new Lease(url, { namespace, ttlMs: 2000 });
        globalThis.sources = [new IdGenerator(layout, { worker }), new Segments(url, namespace)];
        const before = sources.map((source) => source.next());
        afterRestore();
        console.log([...before, ...sources.map((source) => source.next())].join(" "));
        process.stdin.resume();
    """,
}


def records(fleet):
    listed = children.run(command_line("lease", "list", fleet.server.url, "--namespace", fleet.name, "--json"))
    return {record["worker"]: record for record in map(json.loads, listed.splitlines())}


@pytest.mark.parametrize("package", NATIVE)
def test_after_restore_takes_a_new_worker_and_range_and_neither_renews_nor_frees_the_old(fleet_on, package):
    fleet = fleet_on("redis")
    fleet.init()
    fleet.create_tag(start=1, step=100)
    interpreter = [sys.executable, "-c"] if package == "python" else [tool("node"), "--eval"]
    with children.started([*interpreter, PROGRAMS[package], TIGHT, fleet.server.url, fleet.name]) as process:
        old_id, old_integer, new_id, new_integer = map(int, process.stdout.readline().split())
        [old], [new] = workers(old_id), workers(new_id)
        assert (old_integer, new_integer) == (1, 101) and old != new
        fleet.wait_until(lambda: [records(fleet)[worker]["status"] for worker in (old, new)] == ["expired", "held"])


@pytest.mark.parametrize("package", NATIVE)
def test_each_renewal_changes_the_token_and_a_holder_whose_copy_renewed_first_moves_on(fleet_on, package):
    fleet = fleet_on("redis")
    fleet.init()
    holder = fleet.lease(package)
    [worker] = workers(holder.take())
    first = records(fleet)[worker]["holder"]
    fleet.wait_until(lambda: records(fleet)[worker]["holder"] != first)
    assert records(fleet)[worker]["holder"][:-16] == first[:-16]

    # What a copy's renewal would leave: the same holder with another token, here for a long time.
    far = 4_000_000_000_000_000
    renewed = f"v1 ceiling={far} until={far} holder={first[:-16]}{'0' * 16}"
    fleet.server.call("hset", f"snowmint:lease:{fleet.name}", worker, renewed)
    fleet.wait_until(lambda: workers(holder.take()) != {worker})
    assert fleet.server.call("hget", f"snowmint:lease:{fleet.name}", worker) == renewed
