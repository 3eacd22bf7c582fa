"""Checks the installed packages on this system, with nothing but the standard library.

It uses the `snowmint` of the Python that runs it, and the npm package that Node finds from NODE_PATH. Host state is
kept where a user's would be: in SNOWMINT_STATE_DIR, or else in the account's folder, under layouts of its own.
"""

import argparse
import http.client
import importlib
import json
import os
import re
import secrets
import shlex
import shutil
import sys
import tempfile
import unittest
from itertools import chain
from pathlib import Path
from unittest import mock

TESTS = Path(__file__).resolve().parents[2]
sys.path.insert(0, str(TESTS))

from conformance import verdict  # noqa: E402
from packages.platforms.system import PATIENCE_S, PROGRAMS, Child, System  # noqa: E402

# Its ticks fill up, so processes that shared nothing would soon make the same ID.
CROWDED = "time:41,worker:10,sequence:6;tick=1ms;epoch=2025-03-14"
# A few IDs take it minutes ahead of the clock, where only the shared state can tell the next process to begin.
SLOW = "time:31,worker:20,sequence:1;tick=1s;epoch=2025-03-14"


class Checks(unittest.TestCase):
    system: System

    def setUp(self) -> None:
        self.scratch = Path(self.enterContext(tempfile.TemporaryDirectory(ignore_cleanup_errors=True)))

    def start(self, command: list[str], stdin: str = "") -> Child:
        child = Child(command, self.scratch, stdin)
        self.addCleanup(child.kill)
        return child

    def mint(self, minter: str, **request: object) -> Child:
        return self.start(self.system.minting(minter, request))

    def command(self, *arguments: str) -> str:
        return self.start([*self.system.command, *arguments]).output()

    def use_new_state(self) -> Path:
        """Gives this test's later children a state folder of their own, with a name such as users' folders have."""
        folder = self.scratch / "état 状态"
        self.enterContext(mock.patch.dict(os.environ, SNOWMINT_STATE_DIR=str(folder)))
        return folder

    def assert_increasing(self, ids: list[int], count: int) -> None:
        self.assertEqual(len(ids), count)
        self.assertTrue(verdict.PROPERTIES["increasing"](ids), "an ID is no higher than the one before it")

    def assert_distinct(self, runs: list[list[int]], each: int) -> None:
        for run in runs:
            self.assert_increasing(run, each)
        self.assertEqual(len(set(chain(*runs))), len(runs) * each, "an ID was issued twice")

    def assert_conforms(self, package: str, runner: str, *arguments: str) -> None:
        if not (interpreter := getattr(self.system, package)):
            self.skipTest(f"{package} was left out")
        files = sorted((TESTS / "conformance" / "cases").glob("*.json"))
        every = [case for path in files for case in json.loads(path.read_text(encoding="utf-8"))]
        cases = [case for case in every if package in case.get("only", [package])]
        self.assertTrue(cases)
        command = [*interpreter, str(TESTS / "conformance" / runner), *arguments]
        self.use_new_state()
        outcomes = json.loads(self.start(command, json.dumps(cases)).output())
        pairs = zip(cases, outcomes, strict=True)
        if faults := [fault for case, outcome in pairs for fault in verdict.faults(case, outcome, package)]:
            self.fail("\n".join(faults))

    def stores(self) -> list[str]:
        return [f"sqlite:///{(self.scratch / 'ids.db').as_posix().lstrip('/')}", *self.system.stores]

    def test_python_conforms(self) -> None:
        self.assert_conforms("python", "runner.py")

    def test_node_conforms(self) -> None:
        self.assert_conforms("node", "in_node.mjs", "snowmint")

    def test_many_processes_on_one_worker_repeat_nothing(self) -> None:
        gate = self.scratch / "gate"
        request = {"layout": CROWDED, "worker": 1, "count": 50_000, "gate": str(gate)}
        minters = (self.system.minters() * 6)[:6]
        # The command can't wait at the gate, so it starts as the gate opens.
        children = [self.mint(minter, **request) for minter in minters if minter != "command"]
        for child in children:
            child.wait_for_output()
        children += [self.mint(minter, **request) for minter in minters if minter == "command"]
        gate.touch()
        self.assert_distinct([child.ids() for child in children], 50_000)

    def test_each_process_goes_on_from_where_the_last_one_stopped(self) -> None:
        # At random, since the worker of an earlier run may still be ahead of the clock.
        request = {"layout": SLOW, "worker": secrets.randbelow(1 << 20)}
        # New state counts all that its maker may borrow as used, so the first process borrows nothing.
        ids = self.mint("command", count=1, **request).ids()
        for minter in self.system.minters() * 2:
            ids += self.mint(minter, count=200, borrow_ms=3_600_000, **request).ids()
        self.assert_increasing(ids, 1 + 400 * len(self.system.minters()))
        # A process that could not read the system's boot ID would skip seconds, as after a power cut.
        seconds = {each >> 21 for each in ids[200:]}
        self.assertEqual(len(seconds), max(seconds) - min(seconds) + 1, "a process took its start for a reboot")

    def test_state_that_is_reset_or_deleted_in_use_repeats_nothing(self) -> None:
        folder = self.use_new_state()
        request = {"layout": CROWDED, "worker": 3, "count": 20_000, "gate": str(self.scratch / "gate")}
        holder = self.mint(self.system.minters()[0], **request)
        holder.wait_for_output()
        self.assertEqual(len(json.loads(self.command("state", "reset", "--yes", "--json"))["files"]), 1)
        # Windows may refuse to delete a file that is in use.
        shutil.rmtree(folder, ignore_errors=True)
        newcomer = self.mint(self.system.minters()[-1], **request)
        newcomer.wait_for_output()
        (self.scratch / "gate").touch()
        self.assert_distinct([holder.ids(), newcomer.ids()], 20_000)

    def test_state_that_an_older_copy_replaces_between_runs_repeats_nothing(self) -> None:
        # A roaming profile can do that as its user signs in.
        folder, request = self.use_new_state(), {"layout": CROWDED, "worker": 6, "count": 20_000}
        ids = self.mint("command", **request).ids()
        older = shutil.copytree(folder, self.scratch / "older")
        for minter in self.system.minters():
            ids += self.mint(minter, **request).ids()
            shutil.copytree(older, folder, dirs_exist_ok=True)
        self.assert_increasing(ids, 20_000 * (1 + len(self.system.minters())))

    def test_the_addon_outlasts_the_worker_thread_that_loaded_it(self) -> None:
        if not self.system.node:
            self.skipTest("node was left out")
        store = self.stores()[0]
        self.command("segments", "create", store, "orders", "--start=1", "--step=100")
        self.command("lease", "init", store, "--assume-new")
        for source in ("segments", "lease"):
            with self.subTest(source):
                program = [*self.system.node, str(PROGRAMS / "ended_worker.cjs"), source, store, CROWDED]
                self.assertEqual(self.start(program).output().split(), ["true"])

    @unittest.skipUnless(os.name == "nt", "only Windows has a redistributable")
    def test_nothing_needs_the_visual_c_redistributable(self) -> None:
        libraries = [Path(importlib.import_module("snowmint._snowmint").__file__)]
        if self.system.node:
            libraries.append(next(Path(os.environ["NODE_PATH"]).rglob("snowmint.*.node")))
        self.assertEqual([path for path in libraries if b"vcruntime140.dll" in path.read_bytes().lower()], [])

    @unittest.skipUnless(hasattr(os, "fork"), "this system has no fork")
    def test_forked_children_repeat_nothing(self) -> None:
        made = self.start([*self.system.python, str(PROGRAMS / "forks.py"), CROWDED]).output().split()
        self.assertEqual(len(set(made)), 4 * 3 * 100)

    def test_the_service_answers(self) -> None:
        flags = ["--bind=127.0.0.1:0", f"--layout={CROWDED}", "--field=worker=4"]
        service = self.start([*self.system.command, "serve", *flags])
        service.wait_for_output()
        connection = http.client.HTTPConnection(
            re.findall(r"127\.0\.0\.1:\d+", service.so_far())[0], timeout=PATIENCE_S
        )
        self.addCleanup(connection.close)
        connection.request("GET", "/api/snowflake/get/check")
        self.assertEqual(int(connection.getresponse().read()) >> 6 & 1023, 4)

    def test_a_process_killed_while_issuing_holds_up_no_one(self) -> None:
        for minter in self.system.minters():
            with self.subTest(minter):
                victim = self.mint(minter, layout=CROWDED, worker=2, count=100_000_000)
                victim.wait_for_output(100)
                victim.kill()
                before = [int(line) for line in victim.so_far().split()[:-1]]
                after = self.mint(minter, layout=CROWDED, worker=2, count=100).ids()
                self.assert_increasing(before + after, len(before) + 100)

    def test_leases_from_each_store_repeat_nothing(self) -> None:
        for store in self.stores():
            with self.subTest(store.partition(":")[0]):
                request = {"store": store, "namespace": f"check-{secrets.token_hex(4)}", "timeout_ms": PATIENCE_S * 100}
                children = [self.mint(name, layout=CROWDED, count=2_000, **request) for name in self.system.minters()]
                self.assert_distinct([child.ids() for child in children], 2_000)

    def test_segments_from_each_store_repeat_nothing(self) -> None:
        # ZooKeeper holds only leases.
        for store in (store for store in self.stores() if not store.startswith("zk")):
            with self.subTest(store.partition(":")[0]):
                request = {"store": store, "tag": f"check-{secrets.token_hex(4)}", "timeout_ms": PATIENCE_S * 100}
                self.command("segments", "create", store, str(request["tag"]), "--start=1", "--step=100")
                children = [self.mint(name, count=500, **request) for name in self.system.minters()]
                self.assert_distinct([child.ids() for child in children], 500)

    def test_the_command_knows_time_zones(self) -> None:
        decoded = self.command("decode", "--layout=discord", "--tz=Asia/Shanghai", "175928847299117063")
        self.assertIn("2016-04-30T19:18:25.796+08:00", decoded)

    def test_each_process_has_randomness_of_its_own(self) -> None:
        self.assertEqual(len({line for _ in range(2) for line in self.command("generate", "uuid4", "-n9").split()}), 18)


def chosen_system() -> tuple[System, list[str]]:
    """The system that the arguments describe, and those arguments that are for unittest."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--without-node", action="store_true", help="leave out the npm package")
    parser.add_argument("--node", default="node", metavar="PATH", help="the Node to use, if not the one on PATH")
    parser.add_argument("--store", action="append", default=[], metavar="URL", help="a store to try besides SQLite")
    parser.add_argument("--launcher", type=shlex.split, default=[], help="start every program with this emulator")
    options, others = parser.parse_known_args()
    python, node = [*options.launcher, sys.executable], []
    if not options.without_node:
        node = [*options.launcher, shutil.which(options.node) or parser.error("install Node, or pass --without-node")]
    return System(python, node, [*python, "-m", "snowmint"], options.store), others


if __name__ == "__main__":
    Checks.system, for_unittest = chosen_system()
    unittest.main(argv=[sys.argv[0], *for_unittest], verbosity=2)
