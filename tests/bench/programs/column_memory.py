"""How far decode_many raises the peak of resident memory, and the size of what it returns."""

import json
import re
import sys
import time
from pathlib import Path

import numpy as np


def status_bytes(name):
    return int(re.search(rf"{name}:\s+(\d+) kB", Path("/proc/self/status").read_text())[1]) * 1024


job = json.load(sys.stdin)
scope = {}
exec(job["setup"], scope)
# polars gives the setup's freed memory back a little later, which would hide a rise.
resident = 0
while resident != (resident := status_bytes("VmRSS")):
    time.sleep(2)
# Has Linux forget the peak that the setup reached.
Path("/proc/self/clear_refs").write_text("5")
before = status_bytes("VmRSS")
columns = [np.asarray(column) for column in eval(job["expression"], scope).values()]
print(json.dumps({"peak": status_bytes("VmHWM") - before, "output": sum(column.nbytes for column in columns)}))
