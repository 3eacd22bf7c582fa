"""Every binding decodes the published IDs, and has the listed presets."""

import pytest
from conformance import runtimes, verdict
from harness.prerequisites import shared_json

pytestmark = pytest.mark.parametrize("runtime", runtimes.PACKAGE_OF)


def assert_conforms(runtime, cases):
    outcomes = runtimes.outcomes(runtime, cases)
    package = runtimes.PACKAGE_OF[runtime]
    if faults := [fault for case in cases for fault in verdict.faults(case, outcomes[case["name"]], package)]:
        pytest.fail("\n".join(faults), pytrace=False)
    return outcomes


def vector_case(row):
    number = {"$id": row["id"]}
    expected = {"id": number, "fields": {"$including": row.get("fields", {})}}
    steps = [{"call": "Layout", "args": [row["layout"]], "as": "layout"}]
    if "unix_ms" in row:
        expected["unix_ms"] = {"$between": [row["unix_ms"] - row["tolerance_ms"], row["unix_ms"] + row["tolerance_ms"]]}
        steps.append({"call": "layout.unix_ms", "args": [number], "gives": expected["unix_ms"]})
    steps += [{"call": "layout.decode", "args": [spelling], "has": expected} for spelling in (row["id"], number)]
    for encoding, text in row.get("text", {}).items():
        padded = text.zfill(16) if encoding == "hex" else text
        steps.append({"call": "parse_id", "args": [text, encoding], "gives": number})
        steps.append({"call": "format_id", "args": [number, encoding], "gives": padded})
    return {"name": f"{row['id']} as {row['layout']}", "steps": steps}


def canonical_case(layout):
    steps = [{"call": "Layout", "args": [layout], "as": "layout"}, {"call": "str", "args": [{"$var": "layout"}]}]
    return {"name": layout, "steps": steps}


def test_every_published_id_decodes(runtime):
    assert_conforms(runtime, [vector_case(row) for row in shared_json("vectors/snowflake.json")["rows"]])


def test_the_presets_and_aliases_are_exactly_those_listed(runtime):
    presets = shared_json("layouts.json")["presets"]
    specs = {name: preset["spec"] for preset in presets for name in [preset["name"], *preset.get("aliases", [])]}
    listing = {"name": "listing", "steps": [{"call": "Layout.presets"}]}
    outcomes = assert_conforms(runtime, [listing, *map(canonical_case, {*specs, *specs.values()})])
    results = {name: steps[-1]["value"] for name, steps in outcomes.items()}
    assert sorted(results["listing"]) == sorted(specs)
    assert {name: results[name] for name in specs} == {name: results[spec] for name, spec in specs.items()}
