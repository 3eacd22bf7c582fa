from array import array
from collections.abc import Callable, Coroutine, Iterable, Iterator, Mapping
from datetime import date, datetime
from decimal import Decimal
from os import PathLike
from types import GenericAlias
from typing import (
    Any,
    Generic,
    Literal,
    Protocol,
    Self,
    SupportsIndex,
    TypeAlias,
    final,
    overload,
    type_check_only,
)
from uuid import UUID

from typing_extensions import TypeVar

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

@type_check_only
class _HasBytes(Protocol):
    @property
    def bytes(self) -> _Bytes: ...

@type_check_only
class _HasBinary(Protocol):
    @property
    def binary(self) -> _Bytes: ...

_Id: TypeAlias = SupportsIndex | Decimal | str
_Time: TypeAlias = date | str
_Fields: TypeAlias = Mapping[str, SupportsIndex | str]
_Encoding: TypeAlias = Literal["decimal", "hex", "crockford32", "base62", "base32-sortable"]
_Bytes: TypeAlias = bytes | bytearray | memoryview
_Uuid: TypeAlias = UUID | str | _Bytes | _HasBytes
_Node: TypeAlias = int | str | _Bytes | None
_Domain: TypeAlias = Literal["person", "group", "org"] | int
_Keys: TypeAlias = str | list[str] | tuple[str, ...]
_T = TypeVar("_T", int, UUID)
_Cell = TypeVar("_Cell", default=int)
_Errors: TypeAlias = Literal["raise", "null"]

__version__: str

@final
class Layout:
    """What the bits of a Snowflake ID mean. `str(layout)` is its canonical spec."""

    def __new__(cls, spec: str | Layout) -> Self:
        """Takes a preset's name, or a spec such as "time:41,worker:10,sequence:12;tick=1ms;epoch=2026-01-01"."""

    @staticmethod
    def presets() -> list[str]:
        """The name of every preset, aliases included."""

    def decode(self, id: _Id) -> Decoded:
        """Reads the time and the fields of an ID, given as an int or as decimal text. A float is refused."""

    def is_valid(self, id: object) -> bool:
        """Whether it is an ID of this layout that a BIGINT column takes as it is: an integer, or digits alone."""

    def unix_ms(self, id: _Id | float, *, allow_rounded: bool = False) -> int:
        """The time of an ID in Unix milliseconds. With `allow_rounded` it takes a float, and may be a tick off."""

    def decode_many(
        self,
        ids: Iterable[object],
        columns: Iterable[str] | None = None,
        errors: _Errors = "raise",
        *,
        allow_rounded: bool = False,
        signed: bool = False,
    ) -> dict[str, Column[Any]]:
        """Decodes a whole column of IDs into int64 columns: "unix_ms" and each field.

        Args:
            ids: Integers, decimals, digits or links, in a list, a buffer, or an Arrow column (pandas, polars, pyarrow).
                A null gives a null. Buffers and Arrow columns are read with the GIL released. An iterator may have
                100,000,000 rows.
            columns: Which columns to make. Default: all but "time", which holds timestamps in UTC.
            errors: With "null", a bad ID gives a null rather than an error.
            allow_rounded: Takes floats and IDs that look rounded, unless `columns` names a field. The default column
                is then "unix_ms" alone.
            signed: Reads a negative number as an ID that overflowed a signed 64-bit column.
        """

    def compose(self, time: _Time, fields: _Fields | None = None) -> int:
        """The ID with this time, floored to the tick, and a value for every other field. Nothing makes it unique."""

    def bounds(self, start: _Time, end: _Time) -> tuple[int, int]:
        """`(low, high)` such that `low <= id < high` for exactly the IDs with `start <= time < end`."""

    @staticmethod
    def infer(ids: Iterable[Any], times: Iterable[Any]) -> Inferred:
        """Works out the layout of IDs from the times at which their rows were made, or says why it can't.

        The two are read in step, in bounded memory. Iterators may have 10,000,000 rows. A row with a null is skipped.
        A time with no zone is taken as UTC, with a note.
        """

    def sql(self, column: str, dialect: str, part: str = "time") -> str:
        """A SQL expression for the time, or another field, of the IDs in an integer column, whose name is quoted.

        `dialect` is postgresql, mysql, sqlite, duckdb, clickhouse or spark. With `part="floor"` the column holds times,
        and the expression gives the low end of `bounds` for each.
        """

    @property
    def expires_at(self) -> datetime | None:
        """The start of the last tick that a generator can use, or None if that is after the year 9999."""

    @property
    def ids_per_second(self) -> float | None:
        """The most IDs a second for one set of field values, or None if the layout has no sequence."""

    @property
    def field_bits(self) -> dict[str, int]:
        """The width of each field, from high bits to low."""

    @property
    def field_shifts(self) -> dict[str, int]:
        """How many bits lie below each field."""

    @property
    def epoch(self) -> datetime:
        """The time at which the time field is 0."""

    @property
    def tick_us(self) -> int:
        """The microseconds in one step of the time field."""

    def __eq__(self, other: object, /) -> bool: ...
    def __hash__(self) -> int: ...

@final
class Column(Generic[_Cell]):
    """Read-only int64 values or timestamps. NumPy, pandas, polars and pyarrow take them without copying."""

    @property
    def null_count(self) -> int:
        """How many rows are null. With any, NumPy and pandas get integers as a copy, since they have no null int64."""

    def tolist(self) -> list[_Cell | None]:
        """The values as ints or aware datetimes, with None for a null."""

    def __eq__(self, other: object, /) -> bool: ...
    def __len__(self) -> int: ...
    def __iter__(self) -> Iterator[_Cell | None]: ...
    @overload
    def __getitem__(self, index: SupportsIndex, /) -> _Cell | None: ...
    @overload
    def __getitem__(self, index: slice, /) -> list[_Cell | None]: ...
    def __buffer__(self, flags: int, /) -> memoryview: ...
    def __array__(self, dtype: object = None, copy: bool | None = None) -> Any: ...
    def __arrow_c_array__(self, requested_schema: object = None) -> tuple[object, object]: ...
    @classmethod
    def __class_getitem__(cls, key: Any) -> GenericAlias: ...

@final
class Backfill:
    """Gives IDs for rows from the past. They differ from those of every run that shares the state folder."""

    def __new__(cls, layout: str | Layout, fields: _Fields | None = None) -> Self:
        """The field values must be ones that no generator had at those times: set a worker aside for back-filling."""

    def next(self, time: _Time) -> int:
        """An ID with this time or, if its tick is full, one less than a second later. Times may come in any order."""

@final
class Decoded:
    """A Snowflake ID with its time and fields."""

    @property
    def id(self) -> int:
        """The ID itself."""

    @property
    def unix_ms(self) -> int:
        """The start of its tick in Unix milliseconds."""

    @property
    def time(self) -> datetime:
        """The start of its tick, in UTC. Raises `invalid_time` after the year 9999."""

    @property
    def fields(self) -> dict[str, int]:
        """The value of every field but time."""

    @property
    def labels(self) -> dict[str, str]:
        """The label of each field whose value has one."""

    def __eq__(self, other: object, /) -> bool: ...
    def __hash__(self) -> int: ...

@type_check_only
class _IdSource:
    def __copy__(self) -> Self: ...
    def __deepcopy__(self, _memo: object) -> Self: ...
    def __dask_tokenize__(self) -> object: ...
    def next(self) -> int:
        """A new ID. If it has to wait, it releases the GIL and answers Ctrl-C."""

    def next_string(self) -> str:
        """A new ID as decimal text, which is safe to send to JavaScript."""

    def batch(self, count: SupportsIndex) -> list[int]:
        """`count` new IDs, at most 20,000,000, in increasing order."""

    def batch_array(self, count: SupportsIndex) -> array[int]:
        """As `batch`, in an `array("q")`: 8 bytes an ID, and at most 100,000,000."""

    def next_async(self) -> Coroutine[Any, Any, int]:
        """As `next`, leaving the asyncio event loop free during waits, disk syncs and network calls."""

    def batch_async(self, count: SupportsIndex) -> Coroutine[Any, Any, list[int]]:
        """As `batch`, leaving the asyncio event loop free during waits, disk syncs and network calls."""

    def status(self) -> Status:
        """Whether an ID can be had now, for a readiness probe. It never blocks, and starts taking what is lacking."""

@final
class Lease:
    """A field value that is leased from a store at first use, and renewed in the background.

    It pickles as its settings, password included.
    """

    def __copy__(self) -> Self: ...
    def __deepcopy__(self, _memo: object) -> Self: ...
    def __dask_tokenize__(self) -> object: ...
    def __new__(
        cls,
        url: str,
        *,
        namespace: str = "default",
        range: tuple[int, int] | None = None,
        ttl_ms: int = 10000,
        timeout_ms: int = 15000,
    ) -> Self:
        """Checks its arguments, and does no I/O. Generators that are given one Lease share its worker.

        Args:
            url: A redis://, rediss://, redis+sentinel://, postgres://, mysql://, zk://, zks:// or sqlite:/// URL.
            namespace: IDs are unique among the leases of one namespace.
            range: The lowest and the highest worker to take, which leaves the rest for fixed workers.
            ttl_ms: How far ahead each renewal reaches, and so the longest outage that goes unnoticed.
            timeout_ms: How long a call waits for a worker before it raises `lease_unavailable`.
        """

    def close(self) -> None:
        """Gives the worker back, and waits for the store. Later use takes one again."""

    def __enter__(self) -> Self: ...
    def __exit__(self, *exception: object) -> None: ...

@final
class Segments(_IdSource):
    """Plain integers that increase within this object, claimed a range at a time from a tag's row.

    It pickles as its settings, password included.
    """

    def __new__(
        cls,
        url: str,
        tag: str,
        *,
        offset: int | None = None,
        stride: int | None = None,
        period: Literal["day", "month", "year"] | None = None,
        digits: int | None = None,
        zone: str | None = None,
        timeout_ms: int = 15000,
    ) -> Self:
        """Checks its arguments, and does no I/O.

        Args:
            url: A redis://, rediss://, redis+sentinel://, postgres://, mysql:// or sqlite:/// URL.
            tag: The row's name, as given to `snowmint segments create`.
            offset: With `stride`: issue only integers that leave this remainder, as MySQL's auto_increment_offset does.
            stride: How many databases may serve this tag, as MySQL's auto_increment_increment.
            period: Issue dated numbers, such as 20261230000001, whose count starts again in each period.
            digits: With `period`: how many digits follow the date. The default is 6.
            zone: With `period`: whose date it is, as an IANA name or an offset such as "+08:00". The default is UTC.
            timeout_ms: How long a call waits for a range before it raises `store_unavailable`.
        """

    def close(self) -> None:
        """Ends its thread and its connection. Later use connects again."""

    def __enter__(self) -> Self: ...
    def __exit__(self, *exception: object) -> None: ...

@final
class IdGenerator(_IdSource):
    """Makes Snowflake IDs that are unique across every thread and process that shares a state folder."""

    def __new__(
        cls,
        layout: str | Layout,
        fields: Mapping[str, SupportsIndex | str | Lease] | None = None,
        *,
        max_rollback_ms: int = 10000,
        borrow_ms: int = 0,
        sequence_start: Literal["random", "zero"] = "random",
        state: Literal["host", "process"] | None = None,
        state_dir: str | PathLike[str] | None = None,
        clock: Callable[[], float] | None = None,
    ) -> Self:
        """Checks its arguments and touches nothing: state is opened at first use.

        Args:
            layout: A Layout, a preset's name or a spec.
            fields: A value for every field but time and sequence: an int, digits or a label. One may be a Lease.
            max_rollback_ms: How far the clock may step back before calls raise `clock_moved_backwards`.
            borrow_ms: How far ahead of the clock to take ticks, rather than wait, when the sequence is used up.
            sequence_start: "random" spreads IDs evenly over `id % n` shards at low rates.
            state: "process" keeps state in memory, so no other process may have the same field values.
            state_dir: An absolute path for host state, instead of SNOWMINT_STATE_DIR or the account's state folder.
            clock: For tests: gives Unix milliseconds. The generator then has private state and never waits.
        """

    @property
    def layout(self) -> Layout:
        """The layout of its IDs."""

    def with_fields(self, fields: _Fields) -> IdGenerator:
        """A generator with the same layout, options and state, and some field values changed."""

    def close(self) -> None:
        """Releases its lease, if it has one. Later use takes a worker again."""

    def __enter__(self) -> Self: ...
    def __exit__(self, *exception: object) -> None: ...

@final
class IdCodec(Generic[_T]):
    """Turns a table's keys into opaque public IDs such as "ord_6pcpqs97wchczs8ysrwyv3dsdv", and back.

    It hides; it doesn't authorise. Nothing shows its key, and a keyed codec doesn't pickle.
    """

    @overload
    def __new__(cls, prefix: str, key: _Keys, *, kind: Literal["int"] = "int") -> IdCodec[int]:
        """Takes a key of 32 characters or more, or a list of them, newest first. `snowmint generate key` makes one."""

    @overload
    def __new__(cls, prefix: str, key: _Keys, *, kind: Literal["uuid"]) -> IdCodec[UUID]:
        """For UUIDs. It takes one key only, and a wrong text decodes to a UUID that matches no row."""

    @overload
    @staticmethod
    def plain(prefix: str, kind: Literal["int"] = "int") -> IdCodec[int]:
        """A codec with no key, which hides nothing."""

    @overload
    @staticmethod
    def plain(prefix: str, kind: Literal["uuid"]) -> IdCodec[UUID]:
        """A codec with no key, whose texts are TypeIDs."""

    @property
    def prefix(self) -> str:
        """What its texts start with, before the underscore."""

    @property
    def kind(self) -> Literal["int", "uuid"]:
        """What it encodes."""

    def encode(self, id: _T | str) -> str:
        """The public ID, by the newest key."""

    def decode(self, text: str) -> _T:
        """The ID that a public one stands for, by any of the keys. Anything else raises `invalid_id`."""

    def is_valid(self, text: object) -> bool:
        """Whether `decode` would give a UUID, or an integer that a BIGINT holds."""

    def __copy__(self) -> Self: ...
    def __deepcopy__(self, _memo: object) -> Self: ...
    @classmethod
    def __class_getitem__(cls, key: Any) -> GenericAlias: ...

def host_ordinal(name: str | None = None) -> int:
    """The number that ends a StatefulSet pod's name, for use as a worker. The default name is this host's."""

def after_restore() -> None:
    """Makes a process that was restored from a snapshot start afresh, as a forked child does.

    Call it before the first ID. Leases, segments and ObjectIds then share nothing with the other copies.
    """

def format_id(id: _Id, encoding: _Encoding) -> str:
    """Writes an ID. All encodings but decimal have a fixed width, and sort as the numbers do."""

def parse_id(text: str, encoding: _Encoding = "decimal") -> int:
    """Reads an ID that is written in `encoding`."""

def uuid1(*, node: _Node = None) -> UUID:
    """Version 1: a time and a node. The node is random unless given, so no MAC address leaks."""

def uuid1_string(*, node: _Node = None) -> str:
    """`uuid1` as text, which is faster."""

def uuid2(domain: _Domain, local_id: int, *, node: _Node = None) -> UUID:
    """Version 2, DCE Security. After 64 in 7 minutes for the same arguments, it raises `sequence_exhausted`."""

def uuid2_string(domain: _Domain, local_id: int, *, node: _Node = None) -> str:
    """`uuid2` as text, which is faster."""

def uuid3(namespace: _Uuid | None, name: str | _Bytes) -> UUID:
    """Version 3: the MD5 of a name. With None for a namespace, it equals Java's `UUID.nameUUIDFromBytes`."""

def uuid3_string(namespace: _Uuid | None, name: str | _Bytes) -> str:
    """`uuid3` as text, which is faster."""

def uuid4() -> UUID:
    """Version 4: 122 bits of cryptographic randomness."""

def uuid4_string() -> str:
    """`uuid4` as text, which is faster."""

def uuid5(namespace: _Uuid, name: str | _Bytes) -> UUID:
    """Version 5: the SHA-1 of a name. The namespace is a UUID, or "dns", "url", "oid" or "x500"."""

def uuid5_string(namespace: _Uuid, name: str | _Bytes) -> str:
    """`uuid5` as text, which is faster."""

def uuid6(*, node: _Node = None) -> UUID:
    """Version 6: as version 1, in an order that sorts by time."""

def uuid6_string(*, node: _Node = None) -> str:
    """`uuid6` as text, which is faster."""

def uuid7(time: _Time | None = None) -> UUID:
    """Version 7: milliseconds, then random bits. Without a time, each is above all that this process made before."""

def uuid7_string(time: _Time | None = None) -> str:
    """`uuid7` as text, which is faster."""

def uuid8(data: _Uuid) -> UUID:
    """Version 8: your 16 bytes, with six bits overwritten by the version and the variant."""

def uuid8_string(data: _Uuid) -> str:
    """`uuid8` as text, which is faster."""

def uuid7_bounds(start: _Time, end: _Time) -> tuple[UUID, UUID]:
    """`(low, high)` such that `low <= id < high` for the version 7 UUIDs with `start <= time < end`."""

def decode_uuid(value: _Uuid) -> DecodedUuid:
    """Reads a UUID of any version: hyphenated or not, in braces, as a URN, or as 16 bytes."""

def is_uuid(value: object) -> bool:
    """Whether a database's UUID column takes it as it is: a `uuid.UUID`, or 36 characters in either case."""

def ulid(time: _Time | None = None) -> str:
    """A ULID: milliseconds, then random bits. Without a time, each is above all that this process made before."""

def decode_ulid(value: _Uuid) -> DecodedUlid:
    """Reads a ULID in either case, or a UUID as the ULID with the same bits."""

def ulid_bounds(start: _Time, end: _Time) -> tuple[str, str]:
    """`(low, high)` such that `low <= id < high` for the ULIDs with `start <= time < end`."""

def typeid(prefix: str = "") -> str:
    """A TypeID, such as "user_01h455vb4pex5vsknk084sn02q": the prefix, and a new version 7 UUID."""

def decode_typeid(text: str) -> DecodedTypeId:
    """Reads a TypeID with any prefix. To take only one, use `IdCodec.plain(prefix, kind="uuid")`."""

def nanoid(size: int = 21, alphabet: str | None = None) -> str:
    """A Nano ID: `size` random characters. The default alphabet has letters, digits, "_" and "-"."""

def object_id(*, legacy: bool = False) -> str:
    """A MongoDB ObjectId as 24 hex digits. `legacy` puts the machine and process in place of the random bytes."""

def decode_many(
    ids: Iterable[object],
    kind: str,
    columns: Iterable[str] | None = None,
    errors: _Errors = "raise",
    *,
    allow_rounded: bool = False,
    signed: bool = False,
) -> dict[str, Column[Any]]:
    """As `Layout.decode_many`, for IDs of any kind. Those that are not Snowflake IDs give only "unix_ms" and "time".

    Args:
        ids: Text, bytes or ID objects, in a list, a NumPy array, or an Arrow column (pandas, polars, pyarrow).
            A null gives a null, and so does an ID that holds no time.
        kind: What they are, such as "uuid", "uuid7", "objectid" or "ulid", or a layout's name or spec.
    """

def decode_object_id(value: str | _Bytes | _HasBinary, *, legacy: bool = False) -> DecodedObjectId:
    """Reads 24 hex digits or 12 bytes. `legacy` also reads the machine, process and counter of the older form."""

def object_id_bounds(start: _Time, end: _Time) -> tuple[str, str]:
    """`(low, high)` such that `low <= id < high` for the ObjectIds with `start <= time < end`."""

def to_datetime(count: float | str, unit: Literal["s", "ms", "us", "ns"]) -> datetime:
    """A Unix timestamp as a datetime in UTC. There is no default unit."""

def repair_timestamp(stored: _Time) -> Repair:
    """Where the true time lies, for a date stored after seconds were read as milliseconds, or the reverse."""

def time_fits(time: _Time) -> TimeFits:
    """Which kinds of database column can hold a time."""

def identify(text: str | SupportsIndex | UUID) -> list[Reading]:
    """What a pasted ID, timestamp or link could be, best reading first. The list is empty if nothing fits."""

def _follow_clock(change: int) -> None:
    """The switch behind `snowmint.testing.follow_clock`."""

def _run_command(arguments: list[str]) -> int:
    """Runs the `snowmint` command, and gives its exit status."""
