"""`snowmint generate`"""

import uuid
from concurrent.futures import ThreadPoolExecutor

import pytest

STANDARD = ["standard", "--field", "worker=1"]


def test_ids_increase_within_a_run_and_across_runs(snowmint):
    ids = [int(line) for _ in range(3) for line in snowmint("generate", *STANDARD, "-n", 10_000).lines]
    assert len(ids) == 30_000
    assert ids == sorted(set(ids))


def test_commands_running_together_share_one_worker(snowmint):
    with ThreadPoolExecutor(4) as pool:
        runs = pool.map(lambda _: snowmint("generate", *STANDARD, "-n", 50_000).lines, range(4))
    assert len({line for run in runs for line in run}) == 200_000


@pytest.mark.parametrize("encoding", ["decimal", "hex", "crockford32", "base62", "base32-sortable"])
def test_fields_and_labels_survive_each_encoding(snowmint, encoding):
    spec = "time:41,machine:5,line:5(order=1|refund=2),sequence:12;tick=1ms;epoch=2020-01-01"
    how = ["--layout", spec, "--encoding", encoding]
    made = snowmint("generate", "snowflake", *how, "--field", "machine=7", "--field", "line=refund")
    [decoded] = snowmint("decode", *how, "--json", stdin=made.raw).values
    assert (decoded["fields"]["machine"], decoded["labels"]) == (7, {"line": "refund"})


def test_options_reach_the_generator(snowmint, state_dir, tmp_path):
    [first] = snowmint("generate", *STANDARD, "--state", "process", "--sequence-start", "zero", "--json").values
    assert int(first["id"]) % 4096 == 0
    snowmint("generate", *STANDARD, "--state-dir", tmp_path / "elsewhere")
    assert list(tmp_path.glob("elsewhere/snowmint/*.state"))
    assert not list(state_dir.iterdir())


@pytest.mark.parametrize("version", [1, 4, 6, 7])
def test_uuids_are_distinct_and_of_their_version(snowmint, version):
    lines = snowmint("generate", f"uuid{version}", "-n", 1000).lines
    assert len(set(lines)) == 1000
    assert {uuid.UUID(line).version for line in lines} == {version}


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        (["uuid3", "--namespace", "dns", "--name", "例.com"], uuid.uuid3(uuid.NAMESPACE_DNS, "例.com")),
        (["uuid5", "--namespace", uuid.NAMESPACE_URL, "--name", " a "], uuid.uuid5(uuid.NAMESPACE_URL, " a ")),
        (["uuid3", "--namespace", "none", "--name", "abc"], "90015098-3cd2-3fb0-9696-3f7d28e17f72"),
        (["uuid8", "--data", "0" * 32], "00000000-0000-8000-8000-000000000000"),
    ],
)
def test_uuids_made_from_arguments_alone(snowmint, arguments, expected):
    assert snowmint("generate", *arguments).lines == [str(expected)]


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        (["uuid1", "--node", "01:02:03:04:05:06"], {"node": 0x010203040506}),
        (["uuid2", "--domain", "group", "--local-id", 1000], {"domain": 1, "local_id": 1000}),
        (["uuid7", "--time", "1700000000s"], {"unix_ms": 1_700_000_000_000}),
    ],
)
def test_uuid_arguments_can_be_read_back(snowmint, arguments, expected):
    [decoded] = snowmint("decode", "--layout", "uuid", "--json", stdin=snowmint("generate", *arguments).raw).values
    assert decoded.items() >= expected.items()


def test_version_2_stops_rather_than_repeat(snowmint):
    done = snowmint("generate", "uuid2", "--domain", "org", "--local-id", 1, "-n", 200, status=1)
    assert len(set(done.lines)) == len(done.lines) >= 64
    assert done.errors.endswith("[sequence_exhausted]\n")


def test_legacy_object_ids_share_their_machine(snowmint):
    assert len({snowmint("generate", "objectid", "--legacy").text[8:14] for _ in range(3)}) == 1
    assert len({snowmint("generate", "objectid").text[8:18] for _ in range(3)}) == 3


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["standard"], "--field worker=VALUE"),
        (["standard", "--field", "worker=1024"], "0 to 1023 [invalid_field]"),
        (["standard", "--field", "worker"], "NAME=VALUE"),
        ([*STANDARD, "--field", "worker=2"], "twice"),
        ([*STANDARD, "--borrow-ms", "-1"], '--borrow-ms is "-1"'),
        ([*STANDARD, "--encoding", "b64"], '--encoding is "b64"'),
        ([*STANDARD, "--layout", "discord"], "--layout has no use"),
        (["snowflake"], "needs --layout"),
        (["ksuid"], "objectid, ulid, typeid"),
        (["ksuid"], "nanoid, segment, key"),
        ([], "<KIND>"),
        (["uuid"], "which version"),
        (["uuid4", "--time", "2026-01-01"], "--time has no use"),
        (["uuid4", "--time", "junk"], "--time has no use"),
        (["uuid3", "--name", "a"], "needs --namespace"),
        (["uuid5", "--namespace", "dns", "--name", "a", "-n", 2], "the same UUID"),
        (["uuid4", "-n", "-1"], "[invalid_option]"),
    ],
)
def test_mistakes_are_usage_errors_that_name_the_flag(snowmint, arguments, said):
    done = snowmint("generate", *arguments, status=2)
    assert done.errors.startswith("snowmint: ")
    assert said in done.errors
    assert done.raw == b""


def test_an_expired_layout_is_a_failure(snowmint):
    assert "[layout_expired]" in snowmint("generate", "baidu", "--field", "worker=1", status=1).errors
