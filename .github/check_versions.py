"""Fails unless every package has one version, and the tag, if one is given, names it."""

import json
import re
import sys
import tomllib
from pathlib import Path
from typing import Any

NPM_MANIFESTS = ["package.json", "bindings-node/package.json", "bindings-wasm/package.json"]


def toml(path: str) -> dict[str, Any]:
    return tomllib.loads(Path(path).read_text(encoding="utf-8"))


def versions(workspace: dict[str, Any]) -> dict[str, str]:
    """Each place that states a version. The wheels and the platforms' npm packages take theirs from Cargo."""
    found = {path: json.loads(Path(path).read_text(encoding="utf-8"))["version"] for path in NPM_MANIFESTS}
    for name, dependency in workspace["dependencies"].items():
        if isinstance(dependency, dict) and {"path", "version"} <= dependency.keys():
            found[f"the dependency {name} in Cargo.toml"] = dependency["version"].removeprefix("=")
    for crate in toml("Cargo.lock")["package"]:
        if crate["name"].startswith("snowmint") and "source" not in crate:
            found[f"{crate['name']} in Cargo.lock"] = crate["version"]
    return found


def faults(tag: str) -> list[str]:
    workspace = toml("Cargo.toml")["workspace"]
    wanted = workspace["package"]["version"]
    found = [f"{place} has {version}" for place, version in versions(workspace).items() if version != wanted]
    if tag and tag != f"v{wanted}":
        found.append(f"the tag is {tag}")
    found = [f"{fault}, but the workspace's version is {wanted}: make them agree" for fault in found]
    if not re.fullmatch(r"\d+\.\d+\.\d+", wanted):
        found.append(f"the version is {wanted}, which the registries would spell differently: use three numbers")
    return found


if __name__ == "__main__":
    sys.exit("\n".join(faults("".join(sys.argv[1:]))) or None)
