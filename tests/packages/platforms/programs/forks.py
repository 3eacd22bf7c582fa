"""A parent that has issued IDs forks three times, and all four processes print 100 IDs of each of three kinds."""

import os
import sys

import snowmint

makers = [snowmint.IdGenerator(sys.argv[1], {"worker": 5}).next, snowmint.uuid4, snowmint.object_id]


def print_ids():
    for make in makers:
        for _ in range(100):
            os.write(1, f"{make()}\n".encode())


print_ids()
for _ in range(3):
    if (child := os.fork()) == 0:
        print_ids()
        os._exit(0)
    assert os.waitpid(child, 0)[1] == 0
