"""The workloads, each with its peers and its target."""

import columns
from generators import NODE, PYTHON, WEAK, Generator
from samples import DISCORD_EPOCH_MS, MESSAGES, OBJECT_IDS, TWEETS, TWITTER_EPOCH_MS, ULIDS, UUID7S, mixed
from workload import Peer, RustWorkload, Workload


def next_id(runtime: str, generators: dict[str, Generator], rival: str, target: float) -> Workload:
    setup = "\n".join(generator.setup for generator in generators.values())
    peers = {name: Peer(generator.next, target if name == rival else None) for name, generator in generators.items()}
    return Workload(f"{runtime} Snowflake next()", setup, peers.pop("snowmint").expression, peers)


PYTHON_SNOWFLAKES = f"""
from snowflake import Snowflake
from snowflake_id_toolkit import TwitterSnowflakeID as Twitter
from snowmint import Layout
layout, EPOCH = Layout("leaf"), {TWITTER_EPOCH_MS}
"""

NODE_SNOWFLAKES = f"""
const layout = new (require("snowmint").Layout)("discord");
const sapphire = new (require("@sapphire/snowflake").Snowflake)({DISCORD_EPOCH_MS}n);
const ourParts = ({{ unixMs, fields }}) => [unixMs, fields.worker, fields.process, fields.sequence];
const theirParts = ({{ timestamp, workerId, processId, increment }}) => [timestamp, workerId, processId, increment];
"""

SNOWFLAKES = [
    RustWorkload("rust Snowflake next_id()", 0.9),
    next_id("python", PYTHON, "snowflake-id", 6),
    next_id("node", NODE, "snowflake-uuid", 2.5),
    Workload(
        "python Snowflake decode",
        PYTHON_SNOWFLAKES,
        "((id := layout.decode(item)).unix_ms, (fields := id.fields)['worker'], fields['sequence'])",
        {
            "snowflake-id-toolkit": Peer("((id := Twitter(item)).timestamp_ms(EPOCH), id.node_id(), id.sequence())", 2),
            "snowflake-id": Peer("((id := Snowflake.parse(int(item), EPOCH)).milliseconds, id.instance, id.seq)", 2),
        },
        TWEETS,
    ),
    Workload(
        "node Snowflake decode",
        NODE_SNOWFLAKES,
        "ourParts(layout.decode(item))",
        {"@sapphire/snowflake": Peer("theirParts(sapphire.deconstruct(item))", 1.5)},
        MESSAGES,
    ),
]

# Every function is imported by name, so that no side pays for looking up an attribute.
PYTHON_UUIDS = """
from c_uuid_v7 import uuid7 as c_uuid7
from fastuuid import UUID as FastUuid, uuid4 as fastuuid_uuid4
from fastuuid7 import uuid7 as fastuuid7_object, uuid7_str as fastuuid7_text
from fastuuidv7 import uuid7_str as fastuuidv7_text
from snowmint import decode_uuid, is_uuid, uuid4_string, uuid7, uuid7_string
from uuid7_rs import uuid7 as rs_uuid7
from uuid7_rs.compat import uuid7 as rs_object
from uuid_utils import UUID as UtilsUuid, uuid4 as utils_uuid4, uuid7 as utils_uuid7
from uuid_utils.compat import uuid7 as utils_object

def our_time(text):
    return decode_uuid(text).unix_ms if is_uuid(text) else None

def utils_time(text):
    try:
        return UtilsUuid(text).timestamp
    except ValueError:
        return None

def fastuuid_time(text):
    try:
        return FastUuid(text).int >> 80
    except ValueError:
        return None
"""

NODE_UUIDS = """
const { decodeUuid, isUuid, uuid4, uuid7 } = require("snowmint");
const { randomUUID } = require("node:crypto");
const { v4: napiV4 } = require("@napi-rs/uuid");
const { uuidv7: unikuV7 } = require("uniku/uuid/v7");
const { v7, validate } = require("uuid");
const { uuidv7 } = require("uuidv7");
"""

UUIDS_TO_CHECK = mixed(UUID7S, bad_share=0.1)

UUIDS = [
    Workload(
        "python UUID v7, make text",
        PYTHON_UUIDS,
        "uuid7_string()",
        {
            "fastuuid7": Peer("fastuuid7_text()"),
            "uuid7-rs, secure mode": Peer("str(rs_uuid7(mode='secure'))"),
            "c-uuid-v7, secure mode": Peer("str(c_uuid7(mode='secure'))"),
            "uuid-utils": Peer("str(utils_uuid7())"),
            f"fastuuidv7{WEAK}": Peer("fastuuidv7_text()", None),
            f"c-uuid-v7{WEAK}": Peer("str(c_uuid7())", None),
        },
    ),
    Workload(
        "python UUID v7, make uuid.UUID",
        PYTHON_UUIDS,
        "uuid7()",
        {
            "fastuuid7": Peer("fastuuid7_object()"),
            "uuid7-rs, secure mode": Peer("rs_object(mode='secure')"),
            "uuid-utils": Peer("utils_object()"),
        },
    ),
    Workload(
        "python UUID v4, make text",
        PYTHON_UUIDS,
        "uuid4_string()",
        {"uuid-utils": Peer("str(utils_uuid4())"), "fastuuid": Peer("str(fastuuid_uuid4())")},
    ),
    Workload(
        "python UUID, check and decode",
        PYTHON_UUIDS,
        "our_time(item)",
        {"uuid-utils": Peer("utils_time(item)"), "fastuuid": Peer("fastuuid_time(item)")},
        UUIDS_TO_CHECK,
    ),
    Workload(
        "node UUID v7, make",
        NODE_UUIDS,
        "read(uuid7())",
        {"uniku": Peer("read(unikuV7())"), "uuidv7": Peer("read(uuidv7())"), "uuid": Peer("read(v7())")},
    ),
    Workload(
        "node UUID v4, make",
        NODE_UUIDS,
        "read(uuid4())",
        {"@napi-rs/uuid": Peer("read(napiV4())"), "crypto.randomUUID": Peer("read(randomUUID())")},
    ),
    Workload(
        "node UUID, check and decode",
        NODE_UUIDS,
        "isUuid(item) ? decodeUuid(item).unixMs : null",
        {
            "uniku": Peer("unikuV7.isValid(item) ? unikuV7.timestamp(item) : null"),
            "uuid, with parseInt": Peer("validate(item) ? parseInt(item.slice(0, 8) + item.slice(9, 13), 16) : null"),
        },
        UUIDS_TO_CHECK,
    ),
]

PYTHON_FORMATS = """
from bson import ObjectId
from fastnanoid import generate as fastnanoid
from pynanoid import generate as pynanoid
from snowmint import decode_object_id, decode_ulid, nanoid, object_id, ulid
from ulid import from_string as rs_parse, new as rs_ulid
from ulid_transform import ulid_now, ulid_to_timestamp
"""

# ulid-rs-py gives seconds where the others give milliseconds, and should not be charged for a conversion.
PYTHON_ULID_TIMES = f"""{PYTHON_FORMATS}
def comparable(time):
    return round(time * 1000) if isinstance(time, float) else time
"""

# One ObjectId is made and another is read. Only what is read can be compared.
PYTHON_OBJECT_IDS = f"""{PYTHON_FORMATS}
def comparable(pair):
    return pair[1]
"""

NODE_FORMATS = """
const { decodeObjectId, decodeUlid, nanoid, objectId, ulid } = require("snowmint");
const { ObjectId } = require("bson");
const { nanoid: npmNanoid } = require("nanoid");
const { decodeTime, isValid, monotonicFactory } = require("ulid");
const { nanoid: unikuNanoid } = require("uniku/nanoid");
const { objectid: unikuObjectId } = require("uniku/objectid");
const { ulid: unikuUlid } = require("uniku/ulid");
const npmUlid = monotonicFactory();
"""

ULIDS_TO_CHECK, OBJECT_IDS_TO_CHECK = mixed(ULIDS), mixed(OBJECT_IDS)

OTHER_FORMATS = [
    Workload(
        "python ULID, make",
        PYTHON_FORMATS,
        "ulid()",
        {"ulid-rs-py": Peer("rs_ulid().str()"), f"ulid-transform{WEAK}": Peer("ulid_now()", None)},
    ),
    Workload(
        "python ULID, check and decode",
        PYTHON_ULID_TIMES,
        "decode_ulid(item).unix_ms",
        {
            "ulid-rs-py": Peer("rs_parse(item).timestamp()"),
            "ulid-transform, unchecked": Peer("ulid_to_timestamp(item)", None),
        },
        ULIDS_TO_CHECK,
    ),
    Workload(
        "node ULID, make",
        NODE_FORMATS,
        "read(ulid())",
        {"ulid": Peer("read(npmUlid())"), "uniku": Peer("read(unikuUlid())")},
    ),
    Workload(
        "node ULID, check and decode",
        NODE_FORMATS,
        "decodeUlid(item).unixMs",
        {
            "ulid": Peer("isValid(item) ? decodeTime(item) : null"),
            "uniku": Peer("unikuUlid.isValid(item) ? unikuUlid.timestamp(item) : null"),
        },
        ULIDS_TO_CHECK,
    ),
    Workload(
        "python ObjectId, make, check and decode",
        PYTHON_OBJECT_IDS,
        "(object_id(), decode_object_id(item).time)",
        {"pymongo": Peer("(str(ObjectId()), ObjectId(item).generation_time)")},
        OBJECT_IDS_TO_CHECK,
    ),
    Workload(
        "node ObjectId, make",
        NODE_FORMATS,
        "read(objectId())",
        {"bson": Peer("read(new ObjectId().toHexString())"), "uniku": Peer("read(unikuObjectId())")},
    ),
    Workload(
        "node ObjectId, check and decode",
        NODE_FORMATS,
        "decodeObjectId(item).unixMs",
        {"bson": Peer("new ObjectId(item).getTimestamp().getTime()"), "uniku": Peer("unikuObjectId.timestamp(item)")},
        OBJECT_IDS_TO_CHECK,
    ),
    Workload(
        "python Nano ID, make",
        PYTHON_FORMATS,
        "nanoid()",
        {"pynanoid": Peer("pynanoid()"), "fastnanoid": Peer("fastnanoid()")},
    ),
    Workload(
        "node Nano ID, make",
        NODE_FORMATS,
        "read(nanoid())",
        {"nanoid": Peer("read(npmNanoid())"), "uniku": Peer("read(unikuNanoid())")},
    ),
]

PUBLIC_IDS = Workload(
    "python public ID, encode and decode",
    "from snowmint import IdCodec; from sqids import Sqids; orders, sqids = IdCodec('ord', 'k' * 32), Sqids()",
    "orders.decode(orders.encode(item))",
    {"sqids": Peer("sqids.decode(sqids.encode([item]))[0]", 50)},
    TWEETS,
    convert="int(item)",
)

WORKLOADS = [*SNOWFLAKES, *UUIDS, *OTHER_FORMATS, *columns.WORKLOADS, PUBLIC_IDS]
