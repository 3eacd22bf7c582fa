"""The conformance set, run by every thread at once."""

import asyncio

from conformance import runner, runtimes, verdict
from conformance.test_cases import CASES
from packages.free_threaded.racing import race


def needs_the_process(case: dict[str, object]) -> bool:
    """Threads would use up each other's 64 UUIDs of version 2, and IDs for a given time increase only in a row."""
    in_a_row = ["UUID version 7 holds exactly the time it is given", "a ULID has exactly the time that is given"]
    return "'uuid2" in str(case["steps"]) or case["name"] in in_a_row


def test_every_thread_conforms() -> None:
    cases = [case for case in CASES if runtimes.applies(case, "python") and not needs_the_process(case)]
    for report in race(lambda: asyncio.run(runner.run_cases(cases))):
        outcomes = zip(cases, report, strict=True)
        assert [fault for case, outcome in outcomes for fault in verdict.faults(case, outcome, "python")] == []
