"""The parameters of drf-spectacular's schema, which it types by the model and not by the serializer."""

from typing import Any

from drf_spectacular import openapi, plumbing

from ._model_paths import holds_ids


class AutoSchema(openapi.AutoSchema):
    """For DEFAULT_SCHEMA_CLASS. A Snowflake ID in a path or in a filter is a string, so no client rounds it."""

    def _get_parameters(self) -> Any:
        parameters = super()._get_parameters()
        model = plumbing.get_view_model(self.view, emit_warnings=False)  # type: ignore[no-untyped-call]
        for parameter in parameters if model else ():
            schema = parameter.get("schema", {})
            schema = schema.get("items", schema)
            if schema.get("type") == "integer" and holds_ids(model, self._source(model, parameter).split("__")):
                for key in ("format", "minimum", "maximum"):
                    schema.pop(key, None)
                schema.update(type="string", pattern="^[0-9]{1,20}$")
                if "enum" in schema:
                    schema["enum"] = [str(choice) for choice in schema["enum"]]
        return parameters

    def _source(self, model: Any, parameter: dict[str, Any]) -> str:
        """The lookup that a parameter stands for, or nothing."""
        name: str = parameter["name"]
        if parameter["in"] == "path":
            is_renamed = name == getattr(self.view, "lookup_url_kwarg", None)
            return getattr(self.view, "lookup_field", name) if is_renamed else name.removesuffix("_pk")
        for backend in getattr(self.view, "filter_backends", None) or ():
            if hasattr(backend, "get_filterset_class"):
                filterset = backend().get_filterset_class(self.view, model._default_manager.none())
                filters = filterset.base_filters if filterset else {}
                # A range's two parameters have a suffix each.
                if found := filters.get(name) or filters.get(name.rpartition("_")[0]):
                    return found.field_name or ""
        return ""
