"""System checks that a PublicIdField fits its key, and that no view of the REST framework bypasses it."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from django.apps import apps
from django.conf import settings
from django.core import checks
from django.core.exceptions import ImproperlyConfigured
from django.urls import URLResolver, get_resolver

from ._model_paths import public_id_of
from ._public_id_field import PublicIdField


def _fields() -> list[PublicIdField]:
    return [each for model in apps.get_models() for each in model._meta.fields if isinstance(each, PublicIdField)]


@checks.register(checks.Tags.models)
def _check_keys(**_: Any) -> list[checks.CheckMessage]:
    errors: list[checks.CheckMessage] = []
    for field in _fields():
        try:
            field.key  # noqa: B018
        except ImproperlyConfigured as error:
            errors.append(checks.Error(str(error), obj=field, id="snowmint.E101"))
    return errors


def _routes(patterns: Any, outer: dict[str, Any]) -> Iterator[tuple[Any, dict[str, Any]]]:
    """Each route's function, with the converter, or None, of each of its parameters."""
    for each in patterns:
        parameters = outer | dict.fromkeys(each.pattern.regex.groupindex) | each.pattern.converters
        if isinstance(each, URLResolver):
            yield from _routes(each.url_patterns, parameters)
        else:
            yield each.callback, parameters


@checks.register(checks.Tags.urls)
def _check_views(**_: Any) -> list[checks.CheckMessage]:
    if not (_fields() and getattr(settings, "ROOT_URLCONF", None)) or _check_keys():
        return []
    errors: list[checks.CheckMessage] = []
    for function, parameters in _routes(get_resolver().url_patterns, {}):
        if hasattr(getattr(function, "cls", None), "get_serializer_class"):
            view = function.cls(**function.initkwargs)
            name = f"{function.cls.__module__}.{function.cls.__qualname__}"
            for code, problem, hint in _leaks(view, getattr(function, "actions", {}), parameters):
                error = checks.Error(f"{problem} a key that has a public ID.", hint, name, f"snowmint.{code}")
                if error not in errors:
                    errors.append(error)
    return errors


def _leaks(view: Any, actions: dict[str, str], parameters: dict[str, Any]) -> Iterator[tuple[str, str, str]]:
    # The REST framework is optional, and can't be imported while models are being loaded.
    from rest_framework import generics, pagination

    from ._cursors import CursorPagination

    serializers = []
    # A view's methods may need a request. Those that do can't be checked.
    for view.action in actions.values() or [""]:
        with suppress(Exception):
            serializers.append(view.get_serializer_class())
    for serializer in serializers:
        yield from _serializer_leaks(serializer)
    if not isinstance(view, generics.GenericAPIView):
        return
    described: list[Any] = [view.queryset, *(getattr(each, "Meta", None) for each in serializers)]
    if (model := next((each.model for each in described if hasattr(each, "model")), None)) is None:
        return

    parameter = view.lookup_url_kwarg or view.lookup_field
    is_raw = parameter in parameters and not hasattr(parameters[parameter], "takes_public_ids")
    # A list's parameter names something else, such as its rows' parent.
    is_list = isinstance(view, generics.ListAPIView | generics.ListCreateAPIView | generics.CreateAPIView)
    if is_raw and not is_list and (public := public_id_of(model, view.lookup_field.split("__"))):
        yield "E102", "Its URL takes", f'Set `lookup_field = "{public.lookup}"` on the view.'

    # django-filter raises this if the serializer's model is not that of the view's rows.
    with suppress(TypeError):
        for name in _filtered(view, model):
            if public := public_id_of(model, name.split("__")):
                yield "E103", "A filter or a search takes", f"Filter or search on {public.lookup!r} instead."

    pages = view.paginator
    if isinstance(pages, pagination.CursorPagination) and not isinstance(pages, CursorPagination):
        orders = [pages.ordering] if isinstance(pages.ordering, str) else list(pages.ordering or ())[:1]
        # If a client may choose the order, any key can end up in a cursor.
        if any(hasattr(backend, "get_ordering") for backend in view.filter_backends):
            orders += [field.name for field in model._meta.concrete_fields]
        if any(public_id_of(model, order.lstrip("-").split("__")) for order in orders):
            yield "E104", "Its cursors can show", "Use snowmint.rest_framework.CursorPagination."


def _filtered(view: Any, model: Any) -> Iterator[str]:
    """The paths of the fields that a client's values are compared with."""
    for name in getattr(view, "search_fields", None) or ():
        yield name.lstrip("^=@$").removesuffix("__exact").removesuffix("__iexact")
    for backend in view.filter_backends:
        if hasattr(backend, "get_filterset_class"):
            rows = None if getattr(view, "filterset_class", None) else model._base_manager.none()
            filterset = backend().get_filterset_class(view, rows)
            for each in filterset.base_filters.values() if filterset else ():
                if each.method is None and each.lookup_expr != "isnull":
                    target = each.extra.get("to_field_name")
                    yield f"{each.field_name}__{target}" if target else each.field_name


def _serializer_leaks(serializer: Any) -> Iterator[tuple[str, str, str]]:
    from rest_framework import serializers

    from .rest_framework import ModelSerializer

    declared = getattr(serializer, "_declared_fields", {})
    for field in declared.values():
        yield from _serializer_leaks(type(getattr(field, "child", field)))
    bases = getattr(serializer, "__mro__", ())
    if ModelSerializer in bases:
        return
    for name, field in declared.items():
        relation = getattr(field, "child_relation", field)
        is_raw = type(relation) is serializers.PrimaryKeyRelatedField and relation.pk_field is None
        if is_raw and relation.queryset is not None and public_id_of(relation.queryset.model, ["pk"]):
            yield "E105", f"{serializer.__name__}.{name} takes", "Use snowmint.rest_framework.PublicIdRelatedField."
    meta: Any = getattr(serializer, "Meta", None)
    if serializers.ModelSerializer in bases and getattr(meta, "model", None):
        names = getattr(meta, "fields", None)
        if not isinstance(names, list | tuple):
            names = [field.name for field in (*meta.model._meta.fields, *meta.model._meta.many_to_many)]
        left_out = {*declared, *(getattr(meta, "exclude", None) or ())}
        if any(public_id_of(meta.model, [name]) for name in names if name not in left_out):
            yield "E105", f"{serializer.__name__} shows", "Base it on snowmint.rest_framework.ModelSerializer."
