"""Every snippet in the manual runs, and every link between its pages leads somewhere."""

import os
import re
import shlex
import sys
from pathlib import Path

import pytest
from harness import children
from harness.places import NODE_MODULES, REPO
from harness.prerequisites import tool
from harness.servers.daemon import HOST, free_port

PAGES = sorted([*REPO.glob("*.md"), *REPO.glob("docs/*.md"), *REPO.glob("bindings-*/README.md")])
# A reader copies the first example of these pages before reading any condition.
FIRST_PAGES = [page for page in PAGES if page.name == "README.md"] + [REPO / "native" / "README.md"]
FIRST_PAGES += [REPO / "docs" / f"{guide}.md" for guide in ("python", "node", "rust", "browsers", "deployment")]
SUFFIXES = {"python": "py", "js": "mjs", "sh": "sh"}
NODE_COMMAND = NODE_MODULES / "snowmint" / "dist" / "cli.js"


def snippets(page):
    blocks = re.findall(r"^```(\w+)\n(.*?)^```$", page.read_text(), re.MULTILINE | re.DOTALL)
    return [(language, source) for language, source in blocks if language in SUFFIXES]


def name(page):
    return str(page.relative_to(REPO))


@pytest.mark.parametrize("page", [page for page in PAGES if snippets(page)], ids=name)
def test_a_pages_snippets_run_in_order_in_an_empty_folder(page, npm_folder):
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    env = {"PATH": path, "PWD": str(npm_folder), "SNOWMINT_STORE_URL": f"sqlite://{npm_folder}/ids.db", "no_proxy": "*"}
    env |= {"SNOWMINT_WORKER": "1", "SNOWMINT_KEY": "the-key-of-the-manuals-tests-0123456789"}
    for index, (language, source) in enumerate(snippets(page)):
        if source.startswith("cargo xtask"):
            # These would start this test again, so CI runs them itself.
            ci = (REPO / ".ci" / "run").read_text().splitlines()
            assert all(line.split("#")[0].strip() in ci for line in source.splitlines())
            continue
        file = npm_folder / f"snippet{index}.{SUFFIXES[language]}"
        # The tests' packages have no links in .bin, so npx would ask a registry for the command.
        source = source.replace("npx snowmint", shlex.join([str(tool("node")), str(NODE_COMMAND)]))
        file.write_text(source.replace(f"{HOST}:8080", f"{HOST}:{free_port()}"))
        command = [tool("bash"), "-e", file] if language == "sh" else children.program(file)
        children.run(command, cwd=npm_folder, env=env)


@pytest.mark.parametrize("page", PAGES, ids=name)
def test_links_between_pages_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)$", linked.read_text(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


@pytest.mark.parametrize("page", FIRST_PAGES, ids=name)
def test_the_first_example_is_safe_in_every_replica(page):
    first = re.search(r"^```(?:python|js|rust)\b.*?^```$", page.read_text(), re.MULTILINE | re.DOTALL)[0]
    assert "SNOWMINT_WORKER" in first or ("uuid7" in first and "IdGenerator" not in first)


def test_the_readme_lists_every_page():
    readme = (REPO / "README.md").read_text()
    assert [page.name for page in REPO.glob("docs/*.md") if f"(docs/{page.name})" not in readme] == []
