"""The REST framework's fields for public IDs, and how a serializer's other fields are made to use them."""

from typing import Any

from django.db.models import Model
from django.urls import NoReverseMatch
from rest_framework import relations, serializers
from rest_framework.validators import UniqueValidator

from ._errors import SnowmintError
from ._model_paths import Public, fields_along, public_id_of
from ._public_ids import key_of, pattern
from ._snowmint import IdCodec

# The stock message names the missing row by its key.
_MISSING = "No object has this ID."
_SCALARS = (
    serializers.CharField,
    serializers.ChoiceField,
    serializers.IntegerField,
    serializers.ModelField,
    serializers.ReadOnlyField,
    serializers.UUIDField,
)
# The arguments that mean the same whatever a field's type.
_SHARED = {"source", "write_only", "required", "default", "allow_null", "label", "help_text", "style"}


class PublicIdField(serializers.CharField):
    """A table's key as its public ID. A bad ID is a validation error, and so gives 400."""

    def __init__(self, codec: IdCodec[Any], **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.codec = codec
        # What drf-spectacular's extend_schema_field would set.
        self._spectacular_annotation = {"field": {"type": "string", "pattern": f"^{pattern(codec)}$"}}

    def run_validation(self, data: Any = serializers.empty) -> Any:
        # A blank is no ID, and could not be shown as one.
        return super().run_validation(None if data == "" else data)

    def to_internal_value(self, data: Any) -> Any:
        try:
            return key_of(self.codec, data)
        except SnowmintError as error:
            raise serializers.ValidationError(str(error), code=error.code) from error

    def to_representation(self, value: Any) -> str:
        return self.codec.encode(value)


class PublicIdRelatedField(serializers.PrimaryKeyRelatedField):  # type: ignore[type-arg]
    """A relation as the public ID of the row that it leads to."""

    default_error_messages = {"does_not_exist": _MISSING}

    def __init__(self, codec: IdCodec[Any], **kwargs: Any) -> None:
        super().__init__(pk_field=PublicIdField(codec), **kwargs)

    def display_value(self, instance: Model) -> str:
        """The browsable API lists rows by this. Django's default text for a row has its key in it."""
        return str(self.to_representation(instance))


def hide_key(field: Any, model: Any, path: list[str]) -> Any:
    """The field to use for a path from a model. If that leads to a key with a public ID, it shows and takes the ID."""
    relation = getattr(field, "child_relation", field)
    if isinstance(relation, serializers.RelatedField):
        # The source of a link to the row itself is "*", and the framework takes a one-to-one key for a relation.
        if path in (["*"], ["pk"]):
            _hide_relation(relation, model)
        elif relation.queryset is not None:
            _hide_relation(relation, relation.queryset.model)
        elif (along := fields_along(model, path)) and (along[-1].related_model or public_id_of(model, path)):
            _hide_relation(relation, along[-1].related_model or along[-1].model)
        elif isinstance(relation, serializers.PrimaryKeyRelatedField):
            _hide_by_row(relation)
    elif isinstance(field, _SCALARS) and not isinstance(field, PublicIdField) and (public := public_id_of(model, path)):
        held = fields_along(model, path)[-1]
        # A relation's own name gives the row, and not its key.
        if path[-1] != held.name or not held.is_relation:
            return _in_place_of(field, public.codec, held)
    return field


def _in_place_of(field: Any, codec: IdCodec[Any], held: Any) -> PublicIdField:
    def exists(key: Any) -> None:
        if not held.related_model._base_manager.filter(pk=key).exists():
            raise serializers.ValidationError(_MISSING, code="does_not_exist")

    # The messages of other validators, such as a range, could name a key.
    validators: list[Any] = [each for each in field.validators if isinstance(each, UniqueValidator)]
    shared = {name: value for name, value in field._kwargs.items() if name in _SHARED}
    validators += [exists] if held.is_relation else []
    return PublicIdField(codec, read_only=field.read_only, validators=validators, **shared)


def _hide_relation(relation: Any, model: Any) -> None:
    """Changes the field itself, since its class may be the application's own."""
    if (public := public_id_of(model, ["pk"])) is not None:
        # A row's own text often has its key in it.
        relation.display_value = lambda row: public.codec.encode(row.pk)
        if isinstance(relation, serializers.PrimaryKeyRelatedField):
            relation.pk_field = PublicIdField(public.codec)
            relation.error_messages = {**relation.error_messages, "does_not_exist": _MISSING}
    is_slug = isinstance(relation, serializers.SlugRelatedField)
    if is_slug and (slug := public_id_of(model, relation.slug_field.split("__"))):
        relation.slug_field = slug.lookup
    is_link = isinstance(relation, serializers.HyperlinkedRelatedField)
    if is_link and (link := public_id_of(model, [relation.lookup_field])):
        _hide_link(relation, link)


def _hide_by_row(relation: Any) -> None:
    """The source is a method or a property, so only each row can tell its model."""
    stock = relation.to_representation

    def to_representation(row: Any) -> Any:
        if isinstance(row, Model) and (public := public_id_of(type(row), ["pk"])):
            return public.codec.encode(row.pk)
        return stock(relations.PKOnlyObject(getattr(row, "pk", row)))

    relation.use_pk_only_optimization = lambda: False
    relation.to_representation = to_representation


def _hide_link(link: Any, public: Public) -> None:
    """A route's parameter is named for the PublicIdField or, as with `public_id_converter`, for the key."""
    stock_reverse, stock_get_object, parameter = link.reverse, link.get_object, link.lookup_url_kwarg

    def reverse(view_name: str, kwargs: dict[str, Any], **options: Any) -> Any:
        text = public.codec.encode(kwargs.pop(parameter))
        try:
            return stock_reverse(view_name, kwargs={**kwargs, public.lookup: text}, **options)
        except NoReverseMatch:
            return stock_reverse(view_name, kwargs={**kwargs, parameter: text}, **options)

    def get_object(view_name: str, view_args: Any, view_kwargs: dict[str, Any]) -> Any:
        given = view_kwargs.get(public.lookup) or view_kwargs[parameter]
        if isinstance(given, str) and not public.codec.is_valid(given):
            link.fail("does_not_exist")
        key = public.codec.decode(given) if isinstance(given, str) else given
        return stock_get_object(view_name, view_args, {**view_kwargs, parameter: key})

    link.reverse, link.get_object = reverse, get_object
