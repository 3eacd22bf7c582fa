"""A Next.js application whose page, routes and middleware share one file that imports snowmint."""

import contextlib
import json
import os
import shutil
import socket
import subprocess
import urllib.request
from collections.abc import Callable, Iterator
from pathlib import Path

import pytest
from harness import children
from harness.prerequisites import tool
from harness.servers.daemon import HOST, free_port, wait_for
from packages import installing
from packages.installing import ISOLATED, REHEARSAL_TOOLS, RUNTIME_TOOLS, TARBALL, VERSION, from_npm
from packages.registry import registry_of

APPLICATION = Path(__file__).with_name("programs") / "next"
VISIT = Path(__file__).parents[1] / "bundlers" / "programs" / "visit.cjs"
NEXT = "node_modules/next/dist/bin/next"
NEXT_ENV = {**ISOLATED, "NEXT_TELEMETRY_DISABLED": "1"}
BUILD_PATIENCE_S = 600

COMMON = {"unixMs": 1462015105796, "version": 7}
FROM_WASM = {**COMMON, "refusal": "invalid_option"}

Visit = Callable[[str], dict]

each_bundler = pytest.mark.parametrize("bundler", ["--turbopack", "--webpack"])


def link_or_copy(source: str, destination: str) -> None:
    try:
        os.link(source, destination)
    except OSError:
        shutil.copy(source, destination)


def install_with_pnpm(project: Path, home: Path) -> None:
    (project / "package.json").write_text('{"private": true}')
    (project / "pnpm-workspace.yaml").write_text("updateNotifier: false\n")
    folders = dict.fromkeys(["HOME", "XDG_CACHE_HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME"], str(home))
    with registry_of(*installing.registry_tarballs()) as settings:
        add = [from_npm("@pnpm/exe.*/pnpm", REHEARSAL_TOOLS), "add", "--registry", settings["npm_config_registry"]]
        children.run([*add, "snowmint"], cwd=project, env={**ISOLATED, **folders, **settings})


@pytest.fixture(params=["own addon", "platform package", "platform package by pnpm"])
def project(request: pytest.FixtureRequest, tmp_path: Path) -> Path:
    project = shutil.copytree(APPLICATION, tmp_path / "project")
    if request.param == "own addon":
        installing.npm_install(project, TARBALL)
    elif request.param == "platform package":
        installing.npm_install(project, *installing.registry_tarballs())
        # Under this name the same file runs in Node, and not at the edge. A project can't have both.
        (project / "middleware.js").rename(project / "proxy.js")
    else:
        install_with_pnpm(project, tmp_path / "home")
    # Turbopack follows no symbolic link that leaves the project.
    unused = shutil.ignore_patterns(".*", "*npm", "*.map", "*.d.ts")
    tools = from_npm("next", RUNTIME_TOOLS).parent
    shutil.copytree(tools, project / "node_modules", ignore=unused, copy_function=link_or_copy, dirs_exist_ok=True)
    return project


@pytest.fixture(scope="module")
def visit() -> Iterator[Visit]:
    """Opens a URL in Chromium, and gives what the page reports."""
    with children.started(children.program(VISIT, tool("chromium", "chromium-browser", "google-chrome"))) as browser:

        def shown_at(url: str) -> dict:
            print(url, file=browser.stdin, flush=True)
            return json.loads(browser.stdout.readline())

        yield shown_at
        browser.communicate(timeout=children.PATIENCE_S)


@contextlib.contextmanager
def serving(folder: Path, *words: str) -> Iterator[str]:
    port = free_port()
    url = f"http://{HOST}:{port}"
    # `next dev` asks npm's registry for a later version, so it is given one that has nothing.
    env = {**NEXT_ENV, "HOSTNAME": HOST, "PORT": str(port), "npm_config_registry": f"{url}/_next/static/"}
    with children.started([tool("node"), *words], cwd=folder, env=env):
        wait_for(lambda: is_listening(port))
        yield url


def is_listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex((HOST, port)) == 0


def get(url: str) -> bytes:
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with direct.open(url, timeout=children.PATIENCE_S) as reply:
        return reply.read()


def assert_each_runtime_has_its_build(url: str, visit: Visit, has_proxy: bool) -> None:
    route, edge, before = (json.loads(get(f"{url}/{path}")) for path in ["id", "edge", "before"])
    # In development this compiles the page, which may take longer than the browser waits.
    get(url)
    page = visit(url)
    on_node, on_wasm = [route, page["server"]], [edge, page["browser"]]
    (on_node if has_proxy else on_wasm).append(before)
    assert on_wasm == [FROM_WASM] * len(on_wasm)
    assert [{**report, "id": None} for report in on_node] == [{**COMMON, "id": None}] * len(on_node)
    assert len({int(report["id"]) for report in on_node}) == len(on_node)


def assert_copies_repeat_no_id(url: str) -> None:
    rounds = json.loads(get(f"{url}/copies"))
    assert len(rounds[0]) > 1, "the server must hold several copies"
    assert len({id for ids in rounds for id in ids}) == len(rounds) * len(rounds[0])


def build(project: Path, bundler: str, **config: object) -> None:
    (project / "next.config.mjs").write_text(f"export default {json.dumps({'output': 'standalone', **config})};")
    with children.started(
        [tool("node"), NEXT, "build", bundler], NEXT_ENV, cwd=project, stderr=subprocess.STDOUT
    ) as run:
        output = run.communicate(timeout=BUILD_PATIENCE_S)[0]
    assert run.returncode == 0 and "snowmint" not in output, output


def moved_away(project: Path) -> Path:
    """What a container image holds: only the files that Next.js could trace, which must include the addon."""
    image = shutil.move(project / ".next" / "standalone", project.with_name("image"))
    shutil.move(project / ".next" / "static", image / ".next")
    shutil.rmtree(project)
    return image


@each_bundler
def test_in_development(project: Path, bundler: str, visit: Visit) -> None:
    with serving(project, NEXT, "dev", bundler, "--hostname", HOST) as url:
        assert_each_runtime_has_its_build(url, visit, (project / "proxy.js").exists())
        assert_copies_repeat_no_id(url)


@each_bundler
def test_built_and_then_standalone(project: Path, bundler: str, visit: Visit, state_dir: Path) -> None:
    has_proxy = (project / "proxy.js").exists()
    build(project, bundler)
    assert list(state_dir.iterdir()) == [], "the build imports the routes, which must touch no state"
    with serving(project, NEXT, "start", "--hostname", HOST) as url:
        assert_each_runtime_has_its_build(url, visit, has_proxy)
        earlier = int(get(f"{url}/order"))
    image = moved_away(project)
    with serving(image, "server.js") as url:
        assert int(get(f"{url}/order")) > earlier
        assert_each_runtime_has_its_build(url, visit, has_proxy)
        assert_copies_repeat_no_id(url)

    [addon] = {path.resolve() for path in image.rglob("snowmint.*.node")}
    addon.unlink()
    with serving(image, "server.js") as url:
        assert json.loads(get(f"{url}/id")) == {"refusal": "unsupported_runtime"}


@each_bundler
def test_standalone_with_snowmint_left_external(project: Path, bundler: str, visit: Visit) -> None:
    has_proxy = (project / "proxy.js").exists()
    build(project, bundler, serverExternalPackages=["snowmint"])
    with serving(moved_away(project), "server.js") as url:
        assert_each_runtime_has_its_build(url, visit, has_proxy)


@pytest.mark.parametrize("project", ["own addon"], indirect=True)
def test_webpacks_bundle_refuses_the_addon_of_another_version(project: Path) -> None:
    build(project, "--webpack")
    image = moved_away(project)
    manifest = image / "node_modules" / "snowmint" / "package.json"
    manifest.write_text(manifest.read_text().replace(VERSION, "99.0.0"))
    with serving(image, "server.js") as url:
        assert json.loads(get(f"{url}/id")) == {"refusal": "unsupported_runtime"}
