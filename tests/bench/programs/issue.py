"""Issues IDs into a file for each line of stdin, and says what got in the way. issue.cjs is its twin."""

import json
import os
import sys
import time
from pathlib import Path


def issue(next_id, seconds, path):
    ids, refusal, longest = [], None, 0
    clock_ms, last = time.time() * 1000, time.monotonic()
    end = last + seconds
    while True:
        try:
            if (id := next_id()) is None:
                refusal = "gave None"
            else:
                ids.append(id)
        except Exception:
            refusal = "raised"
        now = time.monotonic()
        longest, last = max(longest, now - last), now
        if now >= end:
            break
    Path(f"{path}.ids").write_text("\n".join(map(str, ids)))
    report = {"refusal": refusal, "longest_ms": longest * 1000, "clock_ms": clock_ms}
    Path(f"{path}.json").write_text(json.dumps(report))


def beside_children(next_id, seconds, path, forks):
    for number in range(forks):
        if os.fork() == 0:
            issue(next_id, seconds, f"{path}-{number}")
            os._exit(0)
    issue(next_id, seconds, path)
    if any(os.wait()[1] for _ in range(forks)):
        raise ChildProcessError("a forked child failed")


next_id = None
print("{}", flush=True)
for request in map(json.loads, sys.stdin):
    if not next_id:
        scope = {}
        exec(request["setup"], scope)
        next_id = eval(f"lambda: {request['next']}", scope)
    beside_children(next_id, request["seconds"], request["path"], request["forks"])
    print("{}", flush=True)
