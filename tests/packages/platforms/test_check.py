"""The checks that a release runs on every system pass on this one, and can't pass without the npm package."""

from pathlib import Path

import pytest
from harness import children

CHECK = Path(__file__).with_name("check.py")


def test_the_checks_pass_here():
    children.run(children.program(CHECK))


def test_a_missing_npm_package_is_a_failure():
    with pytest.raises(AssertionError, match="Cannot find module 'snowmint'"):
        children.run(children.program(CHECK, "-k", "node_conforms"), env={"NODE_PATH": ""})
