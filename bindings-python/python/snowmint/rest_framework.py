"""Fields for the Django REST framework."""

from typing import Any

from rest_framework import serializers

from . import IdCodec, SnowmintError
from ._public_ids import key_of

__all__ = ["PublicIdField", "PublicIdRelatedField"]


class PublicIdField(serializers.CharField):
    """A table's key as its public ID. A bad ID is a validation error, and so gives 400."""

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


class PublicIdRelatedField(serializers.PrimaryKeyRelatedField):  # type: ignore[type-arg]
    """A relation as the public ID of the row that it leads to."""

    # The stock message names the missing row by its key.
    default_error_messages = {"does_not_exist": "No object has this ID."}

    def __init__(self, codec: IdCodec[Any], **kwargs: Any) -> None:
        super().__init__(pk_field=PublicIdField(codec), **kwargs)
