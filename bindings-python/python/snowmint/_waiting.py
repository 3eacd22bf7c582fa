"""The async calls: poll the native side, and do its waiting on the event loop."""

import asyncio
from collections.abc import Callable

Poll = Callable[[int], list[int] | float | tuple[Callable[[], bool], bool]]

# Other tasks get a turn after this many IDs.
_STRIDE = 16_384
# Waiting for a store on a timer, rather than in a thread, leaves the executor free however long the store is away.
_STORE_POLL_S = 0.005


async def many(poll: Poll, count: int) -> list[int]:
    ids: list[int] = []
    while len(ids) < count:
        step = poll(min(count - len(ids), _STRIDE))
        if isinstance(step, list):
            ids += step
            if len(ids) < count:
                await asyncio.sleep(0)
        elif isinstance(step, tuple):
            is_ready, blocks = step
            while not (await asyncio.to_thread(is_ready) if blocks else is_ready()):
                await asyncio.sleep(_STORE_POLL_S)
        else:
            await asyncio.sleep(step)
    return ids


async def one(poll: Poll) -> int:
    return (await many(poll, 1))[0]
