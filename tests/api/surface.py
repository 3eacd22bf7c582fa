"""Lists what users can depend on, a fact a line, from the installed packages."""

import importlib
import inspect
import pkgutil
import re
import sys
from pathlib import Path

import snowmint
from api import crate
from cli.serving import FIXED, Service
from harness import children
from harness.places import NODE_MODULES, REPO

# Protocols that programs use without naming the method.
PROTOCOLS = {"__enter__", "__len__", "__getitem__", "__iter__", "__array__", "__arrow_c_array__"}


def parameters(name, function):
    for index, parameter in enumerate(inspect.signature(function).parameters.values()):
        if parameter.name != "self":
            place = "keyword" if parameter.kind is parameter.KEYWORD_ONLY else f"position {index}"
            default = "" if parameter.default is parameter.empty else f" = {parameter.default!r}"
            yield f"{name}({parameter.name}{default}) {place}"


def python():
    for name in snowmint.__all__:
        value = getattr(snowmint, name)
        yield name
        if inspect.isbuiltin(value) or getattr(value, "__text_signature__", None):
            yield from parameters(name, value)
        if inspect.isclass(value):
            for member in {*vars(value), *inspect.get_annotations(value)}:
                if not member.startswith("_") or member in PROTOCOLS:
                    yield f"{name}.{member}"
                if not member.startswith("_") and callable(getattr(value, member, None)):
                    yield from parameters(f"{name}.{member}", getattr(value, member))
    for module in pkgutil.iter_modules(snowmint.__path__):
        if not module.name.startswith("_"):
            yield from (f"{module.name}.{name}" for name in importlib.import_module(f"snowmint.{module.name}").__all__)


def javascript(package):
    names = children.run(children.twin(Path(__file__).with_name("programs") / "exports", package)).splitlines()
    yield from names
    testing = children.run(
        children.program(Path(__file__).with_name("programs") / "exports.cjs", f"{children.NPM_NAMES[package]}/testing")
    )
    yield from (f"testing.{name}" for name in testing.split())
    # Options, results and error codes exist only as types.
    for file in (NODE_MODULES / children.NPM_NAMES[package]).glob("dist/types/**/*.d.ts"):
        # No entry point exports the types of these.
        if file.name.removesuffix(".d.ts") in {"addon", "platform", "rust", "shape", "values", "wire"}:
            continue
        source = re.sub(r"/\*\*.*?\*/", "", file.read_text(), flags=re.DOTALL)
        for name, body in re.findall(r"^export (?:interface|declare class) (\w+)[^{]*{(.*?)^}", source, re.M | re.S):
            yield from (f"{name}.{key}" for key in re.findall(r"^    (?:readonly )?(\w+)\??:", body, re.MULTILINE))
        for name, body in re.findall(r"^export type (\w+)(?:<[^=]*>)? = (.*?);$(?!\n )", source, re.M | re.S):
            yield from (f"type {name} {word}".strip() for word in ["", *re.findall(r'"[^"]+"', body)])


def command(*words):
    text = children.run([sys.executable, "-m", "snowmint", *words, "-h"])
    yield " ".join(["snowmint", *words])
    for flag in re.findall(r"(?:^ +|, )(--?[a-z][\w-]*)", text.partition("Options:")[2], re.MULTILINE):
        if not words or flag not in {"-h", "--help", "--json", "--tz"}:
            yield " ".join(["snowmint", *words, flag])
    for subcommand in re.findall(r"^  (\w+)", text.partition("Commands:")[2].partition("\n\n")[0], re.MULTILINE):
        if subcommand != "help":
            yield from command(*words, subcommand)


def routes():
    """The manual's routes that a running service knows."""
    documented = re.findall(r"^\| `(GET|POST) (/[^`]*)`", (REPO / "docs" / "service.md").read_text(), re.MULTILINE)
    with children.started([sys.executable, "-m", "snowmint", "serve", "--bind", "127.0.0.1:0", *FIXED]) as process:
        service = Service(process)
        for method, route in documented:
            reply = service.ask(re.sub(r"{\w+}", "1", route), method=method)
            if reply.status != 405 and "there is no route" not in reply.text:
                yield f"{method} {route}"


def everything():
    parts = {
        "python": python(),
        "node": javascript("node"),
        "wasm": javascript("wasm"),
        "rust": crate.surface(),
        "cli": command(),
        "http": routes(),
        "preset": (f"{name} {snowmint.Layout(name)}" for name in snowmint.Layout.presets()),
    }
    return {f"{part}: {line}" for part, lines in parts.items() for line in lines}
