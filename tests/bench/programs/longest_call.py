"""Calls next() without a break, and times the first call and the longest later one. longest_call.cjs is its twin."""

import json
from time import perf_counter_ns

from snowmint import IdGenerator

job = json.loads(input())
issue = IdGenerator(job["layout"]).next

start = perf_counter_ns()
issue()
last = perf_counter_ns()
first, longest, end = last - start, 0, last + job["seconds"] * 1_000_000_000
while last < end:
    issue()
    now = perf_counter_ns()
    longest, last = max(longest, now - last), now
print(json.dumps({"first_ns": first, "longest_ns": longest}), flush=True)
