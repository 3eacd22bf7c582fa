"""Cursor pagination for the REST framework that shows no key."""

from typing import Any

from django.core.exceptions import ValidationError
from django.db.models import ForeignKey
from rest_framework import pagination
from rest_framework.exceptions import NotFound, ParseError

from ._errors import SnowmintError
from ._model_paths import fields_along, public_id_of
from ._public_ids import key_of


class CursorPagination(pagination.CursorPagination):
    """A cursor holds a public ID where the stock one holds a key. A cursor that is not valid gives 404."""

    ordering: Any = "-pk"

    def get_ordering(self, request: Any, queryset: Any, view: Any) -> tuple[str, ...]:
        first, *others = super().get_ordering(request, queryset, view)
        path = first.lstrip("-").split("__")
        self._field = next(reversed(fields_along(queryset.model, path)), None)
        self._public = public_id_of(queryset.model, path)
        if self._field is not None and self._field.is_relation and path == [self._field.name]:
            if not isinstance(self._field, ForeignKey):
                raise ParseError(f"These pages can't be ordered by {path[0]}.")
            # The position would otherwise be the text of the related row.
            first = first.removesuffix(path[0]) + self._field.attname
        # No comparison finds a NULL, so the later pages would leave those rows out.
        if self._field is not None and self._field.null and queryset.filter(**{first.lstrip("-"): None}).exists():
            raise ParseError(f"These pages can't be ordered by {path[-1]}, since some rows have none.")
        return first, *others

    def encode_cursor(self, cursor: Any) -> str:
        if self._public and cursor.position is not None:
            cursor = cursor._replace(position=self._public.codec.encode(cursor.position))
        return super().encode_cursor(cursor)

    def decode_cursor(self, request: Any) -> Any:
        cursor: Any = super().decode_cursor(request)
        if cursor is None or cursor.position is None or self._field is None:
            return cursor
        try:
            if self._public:
                return cursor._replace(position=str(key_of(self._public.codec, cursor.position)))
            self._field.to_python(cursor.position)
        except (SnowmintError, ValidationError) as error:
            raise NotFound(self.invalid_cursor_message) from error
        return cursor
