"""Makes IDs with the installed package, and prints the last for the command to decode."""

import asyncio
import sys
from pathlib import Path

import snowmint

assert Path(snowmint.__file__).resolve().is_relative_to(Path(sys.prefix).resolve())
ids = snowmint.IdGenerator("standard", {"worker": 7})
made = [ids.next(), *ids.batch(10_000), asyncio.run(ids.next_async())]
assert made == sorted(set(made))
assert ids.layout.decode(made[0]).fields["worker"] == 7
assert snowmint.Layout("discord").decode("175928847299117063").unix_ms == 1462015105796
assert snowmint.decode_uuid(snowmint.uuid7()).version == 7
print(made[-1])
