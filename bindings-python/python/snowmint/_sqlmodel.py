"""Once imported, gives SQLModel's SnowflakeId fields, and the foreign keys to them, a SnowflakeType column."""

from contextlib import suppress
from typing import Any, get_args

from sqlalchemy import Column, Integer, event
from sqlalchemy.exc import NoReferenceError
from sqlmodel import SQLModel

from .sqlalchemy import SnowflakeType


def _is_marked(annotation: Any) -> bool:
    return hasattr(type(annotation), "marks_snowflake_id") or any(map(_is_marked, get_args(annotation)))


def _refers_to_ids(column: Column[Any]) -> bool:
    # A table that is yet to be defined is met on a later pass.
    with suppress(NoReferenceError):
        return any(isinstance(key.column.type, SnowflakeType) for key in column.foreign_keys)
    return False


@event.listens_for(SQLModel, "instrument_class", propagate=True)
def _widen(mapper: Any, model: type[SQLModel]) -> None:
    for name, field in model.model_fields.items():
        column = vars(model).get(name)
        is_narrow = isinstance(column, Column) and type(column.type) is Integer
        if column is not None and is_narrow and any(map(_is_marked, [field.annotation, *field.metadata])):
            column.type = SnowflakeType()
            if column.default is not None and column.autoincrement == "auto":
                column.autoincrement = False

    columns = [key.parent for table in model.metadata.tables.values() for key in table.foreign_keys]
    while narrow := [column for column in columns if type(column.type) is Integer and _refers_to_ids(column)]:
        for column in narrow:
            column.type = SnowflakeType()
            # A model that was defined earlier has already cached how its column compares.
            column._reset_memoizations()
