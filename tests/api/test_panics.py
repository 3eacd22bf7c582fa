"""A panic is an exception, and never ends the process."""

import re
import sys
from pathlib import Path

import pytest
from harness import children
from harness.places import REPO
from harness.prerequisites import tool
from harness.slow_disk import compile_shim

# A generator that is in use starts a thread every few seconds, from within `next`, to sync its state.
PYTHON = """
import os, time, snowmint
ids = snowmint.IdGenerator("standard", {"worker": 1})
ids.next()
os.environ["FAIL_THREADS"] = "1"
try:
    while True:
        ids.next()
        time.sleep(0.01)
except BaseException as error:
    print(error)
"""
NODE = """
const ids = new (require("snowmint").IdGenerator)("standard", { worker: 1 });
ids.next();
process.env.FAIL_THREADS = "1";
try {
  for (const nap = new Int32Array(new SharedArrayBuffer(4)); ; Atomics.wait(nap, 0, 0, 10)) ids.next();
} catch (error) {
  console.log(error.message);
}
delete process.env.FAIL_THREADS;
"""


@pytest.mark.parametrize("package", ["python", "node"])
def test_a_panic_in_next_is_an_exception(package, tmp_path):
    shim = compile_shim(Path(__file__).with_name("programs") / "failing_threads.c", tmp_path)
    command = [sys.executable, "-c", PYTHON] if package == "python" else [tool("node"), "-e", NODE]
    assert re.search("snowmint panicked|assertion", children.run(command, env={"LD_PRELOAD": str(shim)}))


def test_every_napi_function_catches_panics():
    """napi lets a panic abort the process unless each function asks it not to."""
    source = "".join(path.read_text() for path in (REPO / "bindings-node" / "src").glob("*.rs"))
    functions = re.findall(r"#\[napi(.*)\]\s+pub fn (\w+)", source)
    assert "dispatch" in [name for _, name in functions]
    assert [name for options, name in functions if "catch_unwind" not in options] == []
