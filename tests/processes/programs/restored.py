"""Makes some IDs, and prints those that two restored copies go on to make.

Arguments: the function's name, with any argument after a colon; how many to make before the snapshot; and whether the
copies call after_restore.
"""

import functools
import json
import runpy
import sys
from pathlib import Path

import snowmint

in_two_copies = runpy.run_path(Path(__file__).parents[2] / "harness" / "snapshot.py")["in_two_copies"]
name, *arguments = sys.argv[1].split(":")
make, before, tells = functools.partial(getattr(snowmint, name), *arguments), int(sys.argv[2]), sys.argv[3] == "True"


def work():
    if tells:
        snowmint.after_restore()
    return [str(make()) for _ in range(300)]


for _ in range(before):
    make()
print(json.dumps(in_two_copies(work)))
