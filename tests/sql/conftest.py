from cli.conftest import binary, snowmint  # noqa: F401
from harness.servers.fixtures import servers  # noqa: F401
