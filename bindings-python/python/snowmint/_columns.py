"""What a `Column` needs of NumPy and pyarrow. Neither is a dependency."""

import sys
from types import SimpleNamespace
from typing import Any


def array(values: object, dtype: Any, copy: bool | None) -> Any:
    """What `__array__` gives. NumPy is not imported here, since a fork could catch that half done."""
    numpy = sys.modules.get("numpy")
    if numpy is None:
        raise TypeError("`__array__` is for NumPy to call: use numpy.asarray(column)")
    # NumPy 1 never asks about copies, and doesn't take None for it.
    return numpy.asarray(values, dtype) if copy is None else numpy.array(values, dtype, copy=copy)


def datetimes(microseconds: object, dtype: Any, copy: bool | None) -> Any:
    """A datetime64 array on the memory of an int64 column, in which a null is already NaT."""
    return array(array(microseconds, None, None).view("datetime64[us]"), dtype, copy)


def cast(column: object, schema: object, is_unix_ms: bool) -> Any:
    """The capsules of a column as the Arrow type in `schema`, or None if that is left to the consumer.

    The protocol lets a producer ignore the request, but `pyarrow.array` then fails rather than cast.
    """
    pyarrow = sys.modules.get("pyarrow")
    if pyarrow is None:
        return None
    try:
        wanted = pyarrow.field(SimpleNamespace(__arrow_c_schema__=lambda: schema)).type
    except TypeError:
        # An older pyarrow has no public way to read the schema.
        return None
    array = pyarrow.array(column)
    # A cast would take the integers to be in the unit that is wanted.
    if is_unix_ms and (pyarrow.types.is_timestamp(wanted) or pyarrow.types.is_date(wanted)):
        array = array.cast(pyarrow.timestamp("ms"))
    return array.cast(wanted).__arrow_c_array__()
