"""The database servers that these tests share."""

from harness.servers.fixtures import servers  # noqa: F401
