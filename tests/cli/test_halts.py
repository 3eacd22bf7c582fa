"""A namespace that has paused and a tag that has stopped, as the command and the service show and end them."""

import re
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest
from cli.serving import eventually
from harness import children
from harness.fleet import SPAN_MS, now_ms

HIGHEST = 2**63 - 1


@pytest.fixture
def store(snowmint, sqlite_url):
    """An SQLite store with the tag "order", and a way to take a backup that can be put back."""
    snowmint("lease", "init", "--assume-new", sqlite_url)
    snowmint("segments", "create", sqlite_url, "order", "--start", 1, "--step", 100)
    file = Path(sqlite_url.removeprefix("sqlite://"))
    backup = shutil.copy(file, file.with_name("backup"))
    return sqlite_url, lambda: backup.replace(file)


def test_init_returns_when_the_namespace_is_open_and_no_sooner(snowmint, sqlite_url):
    start = now_ms()
    assert "since it is new" in snowmint("lease", "init", sqlite_url, "--ttl-ms", 11_000, warns=True).errors
    assert now_ms() >= start + 11_000
    assert snowmint("lease", "status", sqlite_url).lines == ["The namespace default is open. Workers held: 0."]


def test_a_mistyped_ttl_can_be_taken_back_before_any_client_has_come(snowmint, binary, sqlite_url):
    with children.started([binary, "lease", "init", sqlite_url, "--ttl-ms", 3_600_000], stderr=subprocess.PIPE) as init:
        assert "waiting" in init.stderr.readline()
    [status] = snowmint("lease", "status", sqlite_url, "--json").values
    assert (status["state"], status["cause"], bool(status["until"])) == ("paused", "missing", True)
    snowmint("lease", "init", sqlite_url, "--ttl-ms", 10_000, warns=True)


def test_assume_new_does_not_open_a_namespace_that_has_paused(snowmint, store):
    url, restore = store
    restore()
    start = now_ms()
    assert "may have lost writes" in snowmint("lease", "init", "--assume-new", url, warns=True).errors
    assert now_ms() >= start + SPAN_MS


def test_a_stopped_tag_gives_the_command_that_ends_the_stop(snowmint, store):
    url, restore = store
    generate = "generate", "segment", "--segments", url, "--tag", "order"
    assert snowmint(*generate).lines == ["1"]
    restore()
    [errors] = snowmint(*generate, status=1).errors.splitlines()
    assert "[store_unavailable]" in errors
    paused, stopped = snowmint("lease", "status", url, "--tag", "order").lines
    assert "from its next use" in paused and "failed over" in paused and stopped[1:] in errors

    assert "stays stopped" in snowmint("segments", "advance", url, "order", "--to", 1, status=2).errors
    words = shlex.split(re.search("run: snowmint (.* N)", errors)[1])
    assert snowmint(*({"URL": url, "N": 1_000}.get(word, word) for word in words)).text.endswith("at 1001.\n")
    assert snowmint(*generate).lines == ["1001"]


def test_advance_never_lowers_and_refuses_what_is_unclear(snowmint, store):
    url, _ = store

    def advance(*flags, tag="order", status=0):
        return snowmint("segments", "advance", tag, *flags, "--json", status=status, env={"SNOWMINT_STORE_URL": url})

    for flags, max_id in [(["--to", 500], 500), (["--to", 7], 500), (["--by", 2**53 + 1], 2**53 + 501)]:
        assert advance(*flags).values == [{"tag": "order", "max_id": str(max_id)}]
    for flags in [[], ["--to", 1, "--by", 1], ["--by", -1], ["--by", "N"], ["--by", HIGHEST], ["--to", HIGHEST + 1]]:
        advance(*flags, status=2)
    assert "no tag" in advance("--by", 1, tag="absent", status=2).errors
    assert advance("--by", 0).values[0]["max_id"] == str(2**53 + 501)


def test_the_service_shows_a_pause_and_a_stop_while_it_serves_what_it_has(serve, snowmint, store):
    url, restore = store
    service = serve("--layout", "standard", "--lease", f"worker={url}", "--segments", url)
    service.batch(1)
    restore()
    eventually(lambda: 'snowmint_lease_paused{cause="new_incarnation"} 1' in service.ask("/metrics").text)
    assert service.ask("/api/segment/get/order").status == 503
    assert 'snowmint_segment_tags_stopped{cause="new_incarnation"} 1' in service.ask("/metrics").text
    health = service.ask("/health").text
    assert "a tag has stopped, since the store has failed over" in health and "order" not in health

    snowmint("segments", "advance", url, "order", "--to", 5_000)
    assert service.ask("/api/segment/get/order").text == "5000"
    eventually(lambda: service.ask("/health").text == '{"status":"ok"}')
    assert not re.search(r"cause=.* 1", service.ask("/metrics").text)
    service.process.terminate()
    events = re.findall(r"\[(lease_paused|segments_\w+)\]", service.process.stderr.read())
    assert events == ["lease_paused", "segments_stopped", "segments_resumed"]
