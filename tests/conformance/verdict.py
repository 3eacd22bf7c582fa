"""Compares what a runner reported with what a case expects."""

import json
import math
import re
from collections import Counter
from itertools import pairwise

STEP_KEYS = {
    *("call", "get", "args", "options", "as", "at", "repeat", "pick"),
    *("gives", "has", "holds", "fails", "says", "clock_reads", "varies"),
}


def is_even(ids, shards):
    """A chi-squared test, with room for six standard deviations."""
    counts, fair = Counter(value % shards for value in ids), len(ids) / shards
    chi_squared = sum((counts[shard] - fair) ** 2 / fair for shard in range(shards))
    return chi_squared < shards + 6 * math.sqrt(2 * shards)


def spreads_evenly(ids):
    return all(is_even(table, shards) for table in (ids, ids[::2], ids[1::2]) for shards in (2, 16, 1024))


def has_even_characters(texts):
    characters = "".join(texts)
    numbers = {character: number for number, character in enumerate(set(characters))}
    return len(numbers) > 1 and is_even([numbers[character] for character in characters], len(numbers))


PROPERTIES = {
    "characters are even": has_even_characters,
    "increasing": lambda ids: all(earlier < later for earlier, later in pairwise(ids)),
    "distinct": lambda ids: len(set(ids)) == len(ids),
    "even over shards, also when two tables alternate": spreads_evenly,
    "a 12-bit sequence stays in its lowest quarter": lambda ids: all(value % 4096 < 1024 for value in ids),
    "worker stays 2 in the standard layout": lambda ids: all(value >> 12 & 1023 == 2 for value in ids),
}


def with_plain_ids(value):
    """The value as Python reports it, which has one integer type where JavaScript has two."""
    match value:
        case {"$id": digits}:
            return int(digits)
        case list():
            return [with_plain_ids(item) for item in value]
        case dict():
            return {name: with_plain_ids(item) for name, item in value.items()}
    return value


def matches(expected, actual):
    match expected, actual:
        case {"$between": [low, high]}, int():
            return low <= actual <= high
        case {"$including": entries}, dict():
            return all(name in actual and matches(item, actual[name]) for name, item in entries.items())
        case {"$matching": pattern}, str():
            return re.search(pattern, actual) is not None
        case {"$some": items}, list():
            return all(any(matches(item, each) for each in actual) for item in items)
        case {"$none": item}, list():
            return not any(matches(item, each) for each in actual)
        case {"$every": item}, list():
            return bool(actual) and all(matches(item, each) for each in actual)
        case dict(), dict():
            return expected.keys() == actual.keys() and matches({"$including": expected}, actual)
        case list(), list():
            return len(expected) == len(actual) and all(map(matches, expected, actual))
    return expected == actual and isinstance(expected, bool) == isinstance(actual, bool)


def is_met(step, outcome, package):
    assert step.keys() <= STEP_KEYS, f"unknown key in {step}"
    if outcome.get("code") != step.get("fails"):
        return False
    if outcome["clock_reads"] != step.get("clock_reads", outcome["clock_reads"]):
        return False
    if "fails" in step:
        return all(fragment.lower() in outcome["message"].lower() for fragment in step.get("says", []))
    expected = [step[key] for key in ("gives", "has") if key in step]
    if package == "python":
        expected = with_plain_ids(expected)
    return all(matches(value, outcome["value"]) for value in expected) and all(
        PROPERTIES[name](with_plain_ids(outcome["value"])) for name in step.get("holds", [])
    )


def faults(case, outcomes, package):
    """A description of each step that did not do what the case expects."""
    return [
        f"{case['name']}\n  step {json.dumps(step)}\n  gave {json.dumps(outcome)[:600]}"
        for step, outcome in zip(case["steps"], outcomes, strict=True)
        if not is_met(step, outcome, package)
    ]
