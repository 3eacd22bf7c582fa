"""`snowmint decode --csv`, on files as people and spreadsheets save them."""

import csv
import io

import pytest

ID = "175928847299117063"
NAMES = "unix_ms,time,worker,process,sequence"
ADDED = "1462015105796,2016-04-30T11:18:25.796Z,1,0,7"
BLANK = ",,,,"


@pytest.fixture
def decode(snowmint):
    def run(table, *flags, column="id", layout="discord", **expected):
        return snowmint("decode", "--layout", layout, "--csv", "-", "--column", column, *flags, stdin=table, **expected)

    return run


# Each is a file with "@" where the added cells belong, and "#" where their names do.
SAVED = {
    "plain": f"a,id#\nx,{ID}@\n",
    "one column": f"id#\n{ID}@\n",
    "no last line break": f"a,id#\nx,{ID}@",
    "crlf": f"a,id#\r\nx,{ID}@\r\n\r\ny,{ID}@\r\n",
    "cr": f"a,id#\rx,{ID}@\r",
    "byte order mark": f'\ufeff"id",a#\n{ID},x@\n',
    "header case and spaces": f"a, ID #\nx, {ID} @\n",
    "quoting": f'"a","id"#\n"x, ""y""\r\nz","{ID}"@\n5" nail,{ID}@\n',
    "title": f"Orders, by day\n\n,,\na,id#\nx,{ID}@\n",
    "title that is the name": f"ID,\na,id#\nx,{ID}@\n",
    "settings above": f"sorted by,id\n\nid,a,b#\n{ID},x,y@\n",
    "name in the data": f"id,a#\n{ID},id@\n",
    "excel's text forms": f'id#\n="{ID}"@\n"=""{ID}"""@\n\'{ID}@\n',
    "trailing delimiter": f"a,id#\nx,{ID}@,\n",
    "exact name among like ones": f"ID,id,_id#\n1,{ID},2@\n",
    "header alone": "a,id#\n",
}


def filled(template, delimiter=","):
    return template.replace("#", f",{NAMES}").replace("@", f",{ADDED}").replace(",", delimiter)


def unfilled(template, delimiter=","):
    return template.replace("#", "").replace("@", "").replace(",", delimiter)


@pytest.mark.parametrize("form", SAVED)
def test_only_the_added_cells_change(decode, form):
    assert decode(unfilled(SAVED[form])).text == filled(SAVED[form])


@pytest.mark.parametrize("delimiter", ";\t|")
@pytest.mark.parametrize("form", ["plain", "quoting", "title", "title that is the name"])
def test_a_file_keeps_its_delimiter(decode, form, delimiter):
    assert decode(unfilled(SAVED[form], delimiter)).text == filled(SAVED[form], delimiter)


def test_a_sep_line_names_the_delimiter(decode):
    first, rest = decode(f"sep=:\r\nid\r\n{ID}\r\n").text.split("\r\n", 1)
    assert first == "sep=:"
    assert list(csv.reader(io.StringIO(rest), delimiter=":")) == [["id", *NAMES.split(",")], [ID, *ADDED.split(",")]]


@pytest.mark.parametrize("encoding", ["cp1252", "gbk"])
def test_other_encodings_pass_through(decode, encoding):
    table = f"café,id#\né,{ID}@\n"
    assert decode(unfilled(table).encode(encoding)).raw == filled(table).encode(encoding)


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
def test_utf_16_becomes_utf_8(decode, encoding):
    table = f"\ufeff名,id#\r\né,{ID}@\r\n"
    assert decode(unfilled(table, "\t").encode(encoding)).text == filled(table, "\t")


def test_spaces_and_underscores_in_a_name_are_alike(decode):
    assert ADDED in decode(f"Message ID\n{ID}\n", column="message_id").text


def test_empty_cells_and_short_rows_are_no_error(decode):
    lines = decode(f"a,id,b\nx,,y\n,,\nx\nx,NULL,y\nx,{ID}\n").lines[1:]
    assert lines == [f"x,,y,{BLANK}", f",,,{BLANK}", f"x,,,{BLANK}", f"x,NULL,y,{BLANK}", f"x,{ID},,{ADDED}"]


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_a_bad_id_is_reported_by_its_true_line_and_kept(decode, ending):
    done = decode(f'Title\n\na,id\n"x\ny",{ID}\n\nz,1.2E+18\nw,{ID}\n'.replace("\n", ending), status=1)
    assert done.lines[-2:] == [f"z,1.2E+18,{BLANK}", f"w,{ID},{ADDED}"]
    [error] = done.errors.splitlines()
    assert error.startswith("snowmint: line 7: ")


def test_a_row_with_too_many_cells_is_not_guessed_at(decode):
    done = decode(f"price,id\n1,50,{ID}\n2,{ID}\n", status=1)
    assert done.lines[1:] == [f"1,50,{BLANK},{ID}", f"2,{ID},{ADDED}"]
    assert "line 2: the row has 3 cells and the header 2" in done.errors


@pytest.mark.parametrize(
    ("table", "said"),
    [
        pytest.param("id,id\n", 'line 1: columns 1 ("id") and 2 ("id") both match', id="twins"),
        pytest.param("Id,ID\n", "both match", id="twins but for case"),
        pytest.param("id,Time\n", 'already a column named "Time"', id="clash"),
        pytest.param("a;b\n1;2\n", 'has "a", "b"', id="missing"),
        pytest.param("", "empty", id="empty"),
        pytest.param("PK\x03\x04\0\0", "not text", id="workbook"),
        pytest.param(f'a,id\n"x,{ID}\ny,{ID}\n', "line 2: a quote in this row is not closed", id="quote"),
        pytest.param(f'id,a\n{ID},"x\n{ID},y\n{ID},"z"\n', "swallows the rows through line 4", id="quote, closed"),
        pytest.param('a,id\n"x' + f"y,{ID}\n" * 100_000, "line 2: a quote in", id="quote, large file"),
        pytest.param('"a,id\n1,2\n', "line 1: a quote in", id="quote in the header"),
        pytest.param("id\n" + "1" * 2**21, "line 2: the row is longer than the limit of 1048576", id="long row"),
        pytest.param("x" * 2**22, "line 1: the row is longer", id="long header"),
    ],
)
def test_an_unclear_file_is_refused_with_its_cause(decode, table, said):
    errors = decode(table, status=1).errors
    assert said in errors
    assert errors.endswith("[invalid_input]\n")


def test_a_prefix_avoids_a_clash(decode):
    assert decode("id,time\n", "--prefix", "id_").text.startswith("id,time,id_unix_ms,id_time,id_worker,")


@pytest.mark.parametrize(
    ("layout", "value", "added"),
    [
        ("objectid", "f00000000000000001000002", {"time": "2097-08-05T09:04:00.000Z", "random": "1", "counter": "2"}),
        ("uuid", "017F22E2-79B0-7CC3-98C4-DC0C0C07398F", {"unix_ms": "1645557742000", "version": "7", "node": ""}),
        (
            "time:8,line:2(refund=2);tick=1us;epoch=0s",
            "2",
            {"time": "1970-01-01T00:00:00.000000Z", "line_label": "refund"},
        ),
    ],
)
def test_each_kind_adds_its_own_columns(decode, layout, value, added):
    [row] = csv.DictReader(decode(f"id\n{value}\n", layout=layout, warns=layout != "uuid").lines)
    assert row.items() >= added.items()


def test_a_missing_file_is_named(snowmint):
    done = snowmint("decode", "--layout", "discord", "--csv", "gone.csv", "--column", "id", status=1)
    assert 'can\'t read "gone.csv"' in done.errors


def test_json_is_refused(decode):
    assert "--json" in decode("id\n", "--json", status=2).errors
