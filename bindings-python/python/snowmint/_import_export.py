"""Once imported, has django-import-export write IDs as text, and refuse those that a spreadsheet has rounded."""

from typing import Any

from django.utils.formats import sanitize_separators
from import_export.fields import Field
from import_export.resources import ModelResource
from import_export.widgets import IntegerWidget

from . import format_id
from ._model_paths import holds_ids


class _Field(Field):  # type: ignore[misc]
    def _holds_ids(self, instance: Any) -> bool:
        return bool(self.attribute) and hasattr(instance, "_meta") and holds_ids(instance, self.attribute.split("__"))

    def export(self, instance: Any, **options: Any) -> Any:
        cell = super().export(instance, **options)
        return str(cell) if type(cell) is int and self._holds_ids(instance) else cell

    def save(self, instance: Any, row: Any, *args: Any, **options: Any) -> None:
        # This widget would read 1.75929E+17 as a whole number.
        if type(self.widget) is IntegerWidget and not self.readonly and self._holds_ids(instance):
            cell = row[self.column_name]
            if not self.widget.is_empty(cell):
                format_id(sanitize_separators(cell), "decimal")
        super().save(instance, row, *args, **options)


ModelResource.DEFAULT_RESOURCE_FIELD = _Field
