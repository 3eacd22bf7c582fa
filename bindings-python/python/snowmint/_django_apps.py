"""Once imported, has Django check that no app of the project overrides DEFAULT_AUTO_FIELD by oversight.

Django imports `snowmint.django` only for a model that follows the setting, and there may be none. So `import snowmint`
loads this module whenever Django is in use, and it must do nothing in a project that has not asked for Snowflake keys.
"""

from pathlib import Path
from typing import TYPE_CHECKING, Any

from django.conf import settings
from django.core import checks
from django.utils.module_loading import import_string

if TYPE_CHECKING:
    from django.apps import AppConfig

# SQLite's integers all have 64 bits.
_WIDEN_ID = {
    "postgresql": "ALTER TABLE {} ALTER COLUMN id TYPE bigint",
    "mysql": "ALTER TABLE {} MODIFY id bigint NOT NULL AUTO_INCREMENT",
}


def _is_third_party(app: "AppConfig") -> bool:
    """Its migrations are not the project's to change."""
    return app.name.startswith("django.") or not {"site-packages", "dist-packages"}.isdisjoint(Path(app.path).parts)


def _widening(app: "AppConfig") -> str:
    """The step that comes first if the app's keys are too narrow for an ID."""
    from django.db import connections, models, router

    if issubclass(import_string(app.default_auto_field), models.BigAutoField):
        return ""
    operations = []
    for model in app.get_models(include_auto_created=True):
        database = connections[router.db_for_write(model)]
        # No migration that Django writes widens the key of a many-to-many table.
        if model._meta.auto_created and model._meta.managed and database.vendor in _WIDEN_ID:
            # MySQL's quotes would end the hint's own.
            table = database.ops.quote_name(model._meta.db_table).strip("`")
            sql = _WIDEN_ID[database.vendor].format(table)
            operations.append(f"migrations.RunSQL({sql!r})")
    addition = f"add `{', '.join(operations)}` to the new migration's operations, " if operations else ""
    return (
        "If the app has been migrated, first widen its keys to 64 bits: "
        'set `SILENCED_SYSTEM_CHECKS = ["snowmint.E003"]` for now and, '
        'in that class, `default_auto_field = "django.db.models.BigAutoField"`, '
        f"run makemigrations, {addition}migrate and deploy. Then go on. "
    )


def _error(app: "AppConfig", labels: list[str]) -> checks.Error:
    config = f"{type(app).__module__}.{type(app).__qualname__}"
    problem = (
        f"The app {app.name!r} gets auto-increment keys for {', '.join(labels)}, "
        f"because {config} overrides DEFAULT_AUTO_FIELD."
    )
    hint = (
        f'In that class, set `default_auto_field = "{settings.DEFAULT_AUTO_FIELD}"` and run makemigrations. '
        f"To keep a model's counter, give it `id = models.{import_string(app.default_auto_field).__name__}"
        "(primary_key=True)`."
    )
    return checks.Error(problem, hint=_widening(app) + hint, obj=app.label, id="snowmint.E003")


@checks.register(checks.Tags.models)
def _check_apps(app_configs: Any = None, **_: Any) -> list[checks.CheckMessage]:
    if not hasattr(settings, "SNOWMINT"):
        return []
    from django.apps import apps

    from ._django_inserts import MakesKeys

    if not issubclass(import_string(settings.DEFAULT_AUTO_FIELD), MakesKeys):
        return []

    def counts(model: Any) -> bool:
        key = model._meta.auto_field
        return model._meta.managed and key is not None and key.auto_created and not isinstance(key, MakesKeys)

    errors: list[checks.CheckMessage] = []
    for app in apps.get_app_configs() if app_configs is None else app_configs:
        labels = [model.__name__ for model in app.get_models() if counts(model)]
        if labels and not _is_third_party(app):
            errors.append(_error(app, labels))
    return errors
