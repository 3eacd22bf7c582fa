"""`decode_many` on memory that another thread is writing. A row may then be any ID or a bad one, and nothing worse."""

import sys

import numpy as np
import pytest
from harness import children
from snowmint import Layout, SnowmintError

# Each row swings between valid text and bytes that are no UTF-8, and is long so that it changes while it is read.
PROGRAM = """
import threading, numpy as np, pyarrow as pa, snowmint

SIZE = 4_000
memory = np.zeros(SIZE, "uint8")
states = [np.frombuffer(fill * SIZE, "uint8") for fill in (b" ", b"\\xf4", b"x", b"\\xbf")]
offsets = pa.py_buffer(np.array([0, SIZE], "int32"))
view = pa.py_buffer(np.array([SIZE, 0, 0, 0], "int32"))
ids = {ids}

def write():
    while True:
        for state in states:
            memory[:] = state

threading.Thread(target=write, daemon=True).start()
codes = set()
for _ in range(1_500):
    try:
        {call}
    except snowmint.SnowmintError as error:
        codes.add(error.code)
print(*codes)
"""
COLUMNS = {
    "numpy": "memory.view(f'S{SIZE}')",
    "arrow": "pa.Array.from_buffers(pa.binary(), 1, [None, offsets, pa.py_buffer(memory)])",
    "arrow views": "pa.Array.from_buffers(pa.binary_view(), 1, [None, view, pa.py_buffer(memory)])",
}


@pytest.mark.parametrize("column", COLUMNS)
@pytest.mark.parametrize("call", ["snowmint.Layout('discord').decode_many(ids)", "snowmint.decode_many(ids, 'uuid')"])
def test_text_that_changes_while_it_is_read_gives_only_coded_errors(column, call):
    assert children.run([sys.executable, "-c", PROGRAM.format(ids=COLUMNS[column], call=call)]) == "invalid_id\n"


def test_rows_of_every_length_are_copied_whole():
    ids = [int("123456789012345678"[:length]) for length in [*range(1, 19), *range(18, 0, -1)]]
    layout = Layout("discord")
    for padding in (0, 13):
        column = np.array([" " * padding + str(id) for id in ids], "S")
        assert layout.decode_many(column) == layout.decode_many(ids)


@pytest.mark.parametrize("ids", [np.zeros(3, "V0"), np.array([b"5" + bytes(70_000) + b"x"])], ids=["empty", "long"])
def test_a_row_of_no_bytes_or_too_many_is_a_bad_id(ids):
    with pytest.raises(SnowmintError) as caught:
        Layout("discord").decode_many(ids)
    assert caught.value.code == "invalid_id"
