"""Performs the conformance cases on stdin with the Python package, and prints each step's outcome."""

import asyncio
import functools
import inspect
import json
import sys
from array import array
from collections.abc import Mapping
from datetime import datetime
from uuid import UUID

import snowmint


def encode(value):
    match value:
        case None | bool() | int() | float() | str():
            return value
        case datetime():
            return {"$time": value.isoformat(timespec="milliseconds").replace("+00:00", "Z")}
        case UUID():
            return str(value)
        case list() | tuple() | array():
            return [encode(item) for item in value]
        case Mapping():
            return {name: encode(item) for name, item in value.items()}
    return {"$object": True}


def attributes(result, names):
    return {name: getattr(result, name) for name in names}


def seen(step, result):
    if "pick" in step:
        return [attributes(item, step["pick"]) for item in result]
    return attributes(result, step["has"]) if "has" in step else result


class Case:
    def __init__(self):
        self.now = 0
        self.clock_reads = 0
        self.variables = {**attributes(snowmint, snowmint.__all__), "str": str, "clock": self.clock}

    def clock(self):
        self.clock_reads += 1
        return self.now

    def decode(self, value):
        match value:
            case {"$id": digits}:
                return int(digits)
            case {"$float": text}:
                return float(text)
            case {"$time": text}:
                return datetime.fromisoformat(text)
            case {"$bytes": digits}:
                return bytes.fromhex(digits)
            case {"$var": name}:
                return self.variables[name]
            case list():
                return [self.decode(item) for item in value]
            case dict():
                return {name: self.decode(item) for name, item in value.items()}
        return value

    async def evaluate(self, step):
        first, *rest = (step.get("call") or step["get"]).split(".")
        target = functools.reduce(getattr, rest, self.variables[first])
        if "get" in step:
            return target
        result = target(*self.decode(step.get("args", [])), **self.decode(step.get("options", {})))
        return await result if inspect.isawaitable(result) else result

    async def repeat(self, step, times, every=1, advance_ms=0):
        results = []
        while len(results) < times:
            results.append(await self.evaluate(step))
            if len(results) % every == 0:
                self.now += advance_ms
        return results

    async def perform(self, step):
        self.now = step.get("at", self.now)
        self.clock_reads = 0
        try:
            result = await (self.repeat(step, **step["repeat"]) if "repeat" in step else self.evaluate(step))
            if "as" in step:
                self.variables[step["as"]] = result
            outcome = {"value": encode(seen(step, result))}
        except snowmint.SnowmintError as error:
            outcome = {"code": error.code, "message": str(error)}
        except Exception as error:
            outcome = {"code": "not a SnowmintError", "message": repr(error)}
        return {**outcome, "clock_reads": self.clock_reads}


async def run_case(steps):
    case = Case()
    return [await case.perform(step) for step in steps]


async def run_cases(cases):
    return [await run_case(case["steps"]) for case in cases]


if __name__ == "__main__":
    json.dump(asyncio.run(run_cases(json.load(sys.stdin))), sys.stdout)
