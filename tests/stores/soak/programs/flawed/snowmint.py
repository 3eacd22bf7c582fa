"""Stands in for the package, with the one flaw that the variable FLAW names."""

import itertools
import os
import time

FLAW = os.environ["FLAW"]
Lease = IdGenerator = None
# Each process has its own numbers, unless its flaw is to repeat another's.
numbers = itertools.count(0 if FLAW == "duplicate" else os.getpid() << 24, -1 if FLAW == "decrease" else 1)


class SnowmintError(Exception):
    code = "store_unavailable"


class Segments:
    def __init__(self, *arguments, **options):
        pass

    def close(self):
        pass

    def batch(self, count):
        if FLAW == "crash":
            os._exit(1)
        if FLAW == "deadline":
            time.sleep(3600)
        if FLAW == "no IDs":
            raise SnowmintError
        return list(itertools.islice(numbers, count))

    def next(self):
        return self.batch(1)[0]

    async def next_async(self):
        return self.next()

    async def batch_async(self, count):
        return self.batch(count)

    next_string, batch_array = next, batch
