"""Decoding columns that other threads use too."""

import snowmint
from packages.free_threaded.racing import race, repeating

LAYOUT = snowmint.Layout("standard")


def ids_of(worker: int) -> list[int]:
    return snowmint.IdGenerator(LAYOUT, {"worker": worker}).batch(2_000)


def test_a_list_that_another_thread_changes_is_read_as_it_was_at_one_moment() -> None:
    long, short = ids_of(1), ids_of(2)[:500]
    shared = list(long)

    def change() -> None:
        shared[:] = short
        shared[:] = long

    with repeating(change):
        seen = {tuple(LAYOUT.decode_many(shared)["worker"]) for _ in range(300)}
    assert {(len(workers), *set(workers)) for workers in seen} <= {(2_000, 1), (500, 2)}


def test_an_arrow_array_that_threads_race_for_is_taken_once() -> None:
    column = LAYOUT.decode_many(ids_of(1))["sequence"]

    class Exported:
        def __init__(self) -> None:
            self.capsules = column.__arrow_c_array__()

        def __arrow_c_array__(self) -> tuple[object, object]:
            return self.capsules

    def is_taken(exported: Exported) -> bool:
        try:
            return LAYOUT.decode_many(exported)["sequence"] == column
        except RuntimeError as error:
            assert "already consumed" in str(error)
            return False

    arrays = [Exported() for _ in range(200)]
    takers = race(lambda: [is_taken(exported) for exported in arrays])
    assert [sum(each) for each in zip(*takers, strict=True)] == [1] * len(arrays)
