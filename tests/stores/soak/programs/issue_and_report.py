"""Makes random calls on one source, and reports the beginning and the end of each as a line of JSON.

It forks for each byte on stdin, and exits when stdin closes. issue_and_report.cjs is its twin.
"""

import asyncio
import json
import os
import select
import sys
import time
import traceback
from random import Random

from snowmint import IdGenerator, Lease, Segments, SnowmintError

LONGEST_PAUSE_S = 0.03
# After an error or a reopening. It is long enough for a rival to take the worker that was given back.
REST_S = 0.25
CHILD_LIFE_S = 2

plan = json.loads(sys.argv[1])
random = Random(plan["seed"])


def open_source():
    if plan["kind"] == "segments":
        return Segments(plan["url"], plan["name"], timeout_ms=plan["timeout_ms"])
    if plan["kind"] == "lease":
        options = {"range": tuple(plan["range"]), "ttl_ms": plan["ttl_ms"], "timeout_ms": plan["timeout_ms"]}
        return IdGenerator(plan["layout"], {"worker": Lease(plan["url"], namespace=plan["name"], **options)})
    return IdGenerator(plan["layout"], {"worker": 1})


def reopen(_):
    global source
    source.close()
    source = open_source()
    return []


METHODS = {
    "next": lambda _: [source.next()],
    "next_string": lambda _: [int(source.next_string())],
    "next_async": lambda _: [asyncio.run(source.next_async())],
    "batch": lambda count: source.batch(count),
    "batch_array": lambda count: list(source.batch_array(count)),
    "batch_async": lambda count: asyncio.run(source.batch_async(count)),
}


def report(event, **details):
    # One short write to a pipe is atomic, so neither a child's reports nor a kill can break a line.
    line = json.dumps({"event": event, "pid": os.getpid(), "at": time.monotonic(), **details})
    os.write(sys.stdout.fileno(), f"{line}\n".encode())


def make_a_call():
    """Give the seconds to pause afterwards."""
    reopens = random.randrange(plan["calls_per_reopen"]) == 0
    method, call = ("reopen", reopen) if reopens else random.choice(list(METHODS.items()))
    count = random.randint(1, plan["largest_batch"]) if method.startswith("batch") else 1
    report("begin", method=method, count=count)
    try:
        report("end", ids=call(count))
    except SnowmintError as error:
        report("end", code=error.code, names_advance="segments advance" in str(error))
        return REST_S
    return REST_S if reopens else random.uniform(0, LONGEST_PAUSE_S)


def live_as_child():
    try:
        report("fork")
        random.seed(random.random())
        end = time.monotonic() + CHILD_LIFE_S
        while time.monotonic() < end:
            time.sleep(make_a_call())
    except BaseException:
        traceback.print_exc()
        os._exit(1)
    os._exit(0)


def reap(children, options):
    """A child's crash becomes this process's, which the soak can see."""
    for child in list(children):
        pid, status = os.waitpid(child, options)
        if pid:
            children.remove(pid)
        if status:
            sys.exit(f"a forked child ended with status {os.waitstatus_to_exitcode(status)}")


def main():
    children = []
    while True:
        has_request, _, _ = select.select([sys.stdin], [], [], make_a_call())
        if has_request:
            if not os.read(sys.stdin.fileno(), 1):
                return reap(children, 0)
            children.append(os.fork() or live_as_child())
        reap(children, os.WNOHANG)


source = open_source()
main()
