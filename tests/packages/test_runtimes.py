"""The built packages, on the oldest and the newest runtimes that they claim."""

import itertools
import json
import os
import re
import shutil
import subprocess
import urllib.request

import pytest
from harness import children
from harness.places import REPO
from harness.prerequisites import tool
from harness.servers.daemon import free_port
from packages import installing
from packages.installing import ISOLATED, PROGRAMS, TARBALL, from_conda, from_npm

NEXT_ENV = {**ISOLATED, "NEXT_TELEMETRY_DISABLED": "1"}


@pytest.mark.parametrize("version", ["3.11.14", "3.15.1"])
def test_the_wheel_works_on_cpython(version, tmp_path):
    python, venv = from_conda("python", version) / "python", tmp_path / "venv"
    children.run([python, "-m", "venv", "--without-pip", venv])
    pip = [python, "-m", "pip", "--python", venv / "bin" / "python"]
    children.run([*pip, "install", "--no-index", installing.wheel()], env=ISOLATED)
    installing.assert_works_in_python(venv)


@pytest.mark.parametrize("version", ["20.19.5", "26.10.0"])
def test_the_tarball_works_on_node(version, tmp_path):
    env = installing.first_on_path(from_conda("nodejs", version))
    assert children.run(["node", "--version"], env=env).strip() == f"v{version}"
    installing.npm_install(tmp_path, TARBALL, env=env)
    installing.assert_works_in_javascript(tmp_path, env=env)


def test_bun_installs_and_runs_the_tarball(tmp_path):
    # Bun's own launcher needs an install script, and the tests' packages are installed without those.
    bun = from_npm("@oven/bun-*/bin/bun")
    env = {**ISOLATED, "DO_NOT_TRACK": "1", "BUN_INSTALL_CACHE_DIR": str(tmp_path / "cache")}
    (tmp_path / "package.json").write_text('{"private": true}')
    children.run([bun, "add", TARBALL], cwd=tmp_path, env=env)
    installing.assert_works_in_javascript(tmp_path, bun, [bun], env)


@pytest.mark.parametrize("registry", [False, True], ids=["own addon", "platform package"])
def test_deno_is_told_the_permissions_that_then_suffice(tmp_path, registry):
    deno = [from_npm("@deno/*/deno"), "run", "--no-prompt"]
    options = {"cwd": tmp_path, "env": {**ISOLATED, "DENO_NO_UPDATE_CHECK": "1", "DENO_DIR": str(tmp_path / "deno")}}
    installing.npm_install(tmp_path, *(installing.registry_tarballs() if registry else [TARBALL]))
    program = shutil.copy(PROGRAMS / "use.mjs", tmp_path)
    with children.started([*deno, program], stderr=subprocess.PIPE, **options) as denied:
        errors = denied.communicate(timeout=children.PATIENCE_S)[1]
    advice = re.search(r"Deno lacks the permission to load it\. Run Deno with (--allow-ffi [^,]*),", errors)
    assert advice, errors
    assert children.run([*deno, *advice[1].split(), program], **options).strip().isdigit()


def link_or_copy(source, destination):
    try:
        os.link(source, destination)
    except OSError:
        shutil.copy(source, destination)


def two_ids_from(image):
    port = free_port()
    env = {**NEXT_ENV, "HOSTNAME": "127.0.0.1", "PORT": str(port)}
    with children.started([tool("node"), "server.js"], cwd=image, env=env) as server:
        assert any("Ready" in line for line in server.stdout)
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        return [json.load(direct.open(f"http://127.0.0.1:{port}/id", timeout=children.PATIENCE_S)) for _ in range(2)]


def test_a_standalone_next_js_server_makes_ids_with_either_addon(tmp_path, state_dir):
    project = shutil.copytree(PROGRAMS / "next", tmp_path / "project")
    installing.npm_install(project, TARBALL, installing.registry_tarballs()[1])
    # Turbopack follows no symbolic link that leaves the project.
    unused = shutil.ignore_patterns(".bin", "@oven", "npm", "*.map", "*.d.ts")
    tools = from_npm("next").parent
    shutil.copytree(tools, project / "node_modules", ignore=unused, copy_function=link_or_copy, dirs_exist_ok=True)
    children.run([tool("node"), "node_modules/next/dist/bin/next", "build"], cwd=project, env=NEXT_ENV)
    assert list(state_dir.iterdir()) == [], "the build imports the route, which must touch no state"
    image = shutil.move(project / ".next" / "standalone", tmp_path / "image")
    shutil.rmtree(project)

    replies = two_ids_from(image)
    [own_addon] = image.glob("node_modules/snowmint/dist/*.node")
    own_addon.unlink()
    replies += two_ids_from(image)
    assert [reply["fields"]["worker"] for reply in replies] == [7] * 4
    assert all(int(earlier["id"]) < int(later["id"]) for earlier, later in itertools.pairwise(replies))


def test_the_release_workflows_trial_passes_here(tmp_path):
    children.run([tool("bash"), REPO / ".github" / "try-packages.sh"], env={**ISOLATED, "TMPDIR": str(tmp_path)})
