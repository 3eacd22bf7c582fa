"""Makes each public call for the first time, in a process for each, and prints what went wrong with it.

Another thread forks as soon as the call gives up the GIL, and the child makes the same call.
"""

import contextlib
import ctypes
import functools
import json
import operator
import os
import signal
import sys
import threading
import warnings

from public_calls import bind, calls

# A call through PyDLL keeps the GIL. Meanwhile the other thread asks for it, and so gets it at the next chance.
libc = ctypes.PyDLL(None)
keep_the_gil = functools.partial(libc.usleep, 3_000)


def in_one_go(*steps):
    """Runs the steps with no bytecode between them, at which the GIL could pass to another thread."""
    return list(map(operator.call, steps))


def fault_of(call):
    # This thread's hooks run first, as they would in a fork that came during the call.
    if os.fork() == 0:
        os._exit(0)
    os.wait()
    loaded, calling = set(sys.modules), threading.Lock()

    def work():
        with contextlib.suppress(Exception):
            in_one_go(calling.release, keep_the_gil, call)

    sys.setswitchinterval(1e-6)
    calling.acquire()
    thread = threading.Timer(0.005, work)
    thread.start()
    if in_one_go(calling.acquire, keep_the_gil, os.fork)[-1] == 0:
        signal.alarm(10)
        with contextlib.suppress(Exception):
            call()
        os._exit(0)
    has_hung = os.wait()[1] != 0
    thread.join()
    return "the child hangs" if has_hung else " ".join(sorted(set(sys.modules) - loaded))


def cases():
    for name, function, arguments in calls():
        yield name, bind(function, arguments)
        for key in arguments:
            yield f"{name}({key} of a wrong type)", bind(function, {**arguments, key: object()})


warnings.simplefilter("ignore")
faults = {}
for name, call in cases():
    reader, writer = os.pipe()
    if os.fork() == 0:
        os.write(writer, fault_of(call).encode())
        os._exit(0)
    os.close(writer)
    with open(reader) as pipe:
        faults[name] = pipe.read()
    assert os.wait()[1] == 0, name
print(json.dumps(faults))
