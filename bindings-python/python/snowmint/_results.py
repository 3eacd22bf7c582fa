"""What decoding and identifying return. A `time` is in UTC, and None outside the years 1 to 9999.

The fields of a decoded ID must stand in the order of its format's `parts` in Rust, by which they are filled in.
"""

import sys
from dataclasses import dataclass, field
from datetime import datetime
from typing import TYPE_CHECKING, Literal
from uuid import UUID

from . import _snowmint
from ._errors import SnowmintError

if TYPE_CHECKING:
    from ._snowmint import Layout


@dataclass(frozen=True, kw_only=True)
class DecodedUuid:
    """A UUID's parts. Those that its version lacks are None."""

    id: str
    """Hyphenated, in lower case."""
    version: int | None
    """None outside the variant of RFC 9562, as for the nil and max UUIDs."""
    variant: Literal["ncs", "rfc9562", "microsoft", "future"]
    unix_ms: int | None
    """For versions 1, 2, 6 and 7. Version 2's is up to 429.5 seconds early."""
    time: datetime | None
    node: int | None
    clock_seq: int | None
    domain: int | None
    """For version 2: 0 is a person, 1 a group, 2 an organisation."""
    local_id: int | None


@dataclass(frozen=True, kw_only=True)
class DecodedObjectId:
    """An ObjectId's parts. The last three are None unless it was decoded as legacy."""

    id: str
    """In lower case."""
    unix_ms: int
    time: datetime
    machine: int | None
    pid: int | None
    counter: int | None


@dataclass(frozen=True, kw_only=True)
class DecodedUlid:
    """A ULID's time, and its two ways of being written."""

    id: str
    """In upper case."""
    unix_ms: int
    time: datetime | None
    uuid: UUID
    """The same 128 bits, for a uuid column. It has no valid version."""


@dataclass(frozen=True, kw_only=True)
class DecodedTypeId:
    """A TypeID's parts."""

    id: str
    prefix: str
    uuid: UUID
    unix_ms: int | None
    """None unless the UUID is of version 7."""
    time: datetime | None


@dataclass(frozen=True, kw_only=True)
class Reading:
    """One thing that a pasted text could be."""

    kind: Literal[
        "snowflake",
        "objectid",
        "uuid",
        "ulid",
        "timestamp",
        "typeid",
        "ksuid",
        "xid",
        "linkedin",
        "filetime",
        "webkit",
        "dotnet",
        "overflowed",
    ]
    layout: str | None
    """For a Snowflake ID, the preset that reads it this way."""
    unit: Literal["s", "ms", "us", "ns"] | None
    """For a Unix timestamp, its unit."""
    id: str
    """The ID without its wrapping; a Snowflake ID in decimal."""
    unix_ms: int | None
    time: datetime | None
    fields: dict[str, int] = field(hash=False)
    confidence: Literal["certain", "likely", "possible"]
    """Only the text's own form or a link's host makes a reading certain."""
    note: str
    """A sentence or two for a person."""


@dataclass(frozen=True, kw_only=True)
class Inferred:
    """The layout that a table's rows point to, and how well it fits them."""

    layout: "Layout"
    """Unless it is a preset, the bits below time are one field named opaque, so it decodes but can't generate."""
    preset: str | None
    error_ms: int
    """How far the epoch, and so each decoded time, may be from the truth."""
    rows: int
    """How many rows were read, without those that had a null."""
    old_keys: int
    """How many of those were set aside as old auto-increment keys."""
    share_fit: float
    """The share of the other rows that fit, from 0 to 1."""
    notes: tuple[str, ...]
    """What to check before relying on the layout."""


@dataclass(frozen=True, kw_only=True)
class Repair:
    """The range that a wrongly stored date's true timestamp lies in, both ends included."""

    cause: Literal["seconds_read_as_milliseconds", "milliseconds_read_as_seconds"]
    earliest: datetime
    latest: datetime


@dataclass(frozen=True, kw_only=True)
class TimeFits:
    """Whether each kind of column holds a time. The integers hold it as Unix seconds."""

    signed_int: bool
    """From 1901 to 2038-01-19T03:14:07Z."""
    unsigned_int: bool
    """From 1970 to 2106."""
    mysql_timestamp: bool
    """From 1970-01-01T00:00:01Z to 2038-01-19T03:14:07Z."""
    mysql_datetime: bool
    """From 1000 to 9999."""


@dataclass(frozen=True, kw_only=True)
class Status:
    """Whether a generator or `Segments` can give an ID now."""

    ready: bool
    """Whether the next call would get an ID without waiting for a store, as far as is known."""
    fields: dict[str, int | None] = field(hash=False)
    """The value of each of your fields. A leased one is None while no worker is held."""
    valid_for_ms: int | None
    """How long IDs would last without the store. None without a lease or segments."""
    last_error: SnowmintError | None
    """Why the last try at the store, the disk or the clock failed. A success clears it."""


# The extension keeps the classes that it first used. A test that resets `sys.modules` runs this file again, and must
# get the same ones.
sys.modules[__name__] = vars(_snowmint).setdefault("_results", sys.modules[__name__])
