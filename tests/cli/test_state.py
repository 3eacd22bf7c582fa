"""`snowmint state`"""

import time

import pytest
from harness.system_clock import SystemClock

STANDARD = ["generate", "standard", "--field", "worker=1"]
DISCORD = ["generate", "discord", "--field", "worker=1", "--field", "process=1"]
HOUR_MS = 3_600_000


@pytest.fixture
def ahead(snowmint, tmp_path):
    """State for two layouts, left by a clock that was eight hours fast."""
    clock = SystemClock(tmp_path)
    clock.run_at_offset(8 * HOUR_MS)
    snowmint(*STANDARD, env=clock.env)
    snowmint(*DISCORD, env=clock.env)


def test_looking_creates_nothing(snowmint, state_dir):
    assert snowmint("state", "--json").values == [{"folder": str(state_dir / "snowmint"), "files": []}]
    assert "no state file" in snowmint("state", "reset", "--yes", status=1).errors
    assert not list(state_dir.iterdir())


def test_a_file_in_step_with_the_clock(snowmint):
    snowmint(*STANDARD)
    [file] = snowmint("state", "--json").values[0]["files"]
    assert (file["presets"], file["ahead_ms"]) == (["standard"], 0)


def test_a_reset_frees_only_the_chosen_layout(snowmint, ahead):
    assert "AHEAD of the clock by " in snowmint("state").text
    assert "snowmint state reset" in snowmint(*STANDARD, status=1).errors
    assert "issued again" in snowmint("state", "reset", "--layout", "standard", "--yes", warns=True).errors
    [decoded] = snowmint("decode", "--layout", "standard", "--json", stdin=snowmint(*STANDARD).raw).values
    assert decoded["unix_ms"] <= time.time() * 1000
    assert snowmint("state", "--layout", "discord", "--json").values[0]["files"][0]["ahead_ms"] > 7 * HOUR_MS


def test_a_pipe_cannot_confirm_a_reset(snowmint, ahead):
    assert "--yes" in snowmint("state", "reset", stdin="yes\n", status=2).errors
    snowmint(*STANDARD, status=1)


@pytest.mark.parametrize(("typed", "status"), [(b"yes\n", 0), (b"\n", 1), (b"no\n", 1)])
def test_a_terminal_is_asked(snowmint, on_terminal, ahead, typed, status):
    ended, screen = on_terminal("state", "reset", typed=typed)
    assert ended == status
    assert "issued again" in screen
    snowmint(*STANDARD, status=status)


def test_a_damaged_file_is_named_and_the_others_are_shown(snowmint, state_dir):
    snowmint(*STANDARD)
    (state_dir / "snowmint" / "broken.state").write_text("?")
    done = snowmint("state", status=1)
    assert "broken.state" in done.errors
    assert "standard" in done.text
