"""The TypeScript page's files, compiled once, and an empty database for each test."""

import shutil

import pytest
from harness import typescript
from harness.places import APPLICATION_MODULES, NODE_MODULES
from harness.servers.fixtures import servers  # noqa: F401
from integrations.typescript.typescript_page import FILES, PROGRAMS, run_prisma


@pytest.fixture(scope="session")
def project(tmp_path_factory):
    """A folder with the page's files and the programs that use them, checked strictly and compiled."""
    outer = tmp_path_factory.mktemp("typescript")
    folder = shutil.copytree(PROGRAMS / "typescript", outer / "project")
    (folder / "node_modules").symlink_to(NODE_MODULES)
    (outer / "node_modules").symlink_to(APPLICATION_MODULES)
    (folder / "package.json").write_text('{"type": "module"}')
    for name, source in FILES.items():
        (folder / name).write_text(source)
    run_prisma(folder, "generate")
    sources = sorted([*folder.glob("*.mts"), *(folder / name for name in FILES if name.endswith(".ts"))])
    (folder / "all.mts").write_text("".join(f'import "./{path.name[:-2]}js";\n' for path in sources))
    typescript.compiled(folder / "all.mts")
    return folder


@pytest.fixture
def postgres(servers):  # noqa: F811
    server = servers["postgres"]
    server.wipe()
    return server


@pytest.fixture
def env(postgres):
    """What the page's files read."""
    return {"SNOWMINT_WORKER": "7", "DATABASE_URL": postgres.url, "ID_STORE_URL": postgres.url}
