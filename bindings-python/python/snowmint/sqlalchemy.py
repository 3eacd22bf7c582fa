"""A SQLAlchemy column type for Snowflake IDs."""

from typing import Any

from sqlalchemy import BigInteger, Column, Connection, Dialect, Engine, Insert, Numeric, TypeDecorator, event
from sqlalchemy.sql import operators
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
    return isinstance(column.type, SnowflakeType) and getattr(getattr(column, "default", None), "is_callable", False)


def _may_upsert(statement: Any) -> bool:
    """Whether it is a dialect's own kind of Insert. Importing those classes would load every dialect."""
    clauses = ("on_conflict_do_update", "on_duplicate_key_update")
    return isinstance(statement, Insert) and any(hasattr(statement, clause) for clause in clauses)


def _reports_its_key(insert: Any, dialect: Dialect) -> bool:
    """Whether SQLAlchemy would read a stock key back."""
    # On SQLite a stock key is wrong after an upsert too, and RETURNING would make `rowcount` 0.
    if not dialect.insert_returning or dialect.name == "sqlite":
        return False
    # There is no public way to ask whether `values` was given several rows, or `inline` was called.
    return getattr(insert.table, "implicit_returning", False) and not (
        insert.exported_columns or insert._multi_values or insert._inline
    )


@event.listens_for(Engine, "before_execute", retval=True)
def _guard_upsert(connection: Connection, statement: Any, many: Any, one: Any, _options: Any) -> tuple[Any, Any, Any]:
    """An upsert hides a conflict, so nothing would show that the ID which was made for a row is not the stored one."""
    if not _may_upsert(statement):
        return statement, many, one

    if statement.select is not None:
        for column in filter(_gets_new_ids, statement.compile(connection).insert_prefetch):
            raise SnowmintError(
                "invalid_option",
                f"from_select would give every row the same ID in {column}, and an upsert would then drop all but one: "
                "remove from_select, and run connection.execute(upsert, connection.execute(query).mappings().all())",
            )
    elif not many and _reports_its_key(statement, connection.dialect):
        keys = list(filter(_gets_new_ids, statement.table.primary_key))
        if keys:
            # Otherwise `inserted_primary_key` is the ID that was sent.
            statement = statement.return_defaults(*keys, supplemental_cols=keys)
    return statement, many, one
