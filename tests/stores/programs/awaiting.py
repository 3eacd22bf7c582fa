"""Awaits IDs from a silent store, says when its timers have run, and then how many IDs came once the store woke."""

import asyncio
import sys
import time

from snowmint import IdGenerator, Lease, Segments

url, source, name = sys.argv[1:]
if source == "lease":
    ids = IdGenerator("standard", {"worker": Lease(url, namespace=name, timeout_ms=3_600_000)})
else:
    ids = Segments(url, name, timeout_ms=3_600_000)


async def one():
    return [await ids.next_async()]


async def main():
    # More waits than the default executor has threads, so that waits which each held one would starve `to_thread`.
    waits = asyncio.gather(*(one() for _ in range(20)), *(ids.batch_async(2) for _ in range(20)))
    for _ in range(10):
        await asyncio.sleep(0.005)
    await asyncio.to_thread(time.time)
    print("it did not wait" if waits.done() else "timers ran while it waited", flush=True)
    print(len({number for run in await waits for number in run}))


asyncio.run(main())
