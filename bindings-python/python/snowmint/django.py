"""Django model fields for Snowflake IDs and for public IDs, and a URL converter."""

import math
import re
import sys
from collections.abc import Callable
from decimal import Decimal
from typing import TYPE_CHECKING, Any

from django import forms
from django.conf import settings
from django.core import checks
from django.core.exceptions import ImproperlyConfigured, ValidationError
from django.core.validators import MinValueValidator
from django.db import models
from django.db.models import lookups
from django.utils.functional import cached_property

from . import IdCodec, SnowmintError, _django_apps, _public_id_checks, format_id  # noqa: F401 (they register checks)
from ._django_inserts import DefaultKey, KeyAttribute, MakesKeys
from ._public_id_field import PublicIdField
from ._public_ids import key_of, pattern

__all__ = ["PublicIdField", "SnowflakeAutoField", "SnowflakeField", "public_id_converter"]

# Fields are generic only in django-stubs.
if TYPE_CHECKING:
    _BigIntegerField = models.BigIntegerField[Any, int]
    _BigAutoField = models.BigAutoField[Any, int]
else:
    _BigIntegerField = models.BigIntegerField
    _BigAutoField = models.BigAutoField

# Beyond every BIGINT.
_NO_KEY = 2**64


def _cleaned(value: Any) -> int:
    try:
        return int(format_id(value, "decimal"))
    except SnowmintError as error:
        raise ValidationError(str(error), code=error.code) from error


def _compared(value: Any) -> int | Decimal:
    """A query's value. It may be any exact number, and one that is no ID matches no row."""
    if isinstance(value, str) and re.fullmatch(r"\s*-?[0-9]+\s*", value):
        value = Decimal(value)
    # django-filter passes a Decimal.
    if type(value) is int or (isinstance(value, Decimal) and value.is_finite()):
        value = max(-_NO_KEY, min(value, _NO_KEY))
        whole: int = math.floor(value)
        # Every fraction between two integers compares alike, and this one has few enough digits for any database.
        return whole if whole == value else Decimal(f"{whole * 10 + 5}e-1")
    return int(format_id(value, "decimal"))


class _FormField(forms.IntegerField):
    # A browser holds the value of a number input as a double, so one press of an arrow key would round the ID.
    widget = forms.TextInput(attrs={"inputmode": "numeric"})

    def to_python(self, value: Any) -> int | None:
        return None if value in self.empty_values else _cleaned(value)


class SnowflakeField(MakesKeys, _BigIntegerField):
    """A BIGINT that takes an int or decimal text, and refuses a float.

        id = SnowflakeField(primary_key=True, default=ids.next)

    A callable default is left out of migrations, and makes `editable` default to False.
    """

    description = "Snowflake ID"

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        kwargs.setdefault("editable", not callable(kwargs.get("default")))
        super().__init__(*args, **kwargs)
        if self.primary_key and self.has_default():
            self.descriptor_class = KeyAttribute

    def contribute_to_class(self, *args: Any, **kwargs: Any) -> None:
        super().contribute_to_class(*args, **kwargs)
        # These two would round IDs. Django imports every installed app before any model.
        if "graphene_django" in sys.modules:
            from ._graphene import send_as_text

            send_as_text(SnowflakeField, _FormField)
        if "import_export" in sys.modules:
            from . import _import_export  # noqa: F401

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

    def key_maker(self) -> Callable[[], int] | None:
        return self.default if self.primary_key and self.has_default() and callable(self.default) else None

    def get_default(self) -> Any:
        value = super().get_default()
        return DefaultKey(value) if self.primary_key and callable(self.default) and type(value) is int else value

    def get_pk_value_on_save(self, instance: models.Model) -> Any:
        # Django would try an UPDATE with a key that it got here. It is made for the INSERT instead.
        return None if self.key_maker() else super().get_pk_value_on_save(instance)

    def to_python(self, value: Any) -> int | None:
        return None if value is None else _cleaned(value)

    @cached_property
    def validators(self) -> list[Any]:
        # The REST framework reads its range from these, and would let a negative number through to `save`.
        lowest = MinValueValidator(-(2**63))
        return [MinValueValidator(0) if each == lowest else each for each in super().validators]

    def get_prep_value(self, value: Any) -> Any:
        return None if value is None else _compared(value)

    def get_db_prep_value(self, value: Any, connection: Any, prepared: bool = False) -> Any:
        value = value if prepared else self.get_prep_value(value)
        if isinstance(value, Decimal):
            return value
        if isinstance(value, int) and not -(2**63) <= value < 2**63:
            # SQLite's driver can't send so large an int. This power of two is exact as a float.
            return math.copysign(_NO_KEY, value) if connection.vendor == "sqlite" else value
        return super().get_db_prep_value(value, connection, prepared=True)

    def get_db_prep_save(self, value: Any, connection: Any) -> Any:
        if value is None or hasattr(value, "as_sql"):
            return value
        return super().get_db_prep_value(int(format_id(value, "decimal")), connection)

    def formfield(self, *args: Any, **kwargs: Any) -> Any:
        # The admin asks for its number input for every kind of BigIntegerField.
        if isinstance(widget := kwargs.get("widget"), type) and issubclass(widget, forms.NumberInput):
            del kwargs["widget"]
        return super().formfield(*args, **{"form_class": _FormField, "min_value": 0, **kwargs})


def _generator() -> Any:
    generator = getattr(settings, "SNOWMINT", None)
    if not callable(getattr(generator, "next", None)):
        raise ImproperlyConfigured(
            "SnowflakeAutoField needs settings.SNOWMINT to be a generator, such as "
            'IdGenerator("standard", {"worker": os.environ["SNOWMINT_WORKER"]}).'
        )
    return generator


def _next_key() -> int:
    key: int = _generator().next()
    return key


class SnowflakeAutoField(SnowflakeField, _BigAutoField):
    """A key for DEFAULT_AUTO_FIELD. The generator in `settings.SNOWMINT` fills it when a row is first saved.

    The column is that of a BigAutoField, counter included. So older code can insert during a deploy, and so can an app
    that keeps its own kind of key, whose many-to-many tables Django migrates by DEFAULT_AUTO_FIELD all the same.
    """

    def check(self, **kwargs: Any) -> list[checks.CheckMessage]:
        messages = super().check(**kwargs)
        try:
            _generator()
        except ImproperlyConfigured as error:
            messages.append(checks.Error(str(error), obj=self, id="snowmint.E002"))
        return messages

    def key_maker(self) -> Callable[[], int] | None:
        # Django's record of migrations follows DEFAULT_AUTO_FIELD too, but nothing ever widens its column.
        if self.has_default() or self.model._meta.db_table == "django_migrations":
            return super().key_maker()
        return _next_key


def _bound(lookup: Any) -> Any:
    """Django's own lookups would round a float."""
    return lookups.Lookup.get_prep_lookup(lookup)


@SnowflakeField.register_lookup
class _AtLeast(lookups.IntegerGreaterThanOrEqual):
    get_prep_lookup = _bound


@SnowflakeField.register_lookup
class _Below(lookups.IntegerLessThan):
    get_prep_lookup = _bound


def public_id_converter(codec: IdCodec[Any]) -> type[Any]:
    """A path converter that shows a key as its public ID. A bad ID matches no route, and so gives 404.

    For example: `register_converter(public_id_converter(orders), "order")`, then `path("orders/<order:pk>/", …)`.
    """

    class PublicIdConverter:
        regex = pattern(codec)
        takes_public_ids = True

        def to_python(self, text: str) -> Any:
            return key_of(codec, text)

        def to_url(self, key: Any) -> str:
            return codec.encode(codec.decode(key) if codec.is_valid(key) else key)

    return PublicIdConverter
