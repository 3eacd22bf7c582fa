"""The manual's decoders, which use no snowmint, agree with it."""

import random
import re

import pytest
from harness.places import REPO
from snowmint import IdCodec

KEY = "a-key-with-an-accent-é-0123456789-abc"
CODEC = IdCodec("line_item", KEY)
IDS = [0, 1, 2**63 - 1, *random.Random(1).sample(range(2**63 - 1), 100)]
GOOD = CODEC.encode(7)
BAD = [IdCodec("line_item", "k" * 32).encode(7), GOOD[:-1], GOOD + "0", GOOD + "\n", GOOD.upper(), GOOD[5:], ""]
# With 8 more in its first digit, a text has the same low 128 bits.
BAD.append(f"line_item_{'89abcdef'[int(GOOD[10])]}{GOOD[11:]}")


def block(language, holding):
    page = (REPO / "docs" / "public-ids.md").read_text()
    [source] = [each for each in re.findall(rf"^```{language}\n(.*?)^```$", page, re.M | re.S) if holding in each]
    return source


def test_the_decoder_in_plain_python():
    source, scope = block("python", "def decode"), {}
    assert "import snowmint" not in source and "from snowmint" not in source
    exec(source, scope)
    assert [scope["decode"](CODEC.encode(each), "line_item", KEY) for each in IDS] == IDS
    for text in BAD:
        with pytest.raises(ValueError, match="not a valid"):
            scope["decode"](text, "line_item", KEY)


def test_the_decoder_in_postgresql(servers):
    server = servers["postgres"]
    server.sql(block("sql", "pgcrypto"))
    texts = ", ".join(f"('{text}')" for text in [*map(CODEC.encode, IDS), *BAD])
    rows = server.sql(f"SELECT coalesce(decode_public_id(id, 'line_item', '{KEY}'), -1) FROM (VALUES {texts}) t(id)")
    assert [int(row) for row in rows.split()] == IDS + [-1] * len(BAD)
