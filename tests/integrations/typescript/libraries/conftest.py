"""The TypeScript page's files beside the libraries that `cargo xtask libraries` installs."""

from pathlib import Path

import pytest
from harness import children, typescript
from harness.places import REPO
from integrations.typescript.typescript_page import write_project

MODULES = REPO / "target" / "libraries" / "node_modules"


@pytest.fixture
def folder(tmp_path, database):
    """The page's files and the programs that use them, as they are for this test's database."""
    outer = write_project(tmp_path, Path(__file__).with_name("programs"), MODULES)
    return outer / ("mysql" if database.family == "mysql" else "postgres")


@pytest.fixture
def run(folder, env):
    """Checks a program strictly, with the page's files that it imports, and gives its output."""

    def run(name):
        # TypeORM's decorators are of the older kind.
        program = typescript.compiled(folder / f"{name}.mts", "--experimentalDecorators")
        return children.run(children.program(program), env=env)

    return run
