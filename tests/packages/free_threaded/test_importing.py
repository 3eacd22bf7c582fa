"""A new interpreter keeps its GIL off, and any thread may make the first call."""

import os
import subprocess
import sys
from pathlib import Path

PUBLIC_MODULES = """
import importlib, pkgutil, sys
import django.conf, snowmint

django.conf.settings.configure()
names = [each.name for each in pkgutil.iter_modules(snowmint.__path__) if not each.name.startswith("_")]
assert {"django", "pydantic", "rest_framework", "sqlalchemy", "testing"} <= set(names)
for name in names:
    importlib.import_module(f"snowmint.{name}")
for name in snowmint.__all__:
    getattr(snowmint, name)
print(sys._is_gil_enabled())
"""

FIRST_CALLS = """
from packages.free_threaded.racing import race

def first_calls():
    import snowmint

    id = snowmint.IdGenerator("standard", {"worker": 1}).batch_array(1)[0]
    assert snowmint.Layout("standard").decode(id).time.tzinfo
    assert snowmint.decode_uuid(snowmint.uuid7()).version == 7
    assert snowmint.decode_ulid(snowmint.ulid()).unix_ms > 0
    assert snowmint.NIL_UUID.int == 0
    return id

ids = race(first_calls)
print(len(ids) - len(set(ids)))
"""


def output_of(program: str) -> str:
    """PYTHON_GIL=0 would hide a module that asks for the GIL."""
    env = {name: value for name, value in os.environ.items() if name != "PYTHON_GIL"}
    command = [sys.executable, "-c", program]
    return subprocess.check_output(command, cwd=Path(__file__).parents[2], env=env, text=True, timeout=120).strip()


def test_the_gil_is_still_off_after_importing_everything() -> None:
    assert output_of(PUBLIC_MODULES) == "False"


def test_threads_may_race_to_import_it_and_make_the_first_calls() -> None:
    assert [output_of(FIRST_CALLS) for _ in range(5)] == ["0"] * 5
