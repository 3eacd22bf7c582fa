"""Has graphene-django type a SnowflakeField as ID. Its BigInt is a JSON number, which clients round."""

from functools import cache
from typing import Any

from graphene import ID
from graphene_django.converter import convert_django_field, convert_field_to_id
from graphene_django.forms.converter import convert_form_field


def _argument(field: Any) -> Any:
    """Filters and mutations are typed by the form's field, and would get an Int, which has 32 bits."""
    return ID(description=str(field.help_text) or None, required=field.required)


# Only once, so that an application's own converter is not replaced.
@cache
def send_as_text(model_field: type, form_field: type) -> None:
    convert_django_field.register(model_field, convert_field_to_id)
    convert_form_field.register(form_field, _argument)
