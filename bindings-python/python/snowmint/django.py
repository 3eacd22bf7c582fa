"""A Django model field for Snowflake IDs, and a URL converter for public IDs."""

from typing import TYPE_CHECKING, Any

from django import forms
from django.core import checks
from django.core.exceptions import ValidationError
from django.db import models
from django.db.models import lookups

from . import IdCodec, SnowmintError, format_id
from ._public_ids import key_of, pattern

__all__ = ["SnowflakeField", "public_id_converter"]

# Fields are generic only in django-stubs.
if TYPE_CHECKING:
    _BigIntegerField = models.BigIntegerField[Any, int]
else:
    _BigIntegerField = models.BigIntegerField


def _cleaned(value: Any) -> int:
    try:
        return int(format_id(value, "decimal"))
    except SnowmintError as error:
        raise ValidationError(str(error), code=error.code) from error


class _FormField(forms.IntegerField):
    # A browser holds the value of a number input as a double, so one press of an arrow key would round the ID.
    widget = forms.TextInput(attrs={"inputmode": "numeric"})

    def to_python(self, value: Any) -> int | None:
        return None if value in self.empty_values else _cleaned(value)


class SnowflakeField(_BigIntegerField):
    """A BIGINT that takes an int or decimal text, and refuses a float.

        id = SnowflakeField(primary_key=True, default=ids.next)

    A callable default is left out of migrations, and makes `editable` default to False.
    """

    description = "Snowflake ID"

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        kwargs.setdefault("editable", not callable(kwargs.get("default")))
        super().__init__(*args, **kwargs)

    def check(self, **kwargs: Any) -> list[checks.CheckMessage]:
        messages = super().check(**kwargs)
        # 0 and None stand for "no ID", which rows may share.
        if self.has_default() and self.default and not callable(self.default):
            problem = f"The default is the single value {self.default!r}, which every row would get."
            hint = "Pass the method without calling it: default=ids.next."
            messages.append(checks.Error(problem, hint=hint, obj=self, id="snowmint.E001"))
        return messages

    def deconstruct(self) -> Any:
        name, path, args, kwargs = super().deconstruct()
        # The generator belongs to a deployment, not to the schema. And to add a column, Django would call it
        # once and give that ID to every row.
        if callable(self.default):
            kwargs.pop("default", None)
        return name, path, args, kwargs

    def to_python(self, value: Any) -> int | None:
        return None if value is None else _cleaned(value)

    def get_prep_value(self, value: Any) -> int | None:
        return None if value is None else int(format_id(value, "decimal"))

    def formfield(self, *args: Any, **kwargs: Any) -> Any:
        # The admin asks for its number input for every kind of BigIntegerField.
        if isinstance(widget := kwargs.get("widget"), type) and issubclass(widget, forms.NumberInput):
            del kwargs["widget"]
        return super().formfield(*args, **{"form_class": _FormField, "min_value": 0, **kwargs})


def _bound(lookup: Any) -> Any:
    """An end of a range need not be an ID: -1 and 2^64 are fine. And Django's own lookups would round a float."""
    return lookup.rhs if type(lookup.rhs) is int else lookups.Lookup.get_prep_lookup(lookup)


@SnowflakeField.register_lookup
class _Above(lookups.IntegerGreaterThan):
    get_prep_lookup = _bound


@SnowflakeField.register_lookup
class _AtLeast(lookups.IntegerGreaterThanOrEqual):
    get_prep_lookup = _bound


@SnowflakeField.register_lookup
class _Below(lookups.IntegerLessThan):
    get_prep_lookup = _bound


@SnowflakeField.register_lookup
class _AtMost(lookups.IntegerLessThanOrEqual):
    get_prep_lookup = _bound


def public_id_converter(codec: IdCodec[Any]) -> type[Any]:
    """A path converter that shows a key as its public ID. A bad ID matches no route, and so gives 404.

    For example: `register_converter(public_id_converter(orders), "order")`, then `path("orders/<order:pk>/", …)`.
    """

    class PublicIdConverter:
        regex = pattern(codec)

        def to_python(self, text: str) -> Any:
            return key_of(codec, text)

        def to_url(self, key: Any) -> str:
            return codec.encode(codec.decode(key) if codec.is_valid(key) else key)

    return PublicIdConverter
