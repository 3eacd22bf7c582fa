"""Datetimes to and from integers. No float is involved, so no microsecond is lost."""

from datetime import UTC, datetime, timedelta

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_MICROSECOND = timedelta(microseconds=1)


def from_unix_us(microseconds: int) -> datetime:
    return _EPOCH + _MICROSECOND * microseconds


def unix_us(value: object) -> int | str:
    """The Unix microseconds of an aware datetime, else a description of the value for a message."""
    if not isinstance(value, datetime):
        return f"a value of type {type(value).__name__}"
    if value.tzinfo is None or value.utcoffset() is None:
        return f"the naive datetime {value}"
    return (value - _EPOCH) // _MICROSECOND
