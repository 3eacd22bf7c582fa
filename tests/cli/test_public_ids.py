"""`codec`, and the other commands on ULIDs, TypeIDs, Nano IDs and keys."""

import re

import pytest
from harness.prerequisites import shared_json
from snowmint import IdCodec, decode_typeid

KEY, OLD_KEY, ID = "hunter2-hunter2-hunter2-hunter2-new", "hunter2-hunter2-hunter2-hunter2-old", 175928847299117063
ENV = {"SNOWMINT_KEY": KEY, "OLD_KEY": OLD_KEY}
TEXT = IdCodec("ord", KEY).encode(ID)


def test_the_published_public_ids_are_encoded_and_decoded(snowmint):
    for row in shared_json("vectors/codec.json")["rows"]:
        for form, flags in {"keyed": [], "plain": ["--plain"]}.items():
            flags, env = ["--prefix", row["prefix"], "--kind", row["kind"], *flags], {"SNOWMINT_KEY": row["key"]}
            assert snowmint("codec", "encode", *flags, row["id"], env=env).lines == [row[form]]
            assert snowmint("codec", "decode", *flags, row[form], env=env).lines == [row["id"]]


@pytest.mark.parametrize("kind", ["ulid", "typeid"])
def test_the_published_ulids_and_typeids_are_read_or_refused(snowmint, kind):
    vectors, command = shared_json(f"vectors/{kind}.json"), ["decode", "--layout", kind, "--json"]
    read = snowmint(*command, *(row[kind] for row in vectors["valid"]), warns=kind == "ulid").values
    assert [each["uuid"] for each in read] == [row["uuid"] for row in vectors["valid"]]
    # The command drops the space around any value, as a paste or a cell has it.
    invalid = [row[kind] for row in vectors["invalid"] if row.get("name") != "prefix-spaces"]
    assert [each["error"] for each in snowmint(*command, *invalid, status=1).values] == ["invalid_id"] * len(invalid)


def test_lines_keep_their_places_and_old_keys_still_decode(snowmint):
    lines = f"\ufeff {TEXT}\r\nusr{TEXT[3:]}\r\n{IdCodec('ord', OLD_KEY).encode(7)}\r\n"
    flags = ["--prefix", "ord", "--key-env", "SNOWMINT_KEY", "--key-env", "OLD_KEY"]
    done = snowmint("codec", "decode", *flags, stdin=lines, env=ENV, status=1)
    assert done.lines == [str(ID), "", "7"]
    assert "line 2: this ID has the wrong prefix" in done.errors
    assert snowmint("codec", "encode", *flags, "--json", ID, env=ENV).values == [{"id": str(ID), "public_id": TEXT}]


def test_a_csv_column_goes_there_and_back(snowmint):
    table = f'note;id\r\n"a;b";="{ID}"\r\nnone;\r\n'
    there = snowmint("codec", "encode", "--prefix", "ord", "--csv", "-", "--column", "id", stdin=table, env=ENV)
    assert there.text == f'note;id;public_id\r\n"a;b";="{ID}";{TEXT}\r\nnone;;\r\n'
    back = snowmint("codec", "decode", "--prefix=ord", "--csv=-", "--column=Public ID", stdin=there.raw, env=ENV)
    assert [line.rsplit(";", 1)[1] for line in back.lines] == ["raw_id", str(ID), ""]
    again = ["codec", "encode", "--prefix=ord", "--csv=-", "--column=id"]
    assert "--new-column" in snowmint(*again, stdin=there.raw, env=ENV, status=1).errors
    assert snowmint(*again, "--new-column=link", stdin=there.raw, env=ENV).lines[0].endswith(";public_id;link")


@pytest.mark.parametrize(
    ("flags", "env", "says"),
    [
        ([], {}, "SNOWMINT_KEY is not set"),
        ([], {"SNOWMINT_KEY": ""}, "key is missing"),
        ([], {"SNOWMINT_KEY": KEY + "\r"}, "white space"),
        (["--key", KEY], ENV, "--key"),
        ([f"--key={KEY}"], ENV, "--key"),
        (["--key-env", KEY], ENV, "--key-env names is not set"),
        (["--kind", KEY], ENV, "int, uuid"),
    ],
)
def test_the_key_comes_only_from_the_environment_and_is_never_shown(snowmint, flags, env, says):
    done = snowmint("codec", "encode", "--prefix", "ord", *flags, "1", env=env, status=2)
    assert (says in done.errors, "hunter2" in done.errors, done.text) == (True, False, "")


def test_each_new_kind_is_generated(snowmint):
    ulids = snowmint("generate", "ulid", "-n", 2_000).lines
    assert ulids == sorted(set(ulids))
    assert snowmint("generate", "ulid", "--time", "1469918176385ms").text.startswith("01ARYZ6S41")
    assert decode_typeid(snowmint("generate", "typeid", "--prefix", "user").lines[0]).prefix == "user"
    assert re.fullmatch(r"[\w-]{21}\n", snowmint("generate", "nanoid").text)
    assert re.fullmatch(r"[-a]{5}\n", snowmint("generate", "nanoid", "--size", 5, "--alphabet", "-a").text)
    first, second = snowmint("generate", "key", "-n", 2).lines
    assert re.fullmatch("[0-9A-Za-z]{43}", first)
    assert not IdCodec("ord", second).is_valid(IdCodec("ord", first).encode(1))
    assert "--size has no use" in snowmint("generate", "key", "--size", 8, status=2).errors


@pytest.mark.parametrize(("kind", "flags"), [("ulid", []), ("typeid", ["--prefix", "user"])])
def test_bounds_hold_a_new_id_and_it_decodes_in_a_column(snowmint, kind, flags):
    [text] = snowmint("generate", kind, *flags).lines
    _, row = snowmint("decode", "--layout", kind, "--csv=-", "--column=id", stdin=f"id\n{text}\n").lines
    ms = int(row.split(",")[1])
    [inside, after] = (
        snowmint("bounds", "--layout", kind, *flags, "--json", f"{start}ms", f"{start + 1}ms").values[0]
        for start in (ms, ms + 1)
    )
    assert inside["low"] <= text < inside["high"] == after["low"]
