"""The async calls: poll the native side, and do its waiting on the event loop."""

import asyncio
import time
from collections.abc import Callable

Poll = Callable[[int], list[int] | tuple[float, bool]]

# Other tasks get a turn after this many IDs.
_STRIDE = 16_384


async def many(poll: Poll, count: int) -> list[int]:
    ids: list[int] = []
    while len(ids) < count:
        step = poll(min(count - len(ids), _STRIDE))
        if isinstance(step, list):
            ids += step
            if len(ids) < count:
                await asyncio.sleep(0)
        else:
            # A disk answers soon, even in a test that has frozen the loop's timers. A store or a tick can take long, and
            # a timer leaves the executor free.
            seconds, is_for_disk = step
            await (asyncio.to_thread(time.sleep, seconds) if is_for_disk else asyncio.sleep(seconds))
    return ids


async def one(poll: Poll) -> int:
    return (await many(poll, 1))[0]
