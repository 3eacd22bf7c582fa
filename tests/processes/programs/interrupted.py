"""Waits an hour for a tick with the named method, until another thread presses Ctrl-C."""

import os
import signal
import sys
import threading
import time

from snowmint import IdGenerator

ids = IdGenerator(f"time:20,sequence:1;tick=3600s;epoch={int(time.time())}s", {})
method = getattr(ids, sys.argv[1])
arguments = [3] if "batch" in sys.argv[1] else []


def press_ctrl_c():
    print("another thread ran", flush=True)
    os.kill(os.getpid(), signal.SIGINT)


# A shell's background job inherits SIGINT ignored.
signal.signal(signal.SIGINT, signal.default_int_handler)
try:
    threading.Timer(0.1, press_ctrl_c).start()
    # A tick holds two IDs.
    for _ in range(3):
        method(*arguments)
except KeyboardInterrupt:
    print("interrupted")
