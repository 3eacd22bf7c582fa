"""Gives one call an input with no end, under a limit on memory. It prints the error's code and message."""

import ctypes
import itertools
import resource
import sys
from pathlib import Path

import pyarrow as pa
import snowmint

layout = snowmint.Layout("discord")


class EndlessStream:
    """An Arrow stream that gives one array again and again. pyarrow's own streams of that kind are all tables."""

    def __init__(self, array):
        fill = ctypes.CFUNCTYPE(ctypes.c_int, ctypes.c_void_p, ctypes.c_void_p)
        self.callbacks = [
            fill(lambda _, schema: array.type._export_to_c(schema) or 0),
            fill(lambda _, batch: array._export_to_c(batch) or 0),
            fill(),
            ctypes.CFUNCTYPE(None, ctypes.c_void_p)(lambda _: None),
        ]
        self.stream = (ctypes.c_void_p * 5)(*(ctypes.cast(each, ctypes.c_void_p) for each in self.callbacks))

    def __arrow_c_stream__(self, requested_schema=None):
        ctypes.pythonapi.PyCapsule_New.restype = ctypes.py_object
        return ctypes.pythonapi.PyCapsule_New(self.stream, b"arrow_array_stream", None)


CALLS = {
    "iterator": lambda: layout.decode_many(itertools.count()),
    "stream": lambda: layout.decode_many(EndlessStream(pa.array(range(1_000)))),
    "stream of empty batches": lambda: layout.decode_many(EndlessStream(pa.array([], pa.int64()))),
    "infer": lambda: snowmint.Layout.infer(itertools.repeat(None), itertools.repeat("2026-01-01")),
}

used = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_AS, (used + 3 * 2**30, resource.RLIM_INFINITY))
try:
    CALLS[sys.argv[1]]()
except snowmint.SnowmintError as error:
    print(error.code, error)
