"""`decode` without a CSV file, `identify`, `layouts`, `explain` and `bounds`."""

import re

import pytest

ID = "175928847299117063"
DECODE = ["decode", "--layout", "discord"]


def test_decoding_for_people_and_for_programs(snowmint):
    line = f"{ID}  unix_ms=1462015105796  time=2016-04-30T11:18:25.796Z  worker=1  process=0  sequence=7"
    assert snowmint(*DECODE, ID).lines == [line]
    assert snowmint("--json", *DECODE, ID).values == [
        {
            "id": ID,
            "unix_ms": 1462015105796,
            "time": "2016-04-30T11:18:25.796Z",
            "fields": {"worker": 1, "process": 0, "sequence": 7},
            "labels": {},
        }
    ]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_bad_line_is_named_and_keeps_its_place(snowmint, encoding):
    done = snowmint(*DECODE, "--json", stdin=f" {ID}\r\n\r\n1.2E+18\r\n{ID}".encode(encoding), status=1)
    assert [value.get("id") or value["error"] for value in done.values] == [ID, "invalid_id", ID]
    assert done.errors.startswith("snowmint: line 3: ")
    assert "spreadsheet" in done.errors


@pytest.mark.parametrize("bad", ["", "-1", "12ab", 2**64])
def test_a_bad_argument_is_bad_data(snowmint, bad):
    assert snowmint(*DECODE, bad, status=1).errors.endswith("[invalid_id]\n")


def test_object_ids_are_unsigned(snowmint):
    assert "2097-08-05T09:04:00.000Z" in snowmint("decode", "--layout", "objectid", "f" + "0" * 23, warns=True).text


def test_a_time_after_the_year_9999_is_still_shown(snowmint):
    [decoded] = snowmint("decode", "--layout", "business", 2**63 - 1, "--json", "--tz", "Asia/Tokyo", warns=True).values
    assert decoded["unix_ms"] == (2**38 - 1) * 1000
    assert decoded["time"].startswith("+10680-")


@pytest.mark.parametrize(
    ("flags", "time"),
    [
        ([], "11:18:25.796Z"),
        (["--tz", "Asia/Shanghai"], "19:18:25.796+08:00"),
        (["--tz", "-03:30"], "07:48:25.796-03:30"),
        (["--tz", "local"], "07:18:25.796-04:00"),
    ],
)
def test_only_the_flag_sets_the_zone(snowmint, flags, time):
    [decoded] = snowmint(*DECODE, ID, "--json", *flags, env={"TZ": "America/New_York"}).values
    assert decoded["time"] == f"2016-04-30T{time}"


@pytest.mark.parametrize("zone", ["Mars/Olympus", "UTC+8", "+99:00", ""])
def test_an_unknown_zone_is_refused(snowmint, zone):
    assert "--tz is" in snowmint(*DECODE, ID, "--tz", zone, status=2).errors


def test_a_guess_never_looks_certain(snowmint):
    guessed = snowmint("identify", ID).text
    assert "guesses" in guessed
    assert "certain" not in guessed
    settled = snowmint("identify", "https://x.com/a/status/1785223470585921538").text
    assert "certain" in settled
    assert "guess" not in settled


def test_identify_says_why_it_cannot_read_a_date(snowmint):
    assert "the day or the month first" in snowmint("identify", "3/1/2024", status=1).errors


def test_identify_answers_every_line_and_fails_if_one_is_unknown(snowmint):
    done = snowmint("identify", "--json", stdin="1499074940\nhello\n", status=1)
    seconds, unknown = done.values
    assert (seconds["readings"][0]["unit"], unknown) == ("s", {"input": "hello", "readings": []})
    assert done.errors.startswith('snowmint: line 2: "hello"')


def test_every_listed_layout_can_be_explained(snowmint):
    layouts = snowmint("layouts", "--json").values
    assert [line.split()[0] for line in snowmint("layouts").lines[1:]] == [layout["name"] for layout in layouts]
    for layout in layouts:
        assert len(snowmint("explain", layout["name"]).lines[3].replace(" ", "")) == 64
        assert snowmint("explain", layout["spec"], "--json").values[0].items() <= layout.items()


def test_explain_gives_bits_capacity_and_the_last_date(snowmint):
    text = snowmint("explain", "time:41,machine:10,sequence:12;tick=1ms;epoch=1597075200000ms").text
    for fact in [f"0 {'t' * 41} {'m' * 10} {'s' * 12}", "4,096,000 IDs a second", "2090-04-17T07:47:35.551Z"]:
        assert fact in text


@pytest.mark.parametrize(
    ("layout", "until"),
    [("js53", None), ("standard", "2026-01-25T20:31:23.648Z"), ("seata", "2020-05-02T16:00:00.000Z")],
)
def test_explain_says_when_ids_outgrow_a_javascript_number(snowmint, layout, until):
    [facts] = snowmint("explain", layout, "--json").values
    assert (facts["fits_js_number"], facts["outgrows_js_number_at"]) == (until is None, until)


@pytest.mark.parametrize(
    ("layout", "low", "high"),
    [
        ("classic", str(1000 << 22), str(2000 << 22)),
        ("objectid", "00000001" + "0" * 16, "00000002" + "0" * 16),
        ("uuid7", "00000000-03e8-7000-8000-000000000000", "00000000-07d0-7000-8000-000000000000"),
    ],
)
def test_bounds(snowmint, layout, low, high):
    [bounds] = snowmint("bounds", "--layout", layout, "1s", "2000ms", "--json").values
    assert (bounds["low"], bounds["high"]) == (low, high)


@pytest.mark.parametrize("kind", ["uuid1", "uuid4", "uuid6"])
def test_bounds_never_offers_version_7s_for_another_version(snowmint, kind):
    errors = snowmint("bounds", "--layout", kind, "1s", "2s", status=2).errors
    assert f"no bounds for {kind}" in errors and "uuid7" not in errors


def test_a_bare_date_starts_at_midnight_in_the_zone(snowmint):
    [bounds] = snowmint(
        "bounds", "--layout", "classic", "2026-03-08", "2026-03-09", "--tz=America/New_York", "--json"
    ).values
    assert (bounds["start"], bounds["end"]) == ("2026-03-08T00:00:00.000-05:00", "2026-03-09T00:00:00.000-04:00")


@pytest.mark.parametrize(("start", "said"), [("1700000000", "no unit"), ("2030-01-01", "swap")])
def test_bounds_refuses_unclear_times(snowmint, start, said):
    assert said in snowmint("bounds", "--layout", "discord", start, "2026-01-01", status=2).errors


# What a kind needs before it can be made. Those that sort by time need nothing but a prefix, in every tool.
NAMED = ["--namespace", "dns", "--name", "a"]
NEEDS = {
    "discord": ["--field", "worker=1", "--field", "process=0"],
    "uuid2": ["--domain", "org", "--local-id", 1],
    "uuid3": NAMED,
    "uuid5": NAMED,
    "uuid8": ["--data", "0" * 32],
    "typeid": ["--prefix", "user"],
}


def kinds_in_help(snowmint, command):
    return ["discord", *re.search(r"or one of: ((?:\w+, )*\w+)", snowmint(command, "--help").text)[1].split(", ")]


def test_every_tool_takes_every_kind_by_one_name_or_says_that_it_has_no_meaning_there(snowmint):
    kinds, dates = kinds_in_help(snowmint, "decode"), ["2026-01-01", "2026-02-01"]
    in_order = {"discord", "uuid7", "objectid", "ulid", "typeid"}
    tools = [
        (["explain"], set(kinds) - {"uuid"}, "name one, such as uuid7"),
        (["bounds", *dates], in_order, "bounds"),
        (["sql", "duckdb"], in_order, "there is no SQL for"),
        (["partitions", "postgresql", "t", "--every", "day", *dates], {"discord", "uuid7"}, "are written for"),
    ]
    for tool, takes, refusal in tools:
        assert set(kinds_in_help(snowmint, tool[0])) == takes
        for kind in kinds:
            prefix = NEEDS[kind] if kind == "typeid" and tool[0] in ("bounds", "sql") else []
            done = snowmint(*tool, "--layout", kind, *prefix, status=0 if kind in takes else 2)
            assert done.text if kind in takes else refusal in done.errors

    for kind in set(kinds) - {"uuid"}:
        [id] = snowmint("generate", "--layout", kind, *NEEDS.get(kind, [])).lines
        [decoded] = snowmint("decode", "--layout", kind, id, "--json").values
        [identified] = snowmint("identify", id, "--json").values
        found = [(it["layout"] or it["kind"], it["id"], it["unix_ms"]) for it in identified["readings"]]
        assert ("uuid" if kind.startswith("uuid") else kind, id, decoded["unix_ms"]) in found
        assert snowmint("explain", kind).text == snowmint("explain", "--layout", kind).text


def test_a_versions_name_refuses_another_version(snowmint):
    [id] = snowmint("generate", "uuid4").lines
    assert "is not a UUID v7" in snowmint("decode", "--layout", "uuid7", id, status=1).errors


def test_explain_shows_a_formats_bits(snowmint):
    assert f"{'t' * 48} {'r' * 80}" in snowmint("explain", "ulid").lines
    [facts] = snowmint("explain", "ulid", "--json").values
    assert facts["fields"] == [{"name": "time", "bits": 48, "shift": 80}, {"name": "random", "bits": 80, "shift": 0}]
    assert "only for Snowflake" in snowmint("explain", "ulid", "--to", "standard", status=2).errors


@pytest.mark.parametrize(
    ("command", "flag", "meaning"),
    [
        ("generate", "--namespace", "With --lease: .* With uuid3 and uuid5: "),
        ("serve", "--namespace", "to lease from"),
        ("generate", "--prefix", "What the IDs start with"),
        ("bounds", "--prefix", "What the IDs start with"),
        ("sql", "--prefix", "What the IDs start with"),
        ("codec encode", "--prefix", "What the public IDs start with"),
        ("decode", "--prefix", "names of the added columns"),
    ],
)
def test_help_gives_the_meaning_that_a_flag_has_in_its_command(snowmint, command, flag, meaning):
    assert re.search(rf"{flag} <\w+> .*{meaning}", snowmint(*command.split(), "--help").text)
