"""How many times a claim and a renewal wait for the store. Finding the incarnation must not add to that."""

import itertools

import pytest
from harness.slow_link import SlowLink

# What a statement or a pipeline starts with, on its way to the server.
REQUESTS = {
    "redis": lambda chunk: chunk.startswith(b"*") and b"snowmint:" in chunk,
    "postgres": lambda chunk: chunk.startswith(b"P"),
    "mysql": lambda chunk: chunk[3:5] == b"\x00\x17",
}
WRITES = {"redis": b"EVAL", "postgres": b"UPDATE", "mysql": b"ceiling="}


@pytest.fixture(params=REQUESTS)
def counted(fleet_on, request):
    """A fleet, a URL of its store, and the requests that have gone through it."""
    fleet, requests = fleet_on(request.param), []

    def note(chunk):
        if REQUESTS[request.param](chunk):
            requests.append(chunk)
        return chunk

    with SlowLink(fleet.server) as link:
        link.rewrite = note
        yield fleet, link.url, requests


def test_a_claim_is_a_read_and_a_write_and_on_mysql_another_read(counted):
    fleet, url, requests = counted
    fleet.create_tag(step=1_000)
    holder = fleet.segments("python", url=url)
    holder.take()
    requests.clear()
    holder.take(1_000)
    assert len(requests) == (3 if fleet.server.kind == "mysql" else 2)


def test_a_renewal_is_a_write_between_two_reads(counted):
    fleet, url, requests = counted
    fleet.init(ttl_ms=300)
    fleet.lease("python", url=url).take()
    fleet.wait_until(lambda: len(requests) > 25)
    writes = [at for at, request in enumerate(requests[-12:]) if WRITES[fleet.server.kind] in request]
    assert {later - earlier for earlier, later in itertools.pairwise(writes)} == {3}
