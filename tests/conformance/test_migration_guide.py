"""The guide's layouts and default workers, against IDs from the libraries that it names."""

import os
import re
import subprocess
import sys
import time

import pytest
from harness import children
from harness.places import REPO
from harness.prerequisites import tool
from snowmint import Layout

EPOCH_MS = 1_500_000_000_000
# A program that prints one ID, and the fields that the guide says it has.
LIBRARIES = {
    "npm `@sapphire/snowflake`": (
        f"new (require('@sapphire/snowflake').Snowflake)({EPOCH_MS}).generate().toString()",
        {"worker": 0, "process": 1},
    ),
    "npm `snowflake-uuid`": (
        "new (require('snowflake-uuid').Worker)().nextId().toString()",
        {"datacenter": 0, "worker": 0},
    ),
    "npm `flake-idgen`": (
        "new (require('flake-idgen'))().next().readBigUInt64BE().toString()",
        {"datacenter": 0, "worker": 0},
    ),
    "PyPI `snowflake-id`": ("import snowflake; print(next(snowflake.SnowflakeGenerator(42)))", {"machine": 42}),
}


@pytest.mark.parametrize("library", LIBRARIES)
def test_the_guides_layout_reads_the_librarys_ids(library):
    source, fields = LIBRARIES[library]
    [spec] = re.findall(rf"^\| {library} \| `(.*?)`", (REPO / "docs" / "migrating.md").read_text(), re.MULTILINE)
    layout = Layout(f"{spec}{EPOCH_MS}ms" if spec.endswith("epoch=") else spec)
    command = [tool("node"), "--print", source] if library.startswith("npm") else [sys.executable, "-c", source]

    before = time.time_ns() // 1_000_000
    decoded = layout.decode(children.run(command))
    assert before <= decoded.unix_ms <= time.time_ns() // 1_000_000
    assert {name: decoded.fields[name] for name in fields} == fields


def test_the_guide_shows_what_infer_prints(tmp_path):
    guide = (REPO / "docs" / "migrating.md").read_text()
    [(script, shown)] = re.findall(r"```sh\n([^`]*snowmint infer[^`]*)```\n\n```text\n([^`]*)```", guide)
    path = f"{REPO / 'target' / 'release'}{os.pathsep}{os.environ['PATH']}"
    done = subprocess.run(["sh", "-ec", script], cwd=tmp_path, env={"PATH": path}, capture_output=True, text=True)
    assert (done.stdout, done.stderr) == (shown, "")
