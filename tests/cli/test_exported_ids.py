"""Wrapped, negative and oddly dated IDs, however they reach `snowmint decode`."""

import csv
import io
import json

import pytest

ID = "175928847299117063"
TIME = "2016-04-30T11:18:25.796Z"
NEGATIVE = -1323802375361658781


@pytest.fixture(params=["arguments", "lines", "csv", "json"])
def form(request):
    return request.param


@pytest.fixture
def decode(snowmint, form):
    """Decode `ids` in one form. In a file, the first is on line 2."""

    def run(ids, *flags, layout="discord", **expected):
        table = io.StringIO()
        csv.writer(table).writerows([each] for each in ["id", *ids])
        arguments, stdin = {
            "arguments": (ids, ""),
            "lines": (["--json"], "".join(f"\n{each}" for each in ids)),
            "csv": (["--csv=-", "--column=id"], table.getvalue()),
            "json": (["--json-file=-", "--path=id"], "".join("\n" + json.dumps({"id": each}) for each in ids)),
        }[form]
        return snowmint("decode", "--layout", layout, *flags, *arguments, stdin=stdin, **expected)

    return run


def test_wrappers_are_seen_through(decode):
    wrappers = ["NumberLong('#')", '{"$numberLong": "#"}', "`#`", "“#”,", "[#];", "<#>", "#.", "#n", "#L"]
    wrappers += ["\u200b#", "\u202a#\u202c", '\u200e"#\u200b"']
    assert decode([each.replace("#", ID) for each in wrappers]).text.count(TIME) == len(wrappers)


@pytest.mark.parametrize(
    ("layout", "text", "time"),
    [
        ("objectid", "ObjectId(65920080aabbccddee112233)", "2024-01-01T00:00:00.000Z"),
        ("uuid", "UUID('017f22e2-79b0-7cc3-98c4-dc0c0c07398f')", "2022-02-22T19:22:22.000"),
        ("uuid", "0x017F22E279B07CC398C4DC0C0C07398F", "2022-02-22T19:22:22.000"),
        ("uuid", "\\x017f22e279b07cc398c4dc0c0c07398f", "2022-02-22T19:22:22.000"),
    ],
)
def test_other_kinds_have_wrappers_too(decode, layout, text, time):
    assert time in decode([text], layout=layout).text


BASE64 = "AX8i4nmwfMOYxNwMDAc5jw=="
V7 = "017f22e2-79b0-7cc3-98c4-dc0c0c07398f"


def binaries(subtype):
    return [{"$binary": {"base64": BASE64, "subType": subtype}}, {"$binary": BASE64, "$type": subtype}]


@pytest.mark.parametrize(
    ("layout", "text", "time"),
    [
        ("discord", f"{ID}.000000000", TIME),
        ("discord", f"<https://discord.com/channels/@me/{ID}/{ID}>", TIME),
        ("mastodon", "https://mastodon.example/@someone/109321406286622035", "2022-11-10T20:31:18.543Z"),
        ("atproto-tid", "at://did:plc:abc/app.bsky.feed.post/3jzfcijpj2z2a", "2023-06-30T15:03:01.887007Z"),
        ("uuid7", BASE64, "2022-02-22T19:22:22.000"),
        *[("uuid", json.dumps(each), "2022-02-22T19:22:22.000") for each in binaries("04")],
    ],
)
def test_decimals_links_and_base64_are_read(decode, layout, text, time):
    assert time in decode([text], layout=layout).text


@pytest.mark.parametrize(
    ("layout", "text", "cause"),
    [
        ("discord", f"{ID}.500000000", "fraction"),
        ("discord", "https://x.com/someone/status/1098230906194546688", "layout twitter"),
        ("discord", json.dumps(binaries("04")[1]), "not an ID"),
        ("uuid", "11e8c266-98fa-7fc8-9ab6-0242c7bc9d97", "UUID_TO_BIN"),
        *[("uuid", json.dumps(each), "subtype 03") for each in binaries("03")],
    ],
)
def test_what_would_be_misread_is_refused_with_its_cause(decode, layout, text, cause):
    assert cause in decode([text], layout=layout, status=1).errors


def test_swapped_uuids_that_pass_for_version_4_stop_the_command(decode):
    ids = [f"11e8c266-98fa-4fc{digit}-9ab6-0242c7bc9d97" for digit in range(3)]
    assert "UUID_TO_BIN" in decode(ids, layout="uuid", status=1).errors


def test_swapped_uuids_are_as_good_as_any_keys_to_a_codec(snowmint):
    keys = [f"11e8c266-98fa-4fc{digit}-9ab6-0242c7bc9d97" for digit in range(6)]
    result = snowmint(
        "codec",
        "encode",
        "--prefix=ord",
        "--kind=uuid",
        *keys,
        env={"SNOWMINT_KEY": "0123456789abcdefghijklmnopqrstuvwxyzABCDEFG"},
    )
    assert len(set(result.text.split())) == len(keys)


@pytest.mark.parametrize("spelling", ["{}.000000000", "https://x.com/a/status/{}"])
def test_rounded_ids_are_noticed_in_any_spelling(decode, spelling):
    ids = [spelling.format(1212921641202880000 + 7_770_000 * row**2) for row in range(9)]
    assert "[unsafe_number]" in decode(ids, layout="twitter", status=1).errors


def test_a_json_file_may_hold_mongodbs_binary_as_an_object(snowmint):
    records = json.dumps([{"_id": each} for each in binaries("04") + binaries("03")], indent=1)
    done = snowmint("decode", "--layout=uuid", "--json-file=-", "--path=_id", stdin=records, status=1)
    assert [record["unix_ms"] for record in json.loads(done.text)] == [1645557742000] * 2 + [None] * 2
    assert done.errors.count("subtype 03") == 2


@pytest.mark.parametrize(
    ("kind", "ids"), [("int", [ID, f"{ID}.000000000"]), ("uuid", [V7, BASE64, *map(json.dumps, binaries("04"))])]
)
def test_a_codec_gives_every_spelling_one_public_id(snowmint, kind, ids):
    first, *others = snowmint("codec", "encode", "--plain", "--prefix=a", "--kind", kind, *ids).lines
    assert others == [first] * (len(ids) - 1)


def test_unwrapping_never_mends_a_damaged_id(decode):
    damaged = ["1759288472991...", "1759288472991..", "1759288472991...,", '"1759288472991"...', "1759288472991…"]
    damaged += ["...8847299117063", "(1.75929E+17)", "175928847299117056.", "np.float64(175928847299117056)"]
    damaged += ['{"$numberDouble": "175928847299117056"}', "175,928,847,299,117,000", "1759288\u200b47299117063"]
    damaged += [f"[{ID}, {ID}]", "()", "(" * 20_000 + ID + ")" * 20_000]
    damaged += ["175928847299117056.0", "1.000"]
    assert f"{len(damaged)} errors of this kind" in decode(damaged, status=1).errors


def test_a_small_key_that_pandas_wrote_as_a_float_is_read(snowmint):
    encode = ["codec", "encode", "--plain", "--prefix", "ord"]
    assert snowmint(*encode, "7700508.0").text == snowmint(*encode, "7700508").text


def test_odd_times_get_one_warning(decode, form):
    ids = [1212092628029698048, 13179370605, 3, 7_200_000_000_000_000_001]
    [warning] = decode(ids, layout="twitter", warns=True).errors.splitlines()
    assert warning.startswith("snowmint: warning: 2 IDs are dated on the layout's first day and 1 ID is dated in the f")
    assert ("is 13179370605)" if form == "arguments" else "is 13179370605, on line 3") in warning


def test_any_kind_can_be_from_the_future(decode):
    assert "1 ID is dated in the future" in decode(["f" * 24], layout="objectid", warns=True).errors


def test_a_negative_id_needs_the_flag(decode):
    layout = "time:42,sequence:22;tick=1ms;epoch=1890-01-01"
    assert "--signed" in decode([NEGATIVE], layout=layout, status=1).errors
    done = decode([NEGATIVE, f"({NEGATIVE})", f"{NEGATIVE}.000000000", NEGATIVE + 2**64], "--signed", layout=layout)
    assert done.text.count(str((NEGATIVE + 2**64) // 2**22 - 2_524_521_600_000)) == 4


def test_no_signed_column_holds_a_number_below_its_range(decode):
    assert "--signed" not in decode([-(2**63) - 1], "--signed", status=1).errors


@pytest.mark.parametrize("flags", [["--layout=uuid"], ["--layout=discord", "--encoding=hex"]])
def test_signed_is_for_decimal_snowflakes(snowmint, flags):
    assert "--signed is only" in snowmint("decode", *flags, "--signed", ID, status=2).errors
