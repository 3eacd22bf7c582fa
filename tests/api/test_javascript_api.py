"""What only JavaScript can show, in both npm packages. The tests themselves are in programs/api.cjs."""

from pathlib import Path

import pytest
from harness import children


@pytest.mark.parametrize("name", children.NPM_NAMES.values())
def test_the_package_behaves_as_javascript_expects(name):
    children.run(children.program(Path(__file__).with_name("programs") / "api.cjs", name))


def test_node_and_wasm_agree_on_mistyped_input():
    assert children.run(children.program(Path(__file__).with_name("programs") / "node_beside_wasm.cjs")) == "compared\n"
