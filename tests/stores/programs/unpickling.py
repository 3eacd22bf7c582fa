"""Runs tasks as an executor does: each loads the pickle on standard input, takes IDs and drops its copy.

It prints a line for itself and one for each forked child, each a JSON list of IDs.
"""

import gc
import json
import os
import pickle
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

THREADS = 4
pickled = bytes.fromhex(sys.stdin.read())
together = threading.Barrier(THREADS)


def task() -> list[int]:
    ids: list[int] = pickle.loads(pickled).batch(2)
    gc.collect(0)
    return ids


def tasks(_thread: int) -> list[int]:
    together.wait()
    return [id for _ in range(5) for id in task()]


def work() -> None:
    with ThreadPoolExecutor(THREADS) as threads:
        ids = [id for ids in threads.map(tasks, range(THREADS)) for id in ids]
    print(json.dumps(ids + task() + task()), flush=True)


work()
for _ in range(2):
    if os.fork() == 0:
        work()
        os._exit(0)
    assert os.wait()[1] == 0
