"""Serializers, fields and pagination for the Django REST framework."""

from importlib import import_module
from typing import TYPE_CHECKING, Any, TypeVar

from django.core.validators import MaxValueValidator, MinValueValidator, RegexValidator
from django.db.models import Model
from rest_framework import serializers

from . import SnowmintError, format_id
from ._model_paths import holds_ids
from ._public_id_serializing import PublicIdField, PublicIdRelatedField, hide_key

if TYPE_CHECKING:
    from ._cursors import CursorPagination as CursorPagination
    from ._spectacular import AutoSchema as AutoSchema

__all__ = ["HyperlinkedModelSerializer", "ModelSerializer", "PublicIdField", "PublicIdRelatedField"]
# These are imported on first use, since one needs drf-spectacular and both need Django's settings.
_LATER = {"AutoSchema": "._spectacular", "CursorPagination": "._cursors"}

_Model = TypeVar("_Model", bound=Model)
_PATTERN = "^[0-9]{1,20}$"

if not TYPE_CHECKING:

    def __getattr__(name):
        if name not in _LATER:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(_LATER[name], __package__), name)


class _IdField(serializers.CharField):
    def __init__(self, *, min_value: int = 0, max_value: int = 2**63 - 1, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        # The pattern is for OpenAPI.
        range_checks = [MinValueValidator(min_value), MaxValueValidator(max_value)]
        self.validators = [*range_checks, RegexValidator(_PATTERN), *self.validators]

    def to_internal_value(self, data: Any) -> Any:
        try:
            return int(format_id(data, "decimal"))
        except SnowmintError as error:
            raise serializers.ValidationError(str(error), code=error.code) from error


class _IdChoiceField(serializers.ChoiceField):
    def to_internal_value(self, data: Any) -> Any:
        text = super().to_internal_value(data)
        return int(text) if text else None


class _IdSlugField(serializers.SlugRelatedField):  # type: ignore[type-arg]
    # What drf-spectacular's extend_schema_field would set.
    _spectacular_annotation = {"field": {"type": "string", "pattern": _PATTERN}}

    def to_representation(self, obj: Any) -> Any:
        key = super().to_representation(obj)
        return None if key is None else str(key)


# Sends a key as its public ID where its model has a PublicIdField, and any other Snowflake ID as text. A bad ID gives
# 400. This is no docstring, because drf-spectacular would publish that as the description of every subclass.
class ModelSerializer(serializers.ModelSerializer[_Model]):
    def build_standard_field(self, field_name: str, model_field: Any) -> Any:
        kind, kwargs = super().build_standard_field(field_name, model_field)
        if holds_ids(model_field):
            if "choices" in kwargs:
                kwargs["choices"] = [(str(key), label) for key, label in model_field.flatchoices]
                return _IdChoiceField, kwargs
            if issubclass(kind, serializers.IntegerField):
                return _IdField, kwargs
        return kind, kwargs

    def build_relational_field(self, field_name: str, relation_info: Any) -> Any:
        kind, kwargs = super().build_relational_field(field_name, relation_info)
        if kind is serializers.SlugRelatedField and holds_ids(relation_info.model_field):
            return _IdSlugField, kwargs
        return kind, kwargs

    def build_nested_field(self, field_name: str, relation_info: Any, nested_depth: int) -> Any:
        stock, kwargs = super().build_nested_field(field_name, relation_info, nested_depth)
        return type(stock.__name__, (ModelSerializer, stock), {}), kwargs

    def get_fields(self) -> dict[str, Any]:
        # Here, so that declared fields are covered too.
        fields: dict[str, Any] = super().get_fields()
        model = self.Meta.model
        for name, field in fields.items():
            path = (field.source or name).removesuffix(".all").split(".")
            field = fields[name] = hide_key(field, model, path)
            relation = getattr(field, "child_relation", field)
            if isinstance(relation, serializers.PrimaryKeyRelatedField) and relation.pk_field is None:
                rows = relation.queryset
                if holds_ids(model, [*path, "pk"]) if rows is None else holds_ids(rows.model, ["pk"]):
                    relation.pk_field = _IdField()
            elif type(relation) is serializers.SlugRelatedField:
                if holds_ids(model, [*path, *str(relation.slug_field).split("__")]):
                    relation.__class__ = _IdSlugField
            elif type(field) is serializers.ReadOnlyField and holds_ids(model, path):
                fields[name] = _IdField(*field._args, **{**field._kwargs, "read_only": True})  # type: ignore[attr-defined]
        return fields


class HyperlinkedModelSerializer(ModelSerializer[_Model], serializers.HyperlinkedModelSerializer[_Model]):
    pass
