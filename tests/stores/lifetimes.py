"""A namespace whose leases outlast a test, so that only a release can free a worker."""

import json

from harness import children
from harness.fleet import command_line

LONG_TTL_MS = 120_000


def open_namespace(fleet):
    """The environment of a program that leases from it."""
    fleet.init(ttl_ms=LONG_TTL_MS)
    return {"SNOWMINT_WORKER": fleet.server.url_with(namespace=fleet.name, ttl_ms=LONG_TTL_MS)}


def records(fleet):
    listing = children.run(command_line("lease", "list", fleet.server.url, "--namespace", fleet.name, "--json"))
    return [json.loads(line) for line in listing.splitlines()]


def holders(fleet):
    """The process ID for each worker that is held."""
    return [int(record["holder"].split("/")[1]) for record in records(fleet) if record["status"] == "held"]


def assert_all_released(fleet):
    assert {record["status"] for record in records(fleet)} == {"released"}
