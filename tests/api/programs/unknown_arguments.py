"""Gives every public call arguments that mean nothing, and prints the cases that were not refused."""

import functools
import inspect
import json

import snowmint
from public_calls import calls

# These answer False for anything that is not an ID.
CHECKS = {"Layout.is_valid", "IdCodec.is_valid", "is_uuid"}
# Any word is a good value for these.
FREE_TEXT = {"prefix", "name", "alphabet", "column", "tag", "namespace", "text", "state_dir"}


class Unknown:
    """It looks like another library's time, and is true."""

    def timestamp(self):
        return 1_000_000_000.0


def cases():
    for name, function, arguments in calls():
        if "__" in name or name in CHECKS or isinstance(function, functools.partial):
            continue
        yield f"{name}(misspelt=)", functools.partial(function, **arguments, misspelt=True)
        for key in inspect.signature(function).parameters:
            values = [Unknown(), [Unknown()], {"misspelt": 1}, *([] if key in FREE_TEXT else ["misspelt"])]
            for value in values:
                yield f"{name}({key}={value!r})", functools.partial(function, **{**arguments, key: value})


def is_refused(name, call):
    try:
        call()
    except snowmint.SnowmintError as error:
        return error.code.startswith("invalid_")
    except TypeError as error:
        return name.endswith("(misspelt=)") and "argument" in str(error)
    return False


print(json.dumps({name: is_refused(name, call) for name, call in cases()}))
