"""Our fields in other Python libraries. Each program uses one, with the line that the manual gives for it."""

import re
import shutil
import sys
from pathlib import Path

import pytest
from harness import children
from harness.places import REPO

PROGRAMS = Path(__file__).parent / "programs"
APPS = {
    "django-import-export": "import_export",
    "django-reversion": "reversion",
    "django-simple-history": "simple_history",
    "factory_boy": "",
    "graphene-django": "graphene_django",
    "marshmallow-sqlalchemy": "",
    "model_bakery": "",
    "strawberry-django": "",
}


def documented_line(library):
    page = (REPO / "docs" / "frameworks.md").read_text()
    [row] = re.findall(rf"^\| [^|]*{library}[^|]* \| (.*) \|$", page, re.MULTILINE)
    return row.split("`")[-2] if row.endswith("`") else ""


@pytest.mark.parametrize("library", APPS)
def test_ids_keep_every_digit(library, tmp_path):
    project = shutil.copytree(PROGRAMS, tmp_path / "project")
    env = {"LIBRARY_APP": APPS[library], "DOCUMENTED_LINE": documented_line(library)}
    if library == "graphene-django":
        env["PYTHONPATH"] = str(REPO / "target" / "graphene")
    children.run([sys.executable, f"use_{library.replace('-', '_')}.py"], cwd=project, env=env)
