"""`snowmint decode --json-file`, on files as services and databases export them."""

import json
import random
import subprocess

import pytest
from cli.test_streams import linux_only, peak_mb
from harness import children

ID = "175928847299117063"
ADDED = {"unix_ms": 1462015105796, "time": "2016-04-30T11:18:25.796Z", "worker": 1, "process": 0, "sequence": 7}
BLANK = dict.fromkeys(ADDED)
GOOD = f'{{"id":{ID}}}'
DECODE = ["decode", "--layout", "discord", "--json-file", "-", "--path"]
LIMIT = 16 * 2**20


@pytest.fixture
def decode(snowmint):
    def run(text, *flags, path="id", **expected):
        return snowmint(*DECODE, path, *flags, stdin=text, **expected)

    return run


def filled(template):
    return template.replace("@", "," + json.dumps(ADDED, separators=(",", ":"))[1:-1]).replace("#", ID)


def unfilled(template):
    return template.replace("@", "").replace("#", ID)


# Each is a path, and a file with "#" for the ID and "@" where the added members belong.
SAVED = {
    "lines": ("id", '{"id":#@}\n{"id":"#"@}'),
    "crlf and blank lines": ("id", '\r\n{"id":#@}\r\n\r\n{"id": #@ }\r\n'),
    "joined objects": ("id", '{"id":#@}{"id":#@} {"id":#@}'),
    "array": ("id", '[{"id":#@}, null, {"id":#@}]\n'),
    "joined arrays": ("[].id", '[{"id":#@}]\n[][{"id":#@}]'),
    "other values": ("id", '{"a":1e999,"b":0.10,"c":123456789012345678901234567890,"\\ud83d":"\\ud83d}","id":#@}'),
    "escapes": ("id", '{"\\u0069d":"\\u200b#"@}'),
    "nested": ("author.id", '{"id":1,"author":{"id":"#"}@}'),
    "index": ("$.mentions[1].id", '{"mentions":[{"id":1},{"id":#}]@}'),
    "flattened key": ("author.id", '{"author.id":#@}'),
    "nested before flattened": ("a.b", '{"a.b":1,"a":{"b":#}@}'),
    "escaped dot": ("a\\.b", '{"a.b":#,"a":{"b":1}@}'),
    "mongodb": ("_id", '{"_id":{"$numberLong":"#"}@}'),
    "the same key twice": ("id", '{"id":#,"id":#,"a":1,"a":2@}'),
    "discord": (".messages[].id", '{"guild":{"id":"1","x":[-1.5e3]},"messages":[{"id":"#"@}],"messageCount":1}'),
    "pages": ("data[].id", '{"data":[{"id":#@}]}\n{"meta":{}}\n{"data":null}\n'),
    "arrays in arrays": ("a[].b[*].id", '{"a":[{"b":[{"id":#@}]},{"b":[{"id":#@}]}]}'),
    "JSONPath's root": ("$[*].id", '[{"id":#@}]'),
    "a key with a dollar": ("$id", '{"$id":#@}'),
    "index before the records": ("a[1].b[].id", '{"a":[{"b":[{"id":1}]},{"b":[{"id":#@}]}]}'),
    "index at the start": ("[0].b[].id", '[{"b":[{"id":#@}]},{"b":[{"id":1}]}]'),
    "flattened key before the records": ("a.b[].id", '{"a.bc":[{"id":1}],"a.b":[{"id":#@}]}'),
    "twitter archive": ("tweet.id_str", 'window.YTD.tweets.part0 = [ {"tweet" : {"id_str" : "#"}@} ];'),
    "no records": ("messages[].id", '{"messages":[]}'),
    "an empty array": ("id", "[]"),
}


@pytest.mark.parametrize("form", SAVED)
def test_only_the_added_members_change(decode, form):
    path, template = SAVED[form]
    assert decode(unfilled(template), path=path).text == filled(template)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be"])
def test_a_marked_file_becomes_plain_utf_8(decode, encoding):
    line = '{"名":"é","id":#@}\r\n'
    assert decode(unfilled(f"\ufeff{line}\ufeff{line}").encode(encoding)).text == filled(line * 2)


def test_a_code_page_passes_through(decode):
    line = '{"é":"é","id":#@}'
    assert decode(unfilled(line).encode("cp1252")).raw == filled(line).encode("cp1252")


def test_indented_json_stays_indented_unless_lines_are_asked_for(decode):
    record = {"id": int(ID), "text": " a\n b "}
    text, path = json.dumps({"messages": [record] * 2}, indent=2), "messages[].id"
    assert decode(text, path=path).text == json.dumps({"messages": [record | ADDED] * 2}, indent=2)
    assert decode(text, "--json", path=path).values == [record | ADDED] * 2


def test_an_object_id(snowmint):
    flags = ["--layout", "objectid", "--json-file", "-", "--path", "_id"]
    [record] = snowmint("decode", *flags, stdin='{"_id":{"$oid":"65920080aabbccddee112233"}}').values
    assert record["time"] == "2024-01-01T00:00:00.000Z"


def test_bare_ids_become_objects(decode):
    [page] = decode(f'{{"ids":[{ID},"{ID}"]}}', path="ids[]").values
    assert page == {"ids": [{"id": int(ID)} | ADDED, {"id": ID} | ADDED]}


def test_a_missing_id_is_no_error(decode):
    records = [{}, {"a": None}, {"a": {"id": None}}, {"a": {"id": ""}}, {"a": "deleted"}]
    assert decode(json.dumps(records), path="a.id").values == [[record | BLANK for record in records]]


@pytest.mark.parametrize(
    ("members", "said"),
    [
        ('"id":1.7592884729911706e17', "rounded"),
        (f'"id":{ID}.0', "rounded"),
        (f'"id":{{"$numberDouble":"{ID}"}}', "float"),
        (f'"id":175928847299117060,"id_str":"{ID}"', "end --path with id_str"),
        (f'"id":{2**64}', "64 bits"),
        ('"id":true', "not an ID"),
        (f'"id":[{ID}]', "[]"),
        (f'"id":{ID},"id":1', "twice"),
    ],
)
def test_a_bad_id_is_reported_and_its_record_kept(decode, members, said):
    done = decode(f"[{GOOD},{{{members}}},{GOOD}]", status=1)
    assert [record["sequence"] for record in done.values[0]] == [7, None, 7]
    assert members in done.text
    [error] = done.errors.splitlines()
    assert error.startswith("snowmint: line 1, record 2: ") and said in error


@pytest.mark.parametrize("bad", ['{"id":17', '{"a":', '{"a":"b', '{"a":NaN}', "connected", "7", '{"time":1}'])
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_a_bad_line_is_reported_and_kept(decode, bad, end):
    template = f'{{"id":#@}}{end}{bad}{end}{{"id":#@}}{end}'
    done = decode(unfilled(template), status=1)
    assert done.text == filled(template)
    [error] = done.errors.splitlines()
    assert error.startswith("snowmint: line 2: ")
    assert len(decode(unfilled(template), "--json", status=1).values) == 3


@pytest.mark.parametrize(("path", "text"), [("m[].id", '{"n":-1.5,"m":[{"id":#}]}'), ("[]", "[#]"), ("id", '{"id":#}')])
def test_a_file_cut_anywhere_says_so_and_gives_no_wrong_time(decode, path, text):
    text = unfilled(text)
    for length in range(1, len(text)):
        done = decode(text[:length], path=path, status=1)
        assert "cut short" in done.errors
        assert "unix_ms" not in done.text or str(ADDED["unix_ms"]) in done.text


@pytest.mark.parametrize(
    ("path", "text", "said"),
    [
        ("ID", GOOD, 'the first has "id"'),
        ("a.idd", f'{{"a":null}}{{"a":{GOOD}}}', "no record has"),
        ("m.id", f'{{"m":[{GOOD}]}}', "put [] after"),
        ("x[].id", f'{{"m":[{GOOD}]}}', "there is no array"),
        ("m[].id", f'{{"m":{GOOD}}}', "needs an array"),
        ("data[][0]", f'{{"data":[[{ID},5]]}}', "export each row as an object"),
        ("id", f'{{"id":{ID},"time":1}}', "--prefix"),
        ("id", f"id\n{ID}\n", "--csv"),
        ("id", "", "is empty"),
        ("m[].id", "\ufeff \r\n", "is empty"),
        ("id", "[{},\n]", "line 2: it is not JSON (trailing comma)"),
        ("id", '{\r  "a": 1,\r}', "line 3: it is not JSON (trailing comma)"),
        ("id", GOOD.encode("utf-16-le"), "UTF-16"),
        ("id", f"[{{}}\n{GOOD}]", "line 2: it is not JSON"),
        ("id", f'{{\n  "a": oops,\n  "b":\n{GOOD}\n}}', "line 2: it is not JSON"),
        pytest.param("id", '{"a":\n' * 100_000, "line 100000: standard input ends", id="never closed"),
        pytest.param("m[].id", '{"a":' + "[" * 100_000, "cut short", id="deep"),
    ],
)
def test_an_unclear_file_is_refused_with_its_cause(decode, path, text, said):
    done = decode(text, path=path, status=1)
    assert said in done.errors
    assert ADDED["time"] not in done.text


def test_a_prefix_avoids_a_clash(decode):
    assert decode(f'{{"id":{ID},"time":1}}', "--prefix", 'a"').values[0]['a"time'] == ADDED["time"]


@pytest.mark.parametrize("path", ["", ".", "a..b", "a.", "a[", "a[x]", "a\\", "a." * 64 + "a"])
def test_a_bad_path_is_a_usage_error(decode, path):
    assert "is not a path" in decode(GOOD, path=path, status=2).errors


@pytest.mark.parametrize("flags", [["--csv", "-", "--column", "id"], ["--column", "id"], [ID]])
def test_one_source_at_a_time(decode, flags):
    assert "cannot be used with" in decode(GOOD, *flags, status=2).errors


def test_values_that_straddle_reads_are_whole(snowmint, tmp_path):
    draw = random.Random(1)
    others = [draw.choice([-1.5e-30, -7, 2.25, True, "é\n"]) for _ in range(200_000)]
    ids = [int(ID) + draw.getrandbits(50) for _ in range(10_000)]
    (tmp_path / "in.json").write_text(json.dumps({"others": others, "ids": ids}))
    [page] = snowmint("decode", "--layout", "discord", "--json-file", "in.json", "--path", "ids[]").values
    assert page["others"] == others
    assert [(each["id"], each["sequence"]) for each in page["ids"]] == [(each, each % 4096) for each in ids]


def test_each_record_is_answered_before_the_next_is_read(binary):
    with children.started([binary, *DECODE, "id"]) as process:
        for _ in range(2):
            print(GOOD, file=process.stdin, flush=True)
            assert json.loads(process.stdout.readline())["sequence"] == 7


def test_an_endless_record_is_refused_without_reading_it_all(binary):
    with subprocess.Popen([binary, *DECODE, "id"], stdin=subprocess.PIPE, stderr=subprocess.PIPE, bufsize=0) as process:
        process.stdin.write(b'{"a":"')
        with pytest.raises(BrokenPipeError):
            for _ in range(20):
                process.stdin.write(b"x" * 2**20)
        assert f"limit of {LIMIT} bytes".encode() in process.stderr.read()
    assert process.returncode == 1


@linux_only
def test_large_arrays_on_one_line_take_little_memory(binary):
    records = f'{{"text":"{"x" * 10_000}","id":{ID}}},'.encode() * 100
    with subprocess.Popen([binary, *DECODE, "m[].id"], stdin=subprocess.PIPE, stdout=subprocess.DEVNULL) as process:
        for start in (b'{"users":[', b'null],"m":['):
            process.stdin.write(start)
            for _ in range(35):
                process.stdin.write(records)
        assert peak_mb(process) < 30
        process.stdin.write(b"null]}")
    assert process.returncode == 0
