"""Dates and datetimes as integers. No float is involved, so no microsecond is lost."""

import datetime as dt

# While freezegun is on, `dt.datetime` is its subclass. It also swaps the class in every module that holds it by name,
# so only an instance is kept here.
EPOCH: dt.datetime = next(each for each in dt.datetime.__mro__ if each.__module__ == "datetime")(
    1970, 1, 1, tzinfo=dt.UTC
)
_MICROSECOND = dt.timedelta(microseconds=1)


def unix_us(value: object) -> int | str:
    """The Unix microseconds of an aware datetime, or of a date's midnight in UTC; else a description for a message."""
    if not isinstance(value, dt.date):
        return f"a value of type {type(value).__name__}"
    if not isinstance(value, dt.datetime):
        return (value.toordinal() - EPOCH.toordinal()) * 86_400_000_000
    if value.tzinfo is None or value.utcoffset() is None:
        return f"the naive datetime {value}"
    # A subclass, such as pendulum's, may subtract in a way of its own.
    return type(EPOCH).__sub__(value, EPOCH) // _MICROSECOND
