"""Every binding does what cases/*.json say."""

import functools
import json
from pathlib import Path

import pytest
from conformance import runtimes, verdict

FILES = sorted(Path(__file__).with_name("cases").glob("*.json"))
CASES = [case for path in FILES for case in json.loads(path.read_text(encoding="utf-8"))]
OTHERS = [runtime for runtime in runtimes.PACKAGE_OF if runtime != "python"]


@functools.cache
def outcomes(runtime, zone):
    return runtimes.outcomes(runtime, CASES, zone)


def repeatable(runtime, zone, cases):
    """The part of each outcome that neither the binding nor the time zone may change."""
    return {
        case["name"]: [
            outcome.get("code") or verdict.with_plain_ids(outcome["value"])
            for step, outcome in zip(case["steps"], outcomes(runtime, zone)[case["name"]], strict=True)
            if not step.get("varies")
        ]
        for case in cases
    }


def differing(left, right):
    return [name for name in left if left[name] != right[name]]


@pytest.mark.parametrize(
    ("runtime", "case"),
    [
        pytest.param(runtime, case, id=f"{runtime}: {case['name']}")
        for runtime in runtimes.PACKAGE_OF
        for case in CASES
        if runtimes.applies(case, runtime)
    ],
)
def test_the_binding_conforms(runtime, case):
    if faults := verdict.faults(case, outcomes(runtime, "UTC")[case["name"]], runtimes.PACKAGE_OF[runtime]):
        pytest.fail("\n".join(faults), pytrace=False)


@pytest.mark.parametrize("runtime", OTHERS)
def test_results_the_cases_leave_open_are_the_same_as_in_python(runtime):
    cases = [case for case in CASES if runtimes.applies(case, runtime) and runtimes.applies(case, "python")]
    assert differing(repeatable(runtime, "UTC", cases), repeatable("python", "UTC", cases)) == []


@pytest.mark.parametrize("zone", ["Asia/Shanghai", "America/New_York"])
@pytest.mark.parametrize("runtime", [runtime for runtime in runtimes.PACKAGE_OF if runtime != "wasm-in-firefox"])
def test_the_time_zone_changes_nothing(runtime, zone):
    cases = [case for case in CASES if runtimes.applies(case, runtime)]
    assert differing(repeatable(runtime, zone, cases), repeatable(runtime, "UTC", cases)) == []


def test_no_two_cases_share_a_name():
    assert len({case["name"] for case in CASES}) == len(CASES)
