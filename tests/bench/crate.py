"""The row that times the Rust crate."""

import launch
from figures import Row, speedup


def next_id():
    with launch.scratch() as folder:
        lines = launch.output([launch.BINARY.with_name("measure")], folder).splitlines()
    (_, ours), *peers = (line.split("\t") for line in lines)
    return [speedup(float(ours), peer, float(theirs), 0.8) for peer, theirs in peers]


ROWS = [Row("rust next_id()", next_id)]
