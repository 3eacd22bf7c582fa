"""Fields for the Django REST framework."""

from typing import Any

from rest_framework import serializers

from . import IdCodec, SnowmintError
from ._public_ids import key_of

__all__ = ["PublicIdField"]


class PublicIdField(serializers.CharField):
    """A table's key as its public ID. A bad ID is a validation error, and so gives 400.

    For a relation, pass it as `pk_field` to `PrimaryKeyRelatedField`.
    """

    def __init__(self, codec: IdCodec[Any], **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.codec = codec

    def to_internal_value(self, data: Any) -> Any:
        try:
            return key_of(self.codec, data)
        except SnowmintError as error:
            raise serializers.ValidationError(str(error), code=error.code) from error

    def to_representation(self, value: Any) -> str:
        return self.codec.encode(value)
