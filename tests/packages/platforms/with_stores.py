"""Runs the command in its arguments, adding a `--store` for a new loopback server of each kind."""

import subprocess
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[2]))

from harness import servers

with servers.Pool() as pool:
    stores = [f"--store={pool[kind].url}" for kind in servers.KINDS if kind != "sqlite"]
    # Through pipes, since Python under Wine can't start on every kind of file that it might inherit.
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    with subprocess.Popen([*sys.argv[1:], *stores], **pipes) as checks:
        for line in checks.stdout:
            print(line.decode(errors="replace").rstrip(), flush=True)
sys.exit(checks.returncode)
