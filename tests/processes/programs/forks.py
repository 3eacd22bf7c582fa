"""Issues an ID, forks four children that issue with the inherited generator, and issues one more.

Arguments: the folder for the IDs, the fork to call (os or libc), the IDs per child, and optionally the state.
A child that is refused prints the error's code.
"""

import ctypes
import os
import sys
from array import array
from pathlib import Path

from snowmint import IdGenerator, SnowmintError

folder, forker, count, *state = sys.argv[1:]
# libc's fork runs none of Python's fork hooks. PyDLL keeps the GIL, so that the child has it.
fork = os.fork if forker == "os" else ctypes.PyDLL(None).fork
ids = IdGenerator("standard", {"worker": 1}, **({"state": state[0]} if state else {}))
parent = array("q", [ids.next()])

for child in range(4):
    if fork() == 0:
        try:
            Path(folder, f"{child}.ids").write_bytes(array("q", (ids.next() for _ in range(int(count)))))
        except SnowmintError as error:
            os.write(1, f"{error.code}\n".encode())
        os._exit(0)

statuses = [os.wait()[1] for _ in range(4)]
assert statuses == [0] * 4, statuses
parent.append(ids.next())
Path(folder, "parent.ids").write_bytes(parent)
