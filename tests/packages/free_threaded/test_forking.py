"""A fork while other threads mint leaves the child no lock taken, and none of its parent's IDs."""

import multiprocessing
import os
import pickle
from multiprocessing.connection import Connection

import pytest
import snowmint
from harness.children import PATIENCE_S
from packages.free_threaded.racing import assert_distinct, repeating
from snowmint import IdGenerator, Lease, Segments


@pytest.mark.skipif(not hasattr(os, "fork"), reason="this system has no fork")
@pytest.mark.filterwarnings("ignore:This process .* is multi-threaded")
def test_children_and_threads_share_no_id(url: str) -> None:
    leased = IdGenerator("standard", {"worker": Lease(url, range=(100, 999))})
    pickled = pickle.dumps(leased)
    makers = [
        IdGenerator("standard", {"worker": 1}).next,
        leased.next,
        Segments(url, "order").next,
        lambda: pickle.loads(pickled).next(),
        snowmint.uuid4,
        snowmint.uuid7,
        snowmint.ulid,
        snowmint.object_id,
    ]

    def in_child(parent: Connection) -> None:
        parent.send([make() for make in makers for _ in range(200)])

    in_threads: list[list[object]] = [[] for _ in makers]
    jobs = [lambda make=make, run=run: run.append(make()) for make, run in zip(makers, in_threads, strict=True)]
    in_children = []
    with repeating(*jobs):
        for _ in range(10):
            reader, writer = multiprocessing.Pipe(duplex=False)
            child = multiprocessing.get_context("fork").Process(target=in_child, args=[writer], daemon=True)
            child.start()
            writer.close()
            assert reader.poll(PATIENCE_S), "the child hangs"
            in_children.append(reader.recv())
            child.join()
    assert_distinct([*in_threads, *in_children])
