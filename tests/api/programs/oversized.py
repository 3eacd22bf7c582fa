"""Passes an oversized value for each argument of each public call, with no memory left for a copy of it.

The argument names the value. It prints each call's error, as [code, message].
"""

import array
import collections.abc
import decimal
import hashlib
import itertools
import json
import resource
import sys
from pathlib import Path

import snowmint
from public_calls import bind, calls, layout

SIZE = 64_000_000


class EndlessMapping(collections.abc.Mapping):
    def __iter__(self):
        return itertools.repeat("worker")

    def __getitem__(self, name):
        return 1

    def __len__(self):
        return sys.maxsize


VALUES = {
    "text": lambda: "1" * SIZE,
    "accented text": lambda: "é" * SIZE,
    "bytes": lambda: b"\xff" * SIZE,
    "bytearray": lambda: bytearray(SIZE),
    "memoryview": lambda: memoryview(bytes(SIZE)).cast("Q", (1, SIZE // 8)),
    "integer": lambda: -1 << 8 * SIZE,
}


def limit_memory():
    """Leaves half of what a copy would take."""
    used = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    resource.setrlimit(resource.RLIMIT_AS, (used + SIZE // 2, resource.RLIM_INFINITY))


def outcome(call):
    try:
        return ["accepted", str(call())[:80]]
    except snowmint.SnowmintError as error:
        return [error.code, str(error)]


def placings(valid, value):
    """The value in place of a valid argument, and inside it."""
    if isinstance(valid, dict):
        yield "value", {**valid, "worker": value}
        if isinstance(value, str | bytes):
            yield "key", {value: 1}
    elif isinstance(valid, list | tuple):
        yield "item", [value, *valid[1:]]
    yield "whole", value


def in_every_argument(value):
    for name, function, arguments in calls():
        # Python's protocols raise Python's own errors.
        for key in arguments if "__" not in name else ():
            for place, given in placings(arguments[key], value):
                yield f"{name}({key}) {place}", bind(function, {**arguments, key: given})


def collections_of_any_size():
    import numpy as np
    import pyarrow as pa

    number = decimal.Decimal("1" * SIZE)
    cell = pa.LargeStringArray.from_buffers(1, pa.py_buffer(array.array("q", [0, SIZE])), pa.py_buffer(b"\xff" * SIZE))
    many = {f"name{index}": 1 for index in range(100_000)}
    return {
        "endless columns": lambda: layout.decode_many([1], columns=itertools.repeat("x")),
        "endless valid columns": lambda: layout.decode_many([1], columns=itertools.repeat("worker")),
        "endless IDs": lambda: layout.decode_many(itertools.repeat(1)),
        "vast range": lambda: layout.decode_many(range(10**12)),
        "range with no length": lambda: layout.decode_many(range(10**30)),
        "broadcast integers": lambda: layout.decode_many(np.broadcast_to(1, 10**12)),
        "broadcast text": lambda: layout.decode_many(np.broadcast_to("1", 10**12)),
        "decimal": lambda: layout.decode_many([number]),
        "Arrow cell": lambda: layout.decode_many(cell),
        "Arrow cell of a UUID": lambda: snowmint.decode_many(cell, "uuid"),
        "broadcast UUIDs": lambda: snowmint.decode_many(np.broadcast_to(b"1" * 16, 10**12), "uuid"),
        "endless fields": lambda: snowmint.IdGenerator(layout, EndlessMapping()),
        "many fields": lambda: layout.compose("2026-06-01", many),
        "many options": lambda: snowmint.IdGenerator(layout, {"worker": 1}, **many),
    }.items()


def digests(value):
    """What versions 3 and 5 must be made from, if the value is a name."""
    if isinstance(value, int):
        return None
    name = value.encode() if isinstance(value, str) else bytes(value)
    return [hashlib.new(algorithm, snowmint.NAMESPACE_DNS.bytes + name).hexdigest() for algorithm in ("md5", "sha1")]


if sys.argv[1] == "collections":
    cases, expected = collections_of_any_size(), None
else:
    value = VALUES[sys.argv[1]]()
    cases, expected = list(in_every_argument(value)), digests(value)
limit_memory()
print(json.dumps({"outcomes": {name: outcome(call) for name, call in cases}, "digests": expected}))
