"""The base of the results whose attributes are worked out when they are read. See `src/lazy_results.rs`."""

import dataclasses
from typing import Any


class Lazy:
    """Whether a result was decoded or constructed, it pickles and copies as a plain dataclass does."""

    __slots__ = ("_source", "unix_ms")

    def __getstate__(self: Any) -> dict[str, Any]:
        return {field.name: getattr(self, field.name) for field in dataclasses.fields(self)}

    def __setstate__(self, state: dict[str, Any]) -> None:
        for name, value in state.items():
            object.__setattr__(self, name, value)


every_attribute: Any = property(Lazy.__getstate__)
"""A subclass's `__dict__`, so that `vars` shows more than what is stored."""
