"""Prints by how many bytes memory grows over a million generators that each issue one ID."""

import os
import subprocess

from snowmint import IdGenerator


def memory_after(count):
    for request in range(count):
        IdGenerator("standard", {"worker": request % 1024}).next()
    # Not getrusage: its peak starts at the parent's, which would hide a leak.
    return int(subprocess.check_output(["ps", "-o", "rss=", "-p", str(os.getpid())])) * 1024


warm = memory_after(100_000)
print(memory_after(1_000_000) - warm)
