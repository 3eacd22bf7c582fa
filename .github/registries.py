"""Where a release goes: to the public registries, or to a rehearsal's. Neither is a default."""

import argparse
import subprocess
import sys
import urllib.error
import urllib.request
from dataclasses import dataclass
from pathlib import Path

# Each comes after those that it depends on.
CRATES = ["snowmint-core", "snowmint-stores", "snowmint"]


@dataclass
class Registries:
    npm: str
    python_index: str
    uv_publish: list[str]
    # For what a rehearsal has no server for: the crates, and npm's list of trusted publishers.
    dry_run: list[str]

    def has_crate(self, name: str, version: str) -> bool:
        # Inside the workspace, cargo would describe its own crate.
        ask = ["cargo", "info", "--registry=crates-io", f"{name}@{version}"]
        return subprocess.run(ask, cwd="/", capture_output=True).returncode == 0

    def has_wheel_or_sdist(self, file: Path) -> bool:
        return file.name in read(f"{self.python_index}snowmint/")

    def has_npm_package(self, name: str, version: str) -> bool:
        return bool(read(f"{self.npm}{name}/{version}"))

    def npm_publish(self, folder: Path) -> list[str]:
        return ["npm", "publish", str(folder), "--ignore-scripts", "--access=public", f"--registry={self.npm}"]

    def cargo_publish(self) -> list[str]:
        return ["cargo", "publish", "--registry=crates-io", "--no-verify", *self.dry_run]


def parse(parser: argparse.ArgumentParser) -> tuple[argparse.Namespace, Registries]:
    """Parses the command line, which must also choose the registries."""
    parser.add_argument("--repository", required=True, metavar="OWNER/NAME", help="the repository on GitHub")
    choice = parser.add_mutually_exclusive_group(required=True)
    choice.add_argument("--public", action="store_true", help="really publish, which can't be undone")
    choice.add_argument("--loopback", nargs=2, type=int, metavar=("NPM_PORT", "PYTHON_PORT"), help="rehearse")
    options = parser.parse_args()
    if options.public:
        upload = ["--publish-url=https://upload.pypi.org/legacy/", "--trusted-publishing=always"]
        return options, Registries("https://registry.npmjs.org/", "https://pypi.org/simple/", upload, [])
    npm, python = (f"http://127.0.0.1:{port}/" for port in options.loopback)
    return options, Registries(npm, f"{python}simple/", [f"--publish-url={python}", "--token=none"], ["--dry-run"])


def read(url: str) -> str:
    """The text of a page, which is empty if there is no such page."""
    try:
        with urllib.request.urlopen(url, timeout=60) as response:
            return str(response.read().decode())
    except OSError as error:
        if isinstance(error, urllib.error.HTTPError) and error.code == 404:
            return ""
        sys.exit(f"{url} can't be read: {error}")


def run(*command: str | Path) -> None:
    """Keeps the command's output out of standard output, which says only what was published."""
    if subprocess.run(command, stdout=sys.stderr).returncode != 0:
        sys.exit(f"`{command[0]} {command[1]}` failed. Mend the cause, and run this again to do the rest.")
