"""For your tests: IDs that carry the time of a faked clock."""

from collections.abc import Iterator
from contextlib import contextmanager

from ._snowmint import _follow_clock

__all__ = ["follow_clock"]


@contextmanager
def follow_clock() -> Iterator[None]:
    """Makes every generator and every time-based format read `time.time`, which freezegun and time-machine control.

    Nothing waits, no state file or store is touched, and no ID of this process repeats. It is not for production, since
    another process with the same field values would make the same IDs.
    """
    _follow_clock(1)
    try:
        yield
    finally:
        _follow_clock(-1)
