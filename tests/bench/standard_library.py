"""The rows for every other single call, each beside the way to do the same with the standard library alone."""

from calls import READ
from race import Race

PYTHON = """
import datetime as dt, re, secrets, uuid
from snowmint import *
layout, id, ms, data = Layout("discord"), 175928847299117063, 1462015105796, bytes(range(16))
text, hex_text, decoded, moment = str(id), f"{id:016x}", layout.decode(id), to_datetime(ms, "ms")
an_uuid, an_ulid, a_typeid, plain = uuid7_string(), ulid(), typeid("user"), IdCodec.plain("user")
EPOCH, MS, fields = layout.epoch, dt.timedelta(milliseconds=1), {"worker": 1, "process": 0, "sequence": 7}
BASE32 = str.maketrans("0123456789ABCDEFGHJKMNPQRSTVWXYZ", "0123456789abcdefghijklmnopqrstuv")
"""

# Each row's name, snowmint's call, and the standard library's way.
PYTHON_CALLS = [
    ("uuid1", "uuid1()", "uuid.uuid1()"),
    ("uuid3", "uuid3(NAMESPACE_DNS, 'example.com')", "uuid.uuid3(NAMESPACE_DNS, 'example.com')"),
    ("uuid8", "uuid8(data)", "uuid.UUID(bytes=data)"),
    ("is_uuid", "is_uuid(an_uuid)", "uuid.UUID(an_uuid)"),
    ("decode_uuid, its version", "decode_uuid(an_uuid).version", "uuid.UUID(an_uuid).version"),
    ("decode_ulid", "decode_ulid(an_ulid).unix_ms", "int(an_ulid[:10].translate(BASE32), 32)"),
    ("decode_typeid", "decode_typeid(a_typeid).unix_ms", "int(a_typeid[-26:-16].upper().translate(BASE32), 32)"),
    ("nanoid of 32", "nanoid(32)", "secrets.token_urlsafe(24)"),
    ("format_id", "format_id(id, 'hex')", "f'{id:016x}'"),
    ("parse_id", "parse_id(text)", "int(text)"),
    ("parse_id of hex", "parse_id(hex_text, 'hex')", "int(hex_text, 16)"),
    ("is_valid", "layout.is_valid(text)", "text.isdigit() and int(text) < 2**64"),
    ("Decoded.time", "decoded.time", "dt.datetime.fromtimestamp(ms / 1000, dt.UTC)"),
    ("to_datetime", "to_datetime(ms, 'ms')", "dt.datetime.fromtimestamp(ms / 1000, dt.UTC)"),
    (
        "compose",
        "layout.compose(moment, fields)",
        "(moment - EPOCH) // MS << 22 | fields['worker'] << 17 | fields['process'] << 12 | fields['sequence']",
    ),
    ("bounds", "layout.bounds(moment, moment)", "((moment - EPOCH) // MS << 22, (moment - EPOCH) // MS << 22)"),
]

NODE = f"""{READ}
const crypto = require("node:crypto");
const {{ Layout, decodeUlid, formatId, isUuid, nanoid, parseId, toDate }} = require("snowmint");
const {{ ulid, uuid1, uuid3, uuid7 }} = require("snowmint");
const many = (make) => Array.from({{ length: 1024 }}, (_, index) => make(index));
const layout = new Layout("discord"), EPOCH = 1420070400000;
const ids = many((index) => 1056191128120082432n + BigInt(index) * 987654321987n);
const [texts, uuids, ulids, dates] = [ids.map(String), many(() => uuid7()), many(() => ulid()), many(() => new Date())];
const UUID = /^[0-9a-f]{{8}}(-[0-9a-f]{{4}}){{3}}-[0-9a-f]{{12}}$/i, DIGITS = /^\\d{{1,20}}$/;
const BASE32 = "0123456789ABCDEFGHJKMNPQRSTVWXYZ", fields = {{ worker: 1, process: 0, sequence: 7 }};
const floor = (date) => BigInt(date.getTime() - EPOCH) << 22n;
"""

NODE_CALLS = [
    ("uuid1", "read(uuid1())", "read(crypto.randomUUID())"),
    (
        "uuid3",
        "read(uuid3('dns', 'example.com'))",
        "read(crypto.createHash('md5').update('example.com').digest('hex'))",
    ),
    ("isUuid", "isUuid(uuids[call & 1023])", "UUID.test(uuids[call & 1023])"),
    (
        "decodeUlid",
        "decodeUlid(ulids[call & 1023]).unixMs",
        "[...ulids[call & 1023].slice(0, 10)].reduce((ms, digit) => ms * 32 + BASE32.indexOf(digit), 0)",
    ),
    ("nanoid of 32", "read(nanoid(32))", "read(crypto.randomBytes(24).toString('base64url'))"),
    ("formatId", "read(formatId(ids[call & 1023], 'hex'))", "read(ids[call & 1023].toString(16).padStart(16, '0'))"),
    ("parseId", "parseId(texts[call & 1023])", "BigInt(texts[call & 1023])"),
    (
        "isValid",
        "layout.isValid(texts[call & 1023])",
        "DIGITS.test(texts[call & 1023]) && BigInt(texts[call & 1023]) < 2n ** 64n",
    ),
    ("toDate", "toDate(1.7e12 + call, 'ms')", "new Date(1.7e12 + call)"),
    (
        "compose",
        "layout.compose(dates[call & 1023], fields)",
        "floor(dates[call & 1023]) | BigInt(fields.worker << 17 | fields.process << 12 | fields.sequence)",
    ),
    ("bounds", "layout.bounds(dates[0], dates[call & 1023])", "[floor(dates[0]), floor(dates[call & 1023])]"),
]

ROWS = [
    Race(f"{runtime} {name}", setup, ours, {"the standard library": theirs}, 1, charted=False, seconds=0.6)
    for runtime, setup, calls in [("python", PYTHON, PYTHON_CALLS), ("node", NODE, NODE_CALLS)]
    for name, ours, theirs in calls
]
