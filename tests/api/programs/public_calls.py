"""A valid call of every public function, method and property, for tests that must leave none out."""

import functools
import inspect
import os
import time

import snowmint
from snowmint import Backfill, IdCodec, IdGenerator, Layout, Lease, Segments

ID, TIME, LATER = "175928847299117063", "2026-06-01T00:00:00Z", "2026-06-02T00:00:00Z"
UUID = "017f22e2-79b0-7cc3-98c4-dc0c0c07398f"
# Nothing makes this folder, so the store fails at once.
URL = f"sqlite://{os.environ['SNOWMINT_STATE_DIR']}/absent/ids.db"

layout = Layout("standard")
INSTANCES = {
    "Backfill": Backfill(layout, {"worker": 1}),
    "Column": layout.decode_many([ID])["worker"],
    "Decoded": layout.decode(ID),
    "IdCodec": IdCodec.plain("ord"),
    "IdGenerator": IdGenerator(layout, {"worker": 1}, clock=lambda: time.time_ns() // 1_000_000),
    "Layout": layout,
    "Lease": Lease(URL),
    "Segments": Segments(URL, "order", timeout_ms=1),
}

# A call that is not here is made with no arguments.
ARGUMENTS = {
    "Backfill": {"layout": "standard", "fields": {"worker": 1}},
    "Backfill.next": {"time": TIME},
    "Column.__array__": {"dtype": None},
    "Column.__eq__": {"value": [1]},
    "Column.__getitem__": {"key": 0},
    "IdCodec": {"prefix": "ord", "key": ["k" * 32], "kind": "int"},
    "IdCodec.decode": {"text": "ord_0000000000001"},
    "IdCodec.encode": {"id": ID},
    "IdCodec.is_valid": {"text": "ord_0000000000001"},
    "IdCodec.plain": {"prefix": "ord", "kind": "int"},
    "IdGenerator": {"layout": "standard", "fields": {"worker": 1}, "state_dir": "/state", "borrow_ms": 0},
    "IdGenerator.with_fields": {"fields": {"worker": 2}},
    "Layout": {"spec": "standard"},
    "Layout.bounds": {"start": TIME, "end": LATER},
    "Layout.compose": {"time": TIME, "fields": {"worker": 1, "sequence": 0}},
    "Layout.decode": {"id": ID},
    "Layout.decode_many": {
        "ids": [ID],
        "columns": ["worker"],
        "errors": "raise",
        "allow_rounded": False,
        "signed": False,
    },
    "Layout.infer": {"ids": [ID], "times": [TIME]},
    "Layout.sql": {"column": "id", "dialect": "duckdb", "part": "worker"},
    "Layout.is_valid": {"id": ID},
    "Layout.unix_ms": {"id": ID, "allow_rounded": False},
    "Lease": {"url": URL, "namespace": "ids", "range": (0, 1)},
    "Segments": {"url": URL, "tag": "order", "timeout_ms": 1},
    "decode_many": {"ids": [UUID], "kind": "uuid", "columns": ["time"], "errors": "raise", "signed": False},
    "decode_object_id": {"value": "507f1f77bcf86cd799439011", "legacy": False},
    "decode_typeid": {"text": "user_01h455vb4pex5vsknk084sn02q"},
    "decode_ulid": {"value": UUID},
    "decode_uuid": {"value": UUID},
    "format_id": {"id": ID, "encoding": "hex"},
    "host_ordinal": {"name": "web-3"},
    "identify": {"text": "1499074940"},
    "is_uuid": {"value": UUID},
    "nanoid": {"size": 8, "alphabet": "abc"},
    "object_id": {"legacy": False},
    "object_id_bounds": {"start": TIME, "end": LATER},
    "parse_id": {"text": ID, "encoding": "decimal"},
    "repair_timestamp": {"stored": "1970-01-18T08:24:34.940Z"},
    "time_fits": {"time": TIME},
    "to_datetime": {"count": 1499074940, "unit": "s"},
    "typeid": {"prefix": "user"},
    "ulid": {"time": TIME},
    "ulid_bounds": {"start": TIME, "end": LATER},
    "uuid1": {"node": 1},
    "uuid2": {"domain": "person", "local_id": 1, "node": 1},
    "uuid3": {"namespace": "dns", "name": "example.com"},
    "uuid5": {"namespace": "dns", "name": "example.com"},
    "uuid6": {"node": 1},
    "uuid7": {"time": TIME},
    "uuid7_bounds": {"start": TIME, "end": LATER},
    "uuid8": {"data": UUID},
    **{
        f"{source}.{method}": {"count": 1}
        for source in ("IdGenerator", "Segments")
        for method in ("batch", "batch_array", "batch_async")
    },
}
PROTOCOLS = {"__array__", "__arrow_c_array__", "__getitem__", "__iter__", "__reduce__", "__repr__"}


def functions():
    """Each name, and what to call for it. A new class fails here until it has an instance."""
    for name in snowmint.__all__:
        value = getattr(snowmint, name)
        if inspect.isbuiltin(value):
            yield name, value
        elif inspect.isclass(value) and value is getattr(snowmint._snowmint, name, None):
            if "__new__" in vars(value):
                yield name, value
            for member, descriptor in vars(value).items():
                if inspect.isdatadescriptor(descriptor):
                    yield f"{name}.{member}", functools.partial(getattr, INSTANCES[name], member)
                elif not member.startswith("_") or member in PROTOCOLS or f"{name}.{member}" in ARGUMENTS:
                    yield f"{name}.{member}", getattr(INSTANCES[name], member)


def bind(function, arguments):
    """A call with no Python frame of its own. Arguments go by position where they can."""
    parameters = inspect.signature(function).parameters if arguments else {}
    named = {name for name in arguments if parameters[name].kind is inspect.Parameter.KEYWORD_ONLY}
    positional = [value for name, value in arguments.items() if name not in named]
    return functools.partial(function, *positional, **{name: arguments[name] for name in named})


def calls():
    """Each name, function and arguments. A new function fails here until it has a value for each parameter."""
    for name, function in functions():
        arguments = ARGUMENTS.get(name) or ARGUMENTS.get(name.removesuffix("_string"), {})
        if not arguments and not isinstance(function, functools.partial) and "__" not in name:
            assert not inspect.signature(function).parameters, f"add {name} to ARGUMENTS"
        yield name, function, arguments
