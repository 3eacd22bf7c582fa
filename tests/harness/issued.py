"""Reading and judging the IDs that processes issued."""

import numpy as np


def read(path):
    """The IDs in a file of native 64-bit integers."""
    return np.fromfile(path, dtype=np.int64)


def read_all(folder):
    """One run of IDs for each `.ids` file in the folder."""
    return [read(path) for path in sorted(folder.glob("*.ids"))]


def assert_increasing(*runs):
    """The runs, one after another, strictly increase."""
    ids = np.concatenate(runs)
    steps_back = int(np.count_nonzero(ids[1:] <= ids[:-1]))
    assert steps_back == 0


def assert_distinct_and_each_increasing(runs, total):
    """The promise: `total` IDs in all, no two alike, in order within each run."""
    for run in runs:
        assert_increasing(run)
    ids = np.sort(np.concatenate(runs))
    duplicates = int(np.count_nonzero(ids[1:] == ids[:-1]))
    assert (len(ids), duplicates) == (total, 0)
