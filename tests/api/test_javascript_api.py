"""What only JavaScript can show, in both npm packages. The tests themselves are in programs/."""

import shutil
from pathlib import Path

import pytest
from harness import children, typescript

PROGRAMS = Path(__file__).with_name("programs")


@pytest.mark.parametrize("name", children.NPM_NAMES.values())
@pytest.mark.parametrize("program", ["api.cjs", "habits.cjs"])
def test_the_package_behaves_as_javascript_expects(program, name):
    children.run(children.program(PROGRAMS / program, name))


def test_the_types_allow_javascripts_habits(npm_folder):
    children.run(children.program(typescript.compiled(Path(shutil.copy(PROGRAMS / "habits.mts", npm_folder)))))


def test_node_and_wasm_agree_on_mistyped_input():
    assert children.run(children.program(PROGRAMS / "node_beside_wasm.cjs")) == "compared\n"
