"""The async calls: poll the native side, and do its waiting on the event loop."""

import asyncio
from collections.abc import Callable

Poll = Callable[[int], list[int] | float | Callable[[], None]]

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
            await (asyncio.to_thread(step) if callable(step) else asyncio.sleep(step))
    return ids


async def one(poll: Poll) -> int:
    return (await many(poll, 1))[0]
