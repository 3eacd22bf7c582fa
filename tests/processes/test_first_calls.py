"""A fork during a first call, which loads modules and fills caches under locks."""

import json
import sys
from pathlib import Path

import pytest
from harness import children

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="Windows has no fork")

PROGRAM = """
import datetime, os, signal, sys, threading, time
{imports}
from snowmint import IdGenerator, Layout, Lease, identify, object_id, to_datetime, typeid, ulid, uuid7, uuid7_string
from snowmint import decode_object_id, decode_typeid, decode_ulid, decode_uuid

def call():
    {call}

{start}
if os.fork() == 0:
    signal.alarm(20)
    call()
    os._exit(0)
print(os.wait()[1])
"""
RACING = "threading.Thread(target=call).start(); time.sleep({delay})"
# The thread stalls in the first module that it runs, and so holds that module's lock. Some calls load none.
STALLING = """
reached = threading.Event()

def stall(event, _):
    if event == "exec" and not reached.is_set():
        reached.set()
        time.sleep(0.3)

sys.addaudithook(stall)
threading.Thread(target=lambda: (call(), reached.set())).start()
reached.wait()
"""
CALLS = [
    "uuid7()",
    "decode_uuid(uuid7_string()).version",
    "decode_object_id(object_id()).time",
    "decode_ulid(ulid()).uuid",
    "decode_typeid(typeid('a')).prefix",
    "to_datetime(0, 's')",
    "identify('1499074940')",
    "uuid7_string(datetime.datetime.now(datetime.UTC))",
    "IdGenerator('standard', {'worker': 1}).batch_array(1)",
    "IdGenerator('standard', {'worker': 1}).next_async().close()",
    "numpy.asarray(Layout('standard').decode_many([1], ['time'])['time'])",
    "Lease('sqlite:///ids.db').__reduce__()",
    "__import__('snowmint').NIL_UUID",
]


def run(program):
    return children.run([sys.executable, "-W", "ignore::DeprecationWarning", "-c", program])


def forking_during(call, start):
    return run(PROGRAM.format(call=call, start=start, imports="import numpy" if "numpy" in call else ""))


@pytest.mark.parametrize("call", CALLS)
def test_the_child_can_make_the_same_call(call):
    for delay in (0, 0.0003, 0.001):
        assert forking_during(call, RACING.format(delay=delay)) == "0\n"


@pytest.mark.parametrize("call", CALLS)
def test_a_fork_waits_for_a_module_that_is_loading(call):
    assert forking_during(call, STALLING) == "0\n"


def test_the_thread_that_is_making_the_call_may_fork():
    """A signal's handler could. Here an import does, to be sure of the moment."""
    program = """if True:
        import os, signal, sys, threading, time, snowmint

        class Forking:
            def find_spec(self, name, *_):
                if name == "snowmint._lazy" and self in sys.meta_path:
                    sys.meta_path.remove(self)
                    os.wait() if os.fork() else os._exit(0)

        signal.alarm(20)
        sys.stderr = sys.stdout
        sys.meta_path.insert(0, Forking())
        threading.Thread(target=time.sleep, args=[60], daemon=True).start()
        print(snowmint.decode_uuid(snowmint.uuid7_string()).version)
    """
    assert run(program) == "7\n"


def test_after_a_fork_no_call_imports_anything_or_fills_a_cache_under_a_lock():
    program = Path(__file__).parents[1] / "api" / "programs" / "first_calls.py"
    faults = json.loads(children.run(children.program(program)))
    assert len(faults) > 100
    assert {name: fault for name, fault in faults.items() if fault} == {}
