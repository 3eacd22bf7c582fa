"""A Pydantic type for Snowflake IDs."""

from typing import Annotated, Any, TypeAlias

from pydantic import BeforeValidator, PlainSerializer, WithJsonSchema
from pydantic_core import PydanticCustomError

from . import SnowmintError, format_id

__all__ = ["SnowflakeId"]


def _text(value: Any) -> str:
    return format_id(value, "decimal")


def _validated(value: Any) -> int:
    try:
        return int(_text(value))
    except SnowmintError as error:
        raise PydanticCustomError(error.code, str(error)) from error


SnowflakeId: TypeAlias = Annotated[
    int,
    BeforeValidator(_validated),
    PlainSerializer(_text, when_used="json"),
    # Text in requests too: a client generated from "integer" would round the ID before sending it.
    WithJsonSchema({"type": "string", "pattern": "^[0-9]{1,20}$", "examples": ["175928847299117063"]}),
]
"""Takes an int or decimal text, and refuses a float. It is an int in Python, and text in JSON and in JSON Schema."""
