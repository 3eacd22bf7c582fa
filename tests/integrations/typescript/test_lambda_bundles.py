"""The TypeScript page's esbuild commands, whose output must work once the project is gone."""

import json
import re
import shutil

import pytest
from harness import children, typescript
from harness.prerequisites import tool
from integrations.typescript.typescript_page import FILES, PAGE
from packages import installing
from snowmint import Layout

INVOKE = "for (const _ of [1, 2]) console.log((await handler()).body)"
# As Lambda's runtime loads each kind.
LOAD = {"cjs": 'require("./index.js")', "esm": 'await import("./index.mjs")'}


def run_block(words, folder, env):
    """Runs the page's block of commands that has these words."""
    [commands] = re.findall(rf"^```text\n([^`]*{words}[^`]*)```$", PAGE, re.MULTILINE)
    commands = commands.replace("lease init", "lease init --assume-new")
    children.run([tool("bash"), "-ec", commands], cwd=folder, env={**env, "npm_config_offline": "true"})


@pytest.mark.parametrize("registry", [False, True], ids=["own addon", "platform package"])
def test_each_bundle_leases_a_worker_and_makes_ids(registry, tmp_path, env, state_dir):
    source = tmp_path / "source"
    source.mkdir()
    installing.npm_install(source, *(installing.registry_tarballs() if registry else [installing.TARBALL]))
    (source / "node_modules" / ".bin" / "esbuild").symlink_to(typescript.TOOLS / ".bin" / "esbuild")
    (source / "handler.ts").write_text(FILES["handler.ts"])
    run_block("lease init", source, env)
    for kind in LOAD:
        run_block(f"--format={kind}", source, env)
        shutil.move(source / "out", tmp_path / kind)
    shutil.rmtree(source)

    for kind, load in LOAD.items():
        invoke = f"(async () => {{ const {{ handler }} = {load}; {INVOKE} }})()"
        bodies = children.run([tool("node"), "--eval", invoke], cwd=tmp_path / kind, env={**env, **installing.ISOLATED})
        first, second = (Layout("standard").decode(json.loads(body)["id"]) for body in bodies.splitlines())
        assert first.id < second.id
        assert first.fields["worker"] == second.fields["worker"]
    assert list(state_dir.iterdir()) == [], "a function has no lasting folder to write to"
