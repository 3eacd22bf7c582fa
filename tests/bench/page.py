"""Rewrites the generated parts of docs/performance.md, and its chart."""

import json
import os
import platform
import re
import subprocess
import tomllib
from datetime import date
from importlib.metadata import version
from pathlib import Path

import chart
import launch
from workload import HEADINGS, Figure

PAGE = launch.REPO / "docs" / "performance.md"


def table(headings, lines, rules=None):
    escaped = [[cell.replace("|", r"\|") for cell in cells] for cells in [headings, *lines]]
    head, *body = (f"| {' | '.join(cells)} |" for cells in escaped)
    return "\n".join([head, f"|{'|'.join(rules or ['---'] * len(headings))}|", *body])


def program_version(program):
    return re.search(r"\d+(\.\d+)+", subprocess.check_output([program, "--version"], text=True))[0]


def hardware():
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    memory_gib = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") / 2**30
    cores = len(os.sched_getaffinity(0))
    return (
        f"{model[1] if model else 'unnamed processor'}, {cores} cores, {memory_gib:.0f} GiB, {platform.machine()} Linux"
    )


def conditions_table():
    pins = [pin for file in sorted(launch.HERE.glob("requirements*.txt")) for pin in file.read_text().split()]
    npm = {
        name: json.loads((launch.PEER_MODULES / name / "package.json").read_text())["version"]
        for name in json.loads((launch.HERE / "package.json").read_text())["dependencies"]
    }
    manifest = tomllib.loads((launch.HERE / "rust" / "Cargo.toml").read_text())["dependencies"]
    crates = {name: wanted["version"].lstrip("=") for name, wanted in manifest.items() if "version" in wanted}
    runtimes = {
        "Rust": program_version("rustc"),
        "Python": platform.python_version(),
        "Node": program_version("node"),
    }
    lines = [
        ["snowmint", version("snowmint")],
        ["hardware", hardware()],
        ["runtimes", ", ".join(f"{name} {number}" for name, number in runtimes.items())],
        ["crates", ", ".join(f"{name} {number}" for name, number in crates.items())],
        ["from PyPI", ", ".join(sorted(pins)).replace("==", " ")],
        ["from npm", ", ".join(f"{name} {number}" for name, number in npm.items())],
    ]
    return table(["measured on", date.today().isoformat()], lines)


def write(figures: list[Figure], tables: dict[str, list[list[str]]]) -> None:
    """Takes the figures to show, and the other tables by name, each with its headings first."""
    rules = ["---", "--:", "---", "--:", "--:", "--:", "---"]
    parts = {
        "figures": table(HEADINGS, [figure.cells() for figure in figures], rules),
        **{name: table(headings, lines) for name, (headings, *lines) in tables.items()},
        "conditions": conditions_table(),
    }
    page = PAGE.read_text()
    for name, part in parts.items():
        begin, end = f"<!-- begin generated {name} -->", f"<!-- end generated {name} -->"
        page = f"{page[: page.index(begin)]}{begin}\n\n{part}\n\n{page[page.index(end) :]}"
    PAGE.write_text(page)
    PAGE.with_suffix(".svg").write_text(chart.draw([figure for figure in figures if figure.target]))
