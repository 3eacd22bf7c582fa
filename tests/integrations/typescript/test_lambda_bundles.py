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


@pytest.mark.parametrize("registry", [False, True], ids=["own addon", "platform package"])
@pytest.mark.parametrize("kind", LOAD)
def test_a_bundle_leases_a_worker_and_makes_ids(kind, registry, tmp_path, env, state_dir):
    source = tmp_path / "source"
    source.mkdir()
    installing.npm_install(source, *(installing.registry_tarballs() if registry else [installing.TARBALL]))
    (source / "node_modules" / ".bin" / "esbuild").symlink_to(typescript.TOOLS / ".bin" / "esbuild")
    (source / "handler.ts").write_text(FILES["handler.ts"])
    for words in ["lease init", f"--format={kind}"]:
        [commands] = re.findall(rf"^```text\n([^`]*{words}[^`]*)```$", PAGE, re.MULTILINE)
        commands = commands.replace("lease init", "lease init --assume-new")
        children.run([tool("bash"), "-ec", commands], cwd=source, env={**env, "npm_config_offline": "true"})
    task = shutil.move(source / "out", tmp_path / "task")
    shutil.rmtree(source)

    invoke = f"(async () => {{ const {{ handler }} = {LOAD[kind]}; {INVOKE} }})()"
    bodies = children.run([tool("node"), "--eval", invoke], cwd=task, env={**env, **installing.ISOLATED})
    first, second = (Layout("standard").decode(json.loads(body)["id"]) for body in bodies.splitlines())
    assert first.id < second.id
    assert first.fields["worker"] == second.fields["worker"]
    assert list(state_dir.iterdir()) == [], "a function has no lasting folder to write to"
