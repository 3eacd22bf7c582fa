"""The npm package, installed by pnpm, Yarn and Deno, and run as their users run it."""

import base64
import functools
import hashlib
import http.server
import json
import shutil
import tarfile
import threading

import pytest
from harness import children
from harness.places import APPLICATION_MODULES
from harness.prerequisites import missing, tool
from harness.servers.daemon import HOST
from packages import installing
from packages.installing import ISOLATED, PROGRAMS, TARBALL, VERSION, from_npm


def program(pattern):
    """A file of one of the packages in tests/integrations/typescript."""
    return min(APPLICATION_MODULES.glob(pattern), default=None) or missing(
        f"{pattern} from tests/integrations/typescript"
    )


@pytest.fixture
def project(tmp_path):
    folder = tmp_path / "project"
    folder.mkdir()
    # Without the type, Yarn's Plug'n'Play lets no ES module import a package.
    (folder / "package.json").write_text('{"private": true, "type": "module"}')
    return folder


@pytest.fixture
def env(tmp_path):
    """No settings or caches of the account's."""
    folders = ["HOME", "XDG_CACHE_HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME"]
    return {**ISOLATED, **dict.fromkeys(folders, str(tmp_path / "home"))}


def assert_works_through(manager, node, **options):
    for name in ["use.mjs", "use.cjs"]:
        made = children.run([*node, shutil.copy(PROGRAMS / name, options["cwd"])], **options)
        installing.assert_the_command_follows([*manager, "snowmint"], made, **options)


def test_pnpm_installs_and_runs_the_tarball(project, env):
    # pnpm's own launcher needs an install script, and the tests' packages are installed without those.
    pnpm = program("@pnpm/exe.*/pnpm")
    (project / "pnpm-workspace.yaml").write_text("updateNotifier: false\n")
    children.run([pnpm, "add", "--offline", TARBALL], cwd=project, env=env)
    assert (project / "node_modules" / "snowmint").is_symlink()
    assert_works_through([pnpm, "exec"], [tool("node")], cwd=project, env=env)


def test_yarn_1_installs_and_runs_the_tarball(project, env):
    yarn = [tool("node"), program("yarn/bin/yarn.js"), "--offline", "--silent"]
    (project / ".yarnrc").write_text("disable-self-update-check true\n")
    children.run([*yarn, "add", TARBALL], cwd=project, env=env)
    assert_works_through([*yarn, "run"], [tool("node")], cwd=project, env=env)


@pytest.mark.parametrize("linker", ["pnp", "node-modules"])
def test_yarn_4_installs_and_runs_the_tarball(linker, project, env):
    yarn = [tool("node"), program("@yarnpkg/cli-dist/bin/yarn.js")]
    (project / ".yarnrc.yml").write_text(f"nodeLinker: {linker}\nenableNetwork: false\nenableTelemetry: false\n")
    children.run([*yarn, "add", f"snowmint@{TARBALL}"], cwd=project, env=env)
    assert (project / "node_modules").exists() == (linker != "pnp")
    assert_works_through(yarn, [*yarn, "node"], cwd=project, env=env)


@pytest.fixture
def registry(tmp_path):
    """The URL of a registry on loopback that has only snowmint."""
    folder = tmp_path / "registry"
    folder.mkdir()
    shutil.copy(TARBALL, folder)
    with tarfile.open(TARBALL) as archive:
        manifest = json.load(archive.extractfile("package/package.json"))
    digest = base64.b64encode(hashlib.sha512(TARBALL.read_bytes()).digest()).decode()
    files = functools.partial(http.server.SimpleHTTPRequestHandler, directory=folder)
    with http.server.ThreadingHTTPServer((HOST, 0), files) as server:
        url = f"http://{HOST}:{server.server_port}/"
        manifest["dist"] = {"tarball": url + TARBALL.name, "integrity": f"sha512-{digest}"}
        listing = {"name": "snowmint", "dist-tags": {"latest": VERSION}, "versions": {VERSION: manifest}}
        (folder / "snowmint").write_text(json.dumps(listing))
        threading.Thread(target=server.serve_forever).start()
        yield url
        server.shutdown()


def test_deno_installs_the_package_from_a_registry_and_runs_it(project, env, registry):
    deno = from_npm("@deno/*/deno")
    env = {**env, "NPM_CONFIG_REGISTRY": registry, "NO_PROXY": HOST, "no_proxy": HOST, "DENO_NO_UPDATE_CHECK": "1"}
    children.run([deno, "add", "npm:snowmint"], cwd=project, env=env)
    run = [deno, "run", "--no-prompt", "--allow-ffi", "--allow-env=SNOWMINT_STATE_DIR"]
    made = children.run([*run, shutil.copy(PROGRAMS / "use.mjs", project)], cwd=project, env=env)
    installing.assert_the_command_follows([deno, "run", "--allow-all", "npm:snowmint"], made, cwd=project, env=env)
