"""`Backfill`, in the two packages that have it."""

import re
import sys
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime

import pytest
from harness import children
from harness.prerequisites import tool
from snowmint import Backfill, IdGenerator, Layout, SnowmintError

SECOND = datetime(2020, 5, 17, 9, 30, tzinfo=UTC)


def test_rows_that_share_a_second_get_different_ids_in_that_second_and_the_same_ones_in_node(tmp_path):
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
    elsewhere = {"SNOWMINT_STATE_DIR": str(tmp_path / "elsewhere")}
    assert children.run([tool("node"), "--eval", program], env=elsewhere).strip() == ",".join(map(str, ids))


def run_of(package, rows):
    """A command that prints an ID for each of these rows, a hundred of which share a second."""
    if package == "python":
        start = 'import snowmint; backfill = snowmint.Backfill("leaf", {"worker": 1023})'
        loop = f'for row in {rows}: print(backfill.next(f"{{1_600_000_000 + row // 100}}s"), flush=True)'
        return [sys.executable, "-c", f"{start}\n{loop}"]
    program = f"""
        const backfill = new (require("snowmint").Backfill)("leaf", {{ worker: 1023 }});
        for (let row = {rows.start}; row < {rows.stop}; row++) {{
          console.log(String(backfill.next(new Date((1_600_000_000 + Math.floor(row / 100)) * 1000))));
        }}
    """
    return [tool("node"), "--eval", program]


@pytest.mark.parametrize("package", ["python", "node"])
def test_a_run_that_is_killed_and_started_again_on_the_remaining_rows_repeats_nothing(package):
    with children.started(run_of("python", range(10**6))) as killed:
        first = [killed.stdout.readline().strip() for _ in range(150)]
    rest = children.run(run_of(package, range(150, 1_000))).split()
    assert [Layout("leaf").unix_ms(id) // 1_000 - 1_600_000_000 for id in rest] == [
        row // 100 for row in range(150, 1_000)
    ]
    assert len({*first, *rest}) == 1_000


def test_runs_side_by_side_repeat_nothing():
    with ThreadPoolExecutor(4) as threads:
        outputs = threads.map(children.run, [run_of(package, range(2_000)) for package in ["python", "node"] * 2])
    assert len({id for output in outputs for id in output.split()}) == 8_000


def test_a_run_after_one_that_filled_a_tick_is_refused_until_the_message_is_followed():
    first, second = (Backfill("leaf", {"worker": 1023}) for _ in range(2))
    ids = [first.next(SECOND) for _ in range(4_096)]
    with pytest.raises(SnowmintError) as caught:
        second.next(SECOND)
    assert caught.value.code == "state_unavailable"
    assert Backfill("leaf", {"worker": 1022}).next(SECOND) not in ids
    children.run(["sh", "-c", "rm " + re.search(r"the files (.*)", str(caught.value))[1]])
    assert Backfill("leaf", {"worker": 1023}).next(SECOND) == ids[0]


@pytest.mark.parametrize("is_first", [False, True], ids=["after the generator", "before the generator"])
def test_a_generators_worker_is_refused_for_the_times_that_it_may_have_used(is_first):
    backfill = Backfill("leaf", {"worker": 1})
    if is_first:
        backfill.next(SECOND)
    live = IdGenerator("leaf", {"worker": 1}).next()
    time = Layout("leaf").decode(live).time
    with pytest.raises(SnowmintError, match="a worker that no generator has had"):
        backfill.next(time)
    assert backfill.next(SECOND) < live < Backfill("leaf", {"worker": 2}).next(time)


def test_a_record_of_version_1_is_obeyed(state_dir):
    (state_dir / "snowmint").mkdir(mode=0o700)
    for block in [0, 1]:
        (state_dir / f"snowmint/time22-seq0x12-tick1000-epoch1288834974657000-fields4190208.backfill-{block}").touch()
    assert Backfill("leaf", {"worker": 1023}).next(SECOND) & 4095 == 32


@pytest.mark.parametrize("time", [SECOND, datetime(2026, 5, 1), 1_780_000_000], ids=["too old", "naive", "no unit"])
def test_a_time_that_cannot_be_placed_is_refused(time):
    with pytest.raises(SnowmintError) as caught:
        Backfill("standard", {"worker": 1023}).next(time)
    assert caught.value.code == "invalid_time"


def test_a_row_from_before_the_epoch_is_told_a_layout_that_fits_it():
    with pytest.raises(SnowmintError, match="lasts until 2089") as caught:
        Backfill("standard", {"worker": 1023}).next(SECOND)
    spec = str(caught.value).split('"')[1]
    assert spec == "time:41,worker:10,sequence:12;tick=1ms;epoch=2020-01-01"
    assert Layout(spec).decode(Backfill(spec, {"worker": 1023}).next(SECOND)).time == SECOND
    # No spec is offered that would have ended by now.
    with pytest.raises(SnowmintError, match="time bits that reach from it to now"):
        Backfill("time:35,worker:10,sequence:12;tick=1ms;epoch=2026-01-01", {"worker": 1}).next(SECOND)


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
