"""Every binding decodes the published IDs, remakes those that can be remade, and has the listed presets."""

from uuid import UUID

import pytest
from conformance import runtimes, verdict
from harness.prerequisites import shared_json

pytestmark = pytest.mark.parametrize("runtime", runtimes.PACKAGE_OF)

GREGORIAN_REFORM_MS = -12_219_292_800_000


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


def remaking_steps(row):
    """Each way to make the row's UUID again, where that needs no clock and no randomness."""
    if row["version"] == 8:
        custom = UUID(row["uuid"]).int & ~(0xF << 76 | 0x3 << 62)
        arguments = [[{"$bytes": row.get("digest_hex", f"{custom:032x}")[:32]}]]
    elif "name_hex" in row:
        names = [{"$bytes": row["name_hex"]}, *([row["name"]] if "name" in row else [])]
        arguments = [[row.get("namespace"), name] for name in names]
    else:
        arguments = []
    return [{"call": f"uuid{row['version']}", "args": args, "gives": row["uuid"]} for args in arguments]


def uuid_case(row):
    expected = {
        "id": row["uuid"],
        "unix_ms": row.get("unix_ms"),
        "node": int(row["node_hex"], 16) if "node_hex" in row else None,
        **{name: row.get(name) for name in ("version", "domain", "local_id")},
        **{name: row[name] for name in ["clock_seq"] if name in row},
    }
    if "gregorian_100ns" in row:
        expected["unix_ms"] = int(row["gregorian_100ns"]) // 10_000 + GREGORIAN_REFORM_MS
    if "unix_s" in row:
        expected["unix_ms"] = {"$between": [row["unix_s"] * 1_000, row["unix_s"] * 1_000 + 999]}
    spellings = [row["uuid"], {"$bytes": UUID(row["uuid"]).hex}]
    steps = [{"call": "decode_uuid", "args": [spelling], "has": expected} for spelling in spellings]
    reading = {"kind": "uuid", "id": row["uuid"], "unix_ms": expected["unix_ms"]}
    steps.append({"call": "identify", "args": [row["uuid"]], "pick": list(reading), "gives": [reading]})
    if row["kind"] == "special":
        steps.append({"get": f"{row['label'].upper()}_UUID", "gives": row["uuid"]})
    else:
        steps += remaking_steps(row)
    return {"name": row["uuid"], "steps": steps}


def object_id_case(row):
    when = {"id": row["id"], "unix_ms": row["unix_s"] * 1_000}
    steps = [{"call": "decode_object_id", "args": [value], "has": when} for value in (row["id"], {"$bytes": row["id"]})]
    if "utc" in row:
        time = {"$time": row["utc"].replace("Z", ".000Z")}
        steps.append({"call": "decode_object_id", "args": [row["id"]], "has": {"time": time}})
        steps.append({"call": "object_id_bounds", "args": [time, row["utc"]], "gives": [row["id"], row["id"]]})
    else:
        parts = {"machine": int(row["machine_hex"], 16), "pid": row["pid"], "counter": row["counter"]}
        steps.append({"call": "decode_object_id", "args": [row["id"]], "options": {"legacy": True}, "has": parts})
    return {"name": row["id"], "steps": steps}


def canonical_case(layout):
    steps = [{"call": "Layout", "args": [layout], "as": "layout"}, {"call": "str", "args": [{"$var": "layout"}]}]
    return {"name": layout, "steps": steps}


def test_every_published_id_decodes(runtime):
    assert_conforms(runtime, [vector_case(row) for row in shared_json("vectors/snowflake.json")["rows"]])


def test_every_published_uuid_decodes_and_those_from_names_or_data_are_made_again(runtime):
    assert_conforms(runtime, [uuid_case(row) for row in shared_json("vectors/uuid.json")["rows"]])


def test_every_published_object_id_decodes(runtime):
    vectors = shared_json("vectors/objectid.json")
    assert_conforms(runtime, [object_id_case(row) for row in vectors["timestamps"] + vectors["legacy"]])


def codec_case(row):
    key = {"$id": row["id"]} if row["kind"] == "int" else row["id"]
    options = {"kind": row["kind"]}
    steps = [
        {"call": "IdCodec", "args": [row["prefix"], row["key"]], "options": options, "as": "keyed"},
        {"call": "IdCodec.plain", "args": [row["prefix"]], "options": options, "as": "plain"},
    ]
    for codec in ("keyed", "plain"):
        steps.append({"call": f"{codec}.encode", "args": [key], "gives": row[codec]})
        steps.append({"call": f"{codec}.decode", "args": [row[codec]], "gives": key})
    return {"name": row["keyed"], "steps": steps}


def test_every_public_id_is_encoded_and_decoded(runtime):
    assert_conforms(runtime, [codec_case(row) for row in shared_json("vectors/codec.json")["rows"]])


def test_every_published_ulid_is_read_or_refused(runtime):
    vectors = shared_json("vectors/ulid.json")
    steps = [{"call": "decode_ulid", "args": [row["ulid"]], "fails": "invalid_id"} for row in vectors["invalid"]]
    for row in vectors["valid"]:
        parts = {"id": row["ulid"].upper(), "unix_ms": row["unix_ms"], "uuid": row["uuid"]}
        steps += [{"call": "decode_ulid", "args": [row[form]], "has": parts} for form in ("ulid", "uuid")]
    assert_conforms(runtime, [{"name": "ULIDs", "steps": steps}])


def test_every_published_typeid_is_read_and_made_again_or_refused(runtime):
    vectors = shared_json("vectors/typeid.json")
    steps = [{"call": "decode_typeid", "args": [row["typeid"]], "fails": "invalid_id"} for row in vectors["invalid"]]
    for row in vectors["valid"]:
        parts = {"id": row["typeid"], "prefix": row["prefix"], "uuid": row["uuid"]}
        steps.append({"call": "decode_typeid", "args": [row["typeid"]], "has": parts})
        if row["prefix"]:
            steps.append({"call": "IdCodec.plain", "args": [row["prefix"]], "options": {"kind": "uuid"}, "as": "codec"})
            steps.append({"call": "codec.encode", "args": [row["uuid"]], "gives": row["typeid"]})
    assert_conforms(runtime, [{"name": "TypeIDs", "steps": steps}])


def identifying_step(text, reading, among="$some"):
    expected = [reading] if among == "$some" else reading
    return {"call": "identify", "args": [text], "pick": list(reading), "gives": {among: expected}}


@pytest.mark.parametrize("kind", ["ksuid", "xid"])
def test_every_published_ksuid_and_xid_is_identified_or_passed_over(runtime, kind):
    vectors = shared_json(f"vectors/{kind}.json")
    steps = [identifying_step(row[kind], {"kind": kind}, "$none") for row in vectors["invalid"]]
    # Text that is all digits is taken for a number.
    for row in (row for row in vectors["valid"] if not row[kind].isdigit()):
        fields = (
            {"machine": int(row["machine"], 16), "pid": row["pid"], "counter": row["counter"]} if "pid" in row else {}
        )
        steps.append(identifying_step(row[kind], {"kind": kind, "unix_ms": row["unix_s"] * 1_000, "fields": fields}))
    assert_conforms(runtime, [{"name": kind, "steps": steps}])


def test_every_published_typeid_with_a_prefix_is_identified(runtime):
    rows = [row for row in shared_json("vectors/typeid.json")["valid"] if row["prefix"]]
    steps = [identifying_step(row["typeid"], {"kind": "typeid", "note": {"$matching": row["uuid"]}}) for row in rows]
    assert_conforms(runtime, [{"name": "TypeIDs", "steps": steps}])


def test_every_published_filetime_webkit_and_dotnet_time_is_identified(runtime):
    steps = []
    for row in shared_json("vectors/timestamps.json")["vectors"]:
        if row["format"] != "cocoa":
            time = {"$time": row["time"].replace("Z", ".000Z")}
            steps.append(identifying_step(row["value"], {"kind": row["format"], "time": time, "confidence": "likely"}))
    assert_conforms(runtime, [{"name": "times", "steps": steps}])


def test_the_presets_and_aliases_are_exactly_those_listed(runtime):
    presets = shared_json("layouts.json")["presets"]
    specs = {name: preset["spec"] for preset in presets for name in [preset["name"], *preset.get("aliases", [])]}
    listing = {"name": "listing", "steps": [{"call": "Layout.presets"}]}
    outcomes = assert_conforms(runtime, [listing, *map(canonical_case, {*specs, *specs.values()})])
    results = {name: steps[-1]["value"] for name, steps in outcomes.items()}
    assert sorted(results["listing"]) == sorted(specs)
    assert {name: results[name] for name in specs} == {name: results[spec] for name, spec in specs.items()}
