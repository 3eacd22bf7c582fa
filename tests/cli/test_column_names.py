"""No two columns or members of the output have one name."""

import json
import re
import shlex

import pytest

ID = "175928847299117063"
FORMS = {
    "arguments": ([ID], ""),
    "csv": (["--csv", "-", "--column", "id"], f"id\n{ID}\n"),
    "json": (["--json-file", "-", "--path", "id"], json.dumps({"id": ID})),
}


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("fields", ["w:5(a=0),w_label:5", "w_label:5,w:5(a=0)", "w:5,W:5", "w:5,Time:5"])
def test_a_layout_whose_columns_would_share_a_name_is_refused(snowmint, form, fields):
    flags, stdin = FORMS[form]
    layout = f"time:41,{fields},sequence:12;tick=1ms;epoch=2015-01-01"
    refused = snowmint("decode", "--layout", layout, *flags, stdin=stdin, status=2)
    assert refused.text == ""
    [way_out] = re.findall(r"as in (--layout '.*') \[invalid_layout]", refused.errors)
    assert "1462015105796" in snowmint("decode", *shlex.split(way_out), *flags, stdin=stdin).text


def test_a_field_named_id_does_not_hide_a_bare_id(snowmint):
    layout = "time:41,id:10,sequence:12;tick=1ms;epoch=2015-01-01"
    command = ["decode", "--layout", layout, "--json-file", "-", "--path", "[]", "--json"]
    [way_out] = re.findall(r"as in (--prefix \S+)", snowmint(*command, stdin=f"[{ID}]", status=2).errors)
    [record] = snowmint(*command, *way_out.split(), stdin=f"[{ID}]").values
    assert (record["id"], record["id_id"]) == (int(ID), 32)
