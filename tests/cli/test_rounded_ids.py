"""IDs that JavaScript or a spreadsheet rounded, in every form of input, and real IDs that only look so."""

import json
import random
import re
from decimal import Decimal

import pytest
from cli.serving import FIXED

DISCORD_MS = 1_420_070_400_000
DECODE = ["decode", "--layout", "discord"]
ENCODE = ["codec", "encode", "--prefix", "ord", "--plain"]
CSV = ["--csv", "-", "--column", "id"]
JSON = ["--json-file", "-", "--path"]


def real_ids(count, start=1_212_921_641_202_880_000, seed=1):
    draw = random.Random(seed)
    return [start + draw.randrange(start // 10) for _ in range(count)]


def by_javascript(id):
    return int(Decimal(repr(float(id))))


def to_digits(count):
    return lambda id: int(Decimal(f"{id:.{count - 1}e}"))


def lines(ids, template="{}"):
    return "".join(template.format(id) + "\n" for id in ids)


def table(ids):
    return "id,made\n" + "".join(f"{id},{(id >> 22) + DISCORD_MS}\n" for id in ids)


# Each gives the arguments and the standard input.
FORMS = {
    "decode arguments": lambda ids: ([*DECODE, *ids], ""),
    "decode lines": lambda ids: (DECODE, lines(ids)),
    "decode wrapped lines": lambda ids: ([*DECODE, "--json"], lines(ids, "NumberLong('{}')")),
    "decode CSV": lambda ids: ([*DECODE, *CSV], table(ids)),
    "decode JSON numbers": lambda ids: ([*DECODE, *JSON, "[]"], json.dumps(ids)),
    "decode JSON Lines": lambda ids: ([*DECODE, *JSON, "id"], lines(ids, '{{"id": "{}"}}')),
    "encode arguments": lambda ids: ([*ENCODE, *ids], ""),
    "encode lines": lambda ids: (ENCODE, lines(ids)),
    "encode CSV": lambda ids: ([*ENCODE, *CSV], table(ids)),
    "identify": lambda ids: (["identify"], lines(ids, "https://x.com/a/status/{}")),
    "infer": lambda ids: (["infer", *CSV, "--time-column", "made"], table(ids)),
}


@pytest.fixture(params=FORMS)
def read(request, snowmint):
    def run(ids, *flags, **expected):
        arguments, stdin = FORMS[request.param](ids)
        return snowmint(*arguments, *flags, stdin=stdin, **expected)

    return run


@pytest.mark.parametrize("rounded", [by_javascript, to_digits(15), to_digits(6)], ids=["float", "15 digits", "1.2E+18"])
@pytest.mark.parametrize("start", [1_212_921_641_202_880_000, 110_000_000_000_000_000])
def test_five_rounded_ids_are_refused(read, rounded, start):
    [message] = read([rounded(id) for id in real_ids(5, start)], status=1).errors.splitlines()
    assert "has rounded them" in message and message.endswith("[unsafe_number]")


def test_the_way_out_takes_them_as_they_are(read):
    ids = [by_javascript(id) for id in real_ids(20)]
    refused = read(ids, status=1)
    [flag] = re.findall(r"pass (--\S+)", refused.errors)
    assert len(read(ids, flag).text) > len(refused.text)


def test_rounded_ids_after_exact_ones_are_refused(read):
    rounded = [by_javascript(id) for id in real_ids(20, seed=2)]
    assert "[unsafe_number]" in read(real_ids(1_500) + rounded, status=1).errors


@pytest.mark.parametrize(
    ("start", "rounded"),
    [(20_000_000_000_000_000, by_javascript), (10**16, to_digits(15)), (2 * 10**15, to_digits(15))],
)
def test_shorter_ids_are_refused_once_there_are_enough(snowmint, start, rounded):
    ids = [rounded(id) for id in real_ids(30, start)]
    assert "[unsafe_number]" in snowmint(*ENCODE, *ids, status=1).errors


def test_negative_ids_were_rounded_with_their_sign(snowmint):
    flags = ["--layout", "time:42,sequence:22;tick=1ms;epoch=1890-01-01", "--signed"]
    ids = [-by_javascript(id) for id in real_ids(5)]
    assert "[unsafe_number]" in snowmint("decode", *flags, *ids, status=1).errors


def test_real_ids_that_end_in_zeros_are_taken(snowmint):
    ticks = range(30_000_000_000, 30_000_100_000)
    columns = {
        "a quiet generator": [tick << 22 for tick in ticks if tick % 625 == 0],
        "a back-fill of whole seconds": [tick * 1_000 << 22 for tick in range(30_000_000, 30_020_000)],
        "one Sonyflake machine": [id for tick in ticks if (id := tick // 5 << 24 | 2) == by_javascript(id)],
        "a foreign key": [1_212_921_641_202_880_000] * 100,
        "small keys": list(range(1_000, 100_000, 1_000)),
    }
    for name, ids in columns.items():
        assert len(snowmint(*ENCODE, stdin=lines(ids)).lines) == len(ids) > 50, name


@pytest.mark.parametrize("bits", range(50, 63))
def test_real_ids_of_any_size_are_taken(snowmint, bits):
    assert len(snowmint(*ENCODE, stdin=lines(real_ids(20_000, 2**bits))).lines) == 20_000


def test_only_decimal_ids_are_checked(snowmint):
    flags = [*DECODE, "--encoding", "hex", *(f"0{id}0" for id in real_ids(30, 2 * 10**13))]
    assert len(snowmint(*flags).lines) == 30
    assert "--allow-rounded is only" in snowmint(*flags, "--allow-rounded", status=2).errors


def test_the_service_has_the_same_check(serve):
    service, ids = serve(*FIXED), [str(by_javascript(id)) for id in real_ids(5)]
    refused = service.ask("/api/snowflake/decode", json.dumps({"ids": ids}))
    assert refused.refusal == (400, "unsafe_number")
    [member] = re.findall("add (.*) to the body", refused.value["message"])
    results = service.ask("/api/snowflake/decode", f'{{"ids": {json.dumps(ids)}, {member}}}').value["results"]
    assert [result["id"] for result in results] == ids
