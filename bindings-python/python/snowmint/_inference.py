"""The rows of `Layout.infer`, from whichever library holds them."""

import dataclasses
import datetime as dt
import itertools
from collections.abc import Iterable, Iterator
from typing import Any

from ._results import Inferred

_ENDED = object()
_PLAIN = {int, str, dt.datetime}
_ZONELESS = "the times have no zone, so they were read as UTC: if they are local, the epoch is off by their offset"


def _plain(value: Any) -> Any:
    if type(value) in _PLAIN:
        return value
    match type(value).__name__:
        case "NAType" | "NaTType" | "MaskedConstant":
            return None
        case "datetime64":
            return value.astype("datetime64[us]").item()
    # Arrow's scalars have `as_py`.
    return value.as_py() if hasattr(value, "as_py") else value


class Rows:
    """Yields each ID with its time, or None where the arguments turn out not to be two columns of one length."""

    def __init__(self, ids: Any, times: Any) -> None:
        self._columns = (ids, times)
        self._notes: tuple[str, ...] = ()

    def __iter__(self) -> Iterator[tuple[Any, Any] | None]:
        if not all(map(_is_column, self._columns)):
            yield None
        for id, time in itertools.zip_longest(*self._columns, fillvalue=_ENDED):
            yield None if id is _ENDED or time is _ENDED else (_plain(id), self._aware(_plain(time)))

    def _aware(self, time: Any) -> Any:
        if isinstance(time, dt.datetime) and time.tzinfo is None:
            self._notes = (_ZONELESS,)
            return time.replace(tzinfo=dt.UTC)
        return time

    def completed(self, found: Inferred, layout_class: type[Any]) -> Inferred:
        """Rust gives the layout as its spec, and doesn't see that a time had no zone."""
        return dataclasses.replace(found, layout=layout_class(found.layout), notes=(*self._notes, *found.notes))


def _is_column(value: object) -> bool:
    is_iterable = isinstance(value, Iterable) or hasattr(value, "__getitem__")
    return is_iterable and not isinstance(value, str | bytes | bytearray) and getattr(value, "ndim", 1) == 1
