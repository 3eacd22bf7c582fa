"""A generator per request must cost nothing lasting."""

from pathlib import Path

import pytest
from harness import children
from harness.prerequisites import tool


@pytest.mark.parametrize("package", ["python", "node", "wasm"])
def test_memory_stays_flat_over_a_million_short_lived_generators(package):
    if package == "python":
        tool("ps")
    grown_bytes = int(children.run(children.twin(Path(__file__).with_name("programs") / "short_lived", package)))
    # The smallest leak, one allocation for each generator, would come to 32 MB.
    assert grown_bytes < 24_000_000
