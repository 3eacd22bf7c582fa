"""Makes an ID, forks twice to give four processes, and makes more in each.

Arguments: the folder for the IDs, the fork to call (os or libc), and the function's name.
"""

import ctypes
import os
import sys
from pathlib import Path

import snowmint

folder, forker, function = sys.argv[1:]
# libc's fork runs none of Python's fork hooks. PyDLL keeps the GIL, so that the child has it.
fork = os.fork if forker == "os" else ctypes.PyDLL(None).fork
make = getattr(snowmint, function)


def record(name, count):
    Path(folder, f"{name}-{os.getpid()}.txt").write_text("\n".join(str(make()) for _ in range(count)))


record("before", 1)
first = fork()
record("between", 1)
second = fork()
record("after", 2_000)
for child in [first, second] if second else []:
    assert child == 0 or os.waitpid(child, 0)[1] == 0
