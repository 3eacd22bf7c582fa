"""`snowmint serve` with leases and segments."""

import contextlib
import signal
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from cli.serving import eventually
from harness.servers import PASSWORD


@pytest.fixture
def leased(snowmint, store, name):
    """The flags of a replica."""
    snowmint("lease", "init", "--assume-new", store.url, "--namespace", name)
    return "--layout", "standard", "--lease", f"worker={store.url}", "--namespace", name


@pytest.fixture
def statuses(snowmint, store, name):
    command = "lease", "list", store.url, "--namespace", name, "--json"
    return lambda: [worker["status"] for worker in snowmint(*command).values]


def threads_of(service):
    return len(list(Path(f"/proc/{service.process.pid}/task").iterdir()))


needs_proc = pytest.mark.skipif(not Path("/proc/self/task").exists(), reason="counts threads in /proc")


def test_replicas_give_no_duplicate(serve, snowmint, store, name, leased, statuses):
    snowmint("segments", "create", store.url, name, "--start", 1, "--step", 100)
    replicas = [serve(*leased, "--range", "0-1", "--segments", store.url) for _ in range(2)]
    for path in ("/api/snowflake/batch", f"/api/segment/batch/{name}"):
        with ThreadPoolExecutor(8) as pool:
            batches = [pool.submit(replica.batch, 1_000, path) for replica in replicas * 20]
        assert len({id_ for batch in batches for id_ in batch.result()}) == 40_000
    assert statuses() == ["held", "held"]


def test_dated_numbers_end_with_their_period(serve, snowmint, store, name):
    # The row is in a year that is yet to come, so the test doesn't depend on today's.
    snowmint("segments", "create", store.url, name, "--start", 2126_998, "--step", 100)
    service = serve("--segments", store.url, "--period", "year", "--digits", 3, "--zone", "-03:00")
    assert service.batch(2, f"/api/segment/batch/{name}") == [2126_998, 2126_999]
    assert service.ask(f"/api/segment/get/{name}").refusal == (503, "sequence_exhausted")


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGINT])
def test_a_signal_releases_the_lease_for_the_next_replica(serve, leased, statuses, number):
    ids = []
    for _ in range(2):
        service = serve(*leased, "--range", "3-3")
        ids += service.batch(1_000)
        assert service.stop(number) == 0
        assert statuses() == ["released"]
    assert ids == sorted(set(ids))


def test_a_replica_with_no_worker_is_unhealthy_until_one_is_free(serve, leased):
    first = serve(*leased, "--range", "3-3")
    first.one()
    second = serve(*leased, "--range", "3-3", "--timeout-ms", 1_000)
    assert second.ask("/health").refusal == (503, "unhealthy")
    assert second.ask("/api/snowflake/get/any").refusal == (503, "lease_unavailable")
    assert first.stop(signal.SIGTERM) == 0
    eventually(lambda: second.ask("/health").status == 200)
    second.one()


# A lease of 500 ms needs prompt renewals.
@pytest.mark.alone
@needs_proc
def test_an_outage_costs_no_threads_and_passes(serve, store, leased):
    service = serve(*leased, "--ttl-ms", 500, "--timeout-ms", 2_000)
    before = service.one()
    store.pause()
    try:
        eventually(lambda: service.ask("/health").status == 503)
        with ThreadPoolExecutor(50) as pool:
            waiting = [pool.submit(service.ask, "/api/snowflake/get/any") for _ in range(50)]
            assert service.ask(f"/api/snowflake/decode/{before}").status == 200
        assert threads_of(service) < 12
        assert {reply.result().refusal for reply in waiting} == {(503, "lease_unavailable")}
        assert PASSWORD not in waiting[0].result().text
    finally:
        store.resume()
    eventually(lambda: service.ask("/health").status == 200)
    assert service.one() > before


# A health check gives the store only 700 ms.
@pytest.mark.alone
def test_segments_alone_are_enough(serve, snowmint, store, name):
    service = serve("--segments", env={"SNOWMINT_STORE_URL": store.url})
    eventually(lambda: service.ask("/health").status == 200)
    assert service.ask("/api/snowflake/get/any").refusal == (404, "not_found")
    path = f"/api/segment/get/{name}%2F%C3%A9"
    assert service.ask(path).refusal == (404, "unknown_tag")
    snowmint("segments", "create", store.url, f"{name}/é", "--start", 10, "--step", 5)
    eventually(lambda: service.ask(path).text == "10")
    assert service.ask("/health").status == 200
    assert service.batch(20, path.replace("/get/", "/batch/")) == list(range(11, 31))
    assert service.one(f"{path}%20") == 31


# A health check gives the store only 700 ms.
@pytest.mark.alone
def test_segments_are_unhealthy_with_no_stock_and_no_store(serve, snowmint, store, name):
    snowmint("segments", "create", store.url, name, "--start", 1, "--step", 1_000)
    stocked, empty = (serve("--segments", store.url, "--timeout-ms", 2_000) for _ in range(2))
    assert stocked.one(f"/api/segment/get/{name}") == 1
    store.pause()
    try:
        assert stocked.ask("/health").status == 200
        assert stocked.one(f"/api/segment/get/{name}") == 2
        eventually(lambda: empty.ask("/health").status == 503)
        assert empty.ask(f"/api/segment/get/{name}").refusal == (503, "store_unavailable")
    finally:
        store.resume()
    eventually(lambda: empty.ask("/health").status == 200)


# A request that queues for 5 s gets another refusal.
@pytest.mark.alone
@needs_proc
def test_unknown_tags_leave_nothing_behind(serve, store, name):
    service = serve("--segments", store.url)

    def ask(number):
        return service.ask(f"/api/segment/get/{name}-{number}").refusal, threads_of(service)

    with ThreadPoolExecutor(40) as pool:
        refusals, threads = zip(*pool.map(ask, range(200)), strict=True)
    assert set(refusals) == {(404, "unknown_tag")}
    assert max(threads) < 80
    assert service.metrics()["snowmint_segment_tags"] == 0
    # The main thread, and the health check's.
    eventually(lambda: threads_of(service) <= 2)


def test_the_stalest_tag_makes_way_for_a_new_one(serve, snowmint, sqlite_url, tmp_path):
    snowmint("segments", "create", sqlite_url, "stale", "--start", 1, "--step", 1_000)
    with contextlib.closing(sqlite3.connect(tmp_path / "ids.db")) as database, database:
        rows = [(str(number),) for number in range(256)]
        database.executemany("INSERT INTO leaf_alloc (biz_tag, max_id, step) VALUES (?, 1, 1000)", rows)
    service = serve("--segments", sqlite_url)
    assert service.one("/api/segment/get/stale") == 1
    assert {service.one(f"/api/segment/get/{number}") for number in range(256)} == {1}
    assert service.metrics()["snowmint_segment_tags"] == 256
    assert service.one("/api/segment/get/0") == 2
    assert service.one("/api/segment/get/stale") == 1_001
