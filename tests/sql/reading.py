"""Checks of `snowmint sql` against the library. A module that has a `database` fixture imports them all."""

import random
import uuid
from datetime import UTC, datetime, timedelta

import pytest
import snowmint as library
from snowmint import Layout, SnowmintError
from sql.databases import EPOCH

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

    def __init__(self, snowmint, database, layout, prefix=None):
        self.database = database
        self.prefix = prefix or f"f{uuid.uuid4().hex[:8]}"
        arguments = ["sql", database.dialect, "--layout", layout, "--name", self.prefix]
        [self.expressions] = snowmint(*arguments, "--column", "id", "--json").values
        if database.has_functions:
            script = snowmint(*arguments).text
            database.install(script)
            database.install(script)

    def forms(self, part):
        if not self.database.has_functions:
            return [self.expressions[part]]
        argument = "moment" if part == "floor" else "id"
        return [self.expressions[part], f"{self.database.quote(f'{self.prefix}_{part}')}({argument})"]

    def read(self, part, kind, literals):
        """One result for each literal, on which both forms agree. A time is in Unix microseconds."""
        database, forms = self.database, self.forms(part)
        shown = map(database.show_time, forms) if part == "time" else forms
        rows = database.select(shown, "moment" if part == "floor" else "id", kind, [*literals, "NULL"])
        assert all(len(set(row)) == 1 for row in rows), rows
        *results, of_null = [row[0] for row in rows]
        assert of_null is None
        return [result and database.unix_us(result) for result in results] if part == "time" else results

    def floors(self, times):
        return self.read("floor", self.database.time, map(self.database.time_literal, times))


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
        junk = ["", "no ID at all", good[:-1], good + "0", good[:-1] + "u", "u" + good[1:], good + "\n"]
        junk += ["8" + good[1:]] if name == "ulid" else []
        assert reader.read("time", database.text, [f"'{text}'" for text in junk]) == [None] * len(junk)
    if name == "uuid7":
        others = [uuid.UUID(int=0), library.uuid4(), library.uuid6(), ids[-1][:19] + "c" + ids[-1][20:]]
        kind = database.uuid or database.text
        assert reader.read("time", kind, [f"'{id}'" for id in ids + others]) == expected + [None] * len(others)
        if binary := {"mysql": "BINARY(16)", "sqlite": "BLOB", "spark": "BINARY"}.get(database.dialect):
            assert reader.read("time", binary, [f"X'{uuid.UUID(id).hex}'" for id in ids]) == expected

    times = times_around(database, times)
    lows = [bounds(time, time)[0] for time in times]
    as_integers = (name, database.dialect) == ("uuid7", "clickhouse")
    assert reader.floors(times) == [str(low.int if as_integers else low) for low in lows]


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
