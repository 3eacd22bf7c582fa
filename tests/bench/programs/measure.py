"""Measures the Python expressions of the job on stdin. measure.cjs is its twin."""

import json
import math
import os
import subprocess
import sys
import time
import timeit

job = json.load(sys.stdin)
scope = {}
exec(job["setup"], scope)
loops = [timeit.Timer(f"result = {expression}", globals=scope).timeit for expression in job["expressions"]]


def check_agreement():
    """A setup may define `comparable`, which turns a result into something that `==` can judge."""
    comparable = scope.get("comparable", lambda result: result)
    ours, *peers = (comparable(eval(expression, scope)) for expression in job["expressions"])
    for expression, theirs in zip(job["expressions"][1:], peers, strict=True):
        if theirs != ours:
            raise ValueError(f"{expression} gives {theirs}, and snowmint {ours}")


def await_new_millisecond():
    start = time.time_ns() // 1_000_000
    while time.time_ns() // 1_000_000 == start:
        pass


def take_turns(bursts, seconds, least_rounds):
    """Nanoseconds a call, for each loop in each round. The loops take turns, so that noise falls on all alike."""
    samples = [[] for _ in loops]
    end = time.monotonic() + seconds
    while time.monotonic() < end or len(samples[0]) < least_rounds:
        for loop, calls, times in zip(loops, bursts, samples, strict=True):
            await_new_millisecond()
            times.append(loop(calls) * 1e9 / calls)
    return samples


def speed():
    if job["agree"]:
        check_agreement()
    warm_up = take_turns([job["calls"]] * len(loops), job["seconds"] / 4, 1)
    bursts = [min(job["calls"], math.ceil(job["burst_ns"] / min(times))) for times in warm_up]
    return take_turns(bursts, job["seconds"], job["rounds"])


def memory():
    """Resident bytes after each round."""
    [loop] = loops
    sizes = []
    for _ in range(job["rounds"]):
        loop(job["calls"])
        sizes.append(int(subprocess.check_output(["ps", "-o", "rss=", "-p", str(os.getpid())])) * 1024)
    return sizes


print(json.dumps({"speed": speed, "memory": memory}[job["measure"]]()))
