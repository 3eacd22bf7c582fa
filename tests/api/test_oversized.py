"""An oversized argument gets a coded error before it is copied, and what may be large still works."""

import array
import datetime
import hashlib
import itertools
import json
import re
import sys
import uuid
from pathlib import Path

import pytest
import snowmint
from harness import children
from harness.prerequisites import tool

PROGRAM = Path(__file__).with_name("programs") / "oversized"
PYTHON_KINDS = ["text", "accented text", "bytes", "bytearray", "memoryview", "integer"]
JAVASCRIPT_CASES = [(package, kind) for package in ("node", "wasm") for kind in ("text", "bytes", "integer")]
LIMIT = 65_536

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="the programs limit and measure memory as Linux does")


def report(package, kind):
    """Python runs with no room for a copy. JavaScript reserves too much address space for that, and is measured."""
    result = json.loads(children.run(children.twin(PROGRAM, package, kind)))
    assert result.get("grown", 0) < 100_000_000
    return result


def uuid_of(digest, version):
    return str(uuid.UUID(digest[:32], version=version))


@linux_only
@pytest.mark.parametrize(("package", "kind"), [*(("python", kind) for kind in PYTHON_KINDS), *JAVASCRIPT_CASES])
def test_every_argument_but_a_uuids_name_refuses_a_huge_value(package, kind):
    result = report(package, kind)
    assert len(result["outcomes"]) > 50
    for call, (code, message) in result["outcomes"].items():
        if call.startswith(("uuid3", "uuid5")) and "(name)" in call and kind != "integer":
            version = int(call[4])
            assert (code, message) == ("accepted", uuid_of(result["digests"][version == 5], version)), call
        elif call.split("(")[0].split(".")[-1] in {"is_valid", "isValid", "is_uuid", "isUuid"}:
            assert (code, message.lower()) == ("accepted", "false"), call
        else:
            assert code.startswith("invalid_") and len(message) < 1_000, call
    call = "Layout.decode(id) whole" if package == "python" else "Layout.decode(0) whole"
    told = "over 38 digits is not an ID: it is negative" if kind == "integer" else f"over the limit of {LIMIT} bytes"
    assert result["outcomes"][call][0] == "invalid_id"
    assert told in result["outcomes"][call][1]


@linux_only
@pytest.mark.parametrize("package", ["python", "node", "wasm"])
def test_vast_and_endless_collections_are_refused(package):
    outcomes = report(package, "collections")["outcomes"]
    assert len(outcomes) > 5
    for call, (code, message) in outcomes.items():
        assert code.startswith("invalid_"), call
        assert "over the limit of" in message or "is not a column" in message, call


def endless(case):
    return children.run(children.program(PROGRAM.with_name("endless.py"), case))


@linux_only
@pytest.mark.parametrize("case", ["iterator", "stream", "stream of empty batches"])
def test_endless_ids_are_refused_and_can_be_decoded_in_parts(case):
    message = endless(case)
    assert message.startswith("invalid_id the IDs are over the limit of 100000000 rows")
    part = eval(re.search(r"itertools.islice\(.*?\)", message)[0], {"itertools": itertools, "ids": itertools.count()})
    assert snowmint.Layout("discord").decode_many(part)["sequence"][-1] == 999_999 % 4_096


@linux_only
def test_endless_rows_are_refused_and_their_start_is_enough_to_infer_from():
    message = endless("infer")
    assert message.startswith("invalid_option `ids` and `times` are over the limit of 10000000 rows")
    layout, start = snowmint.Layout("discord"), datetime.datetime(2020, 1, 1, tzinfo=datetime.UTC)
    times = (start + datetime.timedelta(milliseconds=row * 100_003) for row in itertools.count())
    ids = (layout.bounds(start, start)[0] + (row * 100_003 << 22) for row in itertools.count())
    parts = eval(message.rpartition("pass ")[2], {"itertools": itertools, "ids": ids, "times": times})
    assert snowmint.Layout.infer(*parts).preset == "discord"


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no interval timer")
def test_ctrl_c_stops_the_reading_of_an_endless_iterator():
    program = """if True:
        import itertools, signal, snowmint
        signal.signal(signal.SIGALRM, signal.default_int_handler)
        ids = itertools.islice(itertools.count(), 50_000_000)
        # The timer starts when the first row is asked for, and adds no row.
        alarm = map(signal.setitimer, [signal.ITIMER_REAL], [0.001])
        try:
            snowmint.Layout("discord").decode_many(itertools.chain(itertools.compress(alarm, [False]), ids))
        except KeyboardInterrupt:
            print(next(ids, None) is not None)
    """
    assert children.run([sys.executable, "-c", program]) == "True\n"


@pytest.mark.parametrize("package", children.NPM_NAMES.values())
def test_javascript_reads_no_iterator(package):
    script = f"""
        const {{ Layout, decodeMany }} = require("{package}");
        function* endless() {{ for (;;) yield 1; }}
        const calls = [
            () => new Layout("discord").decodeMany(endless()),
            () => new Layout("discord").decodeMany([1], {{ columns: endless() }}),
            () => decodeMany(endless(), "uuid"),
            () => Layout.infer(endless(), endless()),
        ];
        for (const call of calls) try {{ call(); }} catch (error) {{ console.log(error.code); }}
    """
    assert children.run([tool("node"), "-"], script).split() == [
        "invalid_id",
        "invalid_field",
        "invalid_id",
        "invalid_option",
    ]


def test_values_at_the_limits_are_read_and_a_longer_row_may_be_a_null():
    layout = snowmint.Layout("standard")
    assert layout.compose("2026-01-01", {"worker": 0, "sequence": "5".rjust(LIMIT)}) == 5
    assert layout.decode_many(["5", "5".rjust(LIMIT + 1)], errors="null")["sequence"] == [5, None]
    assert list(layout.decode_many([5], columns=["sequence", "worker"] * 64)) == ["sequence", "worker"]


def test_a_long_name_is_hashed_whole_in_any_form():
    class Sliced(str):
        def __getitem__(self, index):
            return ""

    data = bytes(range(251)) * 1_000
    text = "aé€😀" * LIMIT
    for name in [text, Sliced(text), memoryview(data)[::-2], memoryview(array.array("i", data))]:
        content = name.encode() if isinstance(name, str) else bytes(name)
        digest = hashlib.sha1(uuid.NAMESPACE_DNS.bytes + content).hexdigest()
        assert snowmint.uuid5_string("dns", name) == uuid_of(digest, 5)
    with pytest.raises(snowmint.SnowmintError, match="lone surrogate"):
        snowmint.uuid5("dns", text + "\ud800")


@pytest.mark.parametrize("package", children.NPM_NAMES.values())
def test_a_long_name_is_not_cut_inside_a_character(package):
    script = f'["", "a"].map((start) => require("{package}").uuid5("dns", start + "😀".repeat({LIMIT}))).join(" ")'
    expected = [str(uuid.uuid5(uuid.NAMESPACE_DNS, start + "😀" * LIMIT)) for start in ("", "a")]
    assert children.run([tool("node"), "-p", script]).split() == expected
