"""The TypeScript page's files, compiled once, and an empty database for each test."""

from pathlib import Path

import pytest
from harness import typescript
from harness.places import APPLICATION_MODULES
from harness.servers.fixtures import servers  # noqa: F401
from integrations.typescript.typescript_page import write_project

# The tests in libraries/ compile these, since only they have the packages.
LIBRARY_FILES = {"kysely", "typeorm", "sequelize", "mongoose", "graphql", "bullmq"}


@pytest.fixture(scope="session")
def project(tmp_path_factory):
    """The page's files and the programs that use them, checked strictly and compiled, in a folder for each dialect."""
    outer = write_project(
        tmp_path_factory.mktemp("typescript"), Path(__file__).with_name("programs"), APPLICATION_MODULES
    )
    sources = [f"postgres/{path.name}" for path in outer.glob("postgres/*ts") if path.stem not in LIBRARY_FILES]
    sources += ["mysql/use-drizzle.mts", "mysql/forget-the-pool.mts"]
    (outer / "all.mts").write_text("".join(f'import "./{source.removesuffix("ts")}js";\n' for source in sources))
    typescript.compiled(outer / "all.mts")
    return outer


@pytest.fixture
def database(request, servers):  # noqa: F811
    """PostgreSQL, or the kind of server that the test's parameter names."""
    server = servers[getattr(request, "param", "postgres")]
    server.wipe()
    return server


@pytest.fixture
def env(database):
    """What the page's files read."""
    # Without TLS, mysql2 needs leave to ask MySQL for the key that its login uses.
    url = database.url_with(allowPublicKeyRetrieval="true") if database.family == "mysql" else database.url
    return {"SNOWMINT_WORKER": "7", "DATABASE_URL": url, "SNOWMINT_STORE_URL": database.url}
