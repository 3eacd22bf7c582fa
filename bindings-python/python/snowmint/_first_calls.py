"""Makes the calls that load something at their first use. It is imported before a fork, if there are threads.

A first call holds a lock while it loads, and a child that was forked meanwhile by another thread would wait on that
lock for ever. Making the calls here waits for any that are under way, and leaves nothing to load. None of them touches
shared state.
"""

from ._snowmint import IdGenerator, decode_object_id, decode_typeid, decode_ulid, decode_uuid, to_datetime, uuid5

_uuid = uuid5("dns", "example.com")
for _result in (decode_uuid(_uuid), decode_ulid(_uuid), decode_object_id(bytes(12)), decode_typeid("0" * 26)):
    vars(_result)

_ids = IdGenerator("classic", {"machine": 0}, clock=lambda: 1_700_000_000_000)
_ids.layout.bounds(to_datetime(0, "s"), _ids.layout.decode(_ids.batch_array(1)[0]).time)
