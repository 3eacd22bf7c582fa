"""What `cargo xtask bench` measures. A new row needs only an entry here."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Speed:
    """Times one expression of snowmint's beside its peers'. `target` is the ratio to reach over the fastest of them."""

    name: str
    language: str
    setup: str
    ours: str
    peers: dict[str, str]
    target: float
    # Few enough to fit in one tick: over several, a 12-bit sequence holds every generator to 244 ns a call.
    calls: int = 2_000


@dataclass(frozen=True)
class Memory:
    """Measures how much resident memory grows while an expression is evaluated many times."""

    name: str
    language: str
    setup: str
    ours: str
    calls: int = 100_000_000
    target_mb: float = 8


PYTHON_GENERATORS = """
from snowflake import SnowflakeGenerator
from snowmint import IdGenerator
ids = IdGenerator("standard", {"worker": 1})
peer = SnowflakeGenerator(1)
"""

NODE_GENERATORS = """
const ids = new (require("snowmint").IdGenerator)("standard", { worker: 1 });
const worker = new (require("snowflake-uuid").Worker)(0, 1);
const sapphire = new (require("@sapphire/snowflake").Snowflake)(1767225600000n);
"""

# With a 12-bit sequence, 100 million IDs would spend most of their 25 seconds waiting.
ROOMY = "time:41,worker:4,sequence:18;tick=1ms;epoch=2026-01-01"

ROWS = [
    Speed("python next()", "python", PYTHON_GENERATORS, "ids.next()", {"snowflake-id": "next(peer)"}, target=4),
    Speed(
        "node next()",
        "node",
        NODE_GENERATORS,
        "ids.next()",
        {"snowflake-uuid": "worker.nextId()", "@sapphire/snowflake": "sapphire.generate()"},
        target=1.5,
    ),
    Speed(
        "node nextString()",
        "node",
        NODE_GENERATORS,
        "ids.nextString()",
        {"snowflake-uuid": "worker.nextId().toString()", "@sapphire/snowflake": "sapphire.generate().toString()"},
        target=1.5,
    ),
    Memory(
        "python memory, 100 million IDs",
        "python",
        f"from snowmint import IdGenerator; ids = IdGenerator('{ROOMY}', {{'worker': 1}})",
        "ids.next()",
    ),
    Memory(
        "node memory, 100 million IDs",
        "node",
        f"const ids = new (require('snowmint').IdGenerator)('{ROOMY}', {{ worker: 1 }});",
        "ids.next()",
    ),
]
