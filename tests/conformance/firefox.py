"""Firefox takes seconds to start, so one serves a whole test file."""

import contextlib
import functools

from harness import children

# It can't change zone as it runs. With one other than UTC, passing the cases shows that the zone changes nothing.
ZONE = "America/New_York"

_running = contextlib.ExitStack()


@functools.cache
def _started(command):
    process = _running.enter_context(children.started(command, env={"TZ": ZONE}))
    _running.callback(process.communicate, timeout=children.PATIENCE_S)
    return process


def run(command, cases):
    """The report on one line of cases."""
    process = _started(tuple(command))
    print(cases, file=process.stdin, flush=True)
    return process.stdout.readline()


def close():
    _started.cache_clear()
    _running.close()
