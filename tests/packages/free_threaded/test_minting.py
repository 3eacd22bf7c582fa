"""Threads that share a source get no ID twice, and each gets its own in order."""

import asyncio
import itertools
import pickle
import time
from collections.abc import Callable, Iterator
from datetime import UTC, datetime

import pytest
import snowmint
from packages.free_threaded.racing import assert_distinct, assert_distinct_and_ordered, draw, race, repeating
from snowmint import Backfill, IdGenerator, Lease, Segments
from snowmint.testing import follow_clock

Source = IdGenerator | Segments

SOURCES: dict[str, Callable[[str], Source]] = {
    "host": lambda _: IdGenerator("standard", {"worker": 1}),
    "process": lambda _: IdGenerator("standard", {"worker": 2}, state="process"),
    "leased": lambda url: IdGenerator("standard", {"worker": Lease(url)}),
    "segments": lambda url: Segments(url, "order"),
}


@pytest.fixture(params=SOURCES)
def source(request: pytest.FixtureRequest, url: str) -> Iterator[Source]:
    with SOURCES[request.param](url) as source:
        yield source


def test_a_shared_source(source: Source) -> None:
    assert_distinct_and_ordered(draw(source.next))


def test_every_way_of_asking_at_once(source: Source) -> None:
    async def ask() -> list[int]:
        ids: list[int] = []
        for _ in range(50):
            ids += [source.next(), int(source.next_string()), *source.batch(70), *source.batch_array(70)]
            ids += [await source.next_async(), *await source.batch_async(70)]
            source.status()
        return ids

    assert_distinct_and_ordered(race(lambda: asyncio.run(ask())))


def test_a_source_that_another_thread_keeps_closing(source: Source) -> None:
    with repeating(lambda: (source.close(), time.sleep(0.05))):
        assert_distinct(draw(source.next))


def test_a_new_generator_for_each_id() -> None:
    assert_distinct_and_ordered(draw(lambda: IdGenerator("standard", {"worker": 1}).next(), 300))


@pytest.mark.parametrize("name", ["uuid6_string", "uuid7", "uuid7_string", "ulid"])
def test_a_format_that_sorts(name: str) -> None:
    assert_distinct_and_ordered(draw(getattr(snowmint, name)))


@pytest.mark.parametrize("name", ["uuid1", "uuid4", "object_id", "nanoid"])
def test_a_format_that_does_not_sort(name: str) -> None:
    assert_distinct(draw(getattr(snowmint, name)))


def test_a_shared_backfill() -> None:
    backfill, created = Backfill("twitter", {"datacenter": 1, "worker": 1}), datetime(2020, 1, 1, tzinfo=UTC)
    assert_distinct_and_ordered(draw(lambda: backfill.next(created), 5_000))


def test_threads_that_read_a_test_clock_see_no_rollback() -> None:
    ticking = itertools.count(1_790_000_000_000).__next__
    assert_distinct_and_ordered(draw(IdGenerator("standard", {"worker": 1}, clock=ticking, max_rollback_ms=0).next))


@pytest.mark.parametrize("clock", ["running", "frozen"])
@pytest.mark.parametrize("name", ["next", "uuid7_string", "ulid"])
def test_following_a_clock(name: str, clock: str, monkeypatch: pytest.MonkeyPatch) -> None:
    make = IdGenerator("standard", {"worker": 3}).next if name == "next" else getattr(snowmint, name)
    if clock == "frozen":
        monkeypatch.setattr(time, "time", lambda: 1_780_000_000.0)
    with follow_clock():
        assert_distinct_and_ordered(draw(make, 5_000))


def test_threads_that_start_and_stop_following(monkeypatch: pytest.MonkeyPatch) -> None:
    ids = IdGenerator("standard", {"worker": 4})

    def followed() -> int:
        with follow_clock():
            return ids.next()

    monkeypatch.setattr(time, "time", lambda: 1_780_000_000.0)
    runs = draw(followed, 2_000)
    assert_distinct(runs)
    assert max(ids.layout.decode(run[-1]).unix_ms for run in runs) < 1_780_000_001_000
    assert ids.layout.decode(ids.next()).unix_ms > 1_780_000_001_000


def test_unpickled_generators_share_one_lease(url: str) -> None:
    pickled = pickle.dumps(IdGenerator("standard", {"worker": Lease(url)}))
    runs = draw(lambda: pickle.loads(pickled).next(), 200)
    assert_distinct_and_ordered(runs)
    assert len(set(snowmint.Layout("standard").decode_many(list(itertools.chain(*runs)))["worker"])) == 1


def test_unpickled_segments_share_their_ranges(url: str) -> None:
    pickled = pickle.dumps(Segments(url, "order"))
    ids = sorted(itertools.chain(*draw(lambda: pickle.loads(pickled).next(), 200)))
    assert ids == list(range(ids[0], ids[0] + len(ids)))
