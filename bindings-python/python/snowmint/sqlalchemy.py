"""A SQLAlchemy column type for Snowflake IDs."""

import functools
from typing import Any

from sqlalchemy import BigInteger, Column, Dialect, Numeric, TypeDecorator, event
from sqlalchemy.sql import operators
from sqlalchemy.sql.compiler import SQLCompiler
from sqlalchemy.types import TypeEngine

from . import SnowmintError, format_id

__all__ = ["SnowflakeType"]

# `between` presents each of its ends with `and_`.
_ORDERINGS = {operators.lt, operators.le, operators.gt, operators.ge, operators.and_}


class SnowflakeType(TypeDecorator[int]):
    """A BIGINT that takes an int or decimal text, refuses a float, and never auto-increments unless told to.

    For example: `mapped_column(SnowflakeType, primary_key=True, default=ids.next)`.
    """

    impl = BigInteger
    cache_ok = True

    @property
    def python_type(self) -> type[int]:
        return int

    def process_bind_param(self, value: Any, dialect: Dialect) -> int | None:
        return None if value is None else int(format_id(value, "decimal"))

    def coerce_compared_value(self, op: Any, value: Any) -> TypeEngine[Any]:
        # `bounds` gives 2^63 for a time past the layout's years, which a BIGINT parameter can't hold.
        if op in _ORDERINGS and type(value) is int:
            # Nor need a range's end be an ID: paging often starts above -1.
            return BigInteger() if -(2**63) <= value < 2**63 else Numeric()
        return self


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
