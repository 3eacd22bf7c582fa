"""A wall clock that can be stepped under processes that fork.

The harness's `SystemClock` won't do. libfaketime takes a lock for each reading, so a child that is forked while another
thread reads the clock can hang, and the soak would blame snowmint.
"""

from pathlib import Path

import numpy as np
from harness.slow_disk import compile_shim


def compile_library(folder):
    return compile_shim(Path(__file__).with_suffix(".c"), folder)


class SteppedClock:
    """The wall clock of every process started with `env`. It begins at the true time."""

    def __init__(self, library, file):
        self._offset_ns = np.memmap(file, dtype=np.int64, mode="w+", shape=1)
        self.env = {"LD_PRELOAD": str(library), "STEPPED_CLOCK_FILE": str(file)}

    def run_at_offset(self, ms):
        """Let the clock run, this far from the true time."""
        self._offset_ns[0] = ms * 1_000_000
