"""Leased generators, leases and segments pickle as their settings, and the copies in a process share one."""

import gc
import json
import multiprocessing
import pickle
import socket
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from pathlib import Path

import pytest
from harness import children
from harness.fleet import PATIENCE_MS, assert_no_password, command_line, on_stores
from harness.servers import KINDS, PASSWORD, SEGMENT_KINDS
from snowmint import IdGenerator, Layout, Lease, Segments, SnowmintError

EXECUTOR = children.program(Path(__file__).parent / "programs" / "unpickling.py")
# No worker comes free during a test, so the store's list shows every one that was taken and kept.
TTL_MS = 600_000
IDS_PER_PROCESS = 44


def copied(value):
    return pickle.loads(pickle.dumps(value))


def lease_on(fleet, **options):
    return Lease(fleet.server.url, namespace=fleet.name, ttl_ms=TTL_MS, timeout_ms=PATIENCE_MS, **options)


def workers(ids, layout="standard"):
    return {Layout(layout).decode(id).fields["worker"] for id in ids}


def statuses(fleet):
    listed = children.run(command_line("lease", "list", fleet.server.url, "--namespace", fleet.name, "--json"))
    return [json.loads(line)["status"] for line in listed.splitlines()]


def in_executors(source):
    """The IDs of a new process, and of each of two children that it forks."""
    lists = [json.loads(line) for line in children.run(EXECUTOR, pickle.dumps(source).hex()).splitlines()]
    assert len({id for ids in lists for id in ids}) == 3 * IDS_PER_PROCESS
    return lists


@pytest.fixture
def fleet(fleet_on):
    fleet = fleet_on("sqlite")
    fleet.init(TTL_MS)
    return fleet


@on_stores(KINDS)
def test_each_process_takes_one_worker_for_all_its_tasks(fleet):
    fleet.init(TTL_MS)
    with IdGenerator("standard", {"worker": lease_on(fleet)}) as ids:
        taken = [workers(ids) for ids in [ids.batch(2), *in_executors(ids)]]
        assert [len(own) for own in taken] == [1] * 4
        # The last two executors ran one after the other, so the second may have the worker that the first gave back.
        assert all(len(taken[0] | taken[1] | child) == 3 for child in taken[2:])
        assert statuses(fleet).count("held") == 1


@on_stores(SEGMENT_KINDS)
def test_each_process_draws_on_one_range_for_all_its_tasks(fleet):
    fleet.create_tag(start=1, step=10_000)
    segments = Segments(fleet.server.url, fleet.name, offset=2, stride=3, timeout_ms=PATIENCE_MS)
    for ids in in_executors(segments):
        assert sorted(ids) == list(range(min(ids), min(ids) + 3 * IDS_PER_PROCESS, 3)) and min(ids) % 3 == 2


def test_a_process_pool_takes_a_generators_method(fleet):
    ids = IdGenerator("standard", {"worker": lease_on(fleet)})
    with ProcessPoolExecutor(2, multiprocessing.get_context("spawn")) as pool:
        made = [id for batch in pool.map(ids.batch, [10] * 20) for id in batch]
    assert len(set(made)) == 200 and len(workers(made)) == len(statuses(fleet)) <= 2


@pytest.mark.parametrize("protocol", range(pickle.HIGHEST_PROTOCOL + 1))
def test_copies_share_the_originals_worker_and_keep_their_own_fields(fleet, protocol):
    lease = lease_on(fleet, range=(7, 9))
    with IdGenerator("twitter", {"datacenter": 1, "worker": lease}) as ids:
        sent = pickle.dumps((ids, ids.with_fields({"datacenter": 2}), lease), protocol)
        same, changed, same_lease = pickle.loads(sent)
        on_lease = IdGenerator("twitter", {"datacenter": 3, "worker": same_lease})
        sources = [ids, same, changed, on_lease, copied(changed.with_fields({"datacenter": 4}))]
        fields = [ids.layout.decode(source.next()).fields for source in sources]
        assert [own["datacenter"] for own in fields] == [1, 1, 2, 3, 4]
        assert {own["worker"] for own in fields} in [{7}, {8}, {9}]
        assert (repr(same), repr(same_lease)) == (repr(ids), repr(lease))


def test_segments_share_the_originals_range(fleet):
    fleet.create_tag(start=1, step=1000)
    with Segments(fleet.server.url, fleet.name) as segments:
        assert [segments.next(), copied(segments).next(), copied(segments).next(), segments.next()] == [1, 2, 3, 4]


def test_a_pickle_holds_every_setting_and_no_state(fleet):
    def make(lease=None, **options):
        return IdGenerator("standard", {"worker": lease or lease_on(fleet)}, **options)

    url = fleet.server.url
    sources = [make(), make(borrow_ms=5), make(max_rollback_ms=2**53 - 1), make(sequence_start="zero")]
    for options in [{}, {"namespace": "other"}, {"range": (1, 2)}, {"ttl_ms": 100}, {"timeout_ms": 1}]:
        sources += [Lease(url, **options), make(Lease(url, **options))]
    sources += [Segments(url, "a"), Segments(url, "b"), Segments(url, "a", timeout_ms=1)]
    sources += [Segments(url, "a", offset=offset, stride=2) for offset in range(3)]
    pickles = [pickle.dumps(source) for source in sources]
    assert len(set(pickles)) == len(sources)
    assert [pickle.dumps(pickle.loads(pickled)) for pickled in pickles] == pickles
    with sources[0] as used:
        used.next()
        assert pickle.dumps(used) == pickles[0]


def test_a_try_with_the_wrong_layout_does_not_spoil_a_process_for_the_right_one(fleet):
    with IdGenerator("standard", {"worker": lease_on(fleet)}) as ids:
        ids.next()
        right = pickle.dumps(ids)
    del ids
    wrong = copied(IdGenerator("twitter", {"datacenter": 0, "worker": lease_on(fleet)}))
    with pytest.raises(SnowmintError, match="another layout"):
        wrong.next()
    with pickle.loads(right) as ids:
        assert len(workers([ids.next(), pickle.loads(right).next()])) == 1


def test_closing_a_copy_gives_back_the_shared_worker_and_harms_no_other_copy(fleet):
    ids = IdGenerator("standard", {"worker": lease_on(fleet)})

    def task(_):
        with copied(ids) as own:
            return own.batch(500)

    with ThreadPoolExecutor(3) as threads:
        made = [id for batch in threads.map(task, range(9)) for id in batch]
    made.append(ids.next())
    assert len(set(made)) == 9 * 500 + 1 and statuses(fleet).count("held") == 1
    copied(ids).close()
    assert "held" not in statuses(fleet)


def test_an_original_that_no_copy_has_used_gives_its_worker_back_when_dropped(fleet):
    ids = IdGenerator("standard", {"worker": lease_on(fleet)})
    ids.next()
    pickle.dumps(ids)
    del ids
    gc.collect()
    fleet.wait_until(lambda: "held" not in statuses(fleet))


def test_the_password_is_in_the_pickle_but_in_no_repr_or_error(fleet_on):
    server = fleet_on("redis").server
    url = server.url_with(password=PASSWORD + "wrong")
    lease = Lease(url)
    sources = [IdGenerator("standard", {"worker": lease}), Segments(url, "order")]
    for source in [lease, *sources]:
        assert url.encode() in pickle.dumps(source)
        assert_no_password(repr(copied(source)))
    for source in sources:
        with copied(source) as copy, pytest.raises(SnowmintError) as caught:
            copy.next()
        assert_no_password(repr(caught.value))


def test_an_sqlite_file_is_refused_on_another_host_and_a_server_is_not(fleet, fleet_on, monkeypatch):
    lease = lease_on(fleet)
    sources = [lease, IdGenerator("standard", {"worker": lease}), Segments(fleet.server.url, "order")]
    on_file, on_server = [pickle.dumps(source) for source in sources], Lease(fleet_on("redis").server.url)
    sent = pickle.dumps(on_server)
    monkeypatch.setattr(socket, "gethostname", lambda: "executor-2")
    for pickled in on_file:
        with pytest.raises(SnowmintError, match="executor-2.*use a store that every host reaches") as caught:
            pickle.loads(pickled)
        assert caught.value.code == "invalid_option"
    assert repr(pickle.loads(sent)) == repr(on_server)
