"""`Backfill`, in the two packages that have it."""

import sys
from datetime import UTC, datetime

import pytest
from harness import children
from harness.prerequisites import tool
from snowmint import Backfill, Layout, SnowmintError

SECOND = datetime(2020, 5, 17, 9, 30, tzinfo=UTC)


def test_rows_that_share_a_second_get_different_ids_in_that_second_and_the_same_ones_in_node():
    backfill, layout = Backfill("leaf", {"worker": 1023}), Layout("leaf")
    ids = [backfill.next(SECOND) for _ in range(20_000)]
    assert ids == sorted(set(ids))
    assert {(row.time.replace(microsecond=0), row.fields["worker"]) for row in map(layout.decode, ids)} == {
        (SECOND, 1023)
    }

    program = f"""
        const backfill = new (require("snowmint").Backfill)("leaf", {{ worker: 1023 }});
        console.log(Array.from({{ length: 20000 }}, () => backfill.next(new Date("{SECOND.isoformat()}"))).join());
    """
    assert children.run([tool("node"), "--eval", program]).strip() == ",".join(map(str, ids))


@pytest.mark.parametrize("time", [SECOND, datetime(2026, 5, 1), 1_780_000_000], ids=["too old", "naive", "no unit"])
def test_a_time_that_cannot_be_placed_is_refused(time):
    with pytest.raises(SnowmintError) as caught:
        Backfill("standard", {"worker": 1023}).next(time)
    assert caught.value.code == "invalid_time"


def test_a_forked_child_cannot_use_its_parents_but_can_make_its_own():
    program = f"""
import os
from snowmint import Backfill, SnowmintError

inherited = Backfill("leaf", {{"worker": 1023}})
if os.fork() == 0:
    try:
        print(inherited.next("{SECOND.isoformat()}"))
    except SnowmintError as error:
        print(error.code, Backfill("leaf", {{"worker": 1022}}).next("{SECOND.isoformat()}"))
else:
    os.wait()
    print(inherited.next("{SECOND.isoformat()}"))
"""
    code, *ids = children.run([sys.executable, "-c", program]).split()
    assert code == "state_unavailable"
    assert [Layout("leaf").decode(id).fields["worker"] for id in ids] == [1022, 1023]
