"""The base of the results whose attributes are worked out when they are read. See `src/lazy_results.rs`."""

import dataclasses
from typing import Any


class Lazy:
    """Whether a result was decoded or constructed, it pickles and copies as a plain dataclass does."""

    __slots__ = ("__dict__", "__weakref__", "_source", "unix_ms")

    def __getstate__(self) -> dict[str, Any]:
        return dict(vars(self))

    def __setstate__(self, state: dict[str, Any]) -> None:
        for name, value in state.items():
            object.__setattr__(self, name, value)


def _completed(result: Any) -> dict[str, Any]:
    own = vars(Lazy)["__dict__"]
    fields = {field.name: getattr(result, field.name) for field in dataclasses.fields(result)}
    # A new dict puts the fields in their order. It is made once, since a caller may keep it or write to it.
    if list(own.__get__(result))[: len(fields)] != list(fields):
        own.__set__(result, fields | own.__get__(result))
    attributes: dict[str, Any] = own.__get__(result)
    attributes.update(fields)
    object.__setattr__(result, "_source", None)
    return attributes


every_attribute: Any = property(_completed)
"""A subclass's `__dict__`, so that `vars` shows more than has been stored."""
