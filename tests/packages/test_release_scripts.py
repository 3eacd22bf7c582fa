"""What the release refuses before it asks any registry. `cargo xtask rehearse` tries the rest."""

import io
import json
import shutil
import sys
import tarfile
from pathlib import Path

import pytest
from harness import children
from harness.places import REPO
from harness.servers.daemon import free_port
from packages.installing import VERSION

MANIFESTS = ["Cargo.toml", "Cargo.lock", "package.json", "bindings-node/package.json", "bindings-wasm/package.json"]
PLATFORMS = ["snowmint-darwin-arm64", "snowmint-windows-x64"]
FOR_PYTHON = [
    f"dist/{folder}snowmint-{VERSION}-{python}-{platform}.whl"
    for folder, python in [("", "cp311-abi3"), ("free-threaded/", "cp314-cp314t"), ("free-threaded/", "cp315-cp315t")]
    for platform in ["macosx_11_0_arm64", "win_amd64"]
] + [f"dist/snowmint-{VERSION}.tar.gz"]
FOR_NPM = [f"dist/{name}-{VERSION}.tgz" for name in [f"registry/{PLATFORMS[1]}", "registry/snowmint", "snowmint-wasm"]]


def pack(folder: Path, name: str, **rest: object) -> None:
    manifest = json.dumps({"name": name, **rest}).encode()
    entry = tarfile.TarInfo("package/package.json")
    entry.size = len(manifest)
    with tarfile.open(folder / f"{name}-{VERSION}.tgz", "w:gz") as tarball:
        tarball.addfile(entry, io.BytesIO(manifest))


@pytest.fixture
def checkout(tmp_path: Path) -> Path:
    for folder in ["bindings-node", "bindings-wasm", "dist/registry", "dist/free-threaded"]:
        (tmp_path / folder).mkdir(parents=True)
    for manifest in MANIFESTS:
        shutil.copy(REPO / manifest, tmp_path / manifest)
    for file in FOR_PYTHON:
        (tmp_path / file).touch()
    for name in PLATFORMS:
        pack(tmp_path / "dist/registry", name)
    pack(tmp_path / "dist/registry", "snowmint", optionalDependencies=dict.fromkeys(PLATFORMS, VERSION))
    pack(tmp_path / "dist", "snowmint-wasm")
    return tmp_path


def refusal(checkout: Path, tag: str = f"v{VERSION}") -> str:
    """Nothing listens on the ports, and no registry's client is on PATH."""
    where = ["--repository=owner/snowmint", "--loopback", free_port(), free_port()]
    command = [sys.executable, REPO / ".github/publish.py", tag, *where]
    return children.refusal_of(command, cwd=checkout, env={"PATH": "", "no_proxy": "*"})


def test_a_whole_release_is_stopped_by_a_registry_that_is_down(checkout: Path) -> None:
    assert "/simple/snowmint/ can't be read" in refusal(checkout)


@pytest.mark.parametrize("file", FOR_PYTHON + FOR_NPM)
def test_a_missing_package_stops_them_all(checkout: Path, file: str) -> None:
    (checkout / file).unlink()
    assert "is missing" in refusal(checkout)


def test_a_tag_of_another_version_stops_them_all(checkout: Path) -> None:
    assert "the tag is v99.0.0" in refusal(checkout, "v99.0.0")


@pytest.mark.parametrize("manifest", MANIFESTS)
def test_a_manifest_of_another_version_stops_them_all(checkout: Path, manifest: str) -> None:
    stated = f'"={VERSION}"' if manifest == "Cargo.toml" else f'"{VERSION}"'
    (checkout / manifest).write_text((checkout / manifest).read_text().replace(stated, '"99.0.0"'))
    assert f"{manifest} has 99.0.0" in refusal(checkout)
