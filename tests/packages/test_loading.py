"""How the Node package finds its addon, and what it says when it can't."""

import json
import re
import shutil

import pytest
from harness import children
from harness.places import REPO
from harness.prerequisites import tool
from harness.typescript import TOOLS
from packages import installing
from packages.installing import ISOLATED, TARBALL, VERSION


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    project = tmp_path_factory.mktemp("registry")
    installing.npm_install(project, *installing.registry_tarballs())
    return project


@pytest.fixture
def project(installed, tmp_path):
    return shutil.copytree(installed, tmp_path / "project", symlinks=True, ignore=shutil.ignore_patterns("cache"))


def platform_package(project):
    [folder] = (project / "node_modules").glob("snowmint-*")
    return folder


def failure(project, program="snowmint", **process):
    """The message and cause of the first call's error, in a process that claims these properties."""
    script = f"""
for (const [name, value] of Object.entries({json.dumps(process)})) Object.defineProperty(process, name, {{ value }});
const {{ SnowmintError, uuid7 }} = await import("{program}");
try {{ uuid7() }} catch (error) {{
  console.log(JSON.stringify([error instanceof SnowmintError && error.code, error.message, error.cause.message]));
}}
"""
    output = children.run([tool("node"), "--input-type=module", "-e", script], cwd=project, env=ISOLATED)
    code, message, cause = json.loads(output)
    assert code == "unsupported_runtime"
    return message, cause


def test_the_platform_package_supplies_the_addon(project):
    assert list((project / "node_modules" / "snowmint").rglob("*.node")) == []
    installing.assert_works_in_javascript(project)


def test_the_package_depends_on_the_platform_package_that_was_built_with_it(project):
    manifest = json.loads((project / "node_modules" / "snowmint" / "package.json").read_text())
    assert manifest["optionalDependencies"] == {platform_package(project).name: VERSION}


def test_a_release_depends_on_and_traces_each_platform_that_the_workflow_builds(project):
    workflow = (REPO / ".github" / "workflows" / "release.yml").read_text()
    built = set(re.findall(r"platform: (\w+-[\w-]+)", workflow))
    assert set(re.search(r"RELEASE_PLATFORMS: (.+)", workflow)[1].split(" ")) == built
    traced = (project / "node_modules" / "snowmint" / "dist" / "location.mjs").read_text()
    addons = {name: "-".join(name.replace("windows", "win32").split("-")[:2]) for name in built}
    assert dict(re.findall(r"/snowmint-([\w-]+)/snowmint\.([\w-]+)\.node", traced)) == addons


def test_the_package_for_windows_has_a_name_that_npm_does_not_take_for_spam(project):
    _, cause = failure(project, platform="win32", arch="x64")
    assert "'snowmint-windows-x64/snowmint.win32-x64.node'" in cause


def test_an_addon_built_here_goes_before_the_platform_package(tmp_path):
    installing.npm_install(tmp_path, TARBALL, installing.registry_tarballs()[1])
    script = "require('snowmint').uuid7(); Object.keys(require.cache).filter((file) => file.endsWith('.node')).join()"
    assert "/snowmint/dist/" in children.run([tool("node"), "-p", script], cwd=tmp_path, env=ISOLATED)


def test_an_unsupported_platform_is_told_the_ways_out(project):
    message, _ = failure(project, platform="aix", arch="ppc64")
    assert "no addon that loads on aix-ppc64." in message
    assert "git repository" in message
    assert "snowmint-wasm" in message


@pytest.mark.parametrize(
    ("mapped", "libc"),
    [
        ("/lib/ld-musl-aarch64.so.1", "musl"),
        ("/usr/lib/aarch64-linux-musl/libc.so", "musl"),
        ("/home/musl/lib/libc.so.6", "gnu"),
        ("/lib64/libc-2.28.so", "gnu"),
    ],
)
def test_the_c_library_picks_the_package(project, mapped, libc):
    (project / "program.mjs").write_text(f"""
import fs from "node:fs";
const read = fs.readFileSync;
fs.readFileSync = (path, ...rest) => (path === "/proc/self/maps" ? "0-1000 r-xp {mapped}\\n" : read(path, ...rest));
export * from "snowmint";
""")
    shutil.rmtree(platform_package(project))
    _, cause = failure(project, "./program.mjs", platform="linux", arch="arm64")
    assert f"'snowmint-linux-arm64-{libc}/" in cause


def test_a_damaged_addon_is_named_as_the_cause(project):
    [addon] = platform_package(project).glob("*.node")
    addon.write_text("not a library")
    message, cause = failure(project)
    assert platform_package(project).name.removeprefix("snowmint-") in message
    assert str(addon) in cause


def test_an_addon_that_node_forbids_is_named_as_the_cause(project):
    script = "try { require('snowmint').uuid7() } catch (error) { console.log(error.code, error.cause.code) }"
    output = children.run([tool("node"), "--no-addons", "-e", script], cwd=project, env=ISOLATED)
    assert output.split() == ["unsupported_runtime", "ERR_DLOPEN_DISABLED"]


@pytest.mark.parametrize(("form", "bundle"), [("cjs", "./out/ids.cjs"), ("esm", "./out/ids.mjs")])
def test_a_bundle_that_left_the_addon_behind_is_told_the_fix(project, form, bundle):
    (project / "ids.js").write_text('export { SnowmintError, uuid7 } from "snowmint";')
    flags = ["--bundle", "--platform=node", f"--format={form}", f"--outfile={bundle}"]
    children.run([TOOLS / ".bin" / "esbuild", "ids.js", *flags], cwd=project)
    shutil.rmtree(project / "node_modules")
    assert "mark snowmint as external" in failure(project, bundle)[0]
