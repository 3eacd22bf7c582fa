"""Awaits a tick that is an hour away, runs timers meanwhile, then cancels the wait and must be able to exit."""

import asyncio
import sys
import time

from snowmint import IdGenerator

ids = IdGenerator(f"time:20,sequence:1;tick=3600s;epoch={int(time.time())}s", {})


async def overfill_the_tick():
    for _ in range(3):
        await (ids.next_async() if sys.argv[1] == "next" else ids.batch_async(3))


async def main():
    # More waits than the default executor has threads, so that waits which each held one would starve the last line.
    waits = [asyncio.create_task(overfill_the_tick()) for _ in range(40)]
    for _ in range(10):
        await asyncio.sleep(0.005)
    await asyncio.to_thread(time.time)
    print([wait.result() for wait in waits if wait.done()] or "timers ran while it waited")


asyncio.run(main())
