"""Copies a Python process with nothing to tell it so, as restoring a snapshot does. It is for programs to import."""

import ctypes
import json
import os
import platform
import re
from pathlib import Path

MADV_KEEPONFORK = 19
SIGCHLD = 17
SYS_CLONE = {"x86_64": 56, "aarch64": 220}
libc = ctypes.PyDLL(None)


def _keep_memory_on_fork():
    mappings = re.findall(r"^(\w+)-(\w+) .*?^VmFlags:(.*?)$", Path("/proc/self/smaps").read_text(), re.M | re.S)
    for start, end, flags in mappings:
        # The droppable pages are libc's own random state, which a real restore has the kernel reseed.
        if "wf" in flags.split() and "dp" not in flags.split():
            start, end = int(start, 16), int(end, 16)
            assert libc.madvise(ctypes.c_void_p(start), ctypes.c_size_t(end - start), MADV_KEEPONFORK) == 0


def in_two_copies(work):
    """What `work` gives, by way of JSON, in each of two copies of this process."""
    _keep_memory_on_fork()
    results = []
    for _ in range(2):
        reader, writer = os.pipe()
        # A bare clone runs no fork handler.
        if libc.syscall(*map(ctypes.c_long, [SYS_CLONE[platform.machine()], SIGCHLD, 0, 0, 0, 0])) == 0:
            try:
                os.write(writer, json.dumps(work()).encode())
            finally:
                os._exit(0)
        os.close(writer)
        with open(reader) as pipe:
            results.append(json.load(pipe))
        os.wait()
    return results
