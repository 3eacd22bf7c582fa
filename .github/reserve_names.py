"""Publishes an empty version 0.0.0 of each crate and npm package, and has npm trust the release workflow.

Neither registry trusts a workflow with a name that doesn't exist yet. So an owner runs this once, before the first
release, after `cargo login` and `npm login`.
"""

import argparse
import json
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from registries import CRATES, Registries, parse, run

WORKFLOW = Path(__file__).parent / "workflows/release.yml"
EMPTY = {"version": "0.0.0", "description": "Holds this name for snowmint's first release", "license": "MIT"}


def reserve_crate(to: Registries, name: str, folder: Path) -> None:
    fields = "".join(f'{key} = "{value}"\n' for key, value in {"name": name, "edition": "2024", **EMPTY}.items())
    (folder / "Cargo.toml").write_text(f'[package]\n{fields}\n[lib]\npath = "lib.rs"\n')
    (folder / "lib.rs").touch()
    run(*to.cargo_publish(), "--manifest-path", folder / "Cargo.toml")


def reserve_npm_package(to: Registries, name: str, folder: Path) -> None:
    (folder / "package.json").write_text(json.dumps({"name": name, **EMPTY}))
    run(*to.npm_publish(folder))


def trust_workflow(to: Registries, name: str, repository: str) -> bool:
    publisher = [f"--repository={repository}", f"--file={WORKFLOW.name}", "--environment=release", "--allow-publish"]
    command = ["npm", "trust", "github", name, *publisher, "--yes", f"--registry={to.npm}", *to.dry_run]
    return subprocess.run(command, stdout=sys.stderr).returncode == 0


if __name__ == "__main__":
    options, registries = parse(argparse.ArgumentParser(description=__doc__))
    [platforms] = re.findall(r"RELEASE_PLATFORMS: (.+)", WORKFLOW.read_text(encoding="utf-8"))
    packages = ["snowmint", "snowmint-wasm", *(f"snowmint-{platform}" for platform in platforms.split())]
    for names, has, reserve in [
        (packages, registries.has_npm_package, reserve_npm_package),
        (CRATES, registries.has_crate, reserve_crate),
    ]:
        for name in names:
            if not has(name, EMPTY["version"]):
                with tempfile.TemporaryDirectory() as temporary:
                    reserve(registries, name, Path(temporary))
    if refused := [name for name in packages if not trust_workflow(registries, name, options.repository)]:
        sys.exit(f"npm added no trusted publisher to {', '.join(refused)}. That is right only if each already has it.")
    print("npm:", *packages)
    print("crates:", *CRATES, *registries.dry_run)
