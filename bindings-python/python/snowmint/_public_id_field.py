"""A Django field with no column, which stands for the row's key in queries and reads as its public ID.

It is one of Django's private fields, as a GenericForeignKey is, so no migration and no fixture ever holds it. Its SQL
is the key's column. Text is decoded on its way into a lookup, and the key is encoded on its way out of a result.
"""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from django.core.exceptions import EmptyResultSet, FieldError, ImproperlyConfigured, ValidationError
from django.db import models
from django.db.models import lookups
from django.db.models.expressions import Col, DatabaseDefault, Ref
from django.db.models.query_utils import DeferredAttribute
from django.db.models.sql import Query, UpdateQuery

from ._snowmint import IdCodec

# Fields are generic only in django-stubs.
if TYPE_CHECKING:
    _CharField = models.CharField[Any, str]
else:
    _CharField = models.CharField


def origin(field: Any) -> Any:
    """The field whose values a key holds: itself, or the end of its one-to-one relations."""
    return origin(field.target_field) if field.is_relation else field


class _Attribute(DeferredAttribute):
    field: "PublicIdField"

    def __get__(self, instance: Any, cls: Any = None) -> Any:
        if instance is None:
            return self
        key = getattr(instance, self.field.key.attname)
        return None if key is None or isinstance(key, DatabaseDefault) else self.field.codec.encode(key)

    def __set__(self, instance: Any, value: Any) -> None:
        # `full_clean` and imports set every field. A new row's may be blank, and an old export's may have an old key.
        codec = self.field.codec
        current = codec.encode(codec.decode(value)) if codec.is_valid(value) else value
        if current != self.__get__(instance) and not (instance._state.adding and value in (None, "")):
            raise AttributeError(f"{self.field} can't be set, since it is made from the row's key.")


class PublicIdField(_CharField):
    """The row's key as a public ID, with no column and no migration.

        public_id = PublicIdField(IdCodec("ord", key))

    It is None until the row has a key. In a lookup, a text that is no such ID matches no row.
    """

    description = "Public ID"
    # Django sets this on the copy that it gives to a proxy or a child of a concrete model.
    mti_inherited = False
    # The model whose rows it names, if the field was copied from there to a table of their history.
    _copied_from: Any = None

    def __init__(self, codec: IdCodec[Any], *, verbose_name: Any = None, help_text: Any = "") -> None:
        if not isinstance(codec, IdCodec):
            raise TypeError('PublicIdField takes a codec, as in PublicIdField(IdCodec("ord", key)).')
        self.codec = codec
        super().__init__(verbose_name, help_text=help_text, unique=True, blank=True, editable=False, serialize=False)

    def get_attname_column(self) -> Any:
        return self.get_attname(), None

    def contribute_to_class(self, cls: Any, name: str, private_only: bool = False) -> None:
        former = getattr(self, "model", cls)
        if not issubclass(cls, former):
            self._copied_from, self.mti_inherited = former, False
        # An inherited field stays its parent's, since a child may have a key of its own.
        owner = former if self.mti_inherited else cls
        super().contribute_to_class(cls, name, private_only=True)
        self.model = owner
        setattr(cls, name, _Attribute(self))
        # Django's default text for a row has its key in it, and forms show that text.
        if cls.__str__ is models.Model.__str__ and not cls._meta.abstract:
            cls.__str__ = lambda row: f"{type(row).__name__} object ({getattr(row, name)})"

    @property
    def key(self) -> Any:
        """The model's primary key, or the copy of it."""
        meta = self.model._meta
        key = meta.get_field(self._copied_from._meta.pk.name) if self._copied_from else meta.pk
        if not isinstance(origin(key), models.UUIDField if self.codec.kind == "uuid" else models.IntegerField):
            raise ImproperlyConfigured(
                f"{self} has a codec of the kind {self.codec.kind!r}, but the key is a {type(origin(key)).__name__}. "
                'An integer key needs IdCodec(prefix, key), and a UUID needs IdCodec(prefix, key, kind="uuid").'
            )
        return key

    def get_col(self, alias: str, output_field: Any = None) -> Col:
        return _Column(alias, self)

    def get_lookups(self) -> Any:
        return _LOOKUPS

    def from_db_value(self, value: Any, expression: Any, connection: Any) -> str | None:
        return None if value is None else self.codec.encode(self.key.to_python(value))

    def to_python(self, value: Any) -> Any:
        if value is not None and not self.codec.is_valid(value):
            raise ValidationError(f"this is not a valid {self.codec.prefix}_ ID", code="invalid_id")
        return value

    def get_db_prep_save(self, value: Any, connection: Any) -> Any:
        raise FieldError(f"{self} can't be set, since it is made from the row's key.")

    def rel_db_type(self, connection: Any) -> str:
        raise FieldError(f"{self} has no column for a relation to point at. Leave out `to_field`.")


def _prefix(expression: Any) -> str | None:
    field = expression.output_field
    return field.codec.prefix if isinstance(field, PublicIdField) else None


class _Column(Col):
    def as_sql(self, compiler: Any, connection: Any) -> Any:
        field = self.output_field
        assert isinstance(field, PublicIdField)
        if self._passes_for_text(compiler.query):
            raise FieldError(
                f"The database has only the key behind {field}, so it can't compute with its text, copy it, or mix it "
                "with other values. Select the field or the key, and do that in Python."
            )
        return compiler.compile(field.key.get_col(self.alias))

    def _passes_for_text(self, query: Any) -> bool:
        """Whether the key would reach anything that does not know it for a key."""
        written = [value for *_, value in vars(query)["values"]] if isinstance(query, UpdateQuery) else []
        operands = [each for root in (query.where, *query.annotations.values(), *written) for each in _operands(root)]
        # A subquery can't see what is done with its result, unless a lookup tells it.
        is_subquery = query.alias_prefix != Query.alias_prefix and not hasattr(query, "is_compared_by_key")
        handed_on = [*query.select, *query.annotation_select.values()] if is_subquery else []
        # Django reads every part of a union by the fields of the first.
        parts = [(*part.select, *part.annotation_select.values()) for part in query.combined_queries]
        shapes = {tuple(map(_prefix, part)) for part in parts if part}
        return self in (*written, *operands, *handed_on) or len(shapes) > 1


def _operands(node: Any) -> Iterator[Any]:
    """The parts of an expression whose values are used, and not only counted, ordered or compared as keys."""
    for part in getattr(node, "get_source_expressions", list)():
        if not isinstance(node, (_ByKey, lookups.IsNull, models.Count, models.Min, models.Max, models.OrderBy, Ref)):
            yield part
        yield from _operands(part)


class _ByKey(lookups.Lookup):
    """Makes a lookup compare keys."""

    prepare_rhs = False
    ignores_case = False

    def process_rhs(self, compiler: Any, connection: Any) -> Any:
        if not self.rhs_is_direct_value():
            if _prefix(self.rhs) != _prefix(self.lhs):
                raise FieldError(
                    f"{self.lhs.output_field} can be compared only with text, or with a field like itself."
                )
            getattr(self.rhs, "query", self.rhs).is_compared_by_key = True
        return super().process_rhs(compiler, connection)

    def get_db_prep_lookup(self, value: Any, connection: Any) -> Any:
        field = self.lhs.output_field
        texts = value if isinstance(self, lookups.In) else [str(value).lower() if self.ignores_case else value]
        keys = [field.codec.decode(text) for text in texts if field.codec.is_valid(text)]
        if not keys:
            raise EmptyResultSet
        # An integer stays as it is, since it may be too wide for the type of the key's column.
        return "%s", [key if isinstance(key, int) else field.key.get_db_prep_value(key, connection) for key in keys]


class _Exact(_ByKey, lookups.Exact):
    pass


class _AnyCase(_Exact):
    ignores_case = True


class _In(_ByKey, lookups.In):
    pass


class _Above(_ByKey, lookups.GreaterThan):
    pass


class _Below(_ByKey, lookups.LessThan):
    pass


_LOOKUPS = {
    "exact": _Exact,
    "in": _In,
    "isnull": lookups.IsNull,
    # These follow the order of the keys, as `order_by` does, and are for paging.
    "gt": _Above,
    "lt": _Below,
    # A search box sends these. Only a whole ID can be found.
    **dict.fromkeys(["iexact", "icontains", "istartswith"], _AnyCase),
}
