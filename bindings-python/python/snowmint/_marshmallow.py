"""The field that marshmallow-sqlalchemy gets for a SnowflakeType. Its Integer would dump a number and load a float."""

from typing import Any

from marshmallow import ValidationError, fields
from marshmallow_sqlalchemy import ModelConverter

from . import SnowmintError, format_id


class _IdField(fields.String):  # type: ignore[misc]
    def _deserialize(self, value: Any, *_: Any, **__: Any) -> int:
        try:
            return int(format_id(value, "decimal"))
        except SnowmintError as error:
            raise ValidationError(str(error)) from error


def send_as_text(column_type: type) -> None:
    ModelConverter.SQLA_TYPE_MAPPING[column_type] = _IdField
