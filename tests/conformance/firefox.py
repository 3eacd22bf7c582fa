"""Firefox takes seconds to start, so one for each time zone serves a whole test file."""

import contextlib
import functools

from harness import children

_running = contextlib.ExitStack()


@functools.cache
def _started(command, zone):
    process = _running.enter_context(children.started(command, env={"TZ": zone}))
    _running.callback(process.communicate, timeout=children.PATIENCE_S)
    return process


def run(command, cases, zone):
    """The report on one line of cases."""
    process = _started(tuple(command), zone)
    print(cases, file=process.stdin, flush=True)
    return process.stdout.readline()


def close_all():
    _started.cache_clear()
    _running.close()
