"""This wheel carries the same licence notices as the usual one, whose tests check them."""

import importlib.metadata
from pathlib import Path


def test_the_wheel_has_the_third_party_notices():
    shipped = importlib.metadata.distribution("snowmint").read_text("licenses/LICENSE-THIRD-PARTY")
    assert shipped == (Path(__file__).parents[3] / "LICENSE-THIRD-PARTY").read_text(encoding="utf-8")
