"""Waits for a silent store with the named method, until another thread presses Ctrl-C."""

import os
import signal
import sys
import threading

from snowmint import IdGenerator, Lease, Segments

url, source, method = sys.argv[1:]
if source == "lease":
    ids = IdGenerator("standard", {"worker": Lease(url, namespace="shop", timeout_ms=3_600_000)})
else:
    ids = Segments(url, "order", timeout_ms=3_600_000)

# A shell's background job inherits SIGINT ignored.
signal.signal(signal.SIGINT, signal.default_int_handler)
try:
    threading.Timer(0.2, os.kill, [os.getpid(), signal.SIGINT]).start()
    getattr(ids, method)(*([3] if "batch" in method else []))
except KeyboardInterrupt:
    print("interrupted")
