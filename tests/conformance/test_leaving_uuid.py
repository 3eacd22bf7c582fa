"""Both sides of each row in the migration guide's tables for npm's uuid and Python's."""

import json
import re
import uuid

import pytest
import snowmint
from harness import children
from harness.places import REPO
from harness.prerequisites import tool

PAGE = (REPO / "docs" / "migrating.md").read_text()
VALUES = {
    "name": "exämple.com",
    "namespace": str(uuid.NAMESPACE_URL),
    "text": "c232ab00-9414-11ec-b3c8-9f6bdeced846",
    "msecs": 1645557742000,
    "node": 0x9F6BDECED846,
}
# The part of a fresh UUID's text that its arguments decide.
DECIDED = {"v7({ msecs })": slice(13), "uuid.uuid1(node)": slice(24, None)}


def rows(heading):
    [table] = re.findall(rf"^\| {heading} \|.*\n\|-.*\n((?:\|.*\n)+)", PAGE, re.MULTILINE)
    pairs = re.findall(r"^\| `(.*?)` \| `(.*?)` \|", table, re.MULTILINE)
    assert len(pairs) == len(table.splitlines())
    return pairs


def in_javascript(package, expressions):
    """The value of each expression, or the code of its error."""
    source = f"""
        const bytes = new Uint8Array({list(uuid.UUID(VALUES["text"]).bytes)});
        const scope = {{ ...require("uuid"), ...require("{package}"), ...{json.dumps(VALUES)}, bytes }};
        const value = (code) => {{ try {{ with (scope) return eval(code) }} catch (error) {{ return error.code }} }};
        console.log(JSON.stringify({json.dumps(expressions)}.map(value)));
    """
    return json.loads(children.run([tool("node"), "--eval", source]))


def assert_alike(expression, old, new):
    assert old is not None, expression
    assert type(old) is type(new), expression
    if re.search(r"(v|uuid)[1467]\(", expression):
        assert uuid.UUID(str(old)).version == uuid.UUID(str(new)).version, expression
        part = DECIDED.get(expression, slice(0))
        assert str(old)[part] == str(new)[part], expression
    else:
        assert old == new, expression


@pytest.mark.parametrize("package", children.NPM_NAMES.values())
def test_each_call_of_npms_uuid_has_the_twin_that_the_guide_gives(package):
    old, new = zip(*rows("npm's `uuid`"), strict=True)
    for row in zip(old, in_javascript(package, old), in_javascript(package, new), strict=True):
        assert_alike(*row)


def test_unswapped_arguments_are_refused_unless_the_name_passes_for_a_namespace():
    calls = [f"{function}({name}, namespace)" for name in ["name", "text", "'url'"] for function in ["v5", "uuid5"]]
    _, refusal, *made = in_javascript("snowmint", calls)
    assert refusal == "invalid_id"
    assert len({uuid.UUID(text) for text in made}) == 4


@pytest.mark.parametrize(("old", "new"), rows("Python's `uuid`"))
def test_each_call_of_pythons_uuid_has_the_twin_that_the_guide_gives(old, new):
    scope = {**VALUES, "namespace": uuid.NAMESPACE_URL, "uuid": uuid, "snowmint": snowmint}
    assert_alike(old, eval(old, scope), eval(new, scope))
