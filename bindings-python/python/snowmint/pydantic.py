"""Pydantic types for Snowflake IDs and for public IDs."""

import sys
from dataclasses import KW_ONLY, dataclass
from importlib import import_module
from typing import Annotated, Any, TypeAlias
from uuid import UUID

from pydantic import BeforeValidator, GetCoreSchemaHandler, PlainSerializer, WithJsonSchema
from pydantic_core import CoreSchema, PydanticCustomError, core_schema

from . import IdCodec, SnowmintError, format_id
from ._public_ids import key_of, pattern

__all__ = ["PublicId", "SnowflakeId"]


def _text(value: Any) -> str:
    return format_id(value, "decimal")


def _validated(value: Any) -> int:
    try:
        return int(_text(value))
    except SnowmintError as error:
        raise PydanticCustomError(error.code, str(error)) from error


def _serialized(value: Any, as_int: core_schema.SerializerFunctionWrapHandler, info: Any) -> Any:
    # Django Ninja dumps a response in Python mode, with this context, and then writes the JSON itself.
    for_ninja = isinstance(info.context, dict) and info.context.keys() >= {"request", "response_status"}
    return _text(value) if for_ninja else as_int(value)


@dataclass(frozen=True)
class _Snowflake:
    """Makes the int text for Django Ninja, and marks its field for SQLModel."""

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


@dataclass(frozen=True)
class PublicId:
    """Makes a field a public ID in requests, in JSON and in JSON Schema, and the table's key in Python.

    For example: `OrderId = Annotated[int, PublicId(orders)]`.
    """

    codec: IdCodec[Any]
    _: KW_ONLY
    from_key: bool = False
    """Also take an int, as a response's model must. Never set it for a request, where anyone could then count rows."""

    def __get_pydantic_core_schema__(self, source: Any, handler: GetCoreSchemaHandler) -> CoreSchema:
        text = core_schema.str_schema(pattern=f"^{pattern(self.codec)}$")
        serializer = core_schema.plain_serializer_function_ser_schema(self._text, return_schema=text, when_used="json")
        return core_schema.no_info_plain_validator_function(
            self._key, json_schema_input_schema=text, serialization=serializer
        )

    def _text(self, key: Any) -> str:
        return self.codec.encode(key)

    def _key(self, value: Any) -> Any:
        # FastAPI validates a body once it is parsed, so an int may be a client's. A UUID object can't be.
        is_key = isinstance(value, UUID) or (self.from_key and not isinstance(value, str))
        try:
            return key_of(self.codec, self.codec.encode(value) if is_key else value)
        except SnowmintError as error:
            raise PydanticCustomError(error.code, str(error)) from error
