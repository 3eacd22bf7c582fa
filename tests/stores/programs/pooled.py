"""Prints IDs from itself and from the children of two pools, and then holds its lease until stdin ends."""

import multiprocessing
import os
import sys
from concurrent.futures import ProcessPoolExecutor

from snowmint import IdGenerator

ids = IdGenerator("standard", {"worker": os.environ["SNOWMINT_WORKER"]})


def take(_=None):
    return ids.next()


if __name__ == "__main__":
    context = multiprocessing.get_context(sys.argv[1])
    made = [take()]
    with context.Pool(1, maxtasksperchild=1) as pool:
        made += pool.map(take, range(2), chunksize=1)
        pool.close()
        pool.join()
    with ProcessPoolExecutor(1, context) as executor:
        made += executor.map(take, range(2))
    print(*made, take(), flush=True)
    sys.stdin.read()
