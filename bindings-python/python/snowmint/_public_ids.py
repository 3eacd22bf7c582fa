"""What the frameworks' types for public IDs share."""

from typing import Any, TypeVar
from uuid import UUID

from ._errors import InputError
from ._snowmint import IdCodec

Key = TypeVar("Key", int, UUID)


def pattern(codec: IdCodec[Any]) -> str:
    """A regular expression that every text of the codec matches."""
    example = codec.encode(0 if codec.kind == "int" else UUID(int=0))
    return f"{codec.prefix}_[0-9a-hjkmnp-tv-z]{{{len(example) - len(codec.prefix) - 1}}}"


def key_of(codec: IdCodec[Key], text: Any) -> Key:
    """Decodes text from a request. An integer that no BIGINT holds is refused, since a driver would fail on it."""
    key = codec.decode(text)
    if isinstance(key, int) and key >= 2**63:
        raise InputError("invalid_id", f"this is not a valid {codec.prefix}_ ID")
    return key
