"""An option or a time that is misspelt, or of an unknown type, is taken or refused. It is never ignored."""

import datetime as dt
import json
from pathlib import Path

import numpy as np
import pandas as pd
import pendulum
import pyarrow as pa
import pytest
import snowmint
from harness import children
from snowmint.pydantic import PublicId

MOMENT = dt.datetime(2001, 9, 9, 1, 46, 40, tzinfo=dt.UTC)


def test_every_parameter_of_every_call_refuses_what_means_nothing():
    refused = json.loads(children.run(children.program(Path(__file__).with_name("programs") / "unknown_arguments.py")))
    assert len(refused) > 400
    assert [name for name in refused if not refused[name]] == []


MAKERS = {
    "uuid7": lambda time: snowmint.decode_uuid(snowmint.uuid7(time)),
    "uuid7_string": lambda time: snowmint.decode_uuid(snowmint.uuid7_string(time)),
    "ulid": lambda time: snowmint.decode_ulid(snowmint.ulid(time=time)),
}


@pytest.mark.parametrize("maker", MAKERS)
def test_an_optional_time_is_used_or_refused_and_never_replaced_by_now(maker):
    for time in (pd.Timestamp(MOMENT), pendulum.instance(MOMENT)):
        assert MAKERS[maker](time).time == MOMENT
    others = [np.datetime64("2001-09-09"), pa.scalar(MOMENT), pd.Period("2001-09"), MOMENT.timetuple(), MOMENT.timetz()]
    for time in [*others, pd.NaT, pd.NA, float("nan"), False, 0, "", b"", ()]:
        with pytest.raises(snowmint.SnowmintError) as caught:
            MAKERS[maker](time)
        assert caught.value.code == "invalid_time"


@pytest.mark.parametrize("name", ["worker", "time"])
def test_a_column_ignores_no_request_of_numpy_or_arrow(name):
    column = snowmint.Layout("discord").decode_many([1], [name])[name]
    with pytest.raises(ValueError, match="copy"):
        column.__array__("int8", copy=False)
    with pytest.raises(TypeError, match="__arrow_c_schema__"):
        column.__arrow_c_array__(pa.int64())
    assert len(column.__arrow_c_array__(pa.int64().__arrow_c_schema__())) == 2


def test_from_key_is_not_turned_on_by_text():
    codec = snowmint.IdCodec.plain("ord")
    with pytest.raises(snowmint.SnowmintError, match="must be True or False"):
        PublicId(codec, from_key="false")
    assert PublicId(codec, from_key=False).from_key is False
