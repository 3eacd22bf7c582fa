"""Measures the Python expressions of the job on stdin. measure.cjs is its twin."""

import json
import os
import subprocess
import sys
import time
import timeit


def await_new_millisecond():
    start = time.time_ns() // 1_000_000
    while time.time_ns() // 1_000_000 == start:
        pass


def speed(loops, calls, rounds):
    """Nanoseconds a call, for each loop in each round. The loops take turns, so that noise falls on all alike."""
    samples = [[] for _ in loops]
    for _ in range(rounds):
        for loop, times in zip(loops, samples, strict=True):
            await_new_millisecond()
            times.append(loop(calls) * 1e9 / calls)
    return samples


def memory(loops, calls, rounds):
    """Resident bytes after each round."""
    [loop] = loops
    sizes = []
    for _ in range(rounds):
        loop(calls)
        sizes.append(int(subprocess.check_output(["ps", "-o", "rss=", "-p", str(os.getpid())])) * 1024)
    return sizes


job = json.load(sys.stdin)
scope = {}
exec(job["setup"], scope)
loops = [timeit.Timer(f"result = {expression}", globals=scope).timeit for expression in job["expressions"]]
print(json.dumps({"speed": speed, "memory": memory}[job["measure"]](loops, job["calls"], job["rounds"])))
