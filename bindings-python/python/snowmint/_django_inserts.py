"""Gives a Django object its key for the length of an INSERT, and takes it back unless a row has it.

Django's own hook, `get_pk_value_on_save`, sets the key before the statement and is never told that it failed. The
object would then pass for a stored one, and its next `save` would overwrite whichever row has that key. No public hook
runs around an INSERT, so this wraps the two methods of QuerySet that `save` and `bulk_create` go through. Until they
are called Django sees an object with no key, and so treats it as it does one with a stock key.
"""

import copy
import functools
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from django.db.models import QuerySet

# The fewest parameters that any of Django's databases allows in one statement.
_KEYS_PER_QUERY = 999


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


def _including(key: Any, fields: list[Any]) -> list[Any]:
    return fields if key in fields else [key, *fields]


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
    # Text or an expression is a key that the caller chose.
    objects = [each for each in objects if isinstance(each.pk, int)]
    keys = key.model._base_manager.using(database).values_list("pk", flat=True)
    for start in range(0, len(objects), _KEYS_PER_QUERY):
        batch = objects[start : start + _KEYS_PER_QUERY]
        stored = set(keys.filter(pk__in=[each.pk for each in batch]))
        _clear(key, [each for each in batch if each.pk not in stored])


_stock_insert = QuerySet._insert  # type: ignore[attr-defined]
_stock_batched_insert = QuerySet._batched_insert  # type: ignore[attr-defined]


@functools.wraps(_stock_insert)
def _insert(rows: Any, objs: list[Any], fields: list[Any], *args: Any, **options: Any) -> Any:
    """One statement."""
    key = rows.model._meta.pk
    if not (_makes_keys(key) and _lack_keys(key, objs)):
        return _stock_insert(rows, objs, fields, *args, **options)
    with _keyed(key, objs) as keyed:
        return _stock_insert(rows, keyed, _including(key, fields), *args, **options)


@functools.wraps(_stock_batched_insert)
def _batched_insert(rows: Any, objs: list[Any], fields: list[Any], *args: Any, **options: Any) -> Any:
    """The statements of `bulk_create`, which fail together. Django passes objects with keys and without separately."""
    key = rows.model._meta.pk
    if not _makes_keys(key):
        return _stock_batched_insert(rows, objs, fields, *args, **options)
    may_conflict = options.get("on_conflict") is not None

    if not _lack_keys(key, objs):
        returned = _stock_batched_insert(rows, objs, fields, *args, **options)
        if may_conflict and key.has_default():
            _clear_unstored(key, objs, rows.db)
        return returned

    with _keyed(key, objs) as keyed:
        returned = _stock_batched_insert(rows, keyed, _including(key, fields), *args, **options)
    if may_conflict:
        # Django then sets the stored keys, where the database has returned them.
        _clear(key, objs)
        return returned
    # Django marks an object as saved only if there is a result for it. MySQL gives none, but here the keys are known.
    return returned or [()] * len(objs)


QuerySet._insert = _insert  # type: ignore[attr-defined]
QuerySet._batched_insert = _batched_insert  # type: ignore[attr-defined]
