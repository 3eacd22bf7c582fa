"""Once imported, has graphene-django type a SnowflakeField as ID. Its BigInt is a JSON number, which clients round."""

from typing import Any

from graphene import ID
from graphene_django.converter import convert_django_field, convert_field_to_id
from graphene_django.forms.converter import convert_form_field

from .django import SnowflakeField, _FormField


def _argument(field: Any) -> Any:
    """Filters and mutations are typed by the form's field, and would get an Int, which has 32 bits."""
    return ID(description=str(field.help_text) or None, required=field.required)


convert_django_field.register(SnowflakeField, convert_field_to_id)
convert_form_field.register(_FormField, _argument)
