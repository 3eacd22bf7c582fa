"""Prints by how many bytes peak memory grows over a million generators that each issue one ID."""

import resource
import sys

from snowmint import IdGenerator


def peak_after(count):
    for request in range(count):
        IdGenerator("standard", {"worker": request % 1024}).next()
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)


warm = peak_after(100_000)
print(peak_after(1_000_000) - warm)
