"""Prints the ID that a pool's worker gets, or its error's code.

Arguments: the start method; whether the first use is "at import" or "in the task"; and the generator's `state`.
"""

import multiprocessing
import sys

from snowmint import IdGenerator, SnowmintError

method, first_use, state = sys.argv[1:]


def issue():
    try:
        return IdGenerator("standard", {"worker": 1}, state=state).next()
    except SnowmintError as error:
        return error.code


AT_IMPORT = issue() if first_use == "at import" else None


def task():
    return AT_IMPORT or issue()


if __name__ == "__main__":
    assert isinstance(task(), int)
    with multiprocessing.get_context(method).Pool(1) as pool:
        print(pool.apply(task))
