"""A WSGI application whose response is 50,000 IDs."""

import os
import time
from array import array
from pathlib import Path

from snowmint import IdGenerator

ids = IdGenerator("standard", {"worker": 1})
# Under --preload this opens the state before the workers are forked.
ids.next()


def application(_environ, start_response):
    # Holding each request until four workers have one makes all four issue at the same time.
    Path(f"{os.getpid()}.arrived").touch()
    while len(list(Path().glob("*.arrived"))) < 4:
        time.sleep(0.001)
    start_response("200 OK", [("Content-Type", "application/octet-stream")])
    return [array("q", (ids.next() for _ in range(50_000))).tobytes()]
