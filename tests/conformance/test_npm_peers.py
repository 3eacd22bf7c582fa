"""Both npm packages agree with npm's uuid, ulid and bson. The tests themselves are in programs/peers.cjs."""

from pathlib import Path

import pytest
from harness import children


@pytest.mark.parametrize("name", children.NPM_NAMES.values())
def test_the_package_agrees_with_its_peers(name):
    children.run(children.program(Path(__file__).with_name("programs") / "peers.cjs", name))
