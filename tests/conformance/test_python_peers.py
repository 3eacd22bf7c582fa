"""The Python package agrees with the uuid module and pymongo's bson on seeded random inputs, in both directions."""

import hashlib
import random
import time
import uuid
from datetime import UTC, datetime, timedelta

import pytest
import snowmint
from bson import ObjectId

ROUNDS = range(2_000)
GREGORIAN_REFORM = datetime(1582, 10, 15, tzinfo=UTC)
UNIX_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
VARIANTS = {
    uuid.RESERVED_NCS: "ncs",
    uuid.RFC_4122: "rfc9562",
    uuid.RESERVED_MICROSOFT: "microsoft",
    uuid.RESERVED_FUTURE: "future",
}


@pytest.fixture
def rng():
    return random.Random(9562)


def random_name(rng):
    """Text with characters of every UTF-8 length, long enough to span hash blocks."""
    ranges = [(0, 0x80), (0x80, 0x800), (0xE000, 0x10000), (0x10000, 0x110000)]
    return "".join(chr(rng.randrange(*rng.choice(ranges))) for _ in range(rng.randrange(60)))


def assert_same_version_1_parts(theirs):
    ours = snowmint.decode_uuid(theirs)
    moment = GREGORIAN_REFORM + timedelta(microseconds=theirs.time // 10)
    assert (ours.version, ours.time, ours.clock_seq, ours.node) == (1, moment, theirs.clock_seq, theirs.node)
    assert ours.unix_ms == (moment - UNIX_EPOCH) // timedelta(milliseconds=1)


@pytest.mark.parametrize("function", ["uuid3", "uuid5"])
def test_a_name_gives_the_same_uuid(rng, function):
    for _ in ROUNDS:
        namespace, name = uuid.UUID(bytes=rng.randbytes(16)), random_name(rng)
        theirs = getattr(uuid, function)(namespace, name)
        assert getattr(snowmint, function)(namespace, name) == theirs
        assert getattr(snowmint, f"{function}_string")(str(namespace), name.encode()) == str(theirs)


def test_no_namespace_gives_the_md5_of_the_name_alone(rng):
    for _ in ROUNDS:
        name = rng.randbytes(rng.randrange(200))
        assert snowmint.uuid3(None, name) == uuid.UUID(bytes=hashlib.md5(name).digest(), version=3)


def test_any_128_bits_have_the_same_version_and_variant_in_every_spelling(rng):
    for _ in ROUNDS:
        theirs = uuid.UUID(bytes=rng.randbytes(16))
        for spelling in (theirs, str(theirs), theirs.hex, theirs.urn, theirs.bytes):
            ours = snowmint.decode_uuid(spelling)
            assert (ours.id, ours.version, ours.variant) == (str(theirs), theirs.version, VARIANTS[theirs.variant])


def test_their_version_1_uuids_have_the_same_parts(rng):
    for _ in ROUNDS:
        assert_same_version_1_parts(uuid.UUID(bytes=rng.randbytes(16), version=1))
        assert_same_version_1_parts(uuid.uuid1(rng.getrandbits(48), rng.getrandbits(14)))


def test_they_read_the_node_and_the_time_of_our_version_1_uuids(rng):
    for _ in ROUNDS:
        node = rng.getrandbits(48)
        made = snowmint.uuid1(node=node)
        assert_same_version_1_parts(made)
        assert made.node == node
    assert snowmint.decode_uuid(made).unix_ms / 1_000 == pytest.approx(time.time(), abs=3_600)


def test_they_read_the_domain_and_the_local_id_of_our_version_2_uuids(rng):
    for _ in ROUNDS:
        domain, local_id, node = map(rng.getrandbits, (8, 32, 48))
        made = snowmint.uuid2(domain, local_id, node=node)
        assert (made.version, made.clock_seq_low, made.time_low, made.node) == (2, domain, local_id, node)


def test_any_object_id_has_the_same_time(rng):
    for _ in ROUNDS:
        theirs = ObjectId(rng.randbytes(12))
        for spelling in (str(theirs), theirs.binary):
            ours = snowmint.decode_object_id(spelling)
            assert (ours.id, ours.time) == (str(theirs), theirs.generation_time)
        [reading] = snowmint.identify(repr(theirs))
        assert (reading.id, reading.time) == (str(theirs), theirs.generation_time)


@pytest.mark.parametrize("legacy", [False, True])
def test_they_read_our_object_ids(legacy):
    for _ in ROUNDS:
        made = snowmint.object_id(legacy=legacy)
        theirs = ObjectId(made)
        assert (str(theirs), theirs.generation_time) == (made, snowmint.decode_object_id(made).time)
    assert theirs.generation_time.timestamp() == pytest.approx(time.time(), abs=3_600)


def test_object_id_bounds_are_their_ids_for_the_same_seconds(rng):
    for _ in ROUNDS:
        times = sorted(UNIX_EPOCH + timedelta(seconds=rng.getrandbits(32)) for _ in range(2))
        assert snowmint.object_id_bounds(*times) == tuple(str(ObjectId.from_datetime(each)) for each in times)


@pytest.mark.parametrize(("unit", "nanoseconds"), [("s", 10**9), ("ms", 10**6), ("us", 10**3), ("ns", 1)])
def test_a_timestamp_gives_the_same_datetime_as_exact_arithmetic(rng, unit, nanoseconds):
    for _ in ROUNDS:
        count = rng.randrange(-(10**19), 10**19) // nanoseconds
        expected = UNIX_EPOCH + timedelta(microseconds=count * nanoseconds // 1_000)
        assert snowmint.to_datetime(count, unit) == snowmint.to_datetime(str(count), unit) == expected


@pytest.mark.parametrize("timespec", ["seconds", "milliseconds", "microseconds"])
def test_a_repair_always_includes_the_true_time(rng, timespec):
    for _ in ROUNDS:
        seconds = rng.randrange(10**8, 10**10)
        repair = snowmint.repair_timestamp((UNIX_EPOCH + timedelta(milliseconds=seconds)).isoformat(timespec=timespec))
        assert repair.earliest <= UNIX_EPOCH + timedelta(seconds=seconds) <= repair.latest
