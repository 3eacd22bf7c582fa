"""`snowmint infer`. The fit itself is tested in core/tests/inferring.rs."""

import random
import re
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

DISCORD_MS = 1_420_070_400_000
INFER = ["infer", "--csv", "-", "--column", "id", "--time-column", "created_at"]


def rows(epoch_ms=DISCORD_MS, count=200, span_s=365 * 86_400):
    rng = random.Random(1)
    for _ in range(count):
        unix_ms = 1_704_067_200_000 + rng.randrange(span_s * 1000)
        time = datetime(1970, 1, 1, tzinfo=UTC) + timedelta(milliseconds=unix_ms + rng.randrange(20))
        yield (unix_ms - epoch_ms) << 22 | rng.getrandbits(22), time


def table(pairs, write=datetime.isoformat):
    return "id,created_at\n" + "".join(f"{key},{write(time)}\n" for key, time in pairs)


@pytest.mark.parametrize(
    "write",
    [
        lambda time: f"{time:%F %T.%f}+00",
        lambda time: f"{time:%FT%T}Z",
        lambda time: f"{time:%F %T.%f} UTC",
        lambda time: f"{time:%F %T.%f} Z",
        lambda time: f"{time:%F %T.%f} +00",
        lambda time: f"{time:%F %T} +0000 UTC",
        lambda time: f"{time.astimezone(ZoneInfo('America/New_York')):%Y/%m/%d %T.%f0 %z}",
        lambda time: time.astimezone(ZoneInfo("Asia/Kolkata")).isoformat(" "),
        lambda time: f"{time.astimezone(ZoneInfo('Asia/Kolkata')):%a %b %d %T %z %Y}",
        lambda time: f"{time:%a %b %e %T} UTC {time:%Y}",
        lambda time: f'"{time:%a, %d %b %Y %T} GMT"',
        lambda time: f"{time:%a %b %d %Y %T} GMT+0000 (Coordinated Universal Time)",
        lambda time: time.timestamp(),
        *[lambda time, scale=scale: int(time.timestamp() * scale) for scale in (1, 10**3, 10**6, 10**9)],
    ],
)
def test_times_are_read_as_exports_write_them(snowmint, write):
    [answer] = snowmint(*INFER, "--json", stdin=table(rows(), write)).values
    assert (answer["preset"], answer["rows"], answer["share_fit"]) == ("discord", 200, 1)
    [note] = answer["notes"]
    assert "fields are assumed to be discord's" in note
    assert answer["error_ms"] < 2500


def test_the_spec_of_an_unknown_layout_decodes_its_ids(snowmint):
    pairs = list(rows(epoch_ms=1_551_398_400_000))
    [answer] = snowmint(*INFER, "--json", stdin=table(pairs)).values
    assert (answer["spec"], answer["preset"]) == ("time:41,opaque:22;tick=1ms;epoch=2019-03-01T00:00:00Z", None)
    [decoded] = snowmint("decode", "--layout", answer["spec"], pairs[0][0], "--json").values
    assert abs(decoded["unix_ms"] - pairs[0][1].timestamp() * 1000) <= answer["error_ms"]


def test_times_with_no_zone_need_tz(snowmint):
    def local(zone):
        return table(rows(), lambda time: f"{time.astimezone(ZoneInfo(zone)):%F %T}")

    for zone in ["UTC", "Asia/Shanghai", "Europe/Berlin"]:
        assert snowmint(*INFER, "--json", "--tz", zone, stdin=local(zone)).values[0]["preset"] == "discord"
    refused = snowmint(*INFER, stdin=local("Asia/Shanghai"), status=1)
    assert refused.text == "" and "[invalid_time]" in refused.errors
    wrong, right = (flag.split() for flag in re.findall(r"--tz \S+", refused.errors))
    assert "preset  discord" in snowmint(*INFER, *right, stdin=local("Asia/Shanghai")).text
    assert "at +08:00, the layout is discord" in snowmint(*INFER, *wrong, stdin=local("Asia/Shanghai")).text
    assert "daylight saving" in snowmint(*INFER, *wrong, stdin=local("Europe/Berlin"), status=1).errors


def serial(time):
    return f"{(time.replace(tzinfo=None) - datetime(1899, 12, 30)) / timedelta(days=1):.10f}"


def spelt(form):
    return lambda time: f'"{time:{form}}"'


SPREADSHEETS = ["%d.%m.%Y %T", "%d.%m.%Y, %T", "%-d %b %Y %T", "%d-%b-%Y %T", "%B %-d, %Y %-I:%M:%S %p"]
SPREADSHEETS += ["%Y/%-m/%-d %-H:%M:%S", "%d/%m/%Y %T", "%d-%m-%Y %T", "%-m/%-d/%Y %-I:%M:%S %p"]


@pytest.mark.parametrize(
    "write", [*map(spelt, SPREADSHEETS), serial, lambda time: f'"{serial(time).replace(".", ",")}"']
)
def test_a_spreadsheets_times_give_what_clean_ones_do_and_need_tz_too(snowmint, write):
    pairs = [(key, time.replace(microsecond=0).astimezone(ZoneInfo("Asia/Shanghai"))) for key, time in rows()]
    saved = table(pairs, write)
    assert snowmint(*INFER, "--tz", "Asia/Shanghai", stdin=saved).text == snowmint(*INFER, stdin=table(pairs)).text
    assert "the times have no zone" in snowmint(*INFER, stdin=saved, status=1).errors


@pytest.mark.parametrize(("form", "other"), [("%d/%m/%Y %R", "%m/%d/%Y %R"), ("%m/%d/%Y %R", "%d/%m/%Y %R")])
def test_one_row_settles_the_order_of_day_and_month_even_if_it_is_the_last(snowmint, form, other):
    infer = [*INFER, "--tz", "UTC"]
    unsettled = table((pair for pair in rows() if pair[1].day <= 12), spelt(form))
    assert "could have the day or the month first" in snowmint(*infer, stdin=unsettled, status=1).errors
    key, time = next(pair for pair in rows() if pair[1].day > 12)
    settled = f"{unsettled}{key},{time:{form}}\n"
    assert re.search("preset +discord\n.*\nfit +100%", snowmint(*infer, stdin=settled).text)
    mixed = snowmint(*infer, stdin=f"{settled}{key},{time:{other}}\n", status=1)
    assert re.search(r"line \d+ has the day first, but .* line \d+ has the month first", mixed.errors)


def test_a_number_that_is_no_recent_time_needs_its_unit(snowmint):
    early = table(((key, time - timedelta(days=40 * 365)) for key, time in rows()), datetime.timestamp)
    assert "pass --unit" in snowmint(*INFER, stdin=early, status=1).errors
    assert "epoch=1975-01-11T" in snowmint(*INFER, "--unit", "s", stdin=early).text
    assert "[invalid_option]" in snowmint(*INFER, "--unit", "days", stdin=early, status=2).errors


def test_nulls_old_keys_and_bad_cells_are_skipped_and_counted(snowmint):
    old = [(key, datetime(2020, 1, 1, tzinfo=UTC) + timedelta(hours=key)) for key in range(1, 3001)]
    text = table([*old, *rows()]) + "NULL,2024-01-01\n5,\\N\n6,\n7,0000-00-00 00:00:00\n , \n8,soon\n"
    done = snowmint(*INFER, "--json", stdin=text, warns=True)
    counts = [done.values[0][name] for name in ("rows", "old_keys", "null_rows", "unreadable_rows")]
    assert (done.values[0]["preset"], counts) == ("discord", [3200, 3000, 4, 1])
    assert 'line 3207: "soon" is not a time' in done.errors
    assert "100% of 200 rows" in snowmint(*INFER, stdin=text, warns=True).text


def test_a_file_that_a_spreadsheet_saved_gives_the_same_answer(snowmint):
    saved = "Orders\r\nCreated At;ID\r\n" + "".join(f"{time.isoformat()};'{key}\r\n" for key, time in rows())
    assert snowmint(*INFER, stdin=saved.encode("utf-16")).text == snowmint(*INFER, stdin=table(rows())).text


def test_ids_may_be_in_another_encoding(snowmint):
    text = table((f"{key:016x}", time) for key, time in rows())
    assert "discord" in snowmint(*INFER, "--encoding", "hex", stdin=text).text


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (table([]), "too few rows"),
        (table(rows(span_s=2)), "too little time"),
        (table((key * 0x9E3779B97F4A7C15 % 2**63, time) for key, time in rows()), "not time-ordered"),
        (table(enumerate(sorted(time for _, time in rows()))), "auto-increment"),
        (table((f"{key:.5E}", time) for key, time in rows()), "spreadsheet"),
        (table(rows(), spelt("%d/%m/%y %R")), "is not a time"),
        (table(rows(), spelt("%a %b %d %T EST %Y")), "is not a time"),
        (table(rows(), spelt("%d.%m.%Y 25:%M")), "is not a time"),
        (table(rows(), spelt("%Y%m%d")), "check --time-column"),
        (table(rows(), lambda time: f"{time.timestamp() * 1000:.5E}"), "spreadsheet has rounded"),
        ("id,made\n1,2\n", 'the header has "id", "made"'),
        ("id,Created At,CREATED_AT\n1,2,3\n", "several columns"),
    ],
    ids=lambda value: value[:16],
)
def test_a_refusal_names_its_cause_and_prints_no_layout(snowmint, text, cause):
    done = snowmint(*INFER, "--json", stdin=text, status=1)
    assert cause in done.errors
    assert done.text == ""


@pytest.mark.parametrize(("gap_ms", "words"), [(-657, "ms before discord's"), (657, "ms after discord's")])
def test_a_preset_that_the_stamps_only_come_near_gets_a_note(snowmint, gap_ms, words):
    [answer] = snowmint(*INFER, "--json", stdin=table(rows(DISCORD_MS + gap_ms))).values
    assert answer["preset"] == "discord" and words in answer["notes"][0]


@pytest.mark.parametrize("wrapper", ["NumberLong({})", "{}n", "\u200b{}"])
def test_ids_are_read_without_their_wrappers(snowmint, wrapper):
    wrapped = table((wrapper.format(key), time) for key, time in rows())
    assert snowmint(*INFER, "--json", stdin=wrapped).values == snowmint(*INFER, "--json", stdin=table(rows())).values


def test_negative_ids_need_signed(snowmint):
    signed = table((key * 2 - 2**64, time) for key, time in rows(epoch_ms=0))
    assert "pass --signed" in snowmint(*INFER, stdin=signed, status=1).errors
    [answer] = snowmint(*INFER, "--signed", "--json", stdin=signed).values
    assert answer["spec"] == "time:41,opaque:23;tick=1ms;epoch=1970-01-01T00:00:00Z"
