"""A SQLAlchemy column type for Snowflake IDs."""

import functools
import re
from decimal import Decimal
from importlib.util import find_spec
from typing import Any

from sqlalchemy import BigInteger, BindParameter, Column, Dialect, Numeric, TypeDecorator, event
from sqlalchemy.sql import operators
from sqlalchemy.sql.compiler import SQLCompiler
from sqlalchemy.types import TypeEngine

from . import SnowmintError, format_id

__all__ = ["SnowflakeType"]

# `between` presents each of its ends with `and_`.
_ORDERINGS = {operators.lt, operators.le, operators.gt, operators.ge, operators.and_}
_MATCHES = {
    operators.eq,
    operators.ne,
    operators.in_op,
    operators.not_in_op,
    operators.is_distinct_from,
    operators.is_not_distinct_from,
}
_GET_KEY = re.compile("pk_[0-9]+")
_BIGINTS = range(-(2**63), 2**63)


def _integer(value: Any) -> int | None:
    """An int or its text, whether or not it is an ID. All that are far beyond a BIGINT compare alike."""
    if isinstance(value, str) and re.fullmatch(r"\s*-?[0-9]+\s*", value):
        value = Decimal(value)
    elif type(value) is not int:
        return None
    return int(max(-(2**64), min(value, 2**64)))


class _Compared(TypeDecorator[int]):
    """A query's value. It may be any integer, and one that is no ID matches no row."""

    impl = BigInteger
    cache_ok = True

    def process_bind_param(self, value: Any, dialect: Dialect) -> int | None:
        if value is None:
            return None
        number = _integer(value)
        if number is None:
            number = int(format_id(value, "decimal"))
        # Only MySQL takes a larger parameter, and may have an unsigned column. Elsewhere another non-ID stands in.
        return number if number in _BIGINTS or dialect.name in ("mysql", "mariadb") else _BIGINTS.start


class _FarBound(TypeDecorator[int]):
    """A range's end that no BIGINT holds, such as the 2^63 that `bounds` gives for a time past the layout's years."""

    impl = Numeric
    cache_ok = True

    def process_bind_param(self, value: Any, dialect: Dialect) -> int | None:
        return _integer(value)


class SnowflakeType(TypeDecorator[int]):
    """A BIGINT that takes an int or decimal text, refuses a float, and never auto-increments unless told to.

    For example: `mapped_column(SnowflakeType, primary_key=True, default=ids.next)`.
    """

    impl = BigInteger
    cache_ok = True

    class Comparator(TypeDecorator.Comparator[int], BigInteger.Comparator[int]):
        def operate(self, op: Any, *other: Any, **options: Any) -> Any:
            test: Any = super().operate(op, *other, **options)
            # `session.get` brings its own parameter, which skips `coerce_compared_value`. Any other named parameter
            # stays strict, since the same statement may also store it.
            if op is operators.eq and isinstance(test.right, BindParameter) and _GET_KEY.fullmatch(test.right.key):
                test.right = test.right._with_binary_element_type(_Compared())
            return test

    comparator_factory = Comparator

    @property
    def python_type(self) -> type[int]:
        return int

    def process_bind_param(self, value: Any, dialect: Dialect) -> int | None:
        return None if value is None else int(format_id(value, "decimal"))

    def coerce_compared_value(self, op: Any, value: Any) -> TypeEngine[Any]:
        if op in _ORDERINGS and (_integer(value) or 0) not in _BIGINTS:
            return _FarBound()
        return _Compared() if op in _ORDERINGS or op in _MATCHES else self


# A schema may be declared before or after the models are imported, so this can't wait to see the library in use.
if find_spec("marshmallow_sqlalchemy"):
    from ._marshmallow import send_as_text

    send_as_text(SnowflakeType)


@event.listens_for(SnowflakeType, "after_parent_attach")
def _forgo_autoincrement(_: SnowflakeType, column: Column[int]) -> None:
    # Alembic leaves a column's default out of a migration. The key would then become a BIGSERIAL, and an insert
    # that forgot its ID would get 1, 2, 3 instead of an error.
    if column.autoincrement == "auto":
        column.autoincrement = False


def _gets_new_ids(column: Any) -> bool:
    return isinstance(column.type, SnowflakeType) and getattr(column.default, "is_callable", False)


_stock_visit_insert: Any = SQLCompiler.visit_insert


@functools.wraps(_stock_visit_insert)
def _visit_insert(compiler: Any, insert: Any, *args: Any, **options: Any) -> Any:
    """Refuses a `from_select` that needs new IDs, since SQLAlchemy calls a default once for all of its rows."""
    sql = _stock_visit_insert(compiler, insert, *args, **options)
    if insert.select is None:
        return sql
    # These are the columns whose defaults will be called, also for the other inserts of a WITH clause.
    for column in compiler.insert_prefetch:
        if _gets_new_ids(column) and getattr(column, "table", None) == insert.table:
            names = [str(name) for name in insert._select_names]
            rows = f"[dict(zip({names}, row)) for row in connection.execute(query)]"
            raise SnowmintError(
                "invalid_option",
                f"from_select would give every row the same ID in {column}: select a value for that column too, "
                f"or remove from_select and run `if rows := {rows}: connection.execute(insert, rows)`. "
                "In a session, the connection is session.connection()",
            )
    return sql


# The public way, `@compiles(Insert)`, holds one function, so an application's own would replace this or be replaced.
SQLCompiler.visit_insert = _visit_insert  # type: ignore[assignment]
