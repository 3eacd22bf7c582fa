"""Processes that draw on one store, and a way to run a test on every kind of store at once."""

import contextlib
import itertools
import secrets
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from harness import children, issued, system_clock
from harness.holder import Holder
from harness.minter import NATIVE
from harness.servers import PASSWORD

# Two IDs to a tick. A busy holder issues every ID its worker has, so two holders of one worker are sure to collide.
TIGHT = "time:40,worker:5,sequence:1;tick=10ms;epoch=1970-01-01T00:00:00Z"
TICK_MS = 10
TTL_MS = 1000
# How long a namespace that may have lost records grants nothing, unless its ttl_ms is longer.
SPAN_MS = 10_000
# Far longer than any wait in these tests.
PATIENCE_MS = 45_000
# A timeout for refusals that must come at once: one that waited for it would count as a hang.
FOREVER_MS = 3_600_000


def now_ms():
    return time.time_ns() // 1_000_000


def unix_ms(ids):
    """The times of IDs of the TIGHT layout."""
    return (ids >> 6) * TICK_MS


def workers(ids):
    """The workers among IDs of the TIGHT layout."""
    return set((np.atleast_1d(ids) >> 1 & 31).tolist())


def command_line(*arguments):
    return [sys.executable, "-m", "snowmint", *arguments]


class Fleet(contextlib.ExitStack):
    """Holders of one namespace or tag, `name`. They are killed on the way out."""

    def __init__(self, server, folder):
        super().__init__()
        self.server = server
        self.folder = folder
        self.name = f"test-{secrets.token_hex(4)}"
        self.holders = []
        self._ttl_ms = TTL_MS
        self._packages = itertools.cycle(NATIVE)

    def init(self, ttl_ms=TTL_MS, url=None):
        self._ttl_ms = ttl_ms
        options = ["--namespace", self.name, "--ttl-ms", ttl_ms, "--assume-new"]
        children.run(command_line("lease", "init", url or self.server.url, *options))

    def create_tag(self, start=1, step=100, url=None):
        url = url or self.server.url
        children.run(command_line("segments", "create", url, self.name, "--start", start, "--step", step))

    def lease(self, package=None, *, layout=TIGHT, leased="worker", fields=None, generator=None, **options):
        """A holder of a lease. Unless told, holders are in Python and Node by turns."""
        plan = {"layout": layout, "leased": leased, "fields": fields or {}, "generator": generator or {}}
        return self._start(package, plan, **{"namespace": self.name, "ttl_ms": self._ttl_ms, **options})

    def segments(self, package=None, *, tag=None, **options):
        return self._start(package, {"tag": tag or self.name}, **options)

    def wait_until(self, condition):
        deadline = now_ms() + PATIENCE_MS
        while not condition():
            assert now_ms() < deadline, f"it hangs:\n{self._describe()}"
            time.sleep(0.05)

    def wait_for_ids(self, *holders, after_ms=0):
        """Wait until each of these streaming holders has issued an ID of a later time."""
        self.wait_until(lambda: all((unix_ms(holder.ids) > after_ms).any() for holder in holders))

    def ids(self):
        """Every ID of every holder, dead or alive, and of their children."""
        return np.concatenate([np.empty(0, np.int64), *issued.read_all(self.folder)])

    def assert_promises_kept(self):
        ids = self.ids()
        duplicates = len(ids) - len(np.unique(ids))
        assert duplicates == 0
        for holder in self.holders:
            said = holder.stderr + "".join(refusal.message for refusal in holder.refusals)
            assert_no_password(said)
            assert "panicked" not in said

    def _start(self, package, plan, *, url=None, clock_offset_ms=None, env=None, **options):
        journal = self.folder / f"{len(self.holders)}.ids"
        if clock_offset_ms is not None:
            journal.with_suffix(".clock").mkdir()
            clock = system_clock.SystemClock(journal.with_suffix(".clock"))
            clock.run_at_offset(clock_offset_ms)
            env = clock.env
        options = {"timeout_ms": PATIENCE_MS, **options}
        plan = {**plan, "url": url or self.server.url, "options": options, "journal": journal}
        command = Holder.command(package or next(self._packages), plan)
        with journal.with_suffix(".stderr").open("w") as stderr:
            process = self.enter_context(children.started(command, env=env, stderr=stderr))
        self.callback(system_clock.remove_leftovers, process.pid)
        self.holders.append(Holder(process, journal))
        return self.holders[-1]

    def _describe(self):
        return "\n".join(
            f"status {holder.process.poll()}, {len(holder.ids)} IDs, {holder.refusals[-1:]}, {holder.stderr!r}"
            for holder in self.holders
        )


def assert_no_password(text):
    """No part of it shows, escaped or not."""
    for part in PASSWORD.partition("/")[0].split("@"):
        assert part not in text


def on_stores(kinds, **choices):
    """Turn `scenario(fleet, **choice)` into a test for each kind of store and each combination of choices.

    Scenarios mostly wait, so the first of these tests plays it on all the selected stores side by side, and each test
    reports its own store's outcome. Every scenario ends with a check that no ID was issued twice.
    """
    cases = [dict(zip(choices, values, strict=True)) for values in itertools.product(*choices.values())]

    def decorate(scenario):
        outcomes = {}

        def play(servers, kind, case, folder):
            folder.mkdir()
            with Fleet(servers[kind], folder) as fleet:
                scenario(fleet, **cases[case])
            fleet.assert_promises_kept()

        names = {
            "-".join([kind, *map(str, choice.values())]): (kind, case)
            for case, choice in enumerate(cases)
            for kind in kinds
        }

        @pytest.mark.parametrize(("kind", "case"), names.values(), ids=names)
        def test(kind, case, servers, request, tmp_path):
            if (kind, case) not in outcomes:
                selected = [item.callspec.params for item in request.session.items if item.obj is test]
                with ThreadPoolExecutor(len(kinds)) as threads:
                    for peer in (params["kind"] for params in selected if params["case"] == case):
                        outcomes[peer, case] = threads.submit(play, servers, peer, case, tmp_path / peer)
            outcomes[kind, case].result()

        return test

    return decorate
