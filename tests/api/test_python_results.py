"""The Python types of UUIDs, ObjectIds, timestamps and readings."""

import copy
import dataclasses
import functools
import pickle
import random
import sys
import uuid
from datetime import UTC, datetime, timedelta, timezone

import msgspec
import pytest
import snowmint
from harness import children

NAMED = (snowmint.NAMESPACE_DNS, "example.org")
ARGUMENTS = {1: (), 2: ("org", 9), 3: NAMED, 4: (), 5: NAMED, 6: (), 7: (), 8: (bytes(16),)}
RESULTS = {
    "version": lambda: snowmint.decode_uuid(snowmint.uuid1()),
    "pid": lambda: snowmint.decode_object_id(snowmint.object_id(), legacy=True),
    "earliest": lambda: snowmint.repair_timestamp("1970-01-18T16:24:34+08:00"),
    "signed_int": lambda: snowmint.time_fits("2038-01-20"),
    "fields": lambda: snowmint.identify("175928847299117063")[0],
}


@pytest.mark.parametrize("version", ARGUMENTS)
def test_each_uuid_function_gives_a_real_uuid_and_its_twin_gives_text(version):
    made = getattr(snowmint, f"uuid{version}")(*ARGUMENTS[version])
    assert (type(made), made.version, made.is_safe) == (uuid.UUID, version, uuid.SafeUUID.unknown)
    assert {made} == {uuid.UUID(str(made))} == {pickle.loads(pickle.dumps(made))}
    text = getattr(snowmint, f"uuid{version}_string")(*ARGUMENTS[version])
    assert (str(uuid.UUID(text)), uuid.UUID(text).version) == (text, version)


def test_constants_and_version_7_bounds_are_real_uuids():
    values = [snowmint.NAMESPACE_X500, snowmint.NIL_UUID, snowmint.MAX_UUID, *snowmint.uuid7_bounds("0s", "1s")]
    assert {type(value) for value in values} == {uuid.UUID}


@pytest.mark.parametrize("attribute", RESULTS)
def test_a_result_is_frozen_and_survives_pickling(attribute):
    result = RESULTS[attribute]()
    with pytest.raises(AttributeError):
        setattr(result, attribute, None)
    assert pickle.loads(pickle.dumps(result)) == result
    assert attribute in repr(result)


def test_a_timestamp_becomes_a_utc_datetime_with_its_microseconds():
    moment = snowmint.to_datetime(1_499_074_940_123_456_789, "ns")
    assert (moment, moment.utcoffset()) == (datetime(2017, 7, 3, 9, 42, 20, 123_456, UTC), timedelta(0))


@pytest.mark.parametrize("function", [snowmint.uuid7, snowmint.time_fits, snowmint.repair_timestamp])
def test_a_naive_datetime_is_refused(function):
    with pytest.raises(snowmint.SnowmintError) as caught:
        function(datetime.fromisoformat("1970-01-18T16:24:34"))
    assert caught.value.code == "invalid_time"


def test_identify_takes_the_uuid_that_the_package_returns():
    made = snowmint.uuid7()
    assert [(reading.kind, reading.id) for reading in snowmint.identify(made)] == [("uuid", str(made))]


def test_identify_reads_bytes_as_text_if_they_are_text_and_else_as_a_uuid():
    assert snowmint.identify(b"1710081000123456")[0].unix_ms == 1710081000123
    made = snowmint.uuid7()
    assert [reading.id for reading in snowmint.identify(made.bytes)] == [str(made)]


DECODED = {
    "uuid": lambda: snowmint.decode_uuid("C232AB00-9414-11EC-B3C8-9F6BDECED846"),
    "uuid without a time": lambda: snowmint.decode_uuid(uuid.UUID(int=0)),
    "object_id": lambda: snowmint.decode_object_id(bytearray(range(12))),
    "ulid": lambda: snowmint.decode_ulid(type("Text", (str,), {})("01arz3ndektsv4rrffq69g5fav")),
    "typeid": lambda: snowmint.decode_typeid("user_01h455vb4pex5vsknk084sn02q"),
}


@pytest.mark.parametrize("kind", DECODED)
def test_a_decoded_result_is_a_dataclass_like_one_that_was_constructed(kind):
    decoded = DECODED[kind]()
    attributes = dataclasses.asdict(decoded)
    constructed = type(decoded)(**attributes)
    assert type(decoded) is getattr(snowmint, type(decoded).__name__)
    assert (decoded, hash(decoded), repr(decoded)) == (constructed, hash(constructed), repr(constructed))
    assert vars(decoded) == vars(constructed) == attributes
    assert pickle.loads(pickle.dumps(decoded)) == copy.deepcopy(decoded) == decoded
    assert msgspec.to_builtins(DECODED[kind]()) == msgspec.to_builtins(constructed) == msgspec.to_builtins(attributes)
    assert vars(dataclasses.replace(decoded, id="other", unix_ms=1)) == attributes | {"id": "other", "unix_ms": 1}
    for name in attributes:
        with pytest.raises(dataclasses.FrozenInstanceError):
            setattr(decoded, name, None)


@pytest.mark.parametrize("kind", DECODED)
def test_a_results_attributes_keep_their_order_their_identity_and_what_is_written(kind):
    decoded = DECODED[kind]()
    names = [field.name for field in dataclasses.fields(decoded)]
    for result in (DECODED[kind](), dataclasses.replace(decoded), pickle.loads(pickle.dumps(decoded))):
        assert list(vars(result)) == names
        assert result.id is result.id and result.time is result.time
    for name in names:
        written = DECODED[kind]()
        object.__setattr__(written, name, "written")
        assert getattr(written, name) == "written"
        assert vars(written) == vars(decoded) | {name: "written"}
    decoded.__dict__["id"] = "written"
    assert decoded.id == "written"


def test_a_subclass_of_a_result_keeps_its_own_fields_and_state():
    attributes = dataclasses.asdict(DECODED["uuid"]())

    @dataclasses.dataclass(frozen=True, kw_only=True)
    class Versioned(snowmint.DecodedUuid):
        version: int

        @functools.cached_property
        def note(self):
            return []

    made = Versioned(**attributes)
    assert made.note is made.note is copy.copy(made).note
    del attributes["version"]
    with pytest.raises(TypeError, match="version"):
        Versioned(**attributes)


def test_results_keep_their_classes_when_a_test_resets_the_modules():
    program = """if True:
        import pickle, sys, snowmint
        from unittest import mock
        with mock.patch.dict(sys.modules):
            snowmint.decode_uuid("0" * 32)
        decoded = snowmint.decode_uuid("0" * 32)
        print(isinstance(decoded, snowmint.DecodedUuid), pickle.loads(pickle.dumps(decoded)) == decoded)
    """
    assert children.run([sys.executable, "-c", program]) == "True True\n"


def test_a_decoded_result_does_not_follow_a_buffer_that_changes():
    buffer = bytearray(12)
    decoded = snowmint.decode_object_id(buffer)
    buffer[0] = 1
    assert decoded.id == "0" * 24


def test_datetimes_go_out_and_come_in_exactly():
    chance, epoch = random.Random(0), datetime(1970, 1, 1, tzinfo=UTC)
    layout = snowmint.Layout("time:64;tick=1us;epoch=0001-01-01")
    first, last = -62_135_596_800 * 10**6, 253_402_300_800 * 10**6 - 1
    for us in [first, -1, 0, last, *(chance.randint(first + 10**11, last - 10**11) for _ in range(2000))]:
        moment = snowmint.to_datetime(us, "us")
        assert (type(moment), moment, moment.fold) == (datetime, epoch + timedelta(microseconds=us), 0)
        zone = UTC if us in (first, last) else timezone(timedelta(minutes=chance.randint(-1439, 1439)))
        assert layout.compose(moment.astimezone(zone), {}) == us - first
