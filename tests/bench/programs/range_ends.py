"""Times every call of Segments.next() over many ranges, and as many calls of a fixed worker's next()."""

import json
import os
import sys
from time import perf_counter_ns

from snowmint import IdGenerator, Segments

job = json.load(sys.stdin)


def one_range(issue):
    """Nanoseconds for the first call, and for the longest."""
    start = perf_counter_ns()
    issue()
    last = perf_counter_ns()
    first = longest = last - start
    for _ in range(job["step"] - 1):
        issue()
        now = perf_counter_ns()
        if now - last > longest:
            longest = now - last
        last = now
    return first, longest


segments, fixed = Segments(os.environ["STORE_URL"], job["tag"]), IdGenerator(job["layout"])
# The first range has to wait for the store, and is left out.
_, *rounds = [(one_range(segments.next), one_range(fixed.next)) for _ in range(1 + job["ranges"])]
if segments.next() != (1 + job["ranges"]) * job["step"] + 1:
    raise ValueError("the ranges did not end where they were timed")
answer = {
    "at_an_end": max(first for (first, _), _ in rounds),
    "anywhere": max(longest for (_, longest), _ in rounds),
    "fixed_anywhere": max(longest for _, (_, longest) in rounds),
}
print(json.dumps(answer))
