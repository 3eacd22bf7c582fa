"""Tools and data that a machine may lack."""

import json
import os
import shutil

import pytest

from harness.places import SHARED


def missing(what):
    """Skip the test for want of a tool; in CI, where a skip would go unread, fail it."""
    if os.environ.get("CI"):
        pytest.fail(f"CI must provide {what}", pytrace=False)
    pytest.skip(f"needs {what}")


def tool(*names):
    """The path of the first of these programs on PATH."""
    return next(filter(None, map(shutil.which, names)), None) or missing(f"{names[0]} on PATH")


def shared_json(name):
    """A file of ../shared, which is not part of the repository, so that no checkout can be required to have it."""
    path = SHARED / name
    if not path.exists():
        pytest.skip(f"needs ../shared/{name}")
    return json.loads(path.read_text())
