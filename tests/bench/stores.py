"""The rows for IDs that come from a store or over HTTP."""

import launch
from figures import Figure, Row, duration, limited
from generators import NODE, PYTHON, ROOMY
from race import Race
from service import measure_service

# The step that a busy client settles on.
STEP, RANGES = 1_000_000, 20
LEASE_INIT = "lease init --assume-new {url}"
SEGMENTS_CREATE = f"segments create {{url}} bench --start 1 --step {STEP}"
# Far above a call that stays in memory, and below a commit to the store.
STALL_NS = 100_000

SETUPS = {
    "python": f"""{PYTHON["snowmint"].setup}
from os import environ
from snowmint import Lease, Segments
leased = IdGenerator("standard", {{"worker": Lease(environ["STORE_URL"])}})
segments = Segments(environ["STORE_URL"], "bench")
""",
    "node": f"""{NODE["snowmint"].setup}
const {{ IdGenerator, Lease, Segments }} = require("snowmint");
const leased = new IdGenerator("standard", {{ worker: new Lease(process.env.STORE_URL) }});
const segments = new Segments(process.env.STORE_URL, "bench");
""",
}


def beside_fixed_worker(runtime, name, ours, command):
    """Its target is to take at most 10% longer."""
    peers = {"a fixed worker": "ids.next()"}
    return Race(f"{runtime} {name}", SETUPS[runtime], ours, peers, 1 / 1.1, command=command, charted=False)


def range_ends():
    with launch.scratch() as folder:
        launch.snowmint(folder, SEGMENTS_CREATE)
        longest = launch.answer("range_ends.py", folder, tag="bench", step=STEP, ranges=RANGES, layout=ROOMY)
    return [
        limited(longest["at_an_end"], STALL_NS, duration, "at a range's end"),
        Figure(duration(longest["anywhere"]), "a fixed worker", duration(longest["fixed_anywhere"]), detail="anywhere"),
    ]


def service():
    ours, empty = measure_service()
    ratio = ours.requests_per_second / empty.requests_per_second
    rates = [f"{load.requests_per_second:,.0f}/s" for load in (ours, empty)]
    return [
        Figure(rates[0], "an empty handler", rates[1], ratio, "≥ 0.7x", ratio >= 0.7, detail="requests"),
        Figure(duration(ours.p99_ms * 1e6), "an empty handler", duration(empty.p99_ms * 1e6), detail="p99"),
    ]


ROWS = [
    *(beside_fixed_worker(runtime, "leased next()", "leased.next()", LEASE_INIT) for runtime in SETUPS),
    *(beside_fixed_worker(runtime, "Segments.next()", "segments.next()", SEGMENTS_CREATE) for runtime in SETUPS),
    Row("python Segments, longest call", range_ends),
    Row("service under wrk", service),
]
