"""Exits while a daemon thread is in each public call, in a forked process for each, and prints the exit statuses.

The argument names how the thread comes to run Python code during the call. Each thread makes no other call first, so
no call is covered by what another one did.
"""

import contextlib
import ctypes
import functools
import gc
import json
import os
import resource
import signal
import sys
import threading
import time
import warnings

from public_calls import bind, calls
from snowmint import IdGenerator, Layout

MAIN_THREAD_ID = threading.get_ident()
arrived = threading.Event()


def stay(*_, thread_id=threading.get_ident, main_id=MAIN_THREAD_ID):
    """On the daemon thread it never returns, and keeps asking for the GIL. It reads no global on the main one."""
    if thread_id() == main_id:
        return
    arrived.set()
    while True:
        time.sleep(0.001)


class SlowArgument:
    __index__ = __iter__ = __len__ = __fspath__ = __getattr__ = stay


class SlowClock:
    __call__ = __del__ = stay


class SlowGarbage:
    __del__ = stay


class SlowFinalization:
    """Keeps the interpreter finalizing for long enough that the thread asks for the GIL."""

    def __del__(self, sleep=time.sleep):
        sleep(0.01)


def in_a_loop(call):
    while True:
        with contextlib.suppress(Exception):
            call()
        arrived.set()


def in_the_first_python_function(call):
    sys.setprofile(lambda frame, event, _: event == "call" and stay())
    call()


def in_a_garbage_collection(call):
    # Python reuses freed containers without counting them, so these take all that it has.
    _held = [({}, [], (index,), (index, index)) for index in range(2_500)]
    gc.set_threshold(1)
    gc.callbacks.append(stay)
    call()


def in_a_finalizer(call):
    """The call fails before it reaches snowmint's own code, and making the exception sets off a collection."""
    garbage = SlowGarbage()
    garbage.cycle = garbage
    try:
        raise KeyError
    except KeyError:
        # With an exception being handled, a new one is made at once rather than when it is caught.
        del garbage
        gc.set_threshold(1)
        call()


def directly(call):
    call()


def cases(way):
    for name, function, arguments in calls():
        if way == "argument":
            for key in arguments:
                yield f"{name}({key})", directly, bind(function, {**arguments, key: SlowArgument()})
        elif way == "finalizer":
            yield name, in_a_finalizer, functools.partial(bind(function, arguments), misspelt=True)
        else:
            run = {"loop": in_a_loop, "function": in_the_first_python_function, "collection": in_a_garbage_collection}
            yield name, run[way], bind(function, arguments)
    if way == "argument":
        yield "dropping a clock", directly, [IdGenerator("standard", {"worker": 1}, clock=SlowClock())].clear
        waiting = [IdGenerator("standard", {"worker": 1}, clock=SlowClock()).next_async()]
        yield "dropping an async call", lambda call: (call(), Layout.presets()), waiting.clear
        decoded = [Layout("standard").decode(1)]
        decoded[0].fields["own"] = SlowGarbage()
        yield "dropping a result", directly, decoded.clear


def exit_during(run, call):
    def work():
        try:
            run(call)
        except Exception:
            pass
        finally:
            sys.setprofile(None)
            arrived.set()

    signal.alarm(10)
    sys.modules["slow_finalization"] = SlowFinalization()
    threading.Thread(target=work, daemon=True).start()
    arrived.wait()
    sys.exit()


resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
warnings.simplefilter("ignore")
gc.freeze()
statuses = {}
for name, run, call in cases(sys.argv[1]):
    # `os.fork` would import all that the calls load at their first use, and so leave them less Python code to run.
    if (child := ctypes.PyDLL(None).fork()) == 0:
        exit_during(run, call)
    statuses[name] = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
print(json.dumps(statuses))
