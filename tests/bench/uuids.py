"""The rows for UUIDs and ObjectIds."""

from calls import READ
from generators import WEAK
from race import Race

PYTHON = """
import uuid
from bson import ObjectId
from c_uuid_v7 import uuid7 as c_uuid7
from fastuuidv7 import uuid7_str
from snowmint import decode_object_id, decode_uuid, object_id, uuid4, uuid4_string, uuid5_string, uuid7, uuid7_string
from uuid7_rs import uuid7 as rs_uuid7
from uuid_utils import NAMESPACE_DNS, uuid4 as rust_uuid4, uuid5 as rust_uuid5, uuid7 as rust_uuid7
from uuid_utils.compat import uuid4 as compat_uuid4, uuid7 as compat_uuid7
text, oid = uuid7_string(), object_id()
"""

JAVASCRIPT = f"""{READ}
const {{ decodeObjectId, decodeUuid, uuid4, uuid5, uuid7, objectId }} = require("snowmint");
const {{ randomUUID, randomUUIDv7 }} = require("node:crypto");
"""

# The texts vary, so that V8 can't decode one at compile time.
NODE = f"""{JAVASCRIPT}
const {{ uuidv7 }} = require("uuidv7");
const {{ v5 }} = require("uuid");
const {{ v4: napiV4 }} = require("@napi-rs/uuid");
const {{ ObjectId }} = require("bson");
const uniku = {{ ...require("uniku/uuid/v7"), ...require("uniku/objectid") }};
const texts = Array.from({{ length: 1024 }}, (_, index) => uuid7(new Date(1.7e12 + index * 987654)));
const oids = Array.from({{ length: 1024 }}, () => objectId());
"""

ROWS = [
    Race("python uuid4 as text", PYTHON, "uuid4_string()", {"uuid-utils": "str(rust_uuid4())"}, 1.5),
    Race(
        "python uuid7 as text",
        PYTHON,
        "uuid7_string()",
        {
            "uuid-utils": "str(rust_uuid7())",
            f"fastuuidv7{WEAK}": "uuid7_str()",
            f"c-uuid-v7{WEAK}": "str(c_uuid7())",
            "uuid7-rs, secure mode": "str(rs_uuid7(mode='secure'))",
        },
        1.5,
        targets={f"fastuuidv7{WEAK}": 0.8, "uuid7-rs, secure mode": 2},
    ),
    Race(
        "python uuid5 as text",
        PYTHON,
        "uuid5_string('dns', 'example.com')",
        {"uuid-utils": "str(rust_uuid5(NAMESPACE_DNS, 'example.com'))"},
        1.5,
        agree=True,
    ),
    Race("python uuid4 as uuid.UUID", PYTHON, "uuid4()", {"uuid_utils.compat": "compat_uuid4()"}, 1.2),
    Race("python uuid7 as uuid.UUID", PYTHON, "uuid7()", {"uuid_utils.compat": "compat_uuid7()"}, 1.2),
    Race(
        "python decode_uuid, its time",
        PYTHON,
        "decode_uuid(text).unix_ms",
        {"uuid.UUID and a shift": "uuid.UUID(text).int >> 80"},
        8,
        agree=True,
    ),
    Race("python ObjectId as text", PYTHON, "object_id()", {"pymongo": "str(ObjectId())"}, 15),
    Race(
        "python decode_object_id, its time",
        PYTHON,
        "decode_object_id(oid).time",
        {"pymongo": "ObjectId(oid).generation_time"},
        5,
        agree=True,
    ),
    Race(
        "node uuid4",
        NODE,
        "read(uuid4())",
        {"@napi-rs/uuid": "read(napiV4())", "crypto.randomUUID": "read(randomUUID())"},
        1.5,
    ),
    Race("node uuid4, never read", NODE, "uuid4()", {"crypto.randomUUID": "randomUUID()"}, 1),
    Race(
        "node uuid7",
        NODE,
        "read(uuid7())",
        {"uuidv7": "read(uuidv7())", "uniku": "read(uniku.uuidv7())"},
        5,
        targets={"uniku": 5},
    ),
    Race("node26 uuid7", JAVASCRIPT, "read(uuid7())", {"crypto.randomUUIDv7": "read(randomUUIDv7())"}, 1),
    Race("bun uuid7", JAVASCRIPT, "read(uuid7())", {"Bun.randomUUIDv7": "read(Bun.randomUUIDv7())"}, 1),
    Race(
        "node uuid5",
        NODE,
        "read(uuid5('dns', 'example.com'))",
        {"uuid": "read(v5('example.com', v5.DNS))"},
        10,
        agree=True,
    ),
    Race(
        "node decodeUuid, its time",
        NODE,
        "decodeUuid(texts[call & 1023]).unixMs",
        {"slices and parseInt": "parseInt(texts[call & 1023].slice(0, 8) + texts[call & 1023].slice(9, 13), 16)"},
        0.5,
        agree=True,
    ),
    Race(
        "node ObjectId as text",
        NODE,
        "read(objectId())",
        {"bson": "read(new ObjectId().toHexString())", "uniku": "read(uniku.objectid())"},
        2,
        targets={"uniku": 5},
    ),
    Race(
        "node decodeObjectId, its time",
        NODE,
        "decodeObjectId(oids[call & 1023]).time",
        {"bson": "new ObjectId(oids[call & 1023]).getTimestamp()"},
        1,
        agree=True,
    ),
]
