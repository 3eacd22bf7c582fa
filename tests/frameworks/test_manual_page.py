"""What docs/frameworks.md shows and promises."""

import re
import sys

import pytest
from harness import children
from harness.places import REPO

BLOCKS = re.findall(r"^```python\n(.*?)^```", (REPO / "docs/frameworks.md").read_text(), re.DOTALL | re.MULTILINE)


@pytest.mark.parametrize("block", BLOCKS, ids=range(len(BLOCKS)))
def test_a_block_runs_as_a_script(block, tmp_path):
    (tmp_path / "script.py").write_text(block)
    children.run(children.program(tmp_path / "script.py"), cwd=tmp_path)


def test_importing_snowmint_imports_no_framework():
    loaded = children.run([sys.executable, "-c", "import sys; from snowmint import *; print(*sys.modules)"])
    assert not re.search("django|sqlalchemy|pydantic", loaded)
