"""The Python package agrees with python-ulid and typeid-python on seeded random inputs, in both directions."""

import random
import string
import uuid

import snowmint
from typeid import TypeID
from ulid import ULID

RANDOM = random.Random(26)
# python-ulid's times end with the year 9999.
UUIDS = [uuid.UUID(int=RANDOM.randrange(253_402_300_800_000 << 80) >> RANDOM.randrange(128)) for _ in range(2_000)]
PREFIXES = ["user", "line_item", "a", "".join(RANDOM.choices(string.ascii_lowercase, k=63))]


def test_their_ulids_are_read_alike():
    for theirs in [*map(ULID.from_uuid, UUIDS), *(ULID() for _ in range(200))]:
        for given in (str(theirs), theirs.to_uuid(), bytes(theirs)):
            ours = snowmint.decode_ulid(given)
            assert (ours.id, ours.unix_ms, ours.uuid) == (str(theirs), theirs.milliseconds, theirs.to_uuid())


def test_they_read_our_ulids_alike():
    for ms in (each.int >> 80 for each in UUIDS):
        assert ULID.from_str(snowmint.ulid(f"{ms}ms")).milliseconds == ms
    for text in (snowmint.ulid() for _ in range(2_000)):
        assert ULID.from_str(text).to_uuid() == snowmint.decode_ulid(text).uuid


def test_their_typeids_are_read_and_written_alike():
    for prefix in PREFIXES:
        codec = snowmint.IdCodec.plain(prefix, kind="uuid")
        for theirs in [*(TypeID.from_uuid(each, prefix) for each in UUIDS), *(TypeID(prefix) for _ in range(200))]:
            ours = snowmint.decode_typeid(str(theirs))
            assert (ours.prefix, ours.uuid.bytes, codec.encode(ours.uuid)) == (prefix, theirs.uuid_bytes, str(theirs))


def test_they_read_our_typeids_alike():
    for prefix in ["", *PREFIXES] * 200:
        ours = snowmint.decode_typeid(snowmint.typeid(prefix))
        theirs = TypeID.from_string(ours.id)
        assert (theirs.prefix, theirs.uuid_bytes, theirs.uuid.version) == (prefix, ours.uuid.bytes, 7)
        assert theirs.uuid.timestamp == ours.unix_ms
