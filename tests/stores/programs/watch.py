"""Leases a worker, and prints a line of JSON for each event, and for each line of input its status.

Arguments: the store's URL, and whether to listen for events.
"""

import json
import logging
import sys

from snowmint import IdGenerator, Lease


class Printer(logging.Handler):
    def emit(self, record):
        sys.stdout.write(json.dumps([record.snowmint_event, record.levelname.lower(), record.getMessage()]) + "\n")
        sys.stdout.flush()


if sys.argv[2] == "True":
    logging.getLogger("snowmint").addHandler(Printer())
    logging.getLogger("snowmint").setLevel(logging.INFO)
ids = IdGenerator("standard", {"worker": Lease(sys.argv[1], range=(7, 63), ttl_ms=3_000, timeout_ms=3_000)})
for _ in sys.stdin:
    status = ids.status()
    error = status.last_error and [status.last_error.code, str(status.last_error)]
    parts = {"ready": status.ready, "fields": status.fields, "left": status.valid_for_ms, "error": error}
    sys.stdout.write(json.dumps(parts) + "\n")
    sys.stdout.flush()
