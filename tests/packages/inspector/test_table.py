"""A column that is pasted from a spreadsheet, and the table that is copied back."""

import csv
import io
import re

import pytest

DISCORD = "175928847299117063"
UUID7 = "017f22e2-79b0-7cc3-98c4-dc0c0c07398f"
in_both_browsers = pytest.mark.parametrize("page", ["chromium", "firefox"], indirect=True)


def copied_table(page):
    """The copied rows, by heading. Without headings the same rows must be copied."""
    bare = page.copied_by("#copy-table")
    page.on("#with-headings", "click")
    headed = page.copied_by("#copy-table")
    assert headed.partition("\n")[2] == bare
    return list(csv.DictReader(io.StringIO(headed), delimiter="\t"))


@in_both_browsers
def test_empty_and_bad_lines_keep_their_rows(page):
    page.load(layout="discord")
    page.fill("#ids", f'\r\n{DISCORD}\r\n \r\n1.75929E+17\r\n"two\nlines"\r\n"hello\r\n{UUID7}\r\n\r\n')
    rows = copied_table(page)
    assert [row["ID"] for row in rows] == ["", f"'{DISCORD}", "", "", "", "", f"'{UUID7}", ""]
    assert [bool(row["Remark"]) for row in rows] == [False, False, False, True, True, True, False, False]
    assert rows[1] == {
        "Pasted": f"'{DISCORD}",
        "Time (UTC)": "2016-04-30 11:18:25.796",
        "Kind": "Snowflake · discord",
        "Confidence": "Your layout",
        "Remark": "",
        "ID": f"'{DISCORD}",
        "Unix ms": "1462015105796",
        "worker": "1",
        "process": "0",
        "sequence": "7",
        "Other fields": "",
    }

    page.on("#as-table", "click")
    assert page.on("tbody tr", "count") == len(rows)
    assert page.texts("tbody tr:nth-child(2) td")[:2] == [DISCORD, "2016-04-30 11:18:25.796"]
    assert "1.75929E+17" in page.text("tbody tr:nth-child(4) .error")


@pytest.mark.parametrize("name", ["id", "Message ID", "user_id2", "in_reply_to_status_id", "编号"])
def test_a_pasted_heading_gets_the_headings_in_its_own_row(page, name):
    page.load(ids=DISCORD, layout="discord")
    page.on("#with-headings", "click")
    page.fill("#ids", f"{name}\n{DISCORD}\n\n{DISCORD}")
    assert page.text("#summary").startswith("4 lines, 1 heading, 1 empty.")
    rows = csv.DictReader(io.StringIO(page.copied_by("#copy-table")), delimiter="\t")
    assert [row["ID"] for row in rows] == [f"'{DISCORD}", "", f"'{DISCORD}"]


def test_a_first_row_that_is_an_id_or_a_broken_one_is_no_heading(page):
    page.load()
    nanoid = "VaStGXRb_ZcjdHieB-myT"
    for ids in [f"1.75929E+17\n{DISCORD}", f"CuY3kRasVxL\n{DISCORD}", f"{nanoid}\n{nanoid[::-1]}", "id\nname"]:
        page.fill("#ids", ids)
        assert "heading" not in page.text("#summary")


def test_only_the_usual_kinds_fields_get_columns(page):
    tweet = "https://x.com/i/status/1212092628029698048"
    page.load(ids="\n".join([UUID7, tweet, "n/a", *[DISCORD] * 3]), layout="discord")
    assert "3 kinds are mixed" in page.text("#summary")
    uuid, other_layout, word, usual, *_ = copied_table(page)
    assert list(usual.items())[7:] == [("worker", "1"), ("process", "0"), ("sequence", "7"), ("Other fields", "")]
    assert uuid["Other fields"] == "version=7"
    assert (other_layout["worker"], other_layout["Other fields"]) == ("", "datacenter=10 worker=7 sequence=0")
    assert word["Remark"].startswith("Nothing known fits")


@in_both_browsers
def test_no_cell_can_run_as_a_formula(page):
    formulas = ["=1+1", "+SUM(A1)", "-1+1", "@SUM(A1)", "\uff1d1+1", '"=1+1"', "a\t=1+1", "a,=1+1", "a;=1+1"]
    formulas += ['"a\n=1+1"', "a\u2028=1+1", "\0=1+1", 'a",=1+1']
    page.load()
    page.fill("#ids", "\n".join(formulas))
    copied = page.copied_by("#copy-table")
    assert len(copied.splitlines()) == len(formulas)
    # A cell that isn't quoted has nothing that any spreadsheet splits at.
    assert not re.search("[,;]", re.sub(r'(?m)(^|\t)"([^"]|"")*"(?=\t|$)', "", copied))
    for row in csv.reader(io.StringIO(copied), delimiter="\t"):
        assert len(row) == 7
        assert all(re.match("[a-zA-Z']|$", cell) for cell in row)


def test_nothing_that_a_spreadsheet_would_round_is_a_number(page):
    wide = 2**52 + 1
    page.load(ids=f"{wide}\n{'1' * 10}e{'1' * 13}", layout="time:8,worker:53;tick=1s;epoch=2020-01-01")
    first, second = copied_table(page)
    assert (first["worker"], second["ID"]) == (f"'{wide}", f"'{'1' * 10}e{'1' * 13}")


def test_a_guess_and_a_doubt_are_remarked_on(page):
    page.load(ids=f"{DISCORD}\n{UUID7.replace('017f', '037f')}")
    guess, future = copied_table(page)
    assert guess["Confidence"] == "Guess"
    assert re.fullmatch(r"Best of \d+ readings\.", guess["Remark"])
    assert future["Remark"] == "In the future."


def test_a_uuid_that_mysql_may_have_swapped_is_remarked_on(page):
    page.load(ids=f"{UUID7}\n11e8c266-98fa-4fc8-9ab6-0242c7bc9d97")
    assert [row["Remark"] for row in copied_table(page)] == ["", "Best of 2 readings."]


def test_a_copy_straight_after_a_change_of_layout_is_by_the_new_one(page):
    page.load(ids=f"{DISCORD}\n" * 100, layout="twitter")
    page.evaluate("navigator.clipboard.writeText('')")
    change = "preset.value = 'discord'; preset.dispatchEvent(new Event('change'))"
    page.evaluate(f"{change}; document.querySelector('#copy-table').click()")
    page.until("navigator.clipboard.readText()")
    assert page.evaluate("navigator.clipboard.readText()").count("Snowflake · discord") == 100


def test_the_table_is_offered_for_copying_by_hand_without_a_clipboard(page):
    page.load(ids=f"{DISCORD}\n\n{UUID7}")
    copied = page.copied_by("#copy-table")
    page.evaluate("delete Navigator.prototype.clipboard")
    page.on("#copy-table", "click")
    assert page.on("dialog[open] #by-hand", "inputValue") == copied
    page.on("dialog button", "click")
    assert page.on("dialog[open]", "count") == 0


def test_empty_lines_have_a_limit_of_their_own(page):
    page.load(ids="1499074940\n\n" * 500, view="table")
    assert page.on("tbody tr", "count") == 1000
    page.load(ids="1499074940" + "\n" * 5001)
    assert "5,000 with the empty ones" in page.text("#summary")


@pytest.mark.parametrize(
    ("id", "layout"),
    [
        ("175928847299117000", "discord"),
        ("1212092628029690000", ""),
        # What a float makes of the ID whose worker is 16 and whose sequence is 7. It ends in 21 zero bits.
        (str(int(float(41944705812 << 22 | 16 << 17 | 7))), "discord"),
        # A spreadsheet's 1.31072E+18, whose zero bits are a bound's.
        ("1310720000000000000", "twitter"),
    ],
)
def test_a_rounded_id_is_flagged_wherever_it_is_shown(page, id, layout):
    page.load(ids=id, layout=layout)
    assert "Digits may be lost" in page.texts("#results summary")[0]
    assert "Digits may be lost" in page.text("#summary")
    [row] = copied_table(page)
    assert "Digits may be lost" in row["Remark"]
    page.fill("#ids", f"{id}\n{DISCORD}")
    assert "1 with a warning" in page.text("#summary")


def test_a_row_with_several_cells_says_so(page):
    uuid4 = "919108f7-52d1-4320-9bac-f847db4148a8"
    page.load(ids=f"{DISCORD}\t{uuid4}\n{DISCORD},{uuid4}\n{DISCORD} {DISCORD}\n{DISCORD}\t", layout="discord")
    assert ["several cells" in row["Remark"] for row in copied_table(page)] == [True, True, True, False]


def test_a_chosen_layout_does_not_silently_overrule_a_rows_form(page):
    years = {
        "https://fosstodon.org/@a/109321406286622035": "2022",
        f"<@{DISCORD}>": "2016",
        "350516713443272192-675839352282854986": "2020",
        "CuY3kR9sVxL": "2023",
    }
    page.load(ids="\n".join([*years, f'"{DISCORD}"', "2026-12-01 10:00:00", "1700000000.5"]), layout="twitter")
    *formed, quoted, date, seconds = copied_table(page)
    assert [row["Time (UTC)"][:4] for row in formed] == list(years.values())
    assert all("another layout than yours" in row["Remark"] for row in formed)
    assert (quoted["Confidence"], quoted["Remark"]) == ("Your layout", "")
    assert "not an ID" not in date["Remark"] and seconds["Remark"] == ""


def test_a_typed_spec_that_agrees_with_a_rows_form_gets_no_remark(page):
    page.load(ids=f"<@{DISCORD}>", layout="time:42,worker:5,process:5,sequence:12;tick=1ms;epoch=2015-01-01")
    [row] = copied_table(page)
    assert (row["Confidence"], row["Remark"]) == ("Your layout", "")
