"""Gives a Django object its key for the length of an INSERT, and takes it back unless a row has it.

Django's own hook, `get_pk_value_on_save`, sets the key before the statement and is never told that it failed. The
object would then pass for a stored one, and its next `save` would overwrite whichever row has that key. No public hook
runs around an INSERT, so this wraps the private methods that `save` and `bulk_create` go through. Until they are
called Django sees an object with no key, and so treats it as it does one with a stock key.
"""

import copy
import functools
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from django.db.models import Model, QuerySet
from django.db.models.query_utils import DeferredAttribute

# The fewest parameters that any of Django's databases allows in one statement.
_KEYS_PER_QUERY = 999


class DefaultKey(int):
    """A key on its way from a field's default to a new object."""


class KeyAttribute(DeferredAttribute):
    """Notes the key that an object got by default, to tell it from one that the caller chose."""

    def __set__(self, instance: Any, value: Any) -> None:
        if type(value) is DefaultKey:
            value = instance._state.default_key = int(value)
        instance.__dict__[self.field.attname] = value


class MakesKeys:
    """A field whose values are made here, when it is the primary key."""

    def key_maker(self) -> Callable[[], int] | None:
        """What makes a key for an object that has none, or None to leave that to Django."""
        raise NotImplementedError


def _makes_keys(key: Any) -> bool:
    return isinstance(key, MakesKeys) and key.key_maker() is not None


def _lack_keys(key: Any, objects: list[Any]) -> bool:
    return all(getattr(each, key.attname) is None for each in objects)


def _clear(key: Any, objects: list[Any]) -> None:
    for each in objects:
        setattr(each, key.attname, None)


@contextmanager
def _keyed(key: Any, objects: list[Any]) -> Iterator[list[Any]]:
    make = key.key_maker()
    try:
        keyed = []
        for each in objects:
            # An object that is listed twice makes two rows, and so needs two keys.
            keyed.append(each if getattr(each, key.attname) is None else copy.copy(each))
            setattr(keyed[-1], key.attname, make())
        yield keyed
    except BaseException:
        _clear(key, objects)
        raise


def _clear_unstored(key: Any, objects: list[Any], database: str) -> None:
    """An object that met a conflict in another column holds a key that no row has."""
    # Any manager of the model may hide rows.
    keys = QuerySet[Any](key.model, using=database).values_list("pk", flat=True)
    for start in range(0, len(objects), _KEYS_PER_QUERY):
        batch = objects[start : start + _KEYS_PER_QUERY]
        stored = set(keys.filter(pk__in=[each.pk for each in batch]))
        _clear(key, [each for each in batch if each.pk not in stored])


_stock_save_table: Any = Model._save_table
_stock_batched_insert = QuerySet._batched_insert  # type: ignore[attr-defined]
_stock_bulk_create = QuerySet.bulk_create


@functools.wraps(_stock_save_table)
def _save_table(
    self: Any,
    raw: bool = False,
    cls: Any = None,
    force_insert: Any = False,
    force_update: bool = False,
    using: str | None = None,
    update_fields: Any = None,
) -> Any:
    """One table's part of `save`. It includes each field's `pre_save`, so a file's `upload_to` sees the key."""
    key = cls._meta.pk
    if force_update or update_fields or not (_makes_keys(key) and _lack_keys(key, [self])):
        return _stock_save_table(self, raw, cls, force_insert, force_update, using, update_fields)
    with _keyed(key, [self]):
        return _stock_save_table(self, raw, cls, force_insert=True, using=using)


@functools.wraps(_stock_batched_insert)
def _batched_insert(rows: Any, objs: list[Any], fields: list[Any], *args: Any, **options: Any) -> Any:
    """The statements of `bulk_create`, which fail together. Django passes objects with keys and without separately."""
    key = rows.model._meta.pk
    if not (_makes_keys(key) and _lack_keys(key, objs)):
        return _stock_batched_insert(rows, objs, fields, *args, **options)
    with _keyed(key, objs) as keyed:
        returned = _stock_batched_insert(rows, keyed, fields if key in fields else [key, *fields], *args, **options)
    if options.get("on_conflict") is not None:
        # Django then sets the stored keys, where the database has returned them.
        _clear(key, objs)
        return returned
    # Django marks an object as saved only if there is a result for it. MySQL gives none, but here the keys are known.
    return returned or [()] * len(objs)


@functools.wraps(_stock_bulk_create)
def _bulk_create(
    rows: Any,
    objs: Iterable[Any],
    batch_size: int | None = None,
    ignore_conflicts: bool = False,
    update_conflicts: bool = False,
    *args: Any,
    **options: Any,
) -> Any:
    """An object that had its key from a default may have lost to a row with that key, which it must never update."""
    key = rows.model._meta.pk
    if not ((ignore_conflicts or update_conflicts) and _makes_keys(key) and key.has_default()):
        return _stock_bulk_create(rows, objs, batch_size, ignore_conflicts, update_conflicts, *args, **options)
    objs = list(objs or ())
    new = [each for each in objs if each._state.adding and each.pk == getattr(each._state, "default_key", None)]
    created = _stock_bulk_create(rows, objs, batch_size, ignore_conflicts, update_conflicts, *args, **options)
    for each in new:
        # Django only ever inserts a new object whose key has a default.
        each._state.adding = True
    _clear_unstored(key, new, rows.db)
    return created


Model._save_table = _save_table  # type: ignore[attr-defined]
QuerySet._batched_insert = _batched_insert  # type: ignore[attr-defined]
QuerySet.bulk_create = _bulk_create  # type: ignore[assignment]
