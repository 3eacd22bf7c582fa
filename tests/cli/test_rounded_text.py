"""IDs that JavaScript rounded before they were written as text."""

from decimal import Decimal

import pytest

EXACT = [210155470023709345 + row * 259_106_304_755_437 for row in range(20)]
ROUNDED = [int(Decimal(repr(float(id)))) for id in EXACT]
CUT = [id // 1000 * 1000 for id in EXACT]


def as_csv(snowmint, ids, **expected):
    table = "id\n" + "".join(f"{id}\n" for id in ids)
    return snowmint("decode", "--layout", "discord", "--csv", "-", "--column", "id", stdin=table, **expected)


def as_json(snowmint, ids, **expected):
    lines = "".join(f'{{"id": "{id}"}}\n' for id in ids)
    return snowmint("decode", "--layout", "discord", "--json-file", "-", "--path", "id", stdin=lines, **expected)


@pytest.mark.parametrize(("decode", "status"), [(as_csv, 0), (as_json, 1)])
def test_rounded_ids_are_pointed_out_once(snowmint, decode, status):
    [message] = decode(snowmint, ROUNDED, status=status, warns=True).errors.splitlines()
    assert "JavaScript" in message and ("warning" in message) == (status == 0)
    assert "may have lost digits" in decode(snowmint, ROUNDED[:3], warns=True).errors
    assert decode(snowmint, EXACT).errors == ""


@pytest.mark.parametrize("decode", [as_csv, as_json])
def test_a_spreadsheet_is_not_also_taken_for_javascript(snowmint, decode):
    [message] = decode(snowmint, CUT, status=1).errors.splitlines()
    assert "spreadsheet" in message
