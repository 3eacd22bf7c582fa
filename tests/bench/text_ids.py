"""The rows for public IDs, ULIDs, TypeIDs and Nano IDs."""

from calls import READ
from generators import WEAK
from race import Race

PYTHON_CODECS = """
from snowmint import IdCodec
from sqids import Sqids
orders, sqids, id = IdCodec("ord", "k" * 32), Sqids(), 1785223470585921538
ours, theirs = orders.encode(id), sqids.encode([id])
"""

PYTHON_FORMATS = """
from fastnanoid import generate
from snowmint import nanoid, typeid, ulid
from typeid import TypeID
from ulid_transform import ulid_now
"""

# sqids takes no integer above 2^53 - 1 in JavaScript.
NODE_CODECS = f"""{READ}
const orders = new (require("snowmint").IdCodec)("ord", "k".repeat(32));
const sqids = new (require("sqids").default)();
const numbers = Array.from({{ length: 1024 }}, (_, index) => 2 ** 52 + index * 987654321);
const ids = numbers.map(BigInt);
const [ours, theirs] = [ids.map((id) => orders.encode(id)), numbers.map((id) => read(sqids.encode([id])))];
"""

NODE_FORMATS = f"""{READ}
const {{ nanoid, typeid, ulid }} = require("snowmint");
const uniku = {{ ...require("uniku/ulid"), ...require("uniku/typeid"), ...require("uniku/nanoid") }};
"""

ROWS = [
    Race("python keyed encode", PYTHON_CODECS, "orders.encode(id)", {"sqids": "sqids.encode([id])"}, 80),
    Race("python keyed decode", PYTHON_CODECS, "orders.decode(ours)", {"sqids": "sqids.decode(theirs)[0]"}, 80, True),
    Race("python ulid()", PYTHON_FORMATS, "ulid()", {f"ulid-transform{WEAK}": "ulid_now()"}, 1),
    Race("python typeid()", PYTHON_FORMATS, "typeid('user')", {"typeid-python": "str(TypeID('user'))"}, 10),
    Race("python nanoid()", PYTHON_FORMATS, "nanoid()", {"fastnanoid": "generate()"}, 8),
    Race(
        "node keyed encode",
        NODE_CODECS,
        "read(orders.encode(ids[call & 1023]))",
        {"sqids": "read(sqids.encode([numbers[call & 1023]]))"},
        80,
    ),
    Race(
        "node keyed decode",
        NODE_CODECS,
        "orders.decode(ours[call & 1023])",
        {"sqids": "sqids.decode(theirs[call & 1023])[0]"},
        80,
        agree=True,
    ),
    Race("node ulid()", NODE_FORMATS, "read(ulid())", {"uniku": "read(uniku.ulid())"}, 3),
    Race("node typeid()", NODE_FORMATS, "read(typeid('user'))", {"uniku": "read(uniku.typeid('user'))"}, 6),
    Race("node nanoid()", NODE_FORMATS, "read(nanoid())", {"uniku": "read(uniku.nanoid())"}, 1),
]
