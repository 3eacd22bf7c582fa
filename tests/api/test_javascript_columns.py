"""`decodeMany` in both npm packages."""

from pathlib import Path

import pytest
from harness import children


@pytest.mark.parametrize("package", ["node", "wasm"])
def test_arrays_and_typed_arrays_give_what_single_decodes_do(package):
    assert children.run(children.twin(Path(__file__).with_name("programs") / "decode_many", package)) == "checked\n"
