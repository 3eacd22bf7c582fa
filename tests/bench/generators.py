"""The generators that are timed and put through faults, each made with its documented defaults."""

from typing import NamedTuple


class Generator(NamedTuple):
    setup: str
    next: str


PYTHON = {
    "snowmint": Generator(
        "from snowmint import IdGenerator; ids = IdGenerator('standard', {'worker': 1})", "ids.next()"
    ),
    "snowflake-id": Generator("from snowflake import SnowflakeGenerator; plain = SnowflakeGenerator(1)", "next(plain)"),
    "snowflake-id-toolkit": Generator(
        "from snowflake_id_toolkit import TwitterSnowflakeIDGenerator; toolkit = TwitterSnowflakeIDGenerator(1)",
        "toolkit.generate_next_id()",
    ),
    "flakeid": Generator(
        "import flakeid; flake = flakeid.make_generator(flakeid.PRESET_TWITTER, datacenter_id=0, machine_id=1)",
        "flake.next_id()",
    ),
    "kitx-snowflake": Generator("from kitx_snowflake import fn_snowflake", "fn_snowflake()"),
    # One machine ID gives 256 IDs in 10 ms. With 160 it has the others' 4,096 a millisecond, and need not sleep.
    "sonyflake-turbo": Generator(
        "from sonyflake_turbo import SonyFlake; turbo = SonyFlake(*range(1, 161))", "next(turbo)"
    ),
}

NODE = {
    "snowmint": Generator(
        "const ids = new (require('snowmint').IdGenerator)('standard', { worker: 1 });", "ids.next()"
    ),
    "snowflake-uuid": Generator("const worker = new (require('snowflake-uuid').Worker)(0, 1);", "worker.nextId()"),
    "@sapphire/snowflake": Generator(
        "const sapphire = new (require('@sapphire/snowflake').Snowflake)(1767225600000n);", "sapphire.generate()"
    ),
}

# Marks a peer whose randomness is not cryptographic.
WEAK = " †"

# These take no worker, and give text.
PYTHON_TEXTS = {
    "snowmint uuid7": Generator("from snowmint import uuid7_string", "uuid7_string()"),
    "fastuuid7": Generator("from fastuuid7 import uuid7_str", "uuid7_str()"),
    "uuid-utils": Generator("from uuid_utils import uuid7", "str(uuid7())"),
    f"fastuuidv7{WEAK}": Generator("from fastuuidv7 import uuid7_str", "uuid7_str()"),
    f"c-uuid-v7{WEAK}": Generator("from c_uuid_v7 import uuid7", "str(uuid7())"),
    f"uuid7-rs{WEAK}": Generator("from uuid7_rs import uuid7", "str(uuid7())"),
    "snowmint ulid": Generator("from snowmint import ulid", "ulid()"),
    "ulid-rs-py": Generator("from ulid import new", "new().str()"),
    f"ulid-transform{WEAK}": Generator("from ulid_transform import ulid_now", "ulid_now()"),
}

NODE_TEXTS = {
    "snowmint uuid7": Generator("const { uuid7 } = require('snowmint');", "uuid7()"),
    "uuidv7": Generator("const { uuidv7 } = require('uuidv7');", "uuidv7()"),
    "uniku uuid7": Generator("const { uuidv7 } = require('uniku/uuid/v7');", "uuidv7()"),
    "@napi-rs/uuid": Generator("const { v4 } = require('@napi-rs/uuid');", "v4()"),
    "snowmint ulid": Generator("const { ulid } = require('snowmint');", "ulid()"),
    "ulid": Generator("const ulid = require('ulid').monotonicFactory();", "ulid()"),
    "uniku ulid": Generator("const { ulid } = require('uniku/ulid');", "ulid()"),
}

RUNTIMES = {"python": PYTHON | PYTHON_TEXTS, "node": NODE | NODE_TEXTS}
