"""Running one job on many threads at once."""

import contextlib
import sys
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

T = TypeVar("T")

THREADS = 16


def race(job: Callable[[], T]) -> list[T]:
    """Each thread's result. They all start together."""
    start = threading.Barrier(THREADS)

    def run(_: int) -> T:
        start.wait()
        return job()

    with ThreadPoolExecutor(THREADS) as pool:
        results = list(pool.map(run, range(THREADS)))
    assert not sys._is_gil_enabled()
    return results


def draw(make: Callable[[], T], count: int = 10_000) -> list[list[T]]:
    """What each thread got from `count` calls, in its own order."""
    return race(lambda: [make() for _ in range(count)])


@contextlib.contextmanager
def repeating(*jobs: Callable[[], object]) -> Iterator[None]:
    """Repeats each job on a thread of its own. Each has run once before the block starts."""
    done = threading.Event()

    def repeat(job: Callable[[], object]) -> None:
        while not done.is_set():
            job()

    for job in jobs:
        job()
    with ThreadPoolExecutor(len(jobs)) as pool:
        running = [pool.submit(repeat, job) for job in jobs]
        try:
            yield
        finally:
            done.set()
        for each in running:
            each.result()


def assert_distinct(runs: list[list[T]]) -> None:
    assert sum(map(len, runs)) - len({id for run in runs for id in run}) == 0


def assert_distinct_and_ordered(runs: list[list[T]]) -> None:
    assert_distinct(runs)
    assert [index for index, run in enumerate(runs) if run != sorted(run)] == []
