"""How the Node package finds its addon, and what it says when it can't."""

import json
import re
import shutil

import pytest
from harness import children
from harness.places import REPO
from harness.prerequisites import tool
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


def failure(project, **process):
    """The message and cause of the error from loading the package in a process that claims these properties."""
    script = f"""
for (const [name, value] of Object.entries({json.dumps(process)})) Object.defineProperty(process, name, {{ value }});
try {{ require("snowmint") }} catch (error) {{ console.log(JSON.stringify([error.message, error.cause.message])) }}
"""
    return json.loads(children.run([tool("node"), "-e", script], cwd=project, env=ISOLATED))


def test_the_platform_package_supplies_the_addon(project):
    assert list((project / "node_modules" / "snowmint").rglob("*.node")) == []
    installing.assert_works_in_javascript(project)


def test_the_package_depends_on_and_loads_each_platform_that_the_workflow_builds(project):
    manifest = json.loads((project / "node_modules" / "snowmint" / "package.json").read_text())
    built = re.findall(r"platform: (\w+-[\w-]+)", (REPO / ".github" / "workflows" / "release.yml").read_text())
    assert manifest["optionalDependencies"] == {f"snowmint-{platform}": VERSION for platform in built}
    assert platform_package(project).name in manifest["optionalDependencies"]
    loader = (project / "node_modules" / "snowmint" / "dist" / "index.js").read_text()
    assert set(re.findall(r'require\("(snowmint-[\w-]+)"\)', loader)) == set(manifest["optionalDependencies"])


def test_an_addon_built_here_goes_before_the_platform_package(tmp_path):
    installing.npm_install(tmp_path, TARBALL, installing.registry_tarballs()[1])
    script = "require('snowmint'); Object.keys(require.cache).filter((file) => file.endsWith('.node')).join()"
    assert "/snowmint/dist/" in children.run([tool("node"), "-p", script], cwd=tmp_path, env=ISOLATED)


def test_an_unsupported_platform_is_told_the_ways_out(project):
    message, _ = failure(project, platform="aix", arch="ppc64")
    assert "no addon that loads on aix-ppc64." in message
    assert "git repository" in message
    assert "snowmint-wasm" in message


@pytest.mark.parametrize(
    ("linker", "libc"), [("/lib/ld-musl-aarch64.so.1", "musl"), ("/lib/ld-linux-aarch64.so.1", "gnu")]
)
def test_the_c_library_picks_the_package(project, linker, libc):
    (project / "program").write_text(f"\x7fELF\0\0{linker}\0")
    shutil.rmtree(platform_package(project))
    _, cause = failure(project, platform="linux", arch="arm64", execPath=str(project / "program"))
    assert f"'snowmint-linux-arm64-{libc}'" in cause


def test_a_damaged_addon_is_named_as_the_cause(project):
    [addon] = platform_package(project).glob("*.node")
    addon.write_text("not a library")
    assert addon.name in failure(project)[1]
