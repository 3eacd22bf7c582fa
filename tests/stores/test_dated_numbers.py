"""Dated numbers, from real processes whose clocks are moved. `on_stores` checks every one for duplicates."""

import json
import pickle
from datetime import datetime
from zoneinfo import ZoneInfo

import pytest
from harness import children
from harness.fleet import command_line, now_ms, on_stores
from harness.minter import NATIVE, Refusal, take_together
from harness.servers import SEGMENT_KINDS
from harness.system_clock import SystemClock
from snowmint import Segments, SnowmintError

NEW_YORK = {"period": "day", "digits": 4, "zone": "America/New_York"}


class Shop:
    """Four processes, in Python and Node by turns, that share a tag and a clock."""

    def __init__(self, fleet, **options):
        fleet.create_tag(step=10)
        self.clock = SystemClock(fleet.folder)
        self.holders = [fleet.segments(env=self.clock.env, **options) for _ in range(4)]

    def set_clock(self, time):
        self.clock.run_at_offset(datetime.fromisoformat(time).timestamp() * 1000 - now_ms())

    def dates_at(self, time):
        """The dates of the numbers that all of them take then."""
        self.set_clock(time)
        runs = take_together(self.holders, 30) + take_together(self.holders, 30, "batch_async")
        assert all(number % 10_000 for run in runs for number in run)
        return {int(number) // 10_000 for run in runs for number in run}


@on_stores(SEGMENT_KINDS)
def test_numbers_have_their_date_through_midnights_and_changes_of_the_clock(fleet):
    shop = Shop(fleet, **NEW_YORK)
    assert shop.dates_at("2027-03-13T23:55:00-05:00") == {20270313}
    # Each process still has a range of the day before.
    assert shop.dates_at("2027-03-14T00:00:00.1-05:00") == {20270314}
    # The clock steps back over midnight, and the row is past it.
    assert shop.dates_at("2027-03-13T23:55:00-05:00") == {20270314}
    # Daylight saving makes this day 23 hours long, and the next one 25.
    assert shop.dates_at("2027-03-14T23:55:00-04:00") == {20270314}
    assert shop.dates_at("2027-03-15T00:00:00.1-04:00") == {20270315}
    assert shop.dates_at("2027-11-07T00:00:00.1-04:00") == {20271107}
    assert shop.dates_at("2027-11-07T23:55:00-05:00") == {20271107}
    assert shop.dates_at("2027-11-08T00:00:00.1-05:00") == {20271108}
    assert all((holder.ids[1:] > holder.ids[:-1]).all() for holder in shop.holders)


@on_stores(SEGMENT_KINDS)
def test_a_full_period_gives_every_number_once_and_then_none_until_it_is_over(fleet):
    shop = Shop(fleet, **NEW_YORK)
    shop.set_clock("2027-12-31T12:00:00-05:00")
    for holder in shop.holders:
        holder.request(10_000)
    for holder in shop.holders:
        with pytest.raises(Refusal, match="no numbers left for 20271231") as refusal:
            holder.collect()
        assert refusal.value.code == "sequence_exhausted"
    assert sorted(fleet.ids()) == list(range(20271231_0001, 20271232_0000))
    assert shop.dates_at("2028-01-01T00:00:00.1-05:00") == {20280101}


def test_a_midnight_passes_while_four_processes_take_numbers(fleet_on):
    fleet = fleet_on("redis")
    shop = Shop(fleet, period="month", digits=10, zone="+08:00")
    shop.set_clock("2027-01-31T23:00:00+08:00")
    for holder in shop.holders:
        holder.stream()
    fleet.wait_until(lambda: all(len(holder.ids) for holder in shop.holders))
    shop.set_clock("2027-01-31T23:59:59.8+08:00")
    fleet.wait_until(lambda: all(holder.ids[-1] > 202702 * 10**10 for holder in shop.holders))
    for holder in shop.holders:
        holder.halt()
        assert set(holder.ids // 10**10) == {202701, 202702}
        assert (holder.ids[1:] > holder.ids[:-1]).all() and not holder.refusals


@pytest.mark.parametrize("package", NATIVE)
def test_a_row_that_is_ahead_of_the_clock_is_reported_once(fleet_on, package):
    fleet = fleet_on("sqlite")
    fleet.create_tag(start=2126_000001, step=2)
    holder = fleet.segments(package, period="year")
    assert holder.take(20).tolist() == list(range(2126_000001, 2126_000021))
    fleet.wait_until(lambda: "is at 2126" in holder.stderr)
    assert holder.stderr.count("is at 2126") == 1


def test_no_number_repeats_after_a_restore_that_lost_a_midnight(fleet_on):
    fleet = fleet_on("sqlite")
    file = fleet.folder / "orders.db"
    url = f"sqlite://{file}"
    fleet.create_tag(step=10, url=url)

    def take(days_ago):
        holder = fleet.segments(url=url, clock_offset_ms=-days_ago * 86_400_000, **NEW_YORK)
        try:
            return holder.take(5)
        finally:
            holder.close()

    take(days_ago=2)
    file.with_suffix(".backup").write_bytes(file.read_bytes())
    lost = take(days_ago=0)
    file.with_suffix(".backup").replace(file)
    children.run(command_line("segments", "advance", url, fleet.name, "--by", 500))
    assert take(days_ago=0).min() >= lost.min() + 500


def today(zone):
    return int(f"{datetime.now(ZoneInfo(zone)):%Y%m%d}")


def test_a_pickle_and_the_command_give_the_same_series(fleet_on):
    fleet = fleet_on("sqlite")
    fleet.create_tag(step=10)
    zone = "Pacific/Kiritimati"
    before = today(zone)
    first = pickle.loads(pickle.dumps(Segments(fleet.server.url, fleet.name, period="day", zone=zone))).next()
    flags = "--segments", fleet.server.url, "--tag", fleet.name, "--period", "day", "--zone", zone
    second = int(json.loads(children.run(command_line("generate", "segment", *flags, "--json")))["id"])
    assert first % 10**6 == 1 and second > first
    assert {first // 10**6, second // 10**6} <= {before, today(zone)}


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"period": "week"}, "one of: day, month, year"),
        ({"digits": 6}, "give a `period`"),
        ({"zone": "UTC"}, "give a `period`"),
        ({"period": "day", "digits": 11}, "from 1 to 10"),
        ({"period": "year", "digits": 0}, "from 1 to 14"),
        ({"period": "day", "zone": "UTC+8"}, "an IANA name"),
        ({"period": "day", "zone": "local"}, "an IANA name"),
        ({"period": "day", "zone": "Etc/Unknown"}, "an IANA name"),
    ],
    ids=str,
)
def test_bad_options_are_refused_at_once(options, words, tmp_path):
    with pytest.raises(SnowmintError, match=words) as refusal:
        Segments(f"sqlite://{tmp_path}/ids.db", "order", **options)
    assert refusal.value.code == "invalid_option"
