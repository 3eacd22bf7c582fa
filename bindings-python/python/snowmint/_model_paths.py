"""Which of a Django model's attributes hold Snowflake IDs."""

from collections.abc import Iterable
from typing import Any

from django.core.exceptions import FieldDoesNotExist

from .django import SnowflakeField


def _attribute(model: Any, name: str) -> Any:
    if name == "pk":
        return model._meta.pk
    try:
        return model._meta.get_field(name)
    except FieldDoesNotExist:
        return next((each for each in model._meta.related_objects if each.get_accessor_name() == name), None)


def holds_ids(start: Any, path: Iterable[str] = ()) -> bool:
    """Whether a field, or the end of a path from a model, is a SnowflakeField or a relation to one."""
    field = model = start
    for name in path:
        if model is None or (field := _attribute(model, name)) is None:
            return False
        model = field.related_model
    while field.related_model is not None:
        is_foreign_key = field.concrete and not field.many_to_many
        field = field.target_field if is_foreign_key else field.related_model._meta.pk
    return isinstance(field, SnowflakeField)
