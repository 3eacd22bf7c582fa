"""Files whose numbers all decode, but are not all the IDs that they seem."""

import pytest

ID = "175928847299117063"
DECODE = ["decode", "--layout", "discord", "--csv", "-", "--column", "id"]


@pytest.mark.parametrize("title", ["Report,key,id,2024", "Sorted by,id"])
def test_a_title_that_has_the_columns_name_is_not_the_header(snowmint, title):
    lines = snowmint(*DECODE, stdin=f"{title}\nid,amount\n{ID},500\n").lines
    assert lines[0] == title and lines[2].startswith(f"{ID},500,1462015105796,")


def test_a_short_row_with_a_small_number_in_the_ids_place_is_reported(snowmint):
    done = snowmint(*DECODE, stdin=f"name,id,amount\n{ID},500\nbob,{ID}\n", status=1)
    assert done.errors.count("missing cell") == 1 and "line 2" in done.errors
    assert "1462015105796" in done.lines[2]
