"""The Python end of `Minter`: makes a generator, then issues IDs into a file for each line of stdin."""

import asyncio
import json
import sys
from array import array
from pathlib import Path

from snowmint import IdGenerator, SnowmintError

layout, fields, options = json.loads(sys.argv[1])


async def one_by_one(ids, count):
    return [await ids.next_async() for _ in range(count)]


METHODS = {
    "next": lambda ids, count: (ids.next() for _ in range(count)),
    "next_string": lambda ids, count: (int(ids.next_string()) for _ in range(count)),
    "next_async": lambda ids, count: asyncio.run(one_by_one(ids, count)),
    "batch": lambda ids, count: ids.batch(count),
    "batch_array": lambda ids, count: ids.batch_array(count),
    "batch_async": lambda ids, count: asyncio.run(ids.batch_async(count)),
    "generator_per_id": lambda _, count: (IdGenerator(layout, fields, **options).next() for _ in range(count)),
}


def answer(generator, count, method, fields, path):
    try:
        ids = array("q", METHODS[method](generator.with_fields(fields) if fields else generator, count))
    except SnowmintError as error:
        return {"code": error.code, "message": str(error)}
    Path(path).write_bytes(ids)
    return {"path": path}


generator = IdGenerator(layout, fields, **options)
print(json.dumps({"constructed": True}), flush=True)
for line in sys.stdin:
    print(json.dumps(answer(generator, **json.loads(line))), flush=True)
