"""The files in dist/ install into a project outside the checkout, and work there."""

import ast
import importlib.metadata
import json
import re
import shutil
import sys
import tarfile
import tomllib
import zipfile
from pathlib import Path

import pytest
import snowmint
from harness import children
from harness.places import DIST, REPO
from harness.prerequisites import tool

PROGRAMS = Path(__file__).with_name("programs")
VERSION = tomllib.loads((REPO / "Cargo.toml").read_text())["workspace"]["package"]["version"]
# Nothing may be found by way of the checkout.
ISOLATED = {"NODE_PATH": "", "PYTHONPATH": ""}

each_npm_package = pytest.mark.parametrize("name", children.NPM_NAMES.values())


@pytest.fixture
def wheel():
    [path] = DIST.glob(f"snowmint-{VERSION}-*.whl")
    return path


@pytest.fixture(scope="module")
def npm_project(tmp_path_factory):
    project = tmp_path_factory.mktemp("npm-project")
    (project / "package.json").write_text('{"private": true}')
    tarballs = [DIST / f"{name}-{VERSION}.tgz" for name in children.NPM_NAMES.values()]
    flags = ["--offline", "--no-audit", "--no-fund", f"--cache={project / 'cache'}"]
    children.run([tool("npm"), "install", *flags, *tarballs], cwd=project, env=ISOLATED)
    return project


def manifest(project, name):
    return json.loads((project / "node_modules" / name / "package.json").read_text())


def values_under(tree, key):
    """Every value of `key` at any depth of nested dictionaries."""
    for name, value in tree.items():
        if isinstance(value, dict):
            yield from values_under(value, key)
        elif name == key:
            yield value


def test_the_wheel_works_alone_in_a_new_environment(wheel, tmp_path):
    children.run([sys.executable, "-m", "venv", "--without-pip", tmp_path / "venv"])
    python = tmp_path / "venv" / "bin" / "python"
    children.run([sys.executable, "-m", "pip", "--python", python, "install", "--no-index", wheel], env=ISOLATED)
    script = """
import snowmint
ids = snowmint.IdGenerator("standard", {"worker": 7})
print(ids.layout.decode(ids.next()).fields["worker"], snowmint.__file__)
"""
    worker, location = children.run([python, "-I", "-c", script], cwd=tmp_path).split(maxsplit=1)
    assert worker == "7"
    assert Path(location).resolve().is_relative_to(tmp_path.resolve())


def test_one_wheel_serves_every_python_from_3_11(wheel):
    assert "-cp311-abi3-" in wheel.name


def test_the_wheel_ships_documented_types_for_every_export(wheel):
    with zipfile.ZipFile(wheel) as archive:
        names = archive.namelist()
        sources = [archive.read(name) for name in names if name.endswith((".py", ".pyi"))]
    assert "snowmint/py.typed" in names
    assert any(name.endswith(".pyi") for name in names)
    documented = {
        node.name
        for source in sources
        for node in ast.parse(source).body
        if isinstance(node, ast.ClassDef | ast.FunctionDef) and ast.get_docstring(node)
    }
    assert {name for name in snowmint.__all__ if callable(getattr(snowmint, name))} <= documented


def test_the_sdist_holds_the_rust_sources_and_no_build_output():
    with tarfile.open(DIST / f"snowmint-{VERSION}.tar.gz") as archive:
        names = [name.partition("/")[2] for name in archive.getnames()]
    assert {"pyproject.toml", "core/src/lib.rs", "native/src/lib.rs", "bindings-python/src/lib.rs"} <= set(names)
    assert [name for name in names if name.startswith("target/") or name.endswith((".so", ".node"))] == []


def test_every_package_has_the_workspace_version(npm_project):
    versions = {manifest(npm_project, name)["version"] for name in children.NPM_NAMES.values()}
    assert versions | {importlib.metadata.version("snowmint")} == {VERSION}


@each_npm_package
def test_import_and_require_work_and_share_one_instance(npm_project, name):
    script = shutil.copy(PROGRAMS / "import_and_require.mjs", npm_project)
    children.run(children.program(Path(script), name), cwd=npm_project, env=ISOLATED)


@each_npm_package
def test_the_npm_package_ships_types_for_every_export(npm_project, name):
    package = npm_project / "node_modules" / name
    entries = list(values_under(manifest(npm_project, name), "types"))
    assert entries
    assert [entry for entry in entries if not (package / entry).is_file()] == []
    declarations = "".join(path.read_text() for path in package.rglob("*.d.*ts"))
    exports = children.run([tool("node"), "-p", f"Object.keys(require('{name}')).join(' ')"], cwd=npm_project).split()
    assert [export for export in exports if not re.search(rf"(class|function|const) {export}\b", declarations)] == []


def test_the_manifest_for_git_offers_what_the_package_does():
    package = json.loads((REPO / "bindings-node" / "package.json").read_text())
    for_git = json.loads((REPO / "package.json").read_text().replace("bindings-node/dist", "dist"))
    shared = package.keys() - {"description"}
    assert {key: for_git.get(key) for key in shared} == {key: package[key] for key in shared}
