"""Uses process state here and in one spawned worker, where the first use is "at import" or "in the task"."""

import multiprocessing
import sys
import warnings

from snowmint import IdGenerator

# Python would hide a repeat from the same line by itself.
warnings.simplefilter("always")


def issue():
    return [IdGenerator(layout, {"worker": 1}, state="process").next() for layout in ("standard", "leaf")]


if sys.argv[1] == "at import":
    issue()

if __name__ == "__main__":
    issue()
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        assert len(pool.apply(issue)) == 2
