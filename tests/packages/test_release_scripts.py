"""The release workflow's scripts, in a copy of the manifests. Stand-ins take the place of every registry's client."""

import io
import json
import shutil
import subprocess
import sys
import tarfile
from pathlib import Path

import pytest
from harness.places import REPO
from harness.prerequisites import tool
from packages.installing import VERSION

MANIFESTS = ["Cargo.toml", "Cargo.lock", "package.json", "bindings-node/package.json", "bindings-wasm/package.json"]
PLATFORMS = ["snowmint-darwin-arm64", "snowmint-linux-x64-gnu"]
FOR_PYTHON = [
    f"dist/snowmint-{VERSION}-cp311-abi3-win_amd64.whl",
    f"dist/free-threaded/snowmint-{VERSION}-cp314-cp314t-win_amd64.whl",
    f"dist/snowmint-{VERSION}.tar.gz",
]
CREDENTIALS = {"CARGO_REGISTRY_TOKEN": "a", "PYPI_TOKEN": "b", "NODE_AUTH_TOKEN": "c"}
CRATES = ["cargo snowmint-core", "cargo snowmint-stores", "cargo snowmint"]
PYPI = [f"twine {file}" for file in FOR_PYTHON]
NPM = [f"npm {name}" for name in [*PLATFORMS, "snowmint", "snowmint-wasm"]]

# It notes what it was asked to publish, and knows of the packages that HELD names.
STAND_IN = """#!/bin/sh
case "${0##*/} $1" in
"cargo info") case " $HELD " in *" $3 "*) ;; *) exit 101 ;; esac ;;
"cargo publish") echo "cargo $5" >>"$LOG" ;;
"twine upload") shift 3; for file; do echo "twine $file" >>"$LOG"; done ;;
"npm view") case " $HELD " in *" $2 "*) echo held ;; *) exit 1 ;; esac ;;
"npm publish") echo "npm $(python3 -c 'import json; print(json.loads(input())["name"])' <"$2/package.json")" >>"$LOG" ;;
esac
"""


def pack(folder: Path, name: str, **rest: object) -> None:
    manifest = json.dumps({"name": name, **rest}).encode()
    entry = tarfile.TarInfo("package/package.json")
    entry.size = len(manifest)
    with tarfile.open(folder / f"{name}-{VERSION}.tgz", "w:gz") as tarball:
        tarball.addfile(entry, io.BytesIO(manifest))


@pytest.fixture
def checkout(tmp_path: Path) -> Path:
    shutil.copytree(REPO / ".github", tmp_path / ".github")
    for folder in ["bin", "bindings-node", "bindings-wasm", "dist/registry", "dist/free-threaded"]:
        (tmp_path / folder).mkdir(parents=True)
    for manifest in MANIFESTS:
        shutil.copy(REPO / manifest, tmp_path / manifest)
    for file in [*FOR_PYTHON, "log"]:
        (tmp_path / file).touch()
    for name in PLATFORMS:
        pack(tmp_path / "dist/registry", name)
    pack(tmp_path / "dist/registry", "snowmint", optionalDependencies=dict.fromkeys(PLATFORMS, VERSION))
    pack(tmp_path / "dist", "snowmint-wasm")

    # This folder is the whole PATH, so no real client can be reached.
    for name in ["basename", "bash", "gzip", "mktemp", "rm", "tar", "tee"]:
        (tmp_path / "bin" / name).symlink_to(tool(name))
    (tmp_path / "bin/python3").symlink_to(Path(sys.executable).resolve())
    for name in ["cargo", "npm", "twine"]:
        (tmp_path / "bin" / name).write_text(STAND_IN)
        (tmp_path / "bin" / name).chmod(0o755)
    return tmp_path


def publish(checkout: Path, **variables: str) -> tuple[int, list[str], str]:
    """The script's exit status, what it published, and what it said."""
    env = {
        "PATH": str(checkout / "bin"),
        "TMPDIR": str(checkout),
        "LOG": str(checkout / "log"),
        "GITHUB_EVENT_NAME": "push",
        "GITHUB_REF_TYPE": "tag",
        "GITHUB_REF_NAME": f"v{VERSION}",
        "GITHUB_SERVER_URL": "https://example.com",
        "GITHUB_REPOSITORY": "owner/snowmint",
        **variables,
    }
    done = subprocess.run([checkout / ".github/publish.sh"], cwd=checkout, env=env, capture_output=True, text=True)
    return done.returncode, (checkout / "log").read_text().splitlines(), done.stdout + done.stderr


def test_each_package_is_published_after_those_that_it_needs(checkout: Path) -> None:
    assert publish(checkout, **CREDENTIALS)[:2] == (0, CRATES + PYPI + NPM)


def test_without_credentials_it_publishes_nothing_and_names_them(checkout: Path) -> None:
    status, published, said = publish(checkout, **dict.fromkeys(CREDENTIALS, ""))
    assert (status, published) == (0, [])
    assert all(name in said for name in ["CARGO_REGISTRY_TOKEN", "PYPI_TOKEN", "NPM_TOKEN"])


def test_trusted_publishing_needs_no_token(checkout: Path) -> None:
    assert publish(checkout, NPM_TRUSTED_PUBLISHING="true")[:2] == (0, NPM)


def test_a_manual_run_publishes_nothing_even_on_a_tag(checkout: Path) -> None:
    status, published, said = publish(checkout, GITHUB_EVENT_NAME="workflow_dispatch", **CREDENTIALS)
    assert (status, published) == (0, []) and "Nothing was published" in said


def test_a_second_run_passes_over_what_is_published(checkout: Path) -> None:
    held = f"snowmint-core@{VERSION} {PLATFORMS[0]}@{VERSION}"
    assert publish(checkout, HELD=held, **CREDENTIALS)[:2] == (0, CRATES[1:] + PYPI + NPM[1:])


@pytest.mark.parametrize("file", [f"dist/registry/{PLATFORMS[1]}-{VERSION}.tgz", *FOR_PYTHON])
def test_a_missing_package_stops_them_all(checkout: Path, file: str) -> None:
    (checkout / file).unlink()
    status, published, said = publish(checkout, **CREDENTIALS)
    assert (status, published) == (1, []) and "is missing" in said


def test_a_tag_of_another_version_stops_them_all(checkout: Path) -> None:
    status, published, said = publish(checkout, GITHUB_REF_NAME="v99.0.0", **CREDENTIALS)
    assert (status, published) == (1, []) and "the tag is v99.0.0" in said


@pytest.mark.parametrize("manifest", MANIFESTS)
def test_a_manifest_of_another_version_stops_them_all(checkout: Path, manifest: str) -> None:
    stated = f'"={VERSION}"' if manifest == "Cargo.toml" else f'"{VERSION}"'
    (checkout / manifest).write_text((checkout / manifest).read_text().replace(stated, '"99.0.0"'))
    status, published, said = publish(checkout, **CREDENTIALS)
    assert (status, published) == (1, []) and f"{manifest} has 99.0.0" in said
