"""Prints IDs, one a line, as the JSON request in its argument asks."""

import json
import sys
import time
from pathlib import Path

from snowmint import IdGenerator, Lease, Segments

request = json.loads(sys.argv[1])
if "tag" in request:
    ids = Segments(request["store"], request["tag"], timeout_ms=request["timeout_ms"])
elif "store" in request:
    lease = Lease(request["store"], namespace=request["namespace"], timeout_ms=request["timeout_ms"])
    ids = IdGenerator(request["layout"], {"worker": lease})
else:
    ids = IdGenerator(request["layout"], {"worker": request["worker"]}, borrow_ms=request.get("borrow_ms", 0))

if "gate" in request:
    print(ids.next(), flush=True)
    while not Path(request["gate"]).exists():
        time.sleep(0.01)
for _ in range(request["count"] - ("gate" in request)):
    print(ids.next())
