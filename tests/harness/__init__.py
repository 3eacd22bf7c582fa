"""What the tests share: where things are, which tools exist, and how to run and judge child processes."""

import pytest

pytest.register_assert_rewrite(
    "harness.children", "harness.fleet", "harness.holder", "harness.issued", "harness.minter"
)
