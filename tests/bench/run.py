"""Runs the benchmark rows whose names contain any of the arguments, or all of them, and prints a table."""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import median

from rows import ROWS, Memory, Speed

HERE = Path(__file__).resolve().parent
NODE_MODULES = HERE.parents[1] / "target" / "node" / "node_modules"
COMMANDS = {"python": [sys.executable, HERE / "measure.py"], "node": ["node", HERE / "measure.cjs"]}
WARM_UP_ROUNDS, ROUNDS = 200, 1_000
LINE = "{:32} {:>10}  {:58} {:>6} {:>8}  {}"


def measure(row, **job):
    """Each row runs in a new process with new state, so that no row warms or slows another."""
    with tempfile.TemporaryDirectory() as state_dir:
        output = subprocess.check_output(
            COMMANDS[row.language],
            input=json.dumps({"setup": row.setup, **job}),
            env={**os.environ, "NODE_PATH": str(NODE_MODULES), "SNOWMINT_STATE_DIR": state_dir},
            text=True,
        )
    return json.loads(output)


def speed_cells(row):
    expressions = [row.ours, *row.peers.values()]
    samples = measure(row, measure="speed", expressions=expressions, calls=row.calls, rounds=WARM_UP_ROUNDS + ROUNDS)
    ours, *peers = (median(times[WARM_UP_ROUNDS:]) for times in samples)
    listed = ", ".join(f"{name} {ns:.0f} ns" for name, ns in zip(row.peers, peers, strict=True))
    ratio = min(peers) / ours
    return f"{ours:.0f} ns", listed, f"{ratio:.2f}x", f"{row.target}x", ratio >= row.target


def memory_cells(row):
    # One round more than the calls need, to warm up.
    warm, *sizes = measure(row, measure="memory", expressions=[row.ours], calls=row.calls // 10, rounds=11)
    grown_mb = (max(sizes) - warm) / 1e6
    return f"{grown_mb:+.1f} MB", "", "", f"< {row.target_mb} MB", grown_mb < row.target_mb


def main(filters):
    rows = [row for row in ROWS if not filters or any(word in row.name for word in filters)]
    if not rows:
        sys.exit(f"No row matches. The rows are: {'; '.join(row.name for row in ROWS)}")
    print(LINE.format("row", "snowmint", "peers (medians)", "ratio", "target", "result"))
    for row in rows:
        *cells, met = {Speed: speed_cells, Memory: memory_cells}[type(row)](row)
        print(LINE.format(row.name, *cells, "met" if met else "MISSED"), flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
