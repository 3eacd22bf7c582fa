"""The async calls: poll the native side, and do its waiting on the event loop."""

import asyncio
from collections.abc import Callable

Poll = Callable[[int], list[int] | float | Callable[[], None]]

# Other tasks get a turn after this many IDs.
_STRIDE = 16_384

_pauses: dict[asyncio.AbstractEventLoop, asyncio.Future[None]] = {}


def _pause_in_thread(pause: Callable[[], None]) -> asyncio.Future[None]:
    """Calls that wait for the disk at the same time share one of their loop's threads."""
    loop = asyncio.get_running_loop()
    if loop not in _pauses:
        _pauses[loop] = loop.run_in_executor(None, pause)
        _pauses[loop].add_done_callback(lambda _: _pauses.pop(loop))
    return asyncio.shield(_pauses[loop])


async def many(poll: Poll, count: int) -> list[int]:
    ids: list[int] = []
    while len(ids) < count:
        step = poll(min(count - len(ids), _STRIDE))
        if isinstance(step, list):
            ids += step
            if len(ids) < count:
                await asyncio.sleep(0)
        else:
            await (_pause_in_thread(step) if callable(step) else asyncio.sleep(step))
    return ids


async def one(poll: Poll) -> int:
    return (await many(poll, 1))[0]
