"""Asks for IDs without a break, and counts those of each window of time. sustain.cjs is its twin."""

import json
import time
import timeit

CHUNK = 500

generator = json.loads(input())
scope = {}
exec(generator["setup"], scope)
loop = timeit.Timer(f"result = {generator['next']}", globals=scope).timeit
loop(CHUNK)
print("{}", flush=True)

plan = json.loads(input())
counts = [0] * plan["windows"]
while (window := int((time.time() * 1000 - plan["start_ms"]) // plan["window_ms"])) < len(counts):
    loop(CHUNK)
    if window >= 0:
        counts[window] += CHUNK
print(json.dumps(counts), flush=True)
