"""Unique IDs that stay unique.

>>> from snowmint import IdGenerator
>>> ids = IdGenerator("standard", {"worker": 1})
>>> ids.layout.decode(ids.next()).fields["worker"]
1
"""

import sys as _sys

from ._errors import SnowmintError
from ._snowmint import *  # noqa: F403
from ._snowmint import __version__

# ruff: noqa: F405
__all__ = [
    "Backfill",
    "Column",
    "Decoded",
    "DecodedObjectId",
    "DecodedTypeId",
    "DecodedUlid",
    "DecodedUuid",
    "IdCodec",
    "IdGenerator",
    "Inferred",
    "Layout",
    "Lease",
    "MAX_UUID",
    "NAMESPACE_DNS",
    "NAMESPACE_OID",
    "NAMESPACE_URL",
    "NAMESPACE_X500",
    "NIL_UUID",
    "Reading",
    "Repair",
    "Segments",
    "SnowmintError",
    "Status",
    "TimeFits",
    "__version__",
    "after_restore",
    "decode_many",
    "decode_object_id",
    "decode_typeid",
    "decode_ulid",
    "decode_uuid",
    "format_id",
    "host_ordinal",
    "identify",
    "is_uuid",
    "nanoid",
    "object_id",
    "object_id_bounds",
    "parse_id",
    "repair_timestamp",
    "time_fits",
    "to_datetime",
    "typeid",
    "ulid",
    "ulid_bounds",
    "uuid1",
    "uuid1_string",
    "uuid2",
    "uuid2_string",
    "uuid3",
    "uuid3_string",
    "uuid4",
    "uuid4_string",
    "uuid5",
    "uuid5_string",
    "uuid6",
    "uuid6_string",
    "uuid7",
    "uuid7_bounds",
    "uuid7_string",
    "uuid8",
    "uuid8_string",
]

# Django imports nothing of snowmint's if every app overrides DEFAULT_AUTO_FIELD, which is what this check reports.
if "django.conf" in _sys.modules:
    from . import _django_apps  # noqa: F401


def _import_the_rest() -> None:
    """Imports every module that a call would import at its first use, and waits for any that another thread is loading.

    This runs before a fork, since a child would wait for ever on an import that was half done. Naming the modules also
    lets packagers such as PyInstaller find them.
    """
    import array  # noqa: F401
    import collections.abc  # noqa: F401
    import signal  # noqa: F401
    import socket  # noqa: F401

    from . import _columns, _constants, _dask, _inference, _results, _time, _waiting  # noqa: F401


# Importing typing, dataclasses and uuid takes longer than all the rest, so the names that need them load on first use.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from ._constants import MAX_UUID, NAMESPACE_DNS, NAMESPACE_OID, NAMESPACE_URL, NAMESPACE_X500, NIL_UUID
    from ._results import (
        DecodedObjectId,
        DecodedTypeId,
        DecodedUlid,
        DecodedUuid,
        Inferred,
        Reading,
        Repair,
        Status,
        TimeFits,
    )
else:

    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module 'snowmint' has no attribute {name!r}")
        from . import _constants, _results

        globals()[name] = getattr(_constants if name.isupper() else _results, name)
        return globals()[name]

    # A Django migration or a pickle names a function by its module, which must be the public one.
    for _value in list(globals().values()):
        if type(_value) is type(len):
            _value.__module__ = __name__
    del _value

del TYPE_CHECKING
