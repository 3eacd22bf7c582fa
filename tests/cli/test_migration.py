"""`snowmint explain OLD --to NEW`."""


def test_keeping_the_bits_is_safe_once_the_old_workers_are_pinned(snowmint):
    [answer] = snowmint("explain", "mybatis-plus", "--to", "leaf", "--json").values
    assert (answer["same_space"], answer["collides"], answer["sorts_below"]) == (True, None, None)
    assert "pin the old workers" in snowmint("explain", "mybatis-plus", "--to", "leaf").text


def test_the_dates_of_a_later_epoch_are_those_at_which_ids_really_meet(snowmint):
    command = ["explain", "twitter", "--to", "standard", "--since", "2020-01-01", "--at", "2027-01-01"]
    [answer] = snowmint(*command, "--json").values
    assert answer["sorts_below"]["from"] == "2027-01-01T00:00:00.000Z"

    def first_id(layout, time):
        return snowmint("bounds", "--layout", layout, time, time, "--json").values[0]["low"]

    assert first_id("standard", answer["collides"]["from"]) == first_id("twitter", "2020-01-01")
    assert first_id("standard", answer["collides"]["until"]) == first_id("twitter", "2027-01-01T00:00:00.001Z")
    assert f"YES, from {answer['collides']['from']}" in snowmint(*command).text


def test_a_new_layout_that_has_ended_or_cannot_generate_is_refused(snowmint):
    assert "[layout_expired]" in snowmint("explain", "twitter", "--to", "baidu", status=1).errors
    assert "[invalid_layout]" in snowmint("explain", "twitter", "--to", "tiktok", status=2).errors


def test_dates_without_a_new_layout_are_a_usage_error(snowmint):
    assert "--to" in snowmint("explain", "twitter", "--at", "2027-01-01", status=2).errors
