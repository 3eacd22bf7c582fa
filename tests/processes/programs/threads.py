"""Sixteen threads make the process's first call together. Arguments: the folder, one or one_each, and the state."""

import sys
import threading
from array import array
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from snowmint import IdGenerator

folder, generators, state = sys.argv[1:]
shared = IdGenerator("standard", {"worker": 1}, state=state)
start = threading.Barrier(16)


def issue(thread):
    ids = shared if generators == "one" else IdGenerator("standard", {"worker": 1}, state=state)
    start.wait()
    Path(folder, f"{thread}.ids").write_bytes(array("q", (ids.next() for _ in range(5_000))))


sys.setswitchinterval(1e-5)
with ThreadPoolExecutor(16) as pool:
    list(pool.map(issue, range(16)))
