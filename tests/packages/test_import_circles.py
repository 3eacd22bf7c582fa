"""No file of a binding imports itself through others, not even for a type or inside a function."""

import graphlib
import re

import pytest
from harness.places import REPO


def typescript(file):
    names = re.findall(r'(?:from|import) "(\.[^"]+)\.js"', file.read_text())
    return {(file.parent / f"{name}.ts").resolve() for name in names}


def python(file):
    """`from . import name` counts as importing that module, or else the package."""
    text = file.read_text()
    names = set(re.findall(r'(?:from |import_module\(")\.(\w+)', text))
    for line in re.findall(r"from \. import ([\w, ]+)", text):
        names |= {name if any(file.parent.glob(f"{name}.py*")) else "__init__" for name in re.findall(r"\w+", line)}
    return {file.parent / f"{name}.py" for name in names}


def rust(file):
    source = next(folder for folder in file.parents if folder.name == "src")
    paths = re.findall(r"\b(crate|super)::(\{[^;]*\}|\w+)", file.read_text())
    folders = {"crate": source, "super": file.parent}
    names = [folders[root] / name for root, path in paths for name in re.findall(r"(?<!:)\b[a-z_]+", path)]
    return {name / "mod.rs" if name.is_dir() else name.with_suffix(".rs") for name in names} - {file}


@pytest.mark.parametrize(
    ("imports_of", "patterns"),
    [(typescript, ["js/**/*.ts", "inspector/*.ts"]), (python, ["python/snowmint/*.py"]), (rust, ["src/**/*.rs"])],
)
def test_the_bindings_have_no_import_circles(imports_of, patterns):
    files = [file for pattern in patterns for file in REPO.glob(f"bindings-*/{pattern}")]
    graph = {file: imports_of(file) & set(files) for file in files}
    assert sum(map(len, graph.values())) > len(files) / 2
    graphlib.TopologicalSorter(graph).prepare()
