"""Checks of `snowmint sql` against the library. A module that has a `database` fixture imports them all."""

import random
import re
import uuid
from datetime import UTC, datetime, timedelta

import pytest
import snowmint as library
from cli.sql_databases import EPOCH
from harness.places import REPO
from snowmint import Layout, SnowmintError

US = timedelta(microseconds=1)
AWKWARD = 'it\'s "a" `b` \\ $$ $snowmint$ %s; -- é'
EDGES = [
    "time:64;tick=1us;epoch=0001-01-01",
    "time:63,sequence:1;tick=1us;epoch=1969-12-31T23:59:59.999999Z",
    "time:1,high:10,low:53;tick=86400s;epoch=2026-01-01",
    "time:20,sequence:3;tick=7ms;epoch=9999-12-31T23:00:00Z",
]


def random_layout(seed):
    chance = random.Random(seed)
    time_bits = chance.randint(20, 56)
    rest = chance.choice([63, 64, chance.randint(time_bits + 2, 64)]) - time_bits
    cut = chance.randint(1, rest - 1)
    fields = [f"node:{cut}", f"sequence:{rest - cut}"]
    fields.insert(chance.choice([0, 0, 0, 1]), f"time:{time_bits}")
    tick = chance.choice(["1us", "250us", "1ms", "10ms", "1s", "60s"])
    return f"{','.join(fields)};tick={tick};epoch={chance.randint(-3 * 10**15, 2 * 10**15)}us"


LAYOUTS = ["standard", "discord", "sonyflake", "seata", "tiktok", "js53", *EDGES, *map(random_layout, range(8))]


class Reader:
    """SQL for each part of one kind of ID: its function where the engine has them, and else its printed expression."""

    def __init__(self, snowmint, database, layout, *flags, prefix=None):
        self.database = database
        self.prefix = prefix or f"f{uuid.uuid4().hex[:8]}"
        arguments = ["sql", database.dialect, "--layout", layout, "--name", self.prefix, *flags]
        [self.expressions] = snowmint(*arguments, "--column", "id", "--json").values
        if database.has_functions:
            script = snowmint(*arguments).text
            database.install(script)
            database.install(script)

    def forms(self, part, moment=None, id=None):
        """The part's expression and its function's call. `moment` and `id` are SQL to stand for those columns."""
        expression, arguments = self.expressions[part], []
        for name, value in [("moment", moment), ("id", id)]:
            if (column := self.database.quote(name)) in expression:
                expression = expression.replace(column, value or column)
                arguments.append(value or column)
        call = f"{self.database.quote(f'{self.prefix}_{part}')}({', '.join(arguments)})"
        return [expression, call] if self.database.has_functions else [expression]

    def read(self, part, kind, literals, id=None):
        """One result for each literal, on which both forms agree. A time is in Unix microseconds."""
        database, forms = self.database, self.forms(part, id=id)
        shown = map(database.show_time, forms) if part == "time" else forms
        rows = database.select(shown, "moment" if part == "floor" else "id", kind, [*literals, "NULL"])
        assert all(len(set(row)) == 1 for row in rows), rows
        *results, of_null = [row[0] for row in rows]
        assert of_null is None
        return [result and database.unix_us(result) for result in results] if part == "time" else results

    def floors(self, times, id=None):
        return self.read("floor", self.database.time, map(self.database.time_literal, times), id)


def held(database, time):
    return time is not None and database.years[0] <= time.year <= database.years[1]


def unix_us(database, time):
    return (time - EPOCH) // US if held(database, time) else None


def time_of(layout, id):
    try:
        return layout.decode(id).time
    except SnowmintError:
        return None


def times_around(database, times):
    step = database.resolution_us
    centres = [(time - EPOCH) // US // step * step for time in times if time]
    low, high = ((datetime(year, 1, 1, tzinfo=UTC) - EPOCH) // US for year in database.years)
    nearby = {centre + offset for centre in centres for offset in (-step, 0, step)}
    return [EPOCH + us * US for us in sorted({low, high} | {us for us in nearby if low <= us <= high})]


@pytest.mark.parametrize("spec", LAYOUTS)
def test_sql_reads_a_layout_as_the_library_does(snowmint, database, spec):
    layout, reader, chance = Layout(spec), Reader(snowmint, database, spec), random.Random(spec)
    width, time_shift = sum(layout.field_bits.values()), layout.field_shifts["time"]
    limits = {0, 1, 2**53 + 1, 2**63 - 1, 2**63, 2**64 - 1, 2**width - 1, 2**width % 2**64, 2**time_shift - 1}
    ids = sorted(limits | {chance.getrandbits(chance.choice([width, chance.randint(1, width)])) for _ in range(40)})
    columns = [(database.signed, [id - (id >> 63 << 64) for id in ids])]
    columns += [(database.unsigned, ids)] if database.unsigned else []

    for kind, values in columns:
        assert reader.read("time", kind, values) == [unix_us(database, time_of(layout, id)) for id in ids]
        for name, shift in layout.field_shifts.items():
            if name != "time":
                mask = 2 ** layout.field_bits[name] - 1
                expected = [None if id >> width else str(id >> shift & mask) for id in ids]
                assert reader.read(name, kind, values) == expected
                assert all(layout.decode(id).fields[name] == id >> shift & mask for id in ids if layout.is_valid(id))

    if next(iter(layout.field_bits)) != "time":
        assert "floor" not in reader.expressions
        return
    times = times_around(database, [time_of(layout, id) for id in ids])
    highest = 2**64 - 1 if database.unsigned else 2**63 - 1
    assert reader.floors(times) == [str(min(layout.bounds(time, time)[0], highest)) for time in times]


FORMATS = {
    "uuid7": (library.decode_uuid, library.uuid7_bounds, 48),
    "objectid": (library.decode_object_id, library.object_id_bounds, 32),
    "ulid": (library.decode_ulid, library.ulid_bounds, 48),
}


def made(name, count, chance):
    """An ID of this format, whose time is this count."""
    if name == "objectid":
        return f"{count:08x}{chance.getrandbits(64):016x}"
    if name == "ulid":
        return library.decode_ulid(uuid.UUID(int=count << 80 | chance.getrandbits(80))).id
    return str(uuid.UUID(int=count << 80 | 7 << 76 | chance.getrandbits(12) << 64 | 2 << 62 | chance.getrandbits(62)))


@pytest.mark.parametrize("name", FORMATS)
def test_sql_reads_a_format_as_the_library_does(snowmint, database, name):
    (decode, bounds, bits), reader, chance = FORMATS[name], Reader(snowmint, database, name), random.Random(name)
    counts = [0, 1, 2**31, 2**32 - 1, 2**bits - 1, *(chance.getrandbits(min(bits, 42)) for _ in range(30))]
    ids = [made(name, count, chance) for count in counts]
    times = [decode(id).time if decode(id).unix_ms < 253402300800000 else None for id in ids]
    expected = [unix_us(database, time) for time in times]

    # PostgreSQL's function takes only its own type of UUID.
    if (name, database.dialect) != ("uuid7", "postgresql"):
        for spelling in (str.lower, str.upper):
            assert reader.read("time", database.text, [f"'{spelling(id)}'" for id in ids]) == expected
        good = ids[-1]
        junk = ["", "no ID", good[:-1], good + "0", good[:-1] + "u", "u" + good[1:], good + "\n"]
        junk += ["8" + good[1:]] if name == "ulid" else []
        assert reader.read("time", database.text, [f"'{text}'" for text in junk]) == [None] * len(junk)
    if name == "uuid7":
        others = [uuid.UUID(int=0), library.uuid4(), library.uuid6(), ids[-1][:19] + "c" + ids[-1][20:]]
        kind = database.uuid or database.text
        assert reader.read("time", kind, [f"'{id}'" for id in ids + others]) == expected + [None] * len(others)

    times = times_around(database, times)
    lows = [bounds(time, time)[0] for time in times]
    as_integers = (name, database.dialect) == ("uuid7", "clickhouse")
    id = f"toUUID('{ids[-1]}')" if as_integers else f"'{ids[-1]}'"
    assert reader.floors(times, id) == [str(low.int if as_integers else low) for low in lows]


@pytest.mark.parametrize("prefix", ["user", "", "a_" + "b" * 61], ids=["usual", "empty", "longest"])
def test_sql_reads_typeids_of_one_prefix_as_the_library_does(snowmint, database, prefix):
    reader, chance = Reader(snowmint, database, "typeid", "--prefix", prefix), random.Random(prefix)

    def typeid(id, prefix=prefix):
        return (prefix and prefix + "_") + library.decode_ulid(uuid.UUID(str(id))).id.lower()

    counts = [0, 1, 2**48 - 1, *(chance.getrandbits(42) for _ in range(30))]
    uuids = [made("uuid7", count, chance) for count in counts]
    ids = list(map(typeid, uuids))
    times = [library.decode_typeid(id).time for id in ids]
    assert reader.read("time", database.text, [f"'{id}'" for id in ids]) == [unix_us(database, time) for time in times]

    good = uuids[-1]
    junk = [typeid(good[:14] + version + good[15:]) for version in "012345689abcdef"]
    junk += [typeid(good[:19] + variant + good[20:]) for variant in "01234567cdef"]
    junk += [typeid(good, other) for other in {"", "team", "userx", "xuser"} - {prefix}]
    junk += ["", ids[-1][:-1], ids[-1] + "0", ids[-1] + "\n", ids[-1][:-1] + "u", ids[-1].upper()]
    assert reader.read("time", database.text, [f"'{text}'" for text in junk]) == [None] * len(junk)

    times = times_around(database, times)
    assert reader.floors(times, f"'{ids[-1]}'") == [typeid(library.uuid7_bounds(time, time)[0]) for time in times]
    with pytest.raises(Exception, match="this is no typeid"):
        reader.floors(times[:1], f"'{typeid(good, 'team')}'")


STORAGES = {
    "uuid7": ["text", "upper", "hex", "upper-hex", "bytes", "uuid"],
    "objectid": ["text", "upper", "bytes"],
    "ulid": ["text", "lower", "hex", "upper-hex", "bytes", "uuid"],
}


def stored(database, name, storage, ids):
    """The type of a column that holds `ids` in this way, and their literals."""
    as_uuid = (lambda id: library.decode_ulid(id).uuid) if name == "ulid" else uuid.UUID
    raw = [bytes.fromhex(id) if name == "objectid" else as_uuid(id).bytes for id in ids]
    if storage == "bytes":
        return database.binary.format(length=len(raw[0])), [database.bytes_literal(id) for id in raw]
    if storage == "uuid":
        return database.uuid or database.text, [f"'{uuid.UUID(bytes=id)}'" for id in raw]
    texts = [id.hex() for id in raw] if storage.endswith("hex") else ids
    case = {"text": str, "upper": str.upper, "upper-hex": str.upper}.get(storage, str.lower)
    return database.text, [f"'{case(text)}'" for text in texts]


def outcome(database, expression, column):
    """The expression's results on the column, or the error's message."""
    try:
        return [result for [result] in database.select([expression], "id", *column)]
    except Exception as refusal:
        return str(refusal)


@pytest.mark.parametrize("name", FORMATS)
def test_sql_gives_the_right_rows_for_its_storage_and_those_or_an_error_for_another(snowmint, database, name):
    chance, unit_us = random.Random(name), 10**6 if name == "objectid" else 1000
    # Its digits have letters in them, and so do those of the times around it.
    middle = 0x6ABCDEFA if name == "objectid" else 0x019ABCDEFABC
    counts = [middle + side * 2**place for place in range(0, 26, 2) for side in (-1, 1)] + [middle]
    ids = [made(name, count, chance) for count in counts]
    moment = f"CAST({database.time_literal(EPOCH + middle * unit_us * US)} AS {database.time})"
    storages = [storage for storage in STORAGES[name] if (name, storage, database.dialect) != ("ulid", "uuid", "mysql")]
    readers = {storage: Reader(snowmint, database, name, "--storage", storage) for storage in storages}

    def check(stated, column):
        """The messages of the errors. Whatever gave no error gave the right answer."""
        id = "toUInt128(id)" if (database.dialect, stated) == ("clickhouse", "uuid") else "id"
        errors = []
        for floor in readers[stated].forms("floor", moment):
            found = outcome(database, f"CASE WHEN {id} < {floor} THEN 1 ELSE 0 END", column)
            if isinstance(found, str):
                errors.append(found)
            else:
                assert found == [str(int(count < middle)) for count in counts], (stated, column)
        for time in readers[stated].forms("time"):
            found = outcome(database, database.show_time(time), column)
            if isinstance(found, str):
                errors.append(found)
            else:
                assert None not in found, (stated, column)
                assert list(map(database.unix_us, found)) == [count * unit_us for count in counts], (stated, column)
        return errors

    for actual in readers:
        column = stored(database, name, actual, ids)
        assert check(actual, column) == []
        errors = [error for stated in readers if stated != actual for error in check(stated, column)]
        # An engine may quote the whole statement after its message, and with it the other messages.
        advised = {found[1] for error in errors if (found := re.search(r"snowmint: .*?--storage ([a-z-]+)", error))}
        assert errors and (advised or database.dialect == "postgresql")
        for storage in advised - {actual}:
            assert check(storage, column) == [], (actual, storage)


# The guide's way to give the floor an ID.
[AN_ID] = set(re.findall(r"\(SELECT id FROM events .*?LIMIT 1\)", (REPO / "docs" / "sql.md").read_text()))
AN_ID = AN_ID.replace("events", "samples")


def places(database, condition):
    return [int(place) for [place] in database.run(f"SELECT place FROM samples WHERE {condition} ORDER BY place")]


def floors_in(reader, month, id):
    database = reader.database
    moment = f"CAST({database.time_literal(datetime(2026, month, 1, tzinfo=UTC))} AS {database.time})"
    return reader.forms("floor", moment, id)


@pytest.mark.parametrize("condition", ["id < {0}", "id >= {0}", "id >= {0} AND id < {1}"])
@pytest.mark.parametrize(
    ("name", "actual"),
    [("ulid", "lower"), ("ulid", "hex"), ("ulid", "uuid"), ("uuid7", "upper"), ("objectid", "upper")],
)
def test_a_filter_on_text_in_another_spelling_fails(snowmint, database, name, actual, condition):
    """An optimizer that knows the column's lowest and highest values may decide a filter without running it."""
    reader, chance = Reader(snowmint, database, name, "--storage", "text"), random.Random(name)
    counts = [0x697ABCDE, 0x6A0ABCDE] if name == "objectid" else [0x019C0ABCDEFA, 0x019E0ABCDEFA]
    _, literals = stored(database, name, actual, [made(name, count, chance) for count in counts])
    database.fill("id", database.text, ["NULL", *literals])
    for id in ("id", AN_ID):
        for floors in zip(floors_in(reader, 3, id), floors_in(reader, 9, id), strict=True):
            with pytest.raises(Exception, match="snowmint: this SQL is for text"):
                places(database, condition.format(*floors))


@pytest.mark.parametrize("is_text", [True, False], ids=["text", "the engine's type"])
def test_the_advice_for_ulids_with_hyphens_gives_the_right_rows(snowmint, database, is_text):
    is_mariadb = database.dialect == "mysql" and database.server.kind == "mysql"
    if not (is_text or is_mariadb):
        pytest.skip("only MariaDB has a type of UUID that the floor takes for text")
    # MariaDB reorders the ones that look like a UUID of an early version.
    counts = [0x019C0ABCDEFA, 0x019E0ABCDEFA]
    ids = [uuid.UUID(int=count << 80 | version << 76 | 0x8ABC << 48) for count in counts for version in (1, 4, 7)]
    database.fill("id", database.text if is_text else "UUID", [f"'{id}'" for id in ids])
    with pytest.raises(Exception, match="these IDs need") as refusal:
        places(database, "id < " + floors_in(Reader(snowmint, database, "ulid"), 3, "id")[-1])
    storage, id = re.search(r"need: --storage (\w+)(?:, and (.*?) for id)?", str(refusal.value)).groups("id")
    compared = f"toUInt128({id})" if database.dialect == "clickhouse" else id
    for floor in floors_in(Reader(snowmint, database, "ulid", "--storage", storage), 3, id):
        assert places(database, f"{compared} < {floor}") == [0, 1, 2]


def test_a_floor_needs_an_id_of_its_format_unless_the_table_is_empty(snowmint, database):
    reader, time = Reader(snowmint, database, "ulid"), datetime(2026, 3, 1, tzinfo=UTC)
    with pytest.raises(Exception, match="this is no ulid"):
        reader.floors([time], "'01Kb8sD3vG0000000000000000'")
    no_id = "CAST(NULL AS Nullable(String))" if database.dialect == "clickhouse" else "NULL"
    assert reader.floors([time], no_id) == [library.ulid_bounds(time, time)[0]]


def test_snowflake_ids_in_a_column_of_text_give_the_right_rows_or_an_error(database):
    if database.dialect == "mysql" and database.server.kind == "oracle_mysql":
        pytest.skip("MySQL compares text with any number as a float, which is a listed limit")
    layout, time = Layout("standard"), datetime(2027, 1, 1, tzinfo=UTC)
    low, moment = layout.bounds(time, time)[0], f"CAST({database.time_literal(time)} AS {database.time})"
    floor = layout.sql("moment", database.dialect, "floor").replace(database.quote("moment"), moment)
    column = database.text, [f"'{id}'" for id in (9, low - 1, low, 10**18)]
    found = outcome(database, f"CASE WHEN id < {floor} THEN 1 ELSE 0 END", column)
    assert found == ["1", "1", "0", "0"] or re.search("text|VARCHAR|String", str(found))


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("discord", ["twitter"]),
        ("discord", ["time:42,worker:4,process:6,sequence:12;tick=1ms;epoch=2015-01-01"]),
        ("discord", ["ulid"]),
        ("ulid", ["ulid", "--storage", "lower"]),
    ],
)
def test_a_second_layout_needs_a_name_of_its_own(snowmint, database, first, second):
    if not database.has_functions:
        pytest.skip("this engine keeps no functions")
    reader = Reader(snowmint, database, first)
    arguments = ["sql", database.dialect, "--layout", *second]
    with pytest.raises(Exception, match="--name") as refusal:
        database.install(snowmint(*arguments, "--name", reader.prefix).text)
    database.install(snowmint("sql", database.dialect, "--layout", first, "--name", reader.prefix).text)
    if first == "discord":
        assert reader.read("worker", database.signed, [175928847299117063]) == ["1"]
    flag, name = re.search(r"pass: (--name) (\w+)", str(refusal.value)).groups()
    database.install(snowmint(*arguments, flag, name + reader.prefix).text)


def test_a_second_prefix_needs_a_name_of_its_own(snowmint, database):
    if not database.has_functions:
        pytest.skip("this engine keeps no functions")
    reader = Reader(snowmint, database, "typeid", "--prefix", "user")
    with pytest.raises(Exception, match="--name"):
        Reader(snowmint, database, "typeid", "--prefix", "team", prefix=reader.prefix)


def test_a_users_names_stay_names(snowmint, database):
    expression = Layout("discord").sql(AWKWARD, database.dialect, part="worker")
    assert database.select([expression], AWKWARD, database.signed, [175928847299117063]) == [["1"]]
    reader = Reader(snowmint, database, "discord", prefix=AWKWARD)
    assert reader.read("sequence", database.signed, [175928847299117063]) == ["7"]


def test_a_float_gives_no_fields(database):
    expression = Layout("discord").sql("id", database.dialect, part="sequence")
    try:
        rows = database.select(
            [expression], "id", "DOUBLE" + " PRECISION" * (database.dialect == "postgresql"), ["1.7e17"]
        )
    except Exception as refusal:
        assert "double" in str(refusal).lower() or "Float64" in str(refusal)
    else:
        assert rows == [[None]]


def test_a_narrow_column_is_shifted_as_a_wide_one(database):
    expression = database.show_time(Layout("tiktok").sql("id", database.dialect))
    [[time]] = database.select([expression], "id", "INTEGER", [2**31 - 1])
    assert database.unix_us(time) == 0


def test_a_number_beyond_64_bits_is_no_id(snowmint, database):
    kind = {"duckdb": "HUGEINT", "clickhouse": "Int128"}.get(database.dialect, database.signed)
    too_wide = [f"'{2**64 + 7}'", f"'{-(2**63) - 1}'"] if kind != database.signed else []
    reader = Reader(snowmint, database, "discord")
    assert reader.read("sequence", kind, [7, -1, *too_wide]) == ["7", "4095", *[None] * len(too_wide)]
