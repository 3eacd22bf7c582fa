"""What only Python can show: its types, its exceptions and its datetimes."""

import asyncio
import pickle
from array import array
from datetime import UTC, datetime, timedelta, timezone

import pytest
from snowmint import Decoded, IdGenerator, Layout, SnowmintError, format_id, parse_id

NOW_MS = 1_800_000_000_000


def generator(layout="standard", **options):
    return IdGenerator(layout, {"worker": 1}, **{"clock": lambda: NOW_MS, **options})


def step_back():
    ids = generator(clock=iter([NOW_MS, NOW_MS - 60_000]).__next__)
    ids.next()
    ids.next()


INPUT_ERRORS = {
    "invalid_id": lambda: parse_id("", "hex"),
    "unsafe_number": lambda: Layout("standard").decode(1.0),
    "invalid_layout": lambda: Layout("unheard-of"),
    "invalid_field": lambda: IdGenerator("standard", {"worker": 1024}),
    "invalid_time": lambda: Layout("standard").bounds(1, 2),
    "invalid_option": lambda: generator(borrow_ms=-1),
}
OTHER_ERRORS = {
    "clock_moved_backwards": step_back,
    "layout_expired": lambda: generator("baidu").next(),
    "sequence_exhausted": lambda: generator().batch(5_000),
    "state_unavailable": lambda: generator(clock=None, state_dir=__file__).next(),
}
ERRORS = INPUT_ERRORS | OTHER_ERRORS


def raised_by(call):
    with pytest.raises(SnowmintError) as caught:
        call()
    return caught.value


def test_ids_come_as_int_str_list_and_array():
    ids = generator()
    singles = [ids.next(), asyncio.run(ids.next_async()), parse_id(ids.next_string(), "decimal")]
    batches = [ids.batch(2), asyncio.run(ids.batch_async(2))]
    assert [type(value) for value in singles + batches] == [int, int, int, list, list]
    packed = ids.batch_array(2)
    assert (type(packed), packed.typecode) == (array, "q")


def test_a_decoded_id_has_plain_values_and_a_utc_datetime():
    decoded = Layout("discord").decode("175928847299117063")
    assert isinstance(decoded, Decoded)
    assert [type(value) for value in (decoded.id, decoded.unix_ms, decoded.fields)] == [int, int, dict]
    assert decoded.time == datetime(2016, 4, 30, 11, 18, 25, 796_000, UTC)
    assert decoded.time.utcoffset() == timedelta(0)


def test_a_microsecond_tick_keeps_its_microseconds():
    layout, moment = Layout("atproto-tid"), datetime(2024, 8, 16, 14, 51, 51, 723_001, UTC)
    assert layout.decode(layout.compose(moment, {"clock_id": 0})).time == moment


def test_bounds_are_a_tuple():
    assert Layout("standard").bounds("2026-01-01", "2026-01-01") == (0, 0)


def test_an_aware_datetime_is_read_in_its_own_zone():
    moment = datetime(2026, 1, 1, 8, tzinfo=timezone(timedelta(hours=8)))
    assert Layout("standard").compose(moment, {"worker": 0, "sequence": 0}) == 0


def test_a_naive_datetime_is_refused():
    naive = datetime.fromisoformat("2026-06-01T00:00:00")
    assert raised_by(lambda: Layout("standard").bounds(naive, "2027-01-01")).code == "invalid_time"


def test_even_a_small_float_is_refused_as_an_id():
    assert raised_by(lambda: format_id(7.0, "hex")).code == "unsafe_number"


def test_text_that_is_not_unicode_gets_a_coded_error():
    assert raised_by(lambda: Layout("standard").decode("12\ud800")).code == "invalid_id"


def test_state_dir_may_be_a_path(tmp_path):
    generator(clock=None, state_dir=tmp_path).next()
    assert list(tmp_path.glob("snowmint/*.state"))


def test_an_exception_from_the_clock_reaches_the_caller():
    with pytest.raises(ZeroDivisionError):
        generator(clock=lambda: 1 // 0).next()


def test_messages_spell_names_as_python_does():
    assert "max_rollback_ms" in str(raised_by(step_back))


@pytest.mark.parametrize("code", ERRORS)
def test_only_input_errors_are_value_errors(code):
    error = raised_by(ERRORS[code])
    assert (error.code, isinstance(error, ValueError)) == (code, code in INPUT_ERRORS)


@pytest.mark.parametrize("code", ERRORS)
def test_an_error_survives_pickling_as_it_must_to_leave_a_process_pool(code):
    error = raised_by(ERRORS[code])
    copy = pickle.loads(pickle.dumps(error))
    assert (type(copy), copy.code, str(copy)) == (type(error), code, str(error))
