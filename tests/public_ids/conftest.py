"""The database server that these tests share."""

from harness.servers.fixtures import servers  # noqa: F401
