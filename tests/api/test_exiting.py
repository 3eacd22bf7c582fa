"""Python exits cleanly, whichever call a daemon thread is in."""

import json
import sys
from pathlib import Path

import pytest
from harness import children

PROGRAM = Path(__file__).with_name("programs") / "exiting.py"


@pytest.mark.parametrize("way", ["loop", "argument", "function", "collection", "finalizer"])
def test_exit_is_clean_with_a_daemon_thread_in_any_call(way):
    statuses = json.loads(children.run(children.program(PROGRAM, way)))
    assert len(statuses) > 50
    assert {name: status for name, status in statuses.items() if status != 0} == {}


@pytest.mark.skipif(sys.platform != "linux" or sys.version_info[:2] > (3, 12), reason="later Pythons end no thread")
def test_a_thread_that_is_outside_snowmint_still_ends():
    """Another library may wait for its thread to end."""
    program = """if True:
        import gc, os, sys, threading, time, snowmint

        def work():
            snowmint.Layout("standard"), gc.collect(), ready.set()
            while True:
                time.sleep(0.001)

        class Joiner:
            def __del__(self, access=os.access, sleep=time.sleep, write=os.write):
                while access(self.path, 0):
                    sleep(0.001)
                write(1, b"ended")

        ready, thread = threading.Event(), threading.Thread(target=work, daemon=True)
        thread.start()
        ready.wait()
        sys.modules["joiner"] = Joiner()
        sys.modules["joiner"].path = f"/proc/self/task/{thread.native_id}"
    """
    assert children.run([sys.executable, "-c", program]) == "ended"
