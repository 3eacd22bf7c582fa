"""A fixed worker that may be another host's too is refused, and the way out that the message gives works."""

import json
import os
import pwd
import re
import sys

import pytest
from harness import children
from harness.mounts import after_mounting
from harness.prerequisites import tool
from harness.servers.daemon import server_program

HOME = pwd.getpwuid(os.geteuid()).pw_dir
LAYER = 'mount -t overlay -o "lowerdir=$1,upperdir=$2/upper,workdir=$2/work" overlay "$1"'
SCRATCH = 'mount --bind "$2/scratch" /var/tmp'
VOLUME = 'mkdir -p "$1/.local/state" && mount -o loop "$2/volume.img" "$1/.local/state"'
MEMORY = 'mkdir -p "$1/.local/state" && mount -t tmpfs -o mode=700 tmpfs "$1/.local/state"'
NO_FOLDER = {"SNOWMINT_STATE_DIR": "", "SNOWMINT_WORKER": "1"}


def python(source):
    imports = "import asyncio, os; from snowmint import *; worker = {'worker': os.getenv('SNOWMINT_WORKER')}"
    return [sys.executable, "-c", f"{imports}; print({source})"]


def node(source, package="snowmint"):
    imports = f"const snowmint = require('{package}'), worker = {{ worker: process.env.SNOWMINT_WORKER }}"
    return [tool("node"), "--eval", f"{imports}; Promise.resolve({source}).then(String).then(console.log)"]


WAYS = {
    "python": lambda: python("IdGenerator('standard', worker).next()"),
    "python async": lambda: python("asyncio.run(IdGenerator('standard', worker).next_async())"),
    "python backfill": lambda: python("Backfill('standard', worker).next('2026-02-01')"),
    "node": lambda: node("new snowmint.IdGenerator('standard', worker).next()"),
    "node async": lambda: node("new snowmint.IdGenerator('standard', worker).nextAsync()"),
    "node backfill": lambda: node("new snowmint.Backfill('standard', worker).next('2026-02-01')"),
    "command": lambda: [sys.executable, "-m", "snowmint", "generate", "standard", "--field", "worker=1"],
}


@pytest.fixture
def in_container(tmp_path):
    """Make a command prefix that puts the account's home on an overlay, which takes every change."""
    for name in ("upper", "work", "scratch"):
        (tmp_path / name).mkdir()
    return lambda *more: after_mounting(" && ".join([LAYER, *more]), HOME, tmp_path)


@pytest.mark.parametrize("way", WAYS)
def test_the_default_folder_on_a_containers_layer_is_refused_until_the_message_is_followed(in_container, tmp_path, way):
    refusal = children.refusal_of([*in_container(), *WAYS[way]()], env=NO_FOLDER)
    assert "inside this container" in refusal
    assert list((tmp_path / "upper").rglob("snowmint")) == []
    assert ("outlasts it" in refusal) == ("backfill" in way)
    line = re.search(r"export SNOWMINT_STATE_DIR=[\w/]+", refusal)[0]
    pasted = [*in_container(SCRATCH), "sh", "-c", f'{line} && exec "$@"', "sh", *WAYS[way]()]
    assert int(children.run(pasted, env=NO_FOLDER)) >> 12 & 1023 == 1


def test_the_refusal_has_its_code_and_a_probe_shows_it(in_container):
    source = """if True:
        import snowmint, time
        ids = snowmint.IdGenerator("standard", {"worker": 1})
        while ids.status().ready:
            time.sleep(0.01)
        print(ids.status().last_error.code)
    """
    assert children.run([*in_container(), sys.executable, "-c", source], env=NO_FOLDER) == "state_unavailable\n"


def test_a_volume_is_taken_to_be_shared_except_in_a_pod(in_container, tmp_path):
    children.run([server_program("mkfs.ext4"), "-q", tmp_path / "volume.img", "16M"])
    command = [*in_container(VOLUME), *WAYS["python"]()]
    assert int(children.run(command, env=NO_FOLDER)) > 0
    assert "inside this container" in children.refusal_of(command, env=NO_FOLDER | {"KUBERNETES_SERVICE_HOST": "set"})


def test_a_home_in_a_containers_memory_is_refused(in_container):
    marker = "mount -t tmpfs tmpfs /run && touch /run/.containerenv"
    assert "inside this container" in children.refusal_of(
        [*in_container(MEMORY, marker), *WAYS["python"]()], env=NO_FOLDER
    )


def test_decoding_uuids_and_tests_need_no_folder(in_container, tmp_path):
    in_python = """if True:
        from snowmint import *
        from snowmint.testing import follow_clock
        print(Layout("discord").decode("175928847299117063").unix_ms, uuid7(), ulid(), nanoid(), object_id())
        print(IdGenerator("standard", {"worker": 1}, clock=lambda: 1_800_000_000_000).next())
        with follow_clock():
            print(IdGenerator("standard", {"worker": 1}).next())
    """
    assert len(children.run([*in_container(), sys.executable, "-c", in_python], env=NO_FOLDER).split()) == 7
    for package in children.NPM_NAMES.values():
        in_node = f"""[
            snowmint.uuid7(),
            new snowmint.IdGenerator("standard", worker, {{ clock: () => 1_800_000_000_000 }}).next(),
            (require("{package}/testing").followClock(), new snowmint.IdGenerator("standard", worker).next()),
        ]"""
        assert len(children.run([*in_container(), *node(in_node, package)], env=NO_FOLDER).split(",")) == 3
    assert list((tmp_path / "upper").rglob("snowmint")) == []


@pytest.mark.parametrize("call", ["next()", "nextString()", "batch(1)", "nextAsync()"])
def test_wasm_is_refused_until_the_message_is_followed(call):
    def issuing(options):
        return node(f"new snowmint.IdGenerator('standard', worker, {options}).{call}", "snowmint-wasm")

    refusal = children.refusal_of(issuing("{}"), env=NO_FOLDER)
    assert "state_unavailable" in refusal
    pasted = re.search(r"own, pass (\{.*?\})", refusal)[1]
    assert int(children.run(issuing(pasted), env=NO_FOLDER)) >> 12 & 1023 == 1


def test_a_probe_in_wasm_shows_the_refusal():
    source = "JSON.stringify(new snowmint.IdGenerator('standard', worker).status())"
    status = json.loads(children.run(node(source, "snowmint-wasm"), env=NO_FOLDER))
    assert (status["ready"], status["lastError"]["code"]) == (False, "state_unavailable")


@pytest.mark.parametrize(("name", "number"), [("gke-prod-pool-8a3b2c1d-0417", 417), ("ubuntu-nyc1-01", 1)])
def test_an_ordinal_with_a_leading_zero_is_refused_and_its_number_can_be_passed(name, number):
    for command in [python(f"host_ordinal('{name}')"), node(f"snowmint.hostOrdinal('{name}')")]:
        pasted = re.search(r"pass (\d+) itself", children.refusal_of(command))[1]
        assert int(children.run(WAYS["python"](), env={"SNOWMINT_WORKER": pasted})) >> 12 & 1023 == number


@pytest.mark.parametrize("ordinal", [0, 10])
def test_a_pods_ordinal_is_taken(ordinal):
    for command in [python(f"host_ordinal('web-{ordinal}')"), node(f"snowmint.hostOrdinal('web-{ordinal}')")]:
        assert int(children.run(command)) == ordinal
