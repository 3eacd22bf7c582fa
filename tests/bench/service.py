"""Measures `snowmint serve` under wrk, against an empty handler on the same HTTP stack.

It needs wrk on PATH, and `cargo build --release -p snowmint-cli --bins --examples`.
"""

import contextlib
import re
import subprocess
import tempfile
from pathlib import Path
from statistics import median
from typing import NamedTuple

RELEASE = Path(__file__).resolve().parents[2] / "target" / "release"
MS_PER_UNIT = {"us": 0.001, "ms": 1, "s": 1_000, "m": 60_000}


class Load(NamedTuple):
    requests_per_second: float
    p99_ms: float


@contextlib.contextmanager
def listening(*command):
    """The URL of a server that runs until the block ends."""
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            line = server.stdout.readline()
            if not line.startswith("Listening on "):
                raise RuntimeError(f"{command[0]} did not start")
            yield line.split()[-1]
        finally:
            server.kill()


def one_round(url, seconds, connections):
    command = ["wrk", "-t1", f"-c{connections}", f"-d{seconds}s", "--latency", f"{url}/api/snowflake/get/bench"]
    report = subprocess.check_output(command, text=True)
    # wrk counts a refusal as a request, and refusing may be faster than answering.
    if "Non-2xx" in report or "Socket errors" in report:
        raise RuntimeError(f"some requests failed:\n{report}")
    p99, unit = re.search(r"99%\s+([\d.]+)([a-z]+)", report).groups()
    return Load(float(re.search(r"Requests/sec:\s+([\d.]+)", report)[1]), float(p99) * MS_PER_UNIT[unit])


def measure_service(rounds=9, seconds=1, connections=32, build=RELEASE):
    """The median `Load` of the service's Leaf route, and that of the empty handler."""
    serve = build / "snowmint", "serve", "--bind", "127.0.0.1:0", "--layout", "standard", "--field", "worker=1"
    with (
        tempfile.TemporaryDirectory() as state_dir,
        listening(*serve, "--state-dir", state_dir) as service,
        listening(build / "examples" / "empty_handler") as empty,
    ):
        loads = {service: [], empty: []}
        # Taking turns spreads a noisy machine's moods over both. The first round only warms up.
        for number in range(1 + rounds):
            for url in (service, empty) if number % 2 else (empty, service):
                loads[url].append(one_round(url, seconds, connections))
    return tuple(Load(*map(median, zip(*taken[1:], strict=True))) for taken in loads.values())


if __name__ == "__main__":
    ours, baseline = measure_service()
    for name, load in (("snowmint serve", ours), ("empty handler", baseline)):
        print(f"{name:16}{load.requests_per_second:>9,.0f} requests/s, p99 {load.p99_ms:.2f} ms")
    print(f"ratio {ours.requests_per_second / baseline.requests_per_second:.2f}")
