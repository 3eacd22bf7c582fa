"""The async calls: poll the native side, and do its waiting on the event loop.

asyncio is imported only under a running loop, which has loaded it already, so a fork can't catch that half done.
"""

from collections.abc import Callable
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from asyncio import AbstractEventLoop, Future

Poll = Callable[[int], list[int] | float | Callable[[], None]]

# Other tasks get a turn after this many IDs.
_STRIDE = 16_384

_pauses: "dict[AbstractEventLoop, Future[None]]" = {}


async def _pause(pause: float | Callable[[], None]) -> None:
    """Calls that wait for the disk at the same time share one of their loop's threads."""
    import asyncio

    if not callable(pause):
        return await asyncio.sleep(pause)
    loop = asyncio.get_running_loop()
    if loop not in _pauses:
        _pauses[loop] = loop.run_in_executor(None, pause)
        _pauses[loop].add_done_callback(lambda _: _pauses.pop(loop))
    await asyncio.shield(_pauses[loop])


async def many(poll: Poll, count: int) -> list[int]:
    ids: list[int] = []
    while len(ids) < count:
        step = poll(min(count - len(ids), _STRIDE))
        if isinstance(step, list):
            ids += step
            if len(ids) < count:
                await _pause(0)
        else:
            await _pause(step)
    return ids


async def one(poll: Poll) -> int:
    return (await many(poll, 1))[0]
