"""The Python and TypeScript types are written by hand, and checked here against the Rust that they describe."""

import re

import pytest
import snowmint
from harness.places import REPO
from snowmint import IdCodec, IdGenerator, Layout, SnowmintError

PYTHON = "".join(
    (REPO / "bindings-python/python/snowmint" / name).read_text() for name in ("_snowmint.pyi", "_results.py")
)
TYPESCRIPT = "".join(file.read_text() for file in (REPO / "bindings-js/js").glob("*.ts"))


def words(text):
    return frozenset(re.findall(r'"([\w-]+)"', text))


def choices(call):
    """What Rust says that an argument may be."""
    with pytest.raises(SnowmintError) as refusal:
        call("?")
    return frozenset(str(refusal.value).partition("one of: ")[2].split(", "))


def in_rust(path, pattern):
    return frozenset(re.findall(pattern, (REPO / "core/src" / path).read_text()))


def reading_kinds():
    formats = {name.lower() for name in in_rust("kinds.rs", r"(?m)^    ([A-Z][A-Za-z]+): ")}
    return in_rust("identify/mod.rs", r'=> \("(\w+)", "') | formats


IN_BOTH = {
    "encoding": lambda: choices(lambda word: snowmint.format_id(1, word)),
    "unit": lambda: choices(lambda word: snowmint.to_datetime(1, word)),
    "errors": lambda: choices(lambda word: snowmint.decode_many([], "uuid", errors=word)),
    "sequence_start": lambda: choices(lambda word: IdGenerator("standard", {"worker": 1}, sequence_start=word)),
    "state": lambda: choices(lambda word: IdGenerator("standard", {"worker": 1}, state=word)),
    "codec kind": lambda: choices(lambda word: IdCodec.plain("user", word)),
    "reading kind": reading_kinds,
    "confidence": lambda: words(*in_rust("identify/mod.rs", r"\[.*\]\[self as usize\]")),
    "variant": lambda: in_rust("formats/uuid/mod.rs", r'=> "(\w+)",'),
    "cause": lambda: in_rust("time/timestamps.rs", r'cause: "(\w+)"'),
}
# Python declares these as plain text.
IN_TYPESCRIPT = {
    "dialect": lambda: choices(lambda word: Layout("discord").sql("id", word)),
    # Only JavaScript can find that Rust won't start.
    "code": lambda: in_rust("error.rs", r'Self::\w+ => "(\w+)"') | {"unsupported_runtime"},
}


@pytest.mark.parametrize("name", IN_BOTH)
def test_python_declares_the_words_that_rust_has(name):
    assert IN_BOTH[name]() in map(words, re.findall(r"Literal\[[^]]*]", PYTHON))


@pytest.mark.parametrize("name", IN_BOTH | IN_TYPESCRIPT)
def test_typescript_declares_the_words_that_rust_has(name):
    assert (IN_BOTH | IN_TYPESCRIPT)[name]() in map(words, re.findall(r'"[\w-]+"(?:\s+\| "[\w-]+")+', TYPESCRIPT))


@pytest.mark.parametrize("name", re.findall(r"kw_only=True\)\nclass (\w+)", PYTHON))
def test_a_result_has_the_same_members_in_both(name):
    """The conformance set checks the members' values."""
    body = re.search(rf"export interface {name} {{(.*?)^}}", TYPESCRIPT, re.M | re.S)[1]
    members = [re.sub("[A-Z]", r"_\g<0>", member).lower() for member in re.findall(r"^  (\w+):", body, re.M)]
    assert sorted(members) == sorted(getattr(snowmint, name).__dataclass_fields__)
