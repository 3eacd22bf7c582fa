"""A tag that snowmint 0.1.0 stored goes on from where it stopped.

Each file is a dump of a store after `segments create URL order --start 9007199254740993 --step 10` and one claim.
Never change one: a new format gets new files.
"""

from pathlib import Path

import pytest
from harness.servers import SEGMENT_KINDS
from snowmint import Segments

FIRST_FREE = 9007199254741003


@pytest.mark.parametrize("kind", SEGMENT_KINDS)
def test_a_stored_tag_keeps_its_next_id_and_its_step(servers, kind):
    server = servers[kind]
    dump = Path(__file__).with_name("fixtures").joinpath(f"segments-v1.{kind}.txt").read_text()
    server.wipe()
    if kind == "redis":
        server.call(*dump.split())
    else:
        server.sql(dump)

    with Segments(server.url, "order") as orders:
        assert orders.batch(25) == list(range(FIRST_FREE, FIRST_FREE + 25))

    if kind == "redis":
        stored = server.call("HMGET", "snowmint:segment:order", "max_id", "step")
    else:
        stored = server.sql("SELECT max_id, step FROM leaf_alloc")
    max_id, step = map(int, stored.split())
    assert max_id >= FIRST_FREE + 25
    assert step == 10
