"""Publishes the crates, and the packages in dist/. Run it from the repository.

Nothing is uploaded until every file is there and PyPI and npm have accepted this job's identity. What a registry
already holds is passed over, so a run that failed half way can be repeated.
"""

import argparse
import json
import subprocess
import sys
import tarfile
import tempfile
from collections import Counter
from pathlib import Path

import check_versions
from registries import CRATES, Registries, parse, run

DIST = Path("dist")


def existing(file: Path) -> Path:
    if not file.is_file():
        sys.exit(f"{file} is missing.")
    return file


def npm_tarballs(version: str) -> tuple[dict[str, Path], dict[str, Path]]:
    """The platforms' tarballs and the others, by their packages' names."""
    main = existing(DIST / f"registry/snowmint-{version}.tgz")
    with tarfile.open(main) as archive:
        manifest = json.load(archive.extractfile("package/package.json") or sys.exit(f"{main} has no manifest."))
    platforms = {name: existing(DIST / f"registry/{name}-{version}.tgz") for name in manifest["optionalDependencies"]}
    return platforms, {"snowmint": main, "snowmint-wasm": existing(DIST / f"snowmint-wasm-{version}.tgz")}


def python_files(version: str, platforms: int) -> list[Path]:
    """The sdist is last, since pip would compile it while the wheels were on their way."""
    wheels = []
    for folder in [DIST, DIST / "free-threaded"]:
        found = sorted(folder.glob(f"snowmint-{version}-*.whl"))
        if set(Counter(wheel.name.split("-")[3] for wheel in found).values()) != {platforms}:
            sys.exit(f"A wheel is missing from {folder}, or is left over: each ABI needs {platforms}, one a platform.")
        wheels += found
    return [*wheels, existing(DIST / f"snowmint-{version}.tar.gz")]


def unpack(tarball: Path, folder: Path, repository: str) -> Path:
    """npm's trusted publishing refuses a package that doesn't name the repository that it came from."""
    with tarfile.open(tarball) as archive:
        archive.extractall(folder, filter="data")
    manifest = folder / "package/package.json"
    source = {"type": "git", "url": f"git+https://github.com/{repository}.git"}
    manifest.write_text(json.dumps({**json.loads(manifest.read_bytes()), "repository": source}, indent=2))
    return manifest.parent


def check_npm_access(to: Registries, name: str, folder: Path) -> None:
    """A dry run asks for the package's token as a real one does, but only warns if it gets none."""
    done = subprocess.run([*to.npm_publish(folder), "--dry-run", "--loglevel=warn"], capture_output=True, text=True)
    if done.returncode != 0 or "requires you to be logged in" in done.stderr:
        sys.exit(f"{done.stderr}npm won't let this job publish {name}. docs/releasing.md says how to set it up.")


def publish(to: Registries, version: str, repository: str, scratch: Path) -> None:
    platforms, others = npm_tarballs(version)
    files = [file for file in python_files(version, len(platforms)) if not to.has_wheel_or_sdist(file)]
    # The platforms' packages go first, since an install of snowmint silently skips one that is missing.
    folders = {
        name: unpack(tarball, scratch / name, repository)
        for name, tarball in (platforms | others).items()
        if not to.has_npm_package(name, version)
    }
    for name, folder in folders.items():
        check_npm_access(to, name, folder)
    if files:
        run("uv", "publish", *to.uv_publish, "--dry-run", *files)

    # The crates go first, since only an upload shows whether the token covers each of them.
    if crates := [name for name in CRATES if not to.has_crate(name, version)]:
        run(*to.cargo_publish(), "--locked", *(f"--package={name}" for name in crates))
        print("crates:", *crates, *to.dry_run, flush=True)
    for file in files:
        run("uv", "publish", *to.uv_publish, file)
        print("Python:", file.name, flush=True)
    for name, folder in folders.items():
        run(*to.npm_publish(folder))
        print("npm:", name, flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tag", help="the version's tag, such as v1.2.3")
    options, registries = parse(parser)
    if faults := check_versions.faults(options.tag):
        sys.exit("\n".join(faults))
    with tempfile.TemporaryDirectory() as temporary:
        publish(registries, options.tag.removeprefix("v"), options.repository, Path(temporary))
