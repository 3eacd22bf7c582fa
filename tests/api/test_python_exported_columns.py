"""`decode_many` on columns as exports have them: decimals, links, base64, swapped UUIDs and signed integers."""

import base64
import random
import uuid
from decimal import Decimal

import bson
import duckdb
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from bson import json_util
from snowmint import Layout, SnowmintError, decode_many

rng = random.Random(1)
# Half have the sequence 0, and so are floats too.
IDS = [rng.randrange(2**57, 2**60) >> shift << shift for shift in [0, 12] * 100]
V7 = uuid.UUID("017f22e2-79b0-7cc3-98c4-dc0c0c07398f")


def decoded(ids, kind="discord", **options):
    return {name: column.tolist() for name, column in decode_many(ids, kind, **options).items()}


def refusal(ids, kind="discord", **options):
    with pytest.raises(SnowmintError) as caught:
        decode_many(ids, kind, **options)
    return str(caught.value)


def in_duckdb(ids):
    return duckdb.sql(f"SELECT CAST(unnest({ids}) AS DECIMAL(38, 9)) AS id")


DECIMALS = {
    "objects": lambda ids: [Decimal(f"{id}.0") for id in ids],
    "text": lambda ids: [f"{id}.000000000" for id in ids],
    "Arrow text": lambda ids: pa.array([f"{id}.{'0' * 38}" for id in ids]),
    "decimal128": lambda ids: pa.array(ids, pa.decimal128(38, 9)),
    "decimal128 of scale 1": lambda ids: pa.array(ids, pa.decimal128(21, 1)),
    "decimal256": lambda ids: pa.chunked_array([ids], pa.decimal256(76, 38)),
    "polars": lambda ids: pl.Series(ids).cast(pl.Decimal(38, 18)),
    "pandas": lambda ids: pd.Series(pa.array(ids, pa.decimal128(38, 9)), dtype=pd.ArrowDtype(pa.decimal128(38, 9))),
    "DuckDB": lambda ids: in_duckdb(ids).pl()["id"],
}


@pytest.mark.parametrize("form", DECIMALS)
def test_decimals_are_read_exactly(form):
    assert decoded(DECIMALS[form]([*IDS, 0])) == decoded([*IDS, 0])


def test_a_single_call_reads_a_decimal_but_a_validator_does_not():
    layout, id = Layout("discord"), Decimal("175928847299117056.00")
    assert layout.decode(id).id == 175928847299117056
    assert not layout.is_valid(id)


def test_a_fraction_is_refused():
    ids = pa.array([Decimal(IDS[0]), Decimal(f"{IDS[0]}.000000001"), None], pa.decimal128(38, 9))
    assert "index 1" in refusal(ids) and "fraction" in refusal(ids)
    assert decoded(ids, errors="null") == decoded([IDS[0], None, None])


@pytest.mark.parametrize("spec", ["", ".1f", ".2f", "f", ".10f", ".18e"])
def test_a_printed_float_is_refused(spec):
    texts = [format(float(id), spec) for id in IDS]
    assert "rounded" in refusal(texts)
    assert set(decoded(texts, errors="null")["unix_ms"]) == {None}


def test_decimals_that_were_rounded_earlier_are_refused():
    rounded = [int(Decimal(repr(float(id)))) for id in IDS[::2]]
    assert "rounded" in refusal(DECIMALS["decimal128"](rounded))
    assert "rounded" in refusal(DECIMALS["text"](rounded))


@pytest.mark.parametrize("container", [list, pa.array, pl.Series, np.array])
@pytest.mark.parametrize(
    ("layout", "link", "id"),
    [
        ("mastodon", "https://mastodon.example/@someone/109321406286622035", 109321406286622035),
        ("atproto-tid", "at://did:plc:abc/app.bsky.feed.post/3jzfcijpj2z2a", 1728652679052295174),
        ("twitter", " x.com/someone/status/1098230906194546688?s=20 ", 1098230906194546688),
    ],
)
def test_a_link_gives_what_its_id_does(container, layout, link, id):
    assert decoded(container([link, str(id)]), layout) == decoded([id, id], layout)
    assert f"layout {layout}" in refusal(container([link]), "discord")


def test_a_spec_with_the_sites_time_takes_its_links():
    spec = "time:48,rest:16;tick=1ms;epoch=1970-01-01"
    assert decoded(["https://mastodon.social/@a/109321406286622035"], spec) == decoded([109321406286622035], spec)


def version_1(count):
    steps = [0x1E8C26698FA4FC8 + rng.getrandbits(50) for _ in range(count)]
    return [uuid.UUID(fields=(step % 2**32, step >> 32 & 0xFFFF, step >> 48, 0, 0, 7), version=1) for step in steps]


def swapped(id):
    return uuid.UUID(bytes=id.bytes[6:8] + id.bytes[4:6] + id.bytes[:4] + id.bytes[8:])


@pytest.mark.parametrize("kind", ["uuid", "uuid1"])
@pytest.mark.parametrize("errors", ["raise", "null"])
@pytest.mark.parametrize("spell", [str, lambda id: id.bytes, lambda id: base64.b64encode(id.bytes).decode()])
def test_a_column_in_mysqls_order_is_refused_even_when_forgiving(kind, errors, spell):
    for rows in [3, 4, 200] * 5:
        assert "UUID_TO_BIN" in refusal([spell(swapped(id)) for id in version_1(rows)], kind, errors=errors)


def test_a_swapped_uuid_among_others_gets_no_absurd_time():
    ids = [V7] * 200 + ["11e8c266-98fa-7fc8-9ab6-0242c7bc9d97"]
    assert "UUID_TO_BIN" in refusal(ids, "uuid")
    assert decoded(ids, "uuid", errors="null")["unix_ms"][-2:] == [1645557742000, None]


def test_real_uuids_that_look_swapped_are_read():
    burst = [f"11e8{row:04x}-c266-11e8-9ab6-0242c7bc9d97" for row in range(200)]
    assert None not in decoded(burst, "uuid1")["unix_ms"]
    assert decoded(["11e8c266-98fa-4fc8-9ab6-0242c7bc9d97"] * 9, "uuid")["unix_ms"] == [None] * 9


@pytest.mark.parametrize("options", [json_util.RELAXED_JSON_OPTIONS, json_util.LEGACY_JSON_OPTIONS])
def test_mongodbs_binary_is_read_unless_its_order_depends_on_the_driver(options):
    standard, legacy = (bson.Binary(V7.bytes, subtype) for subtype in (4, 3))
    assert decoded([standard, json_util.dumps(standard, json_options=options)], "uuid") == decoded([V7, V7], "uuid")
    assert "subtype 03" in refusal([legacy], "uuid")
    assert "subtype 03" in refusal([json_util.dumps(legacy, json_options=options)], "uuid")


SIGNED = {
    "list": list,
    "text": lambda ids: [str(id) for id in ids],
    "numpy": lambda ids: np.array(ids, "int64"),
    "numpy reversed": lambda ids: np.array(ids[::-1], "int64")[::-1],
    "Arrow text": DECIMALS["Arrow text"],
    "decimal128": DECIMALS["decimal128"],
}


@pytest.mark.parametrize("form", SIGNED)
def test_negative_ids_are_read_only_if_the_column_is_said_to_be_signed(form):
    ids = [*IDS, *(2**64 - id for id in IDS), 2**63]
    column = SIGNED[form]([id - 2**64 * (id >= 2**63) for id in ids])
    assert decoded(column, signed=True) == decoded(ids)
    assert "`signed`" in refusal(column)
    assert "`signed`" not in refusal(column, "twitter")
    assert "63 bits" in refusal(column, "twitter", signed=True)


def test_negative_ids_that_were_rounded_are_refused():
    rounded = [-int(Decimal(repr(float(id)))) for id in IDS[::2]]
    assert "rounded" in refusal(rounded, signed=True)
    floats = np.array([-1323802375361658781.0])
    assert decoded(floats, signed=True, allow_rounded=True) == decoded([17122941698347892835], columns=["unix_ms"])
