"""Pydantic types for Snowflake IDs and for public IDs."""

import sys
from dataclasses import KW_ONLY, dataclass
from functools import cached_property
from importlib import import_module
from typing import Annotated, Any, TypeAlias
from uuid import UUID

from pydantic import BeforeValidator, GetCoreSchemaHandler, GetJsonSchemaHandler, PlainSerializer, WithJsonSchema
from pydantic_core import CoreSchema, PydanticCustomError, SchemaSerializer, core_schema

from . import IdCodec, SnowmintError, format_id
from ._errors import InputError
from ._public_ids import key_of, pattern

__all__ = ["PublicId", "SnowflakeId"]


def _text(value: Any) -> str:
    return format_id(value, "decimal")


def _validated(value: Any) -> int:
    try:
        return int(_text(value))
    except SnowmintError as error:
        raise PydanticCustomError(error.code, str(error)) from error


def _is_for_json(info: Any) -> bool:
    # Django Ninja dumps a response in Python mode, with this context, and then writes the JSON itself.
    for_ninja = isinstance(info.context, dict) and info.context.keys() >= {"request", "response_status"}
    return for_ninja or bool(info.mode_is_json())


def _serialized(value: Any, as_int: core_schema.SerializerFunctionWrapHandler, info: Any) -> Any:
    return _text(value) if _is_for_json(info) else as_int(value)


@dataclass(frozen=True)
class _Snowflake:
    """Makes the int text for Django Ninja, and marks its field for SQLModel."""

    marks_snowflake_id = True

    def __get_pydantic_core_schema__(self, source: Any, handler: GetCoreSchemaHandler) -> CoreSchema:
        # SQLModel picks a column by the bare `int`, and has no hook for a type to ask for more than 32 bits.
        if "sqlmodel" in sys.modules:
            import_module("._sqlmodel", __package__)
        serializer = core_schema.wrap_serializer_function_ser_schema(
            _serialized, schema=core_schema.int_schema(), info_arg=True
        )
        return {**handler(source), "serialization": serializer}


SnowflakeId: TypeAlias = Annotated[
    int,
    _Snowflake(),
    BeforeValidator(_validated),
    PlainSerializer(_text, when_used="json"),
    # Text in requests too: a client generated from "integer" would round the ID before sending it.
    WithJsonSchema({"type": "string", "pattern": "^[0-9]{1,20}$", "examples": ["175928847299117063"]}),
]
"""Takes an int or decimal text, and refuses a float. It is an int in Python, and text in JSON and in JSON Schema."""


class _PublicKey:
    """A key in a response's model. A pickle of it holds the plain key, and so no codec."""

    def __deepcopy__(self, memo: Any) -> Any:
        return self


class _PublicInt(_PublicKey, int):
    def __reduce__(self) -> Any:
        return int, (int(self),)


class _PublicUuid(_PublicKey, UUID):
    def __reduce__(self) -> Any:
        return UUID, (self.hex,)


@dataclass(frozen=True)
class PublicId:
    """Makes a field a public ID in requests, in JSON and in JSON Schema, and the table's key in Python.

    For example: `OrderId = Annotated[int, PublicId(orders)]`.
    """

    codec: IdCodec[Any]
    _: KW_ONLY
    from_key: bool = False
    """For a response: it takes an int, and every dump has the public ID. In a request, anyone could then count rows."""

    def __post_init__(self) -> None:
        # The text "false" would otherwise turn it on.
        if not isinstance(self.from_key, bool):
            raise InputError("invalid_option", f"`from_key` is {self.from_key!r}, but must be True or False")

    def __get_pydantic_core_schema__(self, source: Any, handler: GetCoreSchemaHandler) -> CoreSchema:
        serializer = core_schema.plain_serializer_function_ser_schema(self._serialized, info_arg=True)
        key = handler(source)
        if self.from_key:
            key = core_schema.no_info_after_validator_function(self._marked, key)
        return core_schema.no_info_before_validator_function(self._key, key, serialization=serializer)

    def __get_pydantic_json_schema__(self, schema: CoreSchema, handler: GetJsonSchemaHandler) -> dict[str, Any]:
        text = {"type": "string", "pattern": f"^{pattern(self.codec)}$"}
        null = {"type": "null"}
        return {"anyOf": [text, null]} if null in handler(schema["schema"]).get("anyOf", []) else text

    def _serialized(self, key: Any, info: Any) -> Any:
        return self.codec.encode(key) if key is not None and (self.from_key or _is_for_json(info)) else key

    def _marked(self, key: Any) -> Any:
        if key is None:
            return None
        marked: Any = _PublicUuid(int=key.int) if isinstance(key, UUID) else _PublicInt(key)
        # `serialize_as_any` and fields of the type Any ignore a field's serializer, and ask the value for its own.
        vars(marked)["__pydantic_serializer__"] = self._serializer
        return marked

    @cached_property
    def _serializer(self) -> SchemaSerializer:
        encode = core_schema.plain_serializer_function_ser_schema(self.codec.encode)
        return SchemaSerializer(core_schema.any_schema(serialization=encode))

    def _key(self, value: Any) -> Any:
        if value is None:
            return None
        # FastAPI validates a body once it is parsed, so an int may be a client's. A UUID object can't be.
        is_key = isinstance(value, UUID) or (self.from_key and not isinstance(value, str))
        try:
            return key_of(self.codec, self.codec.encode(value) if is_key else value)
        except SnowmintError as error:
            raise PydanticCustomError(error.code, str(error)) from error
