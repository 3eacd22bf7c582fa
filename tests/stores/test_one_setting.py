"""A field's value may be a number, a label or a store's URL, so one setting serves a laptop and a fleet."""

import json
import pickle
import sys

import pytest
from harness import children
from harness.fleet import assert_no_password, command_line
from harness.prerequisites import tool
from harness.servers import PASSWORD
from snowmint import IdGenerator, Lease, Segments, SnowmintError

LAYOUT = "time:41,worker:10(laptop=7),sequence:12;tick=1ms;epoch=2026-01-01"
PYTHON = f"""
import os, snowmint
for _ in range(20):
    print(snowmint.IdGenerator("{LAYOUT}", {{"worker": os.environ["SNOWMINT_WORKER"]}}).next())
"""
NODE = f"""
const {{ IdGenerator }} = require("snowmint");
for (let request = 0; request < 20; request++) {{
  console.log(new IdGenerator("{LAYOUT}", {{ worker: process.env.SNOWMINT_WORKER }}).nextString());
}}
"""
WAYS = ["python", "node", "command"]


def command(way, setting):
    """Prints twenty IDs, where it can from a generator for each."""
    if way == "command":
        return command_line("generate", LAYOUT, "--field", f"worker={setting}", "-n", 20)
    return [sys.executable, "-c", PYTHON] if way == "python" else [tool("node"), "--eval", NODE]


def workers(way, setting):
    ids = children.run(command(way, setting), env={"SNOWMINT_WORKER": setting}).split()
    assert len(set(ids)) == 20
    return {int(id) >> 12 & 1023 for id in ids}


def with_query(url, query):
    return f"{url}{'&' if '?' in url else '?'}{query}"


@pytest.fixture
def sqlite_url(tmp_path):
    url = f"sqlite://{tmp_path}/ids.db?namespace=shop&range=40-49"
    children.run(command_line("lease", "init", "--assume-new", url))
    return url


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize("setting", ["7", "laptop", "7\n"])
def test_digits_or_a_label_give_a_fixed_worker(way, setting):
    assert workers(way, setting) == {7}


@pytest.mark.parametrize("kind", ["redis", "postgres", "sqlite"])
def test_a_url_gives_each_process_one_leased_worker_and_needs_no_folder(servers, state_dir, kind):
    url = with_query(servers[kind].url, "namespace=one%3Asetting&range=40-49&ttl_ms=60000")
    assert "Made the namespace one:setting" in children.run(command_line("lease", "init", "--assume-new", url))
    assert "longest lease was set" in children.run(command_line("lease", "init", "--assume-new", url))
    taken = [workers(way, f"{url}\r\n") for way in WAYS]
    assert all(len(each) == 1 for each in taken) and set.union(*taken) <= set(range(40, 50))
    listed = children.run(command_line("lease", "list", servers[kind].url, "--namespace", "one:setting", "--json"))
    assert {json.loads(line)["worker"] for line in listed.splitlines()} == set.union(*taken)
    assert list(state_dir.iterdir()) == []


def test_a_generator_with_a_url_is_leased_in_every_respect(sqlite_url):
    with IdGenerator(LAYOUT, {"worker": sqlite_url}) as ids:
        assert "Lease(...)" in repr(ids)
        made = [ids.next(), pickle.loads(pickle.dumps(ids)).next()]
        assert made[0] < made[1] and {id >> 12 & 1023 for id in made} == {ids.status().fields["worker"]}
        with pytest.raises(SnowmintError, match="is leased"):
            ids.with_fields({"worker": 1})


@pytest.mark.parametrize(
    ("query", "says"),
    [
        ("range=40", "range=32-1023"),
        ("range=9-1", "lowest worker first"),
        ("range=0-1024", "ends at 1023"),
        ("ttl_ms=10s", "ttl_ms=10000"),
        ("ttl_ms=1", "ttl_ms"),
        ("namespace=", "namespace"),
        ("namspace=shop", "unknown parameter"),
    ],
)
def test_a_bad_parameter_is_refused(query, says):
    with pytest.raises(SnowmintError, match=says) as caught:
        IdGenerator(LAYOUT, {"worker": f"redis://127.0.0.1?{query}"})
    assert caught.value.code == "invalid_option"


def test_a_parameter_is_never_overruled_or_ignored(sqlite_url):
    assert 'namespace="shop"' in repr(Lease(sqlite_url, namespace="shop"))
    for make in [lambda: Lease(sqlite_url, namespace="other"), lambda: Segments(sqlite_url, "order")]:
        with pytest.raises(SnowmintError, match="namespace in the store's URL"):
            make()


def test_a_url_beside_a_clock_or_another_url_is_refused_as_a_lease_in_node(sqlite_url):
    def refusal(arguments):
        source = f"const url = process.argv[1]; new (require('snowmint').IdGenerator)('twitter', {arguments})"
        return children.refusal_of([tool("node"), "--eval", source, sqlite_url])

    assert "can't be leased beside" in refusal("{ datacenter: 1, worker: url }, { clock: Date.now }")
    assert "has a second lease" in refusal("{ datacenter: url, worker: url }")


@pytest.mark.parametrize("flag", ["postgres://app:{}@127.0.0.1/shop?range=1-2", "app:{}@127.0.0.1/shop"])
def test_a_field_flag_that_lacks_its_name_shows_no_password(flag):
    assert_no_password(children.refusal_of(command_line("generate", LAYOUT, "--field", flag.format(PASSWORD))))


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize(
    "setting",
    [
        "postgres://app:{}@127.0.0.1/shop?range=x",
        "postgrs://app:{}@127.0.0.1/shop",
        "postgres:/app:{}@127.0.0.1/shop",
        "Host=127.0.0.1;Pwd={}",
    ],
)
def test_no_message_shows_the_password(way, setting):
    setting = setting.format(PASSWORD)
    refusal = children.refusal_of(command(way, setting), env={"SNOWMINT_WORKER": setting})
    assert "URL" in refusal or "may hold a password" in refusal
    assert_no_password(refusal)
