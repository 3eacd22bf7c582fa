"""The inspector page as a person uses it, in New York on 1 June 2026."""

from urllib.parse import urlsplit

import pytest

DISCORD = "175928847299117063"
UUID1 = "c232ab00-9414-11ec-b3c8-9f6bdeced846"
UUID7 = "017f22e2-79b0-7cc3-98c4-dc0c0c07398f"
SPEC = "time:38,machine:5,business:8(order=1|refund=2),sequence:12;tick=1s;epoch=1970-01-01"
APRIL = {"from": "2016-04-01T00:00:00Z", "to": "2016-05-01T00:00:00Z"}
in_both_browsers = pytest.mark.parametrize("page", ["chromium", "firefox"], indirect=True)


def first_discord_id(unix_s):
    return str((unix_s * 1000 - 1420070400000) << 22)


def drawn(page):
    """The number that the diagram's bits spell."""
    return int(page.text(".bits"), 2)


def test_a_bare_number_has_several_readings_and_none_looks_certain(page):
    page.load()
    page.on("#examples button:has-text('bare Snowflake')", "click")
    assert {"Snowflake · twitter", "Snowflake · discord"} <= set(page.texts(".title"))
    assert set(page.texts(".badge")) == {"Guess"}
    assert "None is certain" in page.text("#summary")
    assert not page.on("#welcome", "isVisible")


@in_both_browsers
def test_a_link_is_certain_whatever_the_layout_and_shows_both_zones(page):
    page.load(ids=f"https://discord.com/users/{DISCORD}", layout="twitter")
    assert page.texts(".badge") == ["Certain"]
    assert page.facts("#results") == {
        "UTC": "2016-04-30T11:18:25.796Z",
        "Local": "2016-04-30T07:18:25.796-04:00",
        "Unix ms": "1462015105796",
        "ID": DISCORD,
    }
    assert drawn(page) == int(DISCORD)
    assert page.texts("#results .legend b") == ["time", "worker", "process", "sequence"]
    assert page.texts("#results .legend code") == ["41944705796", "1", "0", "7"]


@in_both_browsers
def test_diagrams_of_the_other_kinds(page):
    page.load()
    for text, values in {
        UUID7: ["1645557742000", "7", "0xcc3", "2", "0x18c4dc0c0c07398f"],
        UUID1: [str(0xC232AB00), str(0x9414), "1", str(0x1EC), "2", str(0x33C8), "0x9f6bdeced846"],
        "507f1f77bcf86cd799439011": ["1350508407", "0xbcf86cd799", str(0x439011)],
        "01ARZ3NDEKTSV4RRFFQ69G5FAV": ["1469922850259", "0xd6764c61efb99302bd5b"],
    }.items():
        page.fill("#ids", text)
        assert page.texts(".legend code") == values
    for version in range(10):
        uuid = f"{UUID1[:14]}{version}{UUID1[15:]}"
        page.fill("#ids", uuid)
        assert drawn(page) == int(uuid.replace("-", ""), 16)


def test_rarer_kinds_have_titles_and_those_with_fields_have_diagrams(page):
    page.load()
    linkedin = 7016410271239426048
    for text, (title, values) in {
        f"user_{'01FWHE4YDGFK1SHH6W1G60EECF'.lower()}": (
            "TypeID",
            ["1645557742000", "7", "0xcc3", "2", "0x18c4dc0c0c07398f"],
        ),
        "0ujtsYcgvSTl8PAuAdqWYSMnLOv": ("KSUID", ["107608047", "0xb5a1cd34b5f99d1154fb6853345c9735"]),
        "9m4e2mr0ui3e8a215n4g": ("xid", ["1300816219", str(0x60F486), str(0xE428), "4271561"]),
        f"urn:li:activity:{linkedin}": ("LinkedIn post", [str(linkedin >> 22), f"0x{linkedin % 2**22:06x}"]),
        "133485408000000000": ("Windows FILETIME", []),
        "13348540800000000": ("WebKit time", []),
        "638396640000000000": ("Ticks of .NET", []),
        "-1323802375361658781": ("Overflowed ID", []),
    }.items():
        page.fill("#ids", text)
        assert (page.texts(".title")[0], page.texts("#results .legend code")) == (title, values)
    page.fill("#ids", "https://www.instagram.com/p/CmUv48DLvxd/")
    assert page.texts(".title") == ["Snowflake · instagram"]
    assert drawn(page) == int(page.facts("#results")["ID"])


def test_every_example_is_recognised(page):
    page.load()
    count = page.on("#examples li", "count") - 1
    page.on("#examples li:last-child button", "click")
    assert page.text("#summary").startswith(f"{count} lines. ")


def test_a_layout_reads_the_id_beside_a_time_and_one_that_overflowed(page):
    page.load(ids=f"1499074940\t{DISCORD}\n-1323802375361658781", layout="discord", view="table")
    assert page.texts("td:nth-of-type(6)") == [DISCORD, str(2**64 - 1323802375361658781)]
    assert page.texts("td:nth-of-type(4)") == ["Your layout"] * 2


def test_many_lines_each_get_a_row_and_refusals_are_explained(page):
    page.load(ids=f"{UUID7}\r\n\r\n1499074940\nhello\n1.75929E+17")
    assert page.texts(".line > summary .title") == ["UUID v7", "Unix time · s"]
    assert page.text("#summary").startswith("5 lines, 1 empty, 2 not recognised")
    assert page.on(".line", "count") == 5
    assert "1.75929E+17" in page.on(".line:last-child .error", "innerText")


def test_a_row_that_the_layout_refuses_says_why_unopened(page):
    page.load(ids=f"{DISCORD}\n{UUID7}", layout="js53")
    assert DISCORD in page.on(".line:first-child > summary .error", "innerText")


def test_a_timestamp_goes_before_a_layouts_first_day(page):
    page.load(ids="1499074940", layout="twitter")
    assert page.texts(".title")[:2] == ["Unix time · s", "Snowflake · twitter"]
    assert page.texts(".when")[0] == "2017-07-03 09:42:20 UTC"
    assert page.texts(".chosen .warning") == ["On the layout's first day"]
    page.fill("#ids", "150000000")
    assert page.texts(".title")[0] == "Snowflake · twitter"


def test_a_result_in_the_future_has_a_warning(page):
    page.load(ids=f"1212092628029698048\n{DISCORD}", layout="standard")
    assert page.texts(".line > summary .badge") == ["Your layout"] * 2
    assert page.texts(".line > summary .warning") == ["In the future"] * 2
    assert "2 with a warning" in page.text("#summary")
    page.on("#preset", "selectOption", "twitter")
    assert page.texts("#results .warning") == []


def test_a_discord_links_ids_are_told_apart(page):
    page.load(ids=f"https://discord.com/channels/81384788765712384/81384788862181376/{DISCORD}")
    assert page.texts(".title") == ["Discord message", "Discord channel", "Discord server"]


def test_typing_a_spec_neither_waits_for_many_rows_nor_identifies_them_again(page):
    page.load(ids="\n".join(str(int(DISCORD) + step) for step in range(500)))
    # `identify` makes one Date of the present for each call.
    counting = "{ construct: (Real, values) => (values.length || calls++, new Real(...values)) }"
    page.evaluate(f"calls = 0; Date = new Proxy(Date, {counting}); row = document.querySelector('.line'); 0")
    page.on("#spec", "pressSequentially", "time:")
    assert page.evaluate("row.isConnected")
    typing = f"spec.value = '{SPEC}'; spec.dispatchEvent(new Event('input'))"
    assert page.evaluate(f"{typing}; row.isConnected")
    page.until("document.querySelectorAll('.badge.chosen').length === 500")
    assert page.evaluate("calls") == 0
    page.fill("#ids", UUID7)
    assert page.evaluate("calls") == 1


def test_the_limits(page):
    page.load(ids="1499074940\n" * 500)
    assert page.on(".line", "count") == 500
    page.on("#ids", "press", "Control+End")
    page.press("1")
    assert "the limit is 500 lines" in page.text("#summary")
    assert page.on(".line", "count") == 0

    page.on("#clear", "click")
    page.evaluate("navigator.clipboard.writeText('1499074940\\n'.repeat(100_000))")
    page.press("ControlOrMeta+V")
    assert "100,000 characters" in page.text("#summary")
    assert page.on("#ids", "inputValue") == ""


def test_presets_show_their_capacity(page):
    page.load()
    page.on("#preset", "selectOption", "standard")
    assert page.facts("#capacity") == {
        "IDs a second": "4,096,000 per generator",
        "Generators": "1,024",
        "First date": "2026-01-01 UTC",
        "Last date": "2095-09-07 UTC",
        "Fits a JS number": "Not from 2026-01-25 on: use a bigint or a string",
    }
    page.on("#preset", "selectOption", "js53")
    assert page.facts("#capacity")["Fits a JS number"] == "Yes, always"
    for preset in page.texts("#preset option")[1:]:
        page.on("#preset", "selectOption", preset)
        assert page.on("#capacity .bar", "count") == 1


def test_a_typed_spec_decodes_the_ids_and_a_bad_one_is_explained(page):
    page.load(ids=str(1499074940 << 25 | 3 << 20 | 2 << 12 | 9))
    page.fill("#spec", SPEC)
    assert page.texts(".badge")[0] == "Your layout"
    assert page.texts("#results .legend code") == ["1499074940", "3", "2 (refund)", "9"]

    page.fill("#spec", "time:63;tick=1s;epoch=1970-01-01")
    assert page.facts("#capacity")["IDs a second"] == "None: it only decodes"

    page.fill("#spec", "time:41,sequence:12;tick=1ms;epoch=1288834974657")
    assert "unit" in page.text("#spec-problem")
    assert page.on("#spec", "getAttribute", "aria-invalid") == "true"
    assert "Your layout" not in page.texts(".badge")


@in_both_browsers
def test_dates_become_a_range_in_the_stated_zone(page):
    page.load(layout="discord")
    page.fill("#from", "2016-04-01")
    page.fill("#to", "2016-05-01")
    low, high = first_discord_id(1459468800), first_discord_id(1462060800)
    assert page.copied_by("[aria-label='Copy query']") == f"id >= {low} AND id < {high}"

    page.on("#zone", "selectOption", "local")
    assert page.facts("#bounds")["Low"] == first_discord_id(1459468800 + 4 * 3600)
    assert "from 2016-04-01T04:00:00Z" in page.text("#bounds")
    page.on("#kind", "selectOption", "objectid")
    assert page.facts("#bounds")["Low"] == f"{1459468800 + 4 * 3600:08x}{0:016}"
    page.on("#kind", "selectOption", "uuid7")
    assert page.facts("#bounds")["Low"].replace("-", "").startswith(f"{(1459468800 + 4 * 3600) * 1000:012x}7")

    page.fill("#to", "2015-01-01")
    assert page.on("#bounds .error", "count") == 1


@in_both_browsers
def test_typed_dates_mean_midnight_until_a_time_is_given(page):
    page.load(layout="discord")
    page.on("#from", "pressSequentially", "04042016")
    page.on("#to", "pressSequentially", "05052016")
    assert "from 2016-04-04T00:00:00Z until 2016-05-05T00:00:00Z" in page.text("#bounds")
    for typed, read in {"9": "09:00:00", "18:30": "18:30:00", "18:30:05.5": "18:30:05.500"}.items():
        page.fill("#to-time", typed)
        assert f"until 2016-05-05T{read}Z" in page.text("#bounds")
    for typed in ["24:00", "6pm", "18:3"]:
        page.fill("#to-time", typed)
        assert "is not a time of day" in page.text("#bounds .error")


@pytest.mark.parametrize(
    ("choice", "reason"),
    [
        ({"layout": "standard"}, "before this layout begins"),
        ({"layout": "js53", "from": "9000-01-01", "to": "9001-01-01"}, "after this layout runs out"),
        ({"kind": "uuid7", "from": "1960-01-01", "to": "1961-01-01"}, "before this kind of ID begins"),
        ({"kind": "objectid", "from": "2200-01-01", "to": "2201-01-01"}, "after this kind of ID runs out"),
        ({"kind": "objectid", "from": "1500000000100ms", "to": "1500000000200ms"}, "within one tick"),
        ({"to": APRIL["from"]}, "To is not included"),
        ({"to": "2016-03-01"}, "From is after To"),
        ({"layout": "time:41"}, "Correct the spec"),
        ({"from": "2016-02-30"}, 'From: in the link, "2016-02-30"'),
    ],
)
def test_a_range_that_cannot_be_given_has_its_own_reason(page, choice, reason):
    page.load(**{"layout": "discord", **APRIL, **choice})
    assert reason in page.text("#bounds")
    assert page.on("#bounds code", "count") == 0


@pytest.mark.parametrize(
    ("page", "keys", "reason"),
    [
        ("chromium", "02302016", "no such day"),
        ("firefox", "02302016", "no such day"),
        ("chromium", "050116", "four digits"),
    ],
    indirect=["page"],
)
def test_a_mistyped_date_is_named(page, keys, reason):
    page.load(layout="discord", **{"from": APRIL["from"]})
    page.on("#to", "pressSequentially", keys)
    assert page.text("#bounds").startswith("To: ") and reason in page.text("#bounds")
    page.fill("#to", "2016-05-01")
    assert "Query" in page.facts("#bounds")


def test_a_time_that_the_clocks_skip_is_refused(page):
    page.load(layout="discord", zone="local", to="2026-01-01")
    page.fill("#from", "2025-03-09")
    page.fill("#from-time", "2:30")
    assert page.text("#bounds") == "From: the clocks of America/New_York skip 2:30 on that day."


@pytest.mark.parametrize("layout", ["discord", "classic", "sonyflake", "mastodon", "atproto-tid"])
def test_the_pages_own_bounds_are_not_called_rounded(page, layout):
    page.load(layout=layout, to="2024-05-01T18:31:07Z", **{"from": "2024-04-01"})
    bounds = page.facts("#bounds")
    assert bounds["Low"].endswith("000")
    page.fill("#ids", f"{bounds['Low']}\n{bounds['High']}")
    assert page.texts(".when") == ["2024-04-01 00:00:00 UTC", "2024-05-01 18:31:07 UTC"]
    assert page.texts("#results .warning") == []


def test_a_spec_without_a_sequence_says_what_to_rename(page):
    page.load(layout=SPEC.replace("sequence", "seq"))
    assert "If seq counts the IDs of a tick, call it sequence" in page.text("#capacity .warning")
    assert "Generators" not in page.facts("#capacity")
    page.fill("#spec", SPEC)
    assert page.texts("#capacity .warning") == []


def test_a_link_in_the_repeated_autumn_hour_keeps_its_instants(page):
    first, second = "2025-11-02T05:30:00Z", "2025-11-02T06:30:00Z"
    page.load(layout="discord", zone="local", to=second, **{"from": first})
    assert [page.on(control, "inputValue") for control in ["#from-time", "#to-time"]] == ["01:30", "01:30"]
    page.load(urlsplit(page.copied_by("#share")).fragment)
    assert f"from {first} until {second}" in page.text("#bounds")


def test_a_year_of_five_digits_is_written_plainly(page):
    page.load(ids=str((2**38 - 1) << 25), layout=SPEC)
    assert page.facts("#capacity")["Last date"].startswith("10680-07-")
    assert page.facts("#results")["Local"].startswith("10680-07-")
    assert "+010" not in page.text("main")


def test_a_copied_link_restores_everything(page):
    page.load(zone="local", **APRIL)
    page.fill("#ids", f"{DISCORD}\n{UUID7}")
    page.fill("#spec", SPEC)
    before, link = page.text("main"), page.copied_by("#share")
    page.load(urlsplit(link).fragment)
    assert page.text("main") == before
    assert [page.on(control, "inputValue") for control in ["#from", "#from-time"]] == ["2016-03-31", "20:00"]


def test_the_page_and_the_address_follow_each_other(page):
    page.load(ids=DISCORD, layout="discord")
    page.evaluate(f"void (location.hash = 'ids={UUID7}')")
    page.on(".title:text-is('UUID v7')", "waitFor")
    assert page.on("#preset", "inputValue") == ""
    page.fill("#ids", "1499074940")
    page.ask("reach", "#ids=1499074940")


def test_a_malformed_fragment_is_harmless(page):
    page.load("ids=%E0%A4%A&layout=%00&from=never&to=999999-01-01&kind=constructor&zone=Mars&__proto__=1&&=%")
    assert [page.on(control, "inputValue") for control in ["#from", "#kind", "#zone"]] == ["", "snowflake", "utc"]
    page.fill("#ids", UUID7)
    assert page.texts(".title") == ["UUID v7"]


def test_keyboard_alone(page):
    page.load()
    page.on("#ids:focus", "pressSequentially", DISCORD)
    # The choice of view, the copy button and its headings come before the readings.
    page.press("Tab", "Tab", "Tab")
    page.press("Tab", "Enter", "Tab", "Enter")
    assert page.on("details[open]", "count") == 1
    page.on("details:nth-child(2) .bits", "waitFor")
    page.press("/")
    assert page.evaluate("document.activeElement.id") == "ids"
    assert page.on("#ids", "inputValue") == DISCORD
    assert page.evaluate("[...document.querySelectorAll('input, select, textarea')].every(c => c.labels.length)")


@in_both_browsers
def test_a_phone_never_scrolls_sideways(page):
    rows = f"{DISCORD}\n{'x' * 3000}"
    for ids, view in [("", ""), (UUID1, ""), (rows, ""), (rows, "table")]:
        page.load(width=320, ids=ids, view=view, layout=SPEC.replace("machine", "m" * 60), kind="objectid", **APRIL)
        assert page.evaluate("document.documentElement.scrollWidth") <= 320


@in_both_browsers
def test_a_phone_shows_every_cell_of_the_table_whole(page):
    page.load(width=360, ids=f"id\n{DISCORD}\n{UUID1}\n1.75929E+17", layout="discord", view="table")
    is_cut = "part => part.scrollWidth > part.clientWidth || part.scrollHeight > part.clientHeight"
    assert page.evaluate(f"[...document.querySelectorAll('.sheet, td')].filter({is_cut}).length") == 0


@in_both_browsers
def test_a_phone_shows_the_zone_and_has_buttons_for_fingers(page):
    page.load(width=320, ids=f"{DISCORD}\n{UUID7}", layout="discord", zone="local", **APRIL)
    assert "America/New_York" in page.text("#zone-name")
    is_cut = "select => select.offsetWidth < (select.style.width = 'max-content', select.offsetWidth)"
    assert page.evaluate(f"[...document.querySelectorAll('#range select')].filter({is_cut}).map(s => s.id)") == []
    heights = page.evaluate("[...document.querySelectorAll('button, select')].map(control => control.offsetHeight)")
    assert min(filter(None, heights)) >= 44


@in_both_browsers
def test_pasted_markup_stays_text(page):
    markup = "<img src=x onerror=document.title=1><script>document.title=1</script> +1.5"
    page.load(ids=f"{markup}\n{DISCORD}", layout=markup)
    assert page.texts(".pasted")[0] == markup
    assert "<img" in page.text("#spec-problem")
    page.on("#preset", "selectOption", "discord")
    page.fill("#ids", markup)
    assert "<img" in page.text("#results .error")
    assert page.on("main img, main script", "count") == 0
    assert page.evaluate("document.title") == "snowmint inspector"


def test_the_policy_forbids_fetching(page):
    page.load()
    # Without the policy this would succeed, and it leaves the browser in neither case.
    assert page.evaluate("fetch('data:,reached').then(() => 'fetched', () => 'refused')") == "refused"
    assert any("Content Security Policy" in incident for incident in page.ask("incidents"))
