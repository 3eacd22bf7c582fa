"""What each form of input costs, over the usual form, in the calls that run once for each ID."""

from collections.abc import Iterator
from typing import NamedTuple

from race import Side, duration, race, times
from samples import MESSAGES, OBJECT_IDS, TIMES, TYPEIDS, ULIDS, UUID7S, spoilt

HEADINGS = ["call", "input", "usual", "this", "ratio", "result"]
# No valid input, and no plain "no" from a validator, should cost more than this many times the usual input.
LIMIT = 3
SECONDS = 0.4

PYTHON = """
import datetime, uuid
import bson
from snowmint import *
layout, orders, users = Layout("discord"), IdCodec("ord", "k" * 32), IdCodec("usr", "k" * 32, kind="uuid")
"""

JAVASCRIPT = """
const { IdCodec, Layout, decodeObjectId, decodeTypeid, decodeUlid, decodeUuid, formatId } = require("PACKAGE");
const { isUuid, nanoid, objectId, parseId, typeid, ulid, uuid7 } = require("PACKAGE");
const bson = require("bson");
const layout = new Layout("discord");
const [orders, users] = [new IdCodec("ord", "k".repeat(32)), new IdCodec("usr", "k".repeat(32), { kind: "uuid" })];
const fourParts = ({ id, version, variant, unixMs }) => [id, version, variant, unixMs];
"""

SETUPS = {
    "python": PYTHON,
    "node": JAVASCRIPT.replace("PACKAGE", "snowmint"),
    "wasm": JAVASCRIPT.replace("PACKAGE", "snowmint-wasm"),
}


class Code(NamedTuple):
    """The same thing in both languages. It is None in one that lacks it."""

    python: str | None
    javascript: str | None

    def of(self, runtime: str) -> str | None:
        return self.python if runtime == "python" else self.javascript


def both(code: str) -> Code:
    return Code(code, code)


class Form(NamedTuple):
    items: list[str]
    convert: Code = both("item")
    # The expression, if this form has other arguments than the usual one, or reads more of the result.
    expression: Code | None = None


class Cost(NamedTuple):
    call: str
    form: str
    usual_ns: float
    ns: float

    @property
    def ratio(self) -> float:
        return self.ns / self.usual_ns

    def cells(self) -> list[str]:
        verdict = "met" if self.ratio <= LIMIT else "MISSED"
        return [self.call, self.form, duration(self.usual_ns), duration(self.ns), times(self.ratio), verdict]


class Call(NamedTuple):
    runtime: str
    name: str
    # The first is the usual one.
    sides: dict[str, Side]

    def measure(self) -> list[Cost]:
        usual_ns, *others = race(self.runtime, SETUPS[self.runtime], list(self.sides.values()), SECONDS)
        return [Cost(self.name, form, usual_ns, ns) for form, ns in zip(list(self.sides)[1:], others, strict=True)]


def in_each_binding(usual: Code, forms: dict[str, Form]) -> Iterator[Call]:
    for runtime in SETUPS:
        sides = {}
        for name, form in forms.items():
            expression, convert = (form.expression or usual).of(runtime), form.convert.of(runtime)
            if expression and convert:
                sides[name] = Side(expression, form.items, convert)
        function = usual.of(runtime).removeprefix("read(").partition("(")[0]
        yield Call(runtime, f"{runtime} {function}", sides)


def each(template: str, texts: list[str]) -> list[str]:
    return [template.format(text) for text in texts]


def other_case(texts: list[str]) -> Form:
    return Form([text.swapcase() for text in texts])


def called(python: str | None, javascript: str | None) -> Form:
    """A form that differs in its arguments, and takes no ID."""
    return Form(MESSAGES, expression=Code(python, javascript))


def refused(texts: list[str]) -> dict[str, Form]:
    return {
        "bad texts": Form([spoilt(text) for text in texts]),
        '"abc"': Form(["abc"] * len(texts)),
        "spaces around": Form(each(" {} ", texts)),
        "text beyond ASCII": Form([f"{text[:-1]}é" for text in texts]),
        "nothing": Form(texts, Code("None", "null")),
        "an object": Form(texts, Code("{'id': item}", "{ id: item }")),
        "a fraction": Form(texts, both("1.5")),
    }


BYTES = Code("bytes.fromhex(item)", "Buffer.from(item, 'hex')")
INTEGER = Code("int(item)", "BigInt(item)")
UUID_OBJECT = Code("uuid.UUID(item)", "new bson.UUID(item)")
UNHYPHENATED = [text.replace("-", "") for text in UUID7S]

SNOWFLAKE_FORMS = {
    "text": Form(MESSAGES),
    "an int or a bigint": Form(MESSAGES, INTEGER),
    "a number": Form([text[:15] for text in MESSAGES], Code(None, "Number(item)")),
    "leading zeros": Form([text.zfill(20) for text in MESSAGES]),
    "bson's 64-bit integer": Form(MESSAGES, Code("bson.Int64(item)", "bson.Long.fromString(item)")),
}
UUID_FORMS = {
    "lower case": Form(UUID7S),
    "upper case": other_case(UUID7S),
    "no hyphens": Form(UNHYPHENATED),
    "braces": Form(each("{{{}}}", UUID7S)),
    "a URN": Form(each("urn:uuid:{}", UUID7S)),
    "bytes": Form(UNHYPHENATED, BYTES),
    "a UUID object": Form(UUID7S, UUID_OBJECT),
}
PADDED_SNOWFLAKES = {"spaces around": Form(each(" {} ", MESSAGES))}
PUBLIC_ID = both("orders.encode(item)")


def with_times(python: str, javascript: str) -> dict[str, Form]:
    expression = Code(f"{python}(item)", f"read({javascript}(item))")
    return {
        "no time": Form(TIMES),
        "a time": Form(TIMES, Code("datetime.datetime.fromisoformat(item)", "new Date(item)"), expression),
        "a time as text": Form(TIMES, expression=expression),
    }


def encodings(python: str, javascript: str, convert: Code) -> dict[str, Form]:
    """A form for each encoding but decimal. In the code, {} stands for the encoding's name."""
    return {
        name: Form(
            MESSAGES,
            Code(*(code.format(name) for code in convert)),
            Code(python.format(name), javascript.format(name)),
        )
        for name in ["hex", "crockford32", "base62", "base32-sortable"]
    }


FORMS_BY_CALL = {
    Code("layout.is_valid(item)", "layout.isValid(item)"): SNOWFLAKE_FORMS | refused(MESSAGES),
    Code("layout.decode(item).unix_ms", "layout.decode(item).unixMs"): SNOWFLAKE_FORMS | PADDED_SNOWFLAKES,
    Code("layout.unix_ms(item)", "layout.unixMs(item)"): {
        **SNOWFLAKE_FORMS,
        **PADDED_SNOWFLAKES,
        "a rounded ID": Form(
            MESSAGES,
            Code("float(item)", "Number(item)"),
            Code("layout.unix_ms(item, allow_rounded=True)", "layout.unixMs(item, { allowRounded: true })"),
        ),
    },
    Code("parse_id(item)", "parseId(item)"): {
        "decimal": Form(MESSAGES),
        **PADDED_SNOWFLAKES,
        **encodings(
            "parse_id(item, '{}')", "parseId(item, '{}')", Code("format_id(item, '{}')", "formatId(item, '{}')")
        ),
        "hex in upper case": Form(
            [f"{int(text):016X}" for text in MESSAGES], expression=Code("parse_id(item, 'hex')", "parseId(item, 'hex')")
        ),
    },
    Code("format_id(item, 'hex')", "read(formatId(item, 'hex'))"): {
        **encodings("format_id(item, '{}')", "read(formatId(item, '{}'))", INTEGER),
        **{name: SNOWFLAKE_FORMS[name] for name in ["text", "a number"]},
    },
    Code("is_uuid(item)", "isUuid(item)"): UUID_FORMS | refused(UUID7S),
    Code("decode_uuid(item).unix_ms", "decodeUuid(item).unixMs"): {
        **UUID_FORMS,
        "spaces around": Form(each(" {} ", UUID7S)),
        "version 1": Form([f"{text[:14]}1{text[15:]}" for text in UUID7S]),
        "version 4": Form([f"{text[:14]}4{text[15:]}" for text in UUID7S]),
        "four attributes read": Form(
            UUID7S,
            expression=Code(
                "((found := decode_uuid(item)).id, found.version, found.variant, found.unix_ms)",
                "fourParts(decodeUuid(item))",
            ),
        ),
    },
    Code("decode_ulid(item).unix_ms", "decodeUlid(item).unixMs"): {
        "upper case": Form(ULIDS),
        "lower case": other_case(ULIDS),
        "spaces around": Form(each(" {} ", ULIDS)),
        "a UUID as text": Form(UUID7S),
        **{name: UUID_FORMS[name] for name in ["bytes", "a UUID object"]},
    },
    Code("decode_typeid(item).unix_ms", "decodeTypeid(item).unixMs"): {
        "a short prefix": Form(each("user_{}", TYPEIDS)),
        "a long prefix": Form(each("customer_payment_method_{}", TYPEIDS)),
        "no prefix": Form(TYPEIDS),
    },
    Code("decode_object_id(item).unix_ms", "decodeObjectId(item).unixMs"): {
        "lower case": Form(OBJECT_IDS),
        "upper case": other_case(OBJECT_IDS),
        "spaces around": Form(each(" {} ", OBJECT_IDS)),
        "bytes": Form(OBJECT_IDS, BYTES),
        "bson's ObjectId": Form(OBJECT_IDS, Code("bson.ObjectId(item)", "new bson.ObjectId(item)")),
        "legacy": Form(
            OBJECT_IDS,
            expression=Code("decode_object_id(item, legacy=True).pid", "decodeObjectId(item, { legacy: true }).pid"),
        ),
    },
    Code("orders.encode(item)", "read(orders.encode(item))"): {
        name: SNOWFLAKE_FORMS[name] for name in ["an int or a bigint", "text", "a number"]
    },
    Code("users.encode(item)", "read(users.encode(item))"): UUID_FORMS,
    both("orders.decode(item)"): {
        "an integer's": Form(MESSAGES, PUBLIC_ID),
        "a UUID's": Form(UUID7S, both("users.encode(item)"), both("users.decode(item)")),
    },
    Code("orders.is_valid(item)", "orders.isValid(item)"): {
        "a public ID": Form(MESSAGES, PUBLIC_ID),
        "a forged one": Form(each("ord_{}", TYPEIDS)),
        "another prefix": Form(each("usr_{}", TYPEIDS)),
        **refused(each("ord_{}", TYPEIDS)),
    },
    Code("uuid7()", "read(uuid7())"): with_times("uuid7", "uuid7"),
    Code("ulid()", "read(ulid())"): with_times("ulid", "ulid"),
    Code("typeid('user')", "read(typeid('user'))"): {
        "a short prefix": Form(MESSAGES),
        "a long prefix": called("typeid('customer_payment_method')", "read(typeid('customer_payment_method'))"),
        "no prefix": called("typeid()", "read(typeid())"),
    },
    Code("object_id()", "read(objectId())"): {
        "no options": Form(MESSAGES),
        "legacy": called("object_id(legacy=True)", "read(objectId({ legacy: true }))"),
    },
    Code("nanoid()", "read(nanoid())"): {
        "no arguments": Form(MESSAGES),
        "10 characters": called("nanoid(10)", "read(nanoid(10))"),
        "32 characters": called("nanoid(32)", "read(nanoid(32))"),
        "hex digits": called("nanoid(21, '0123456789abcdef')", "read(nanoid(21, '0123456789abcdef'))"),
        "decimal digits": called("nanoid(12, '0123456789')", "read(nanoid(12, '0123456789'))"),
        "options by name": called("nanoid(size=10)", "read(nanoid({ size: 10 }))"),
    },
}

CALLS = [call for usual, forms in FORMS_BY_CALL.items() for call in in_each_binding(usual, forms)]
