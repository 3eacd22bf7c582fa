"""The Python end of `Holder`: draws on a store for each line of stdin, and appends every ID to a journal."""

import asyncio
import ctypes
import json
import logging
import os
import queue
import sys
import threading
import time
import traceback
from array import array
from pathlib import Path

from snowmint import IdGenerator, Lease, Segments, SnowmintError

plan = json.loads(sys.argv[1])
journal = Path(plan["journal"])
event_threads = queue.SimpleQueue()
logging.getLogger("snowmint").setLevel(logging.INFO)
logging.getLogger("snowmint").addFilter(lambda _: event_threads.put(threading.get_native_id()) or True)


def make():
    options = {name: tuple(value) if name == "range" else value for name, value in plan["options"].items()}
    if "tag" in plan:
        return Segments(plan["url"], plan["tag"], **options)
    fields = {plan["leased"]: Lease(plan["url"], **options), **plan["fields"]}
    return IdGenerator(plan["layout"], fields, **plan["generator"])


def record(issued):
    with journal.open("ab") as file:
        file.write(array("q", issued))


def one_by_one(count, issue):
    issued = []
    try:
        for _ in range(count):
            issued.append(issue())
    finally:
        record(issued)


def from_new_source():
    source = make()
    try:
        return source.next()
    finally:
        if "tag" not in plan:
            source.close()


def stream(_):
    while not journal.with_suffix(".halt").exists():
        try:
            record([ids.next()])
        except SnowmintError as error:
            with journal.with_suffix(".refusals").open("a") as file:
                print(json.dumps({"code": error.code, "message": str(error)}), file=file)


def issue_in_child(count):
    global journal
    journal = journal.with_name(f"{journal.stem}-child-{os.getpid()}.ids")
    try:
        one_by_one(count, ids.next)
        if "tag" not in plan:
            ids.close()
    except BaseException:
        traceback.print_exc()
        os._exit(1)
    os._exit(0)


def beside_three_children(count, fork):
    for _ in range(3):
        if fork() == 0:
            issue_in_child(count)
    one_by_one(count, ids.next)
    statuses = [os.wait()[1] for _ in range(3)]
    assert statuses == [0, 0, 0], statuses


def beside_three_children_of_libc(count):
    """libc's fork runs none of Python's fork hooks. PyDLL keeps the GIL, so that the child has it.

    CPython hangs in such a child if another thread was waiting for the GIL, as the one that logs a new lease does.
    """
    if "tag" not in plan:
        thread = Path(f"/proc/self/task/{event_threads.get()}")
        while thread.exists():
            time.sleep(0.01)
    beside_three_children(count, ctypes.PyDLL(None).fork)


METHODS = {
    "next": lambda count: one_by_one(count, ids.next),
    "next_string": lambda count: one_by_one(count, lambda: int(ids.next_string())),
    "next_async": lambda count: one_by_one(count, lambda: asyncio.run(ids.next_async())),
    "batch": lambda count: record(ids.batch(count)),
    "batch_array": lambda count: record(ids.batch_array(count)),
    "batch_async": lambda count: record(asyncio.run(ids.batch_async(count))),
    "source_per_id": lambda count: one_by_one(count, from_new_source),
    "stream": stream,
    "close": lambda _: ids.close(),
    "os_fork": lambda count: beside_three_children(count, os.fork),
    "libc_fork": beside_three_children_of_libc,
}


def answer(method, count):
    try:
        METHODS[method](count)
    except SnowmintError as error:
        return {"code": error.code, "message": str(error)}
    return {}


ids = make()
print(json.dumps({"constructed": True}), flush=True)
for line in sys.stdin:
    print(json.dumps(answer(**json.loads(line))), flush=True)
