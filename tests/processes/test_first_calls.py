"""A fork while another thread is making its first call, which loads modules and fills caches under locks."""

import sys

import pytest
from harness import children

PROGRAM = """
import datetime, os, signal, sys, threading, time
from snowmint import *

def call():
    {call}

threading.Thread(target=call).start()
time.sleep({delay})
if os.fork() == 0:
    signal.alarm(20)
    call()
    os._exit(0)
print(os.wait()[1])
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
]


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no fork")
@pytest.mark.parametrize("call", CALLS)
def test_the_child_can_make_the_same_call(call):
    for delay in (0, 0.0003, 0.001):
        program = PROGRAM.format(call=call, delay=delay)
        assert children.run([sys.executable, "-W", "ignore::DeprecationWarning", "-c", program]) == "0\n"
