"""The token by which Dask tells whether two tasks are the same. Only Dask calls this, so it is loaded already."""

import hashlib
import pickle
from importlib import import_module
from typing import NoReturn


class _Impure:
    """Dask gives what it can't pickle a new token each time, or raises where it needs a steady one."""

    def __reduce__(self) -> NoReturn:
        raise TypeError("a source of IDs gives another result each time")


def token(source: object) -> object:
    """A new token wherever Dask allows one, since it would run two equal tasks once and give both the same IDs.

    A DataFrame's optimiser needs a steady token, or it would take one step for several and give a row several IDs.
    """
    try:
        return import_module("dask.base").normalize_token(_Impure())
    except RuntimeError as needs_steady_token:
        try:
            return hashlib.sha256(pickle.dumps(source)).hexdigest()
        except TypeError as refusal:
            # Dask catches its own class of error in places, and goes on without a token.
            raise type(needs_steady_token)(str(refusal)) from None
