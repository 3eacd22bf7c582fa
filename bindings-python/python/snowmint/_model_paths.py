"""Which of a Django model's attributes hold Snowflake IDs, and which hold a key that has a public ID."""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from django.core.exceptions import FieldDoesNotExist

from ._django_inserts import MakesKeys
from ._public_id_field import PublicIdField, origin
from ._snowmint import IdCodec


class Public(NamedTuple):
    codec: IdCodec[Any]
    lookup: str
    """The way to the PublicIdField, such as "customer__public_id"."""


def _attribute(model: Any, name: str) -> Any:
    if name == "pk":
        return model._meta.pk
    try:
        return model._meta.get_field(name)
    except FieldDoesNotExist:
        return next((each for each in model._meta.related_objects if each.get_accessor_name() == name), None)


def fields_along(model: Any, path: Iterable[str]) -> list[Any]:
    """The field of each name in a path. There are none if a name is anything else, such as a property."""
    fields = []
    for name in path:
        if model is None or (field := _attribute(model, name)) is None:
            return []
        fields.append(field)
        model = field.related_model
    return fields


def _targets(field: Any) -> Iterator[Any]:
    """A field, and then each field that it takes its values from."""
    yield field
    if field.related_model is not None:
        is_foreign_key = field.concrete and not field.many_to_many
        yield from _targets(field.target_field if is_foreign_key else field.related_model._meta.pk)


def holds_ids(start: Any, path: Iterable[str] | None = None) -> bool:
    """Whether a field, or the end of a path from a model, is a SnowflakeField or a relation to one."""
    fields = [start] if path is None else fields_along(start, path)
    # Only SnowflakeField has this base, and its own module imports this one.
    return bool(fields) and any(isinstance(each, MakesKeys) for each in _targets(fields[-1]))


def public_id_of(model: Any, path: list[str]) -> Public | None:
    """What stands in public for the end of a path from a model, if that is a key with a public ID."""
    if not (fields := fields_along(model, path)):
        return None
    *way, end = fields
    for field in _targets(end):
        # A relation stands for the row that it leads to, even if it is its own row's key too.
        if field is not end or path[-1] == "pk" or not field.is_relation:
            owner = way[-1].related_model if way else model
            for public in owner._meta.private_fields:
                if isinstance(public, PublicIdField) and origin(public.key) == origin(field):
                    return Public(public.codec, "__".join(each.name for each in (*way, public)))
        way.append(field)
    return None
