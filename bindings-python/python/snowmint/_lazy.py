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
    attributes: dict[str, Any] = vars(Lazy)["__dict__"].__get__(result)
    attributes.update({field.name: getattr(result, field.name) for field in dataclasses.fields(result)})
    return attributes


every_attribute: Any = property(_completed)
"""A subclass's `__dict__`, so that `vars` shows more than has been stored."""
