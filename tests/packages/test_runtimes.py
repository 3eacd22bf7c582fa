"""The npm package in Node, Bun and Deno, and which build each of them gets."""

import re
import shutil

import pytest
from harness import children
from harness.prerequisites import tool
from packages import installing
from packages.installing import ISOLATED, PROGRAMS, TARBALL, from_npm


def test_bun_installs_and_runs_the_tarball(tmp_path):
    # Bun's own launcher needs an install script, and the tests' packages are installed without those.
    bun = from_npm("@oven/bun-*/bin/bun")
    env = {**ISOLATED, "DO_NOT_TRACK": "1", "BUN_INSTALL_CACHE_DIR": str(tmp_path / "cache")}
    (tmp_path / "package.json").write_text('{"private": true}')
    children.run([bun, "add", TARBALL], cwd=tmp_path, env=env)
    installing.assert_works_in_javascript(tmp_path, bun, [bun], env)


@pytest.mark.parametrize("registry", [False, True], ids=["own addon", "platform package"])
def test_deno_is_told_the_permissions_that_then_suffice(tmp_path, registry):
    deno = [from_npm("@deno/*/deno"), "run", "--no-prompt"]
    options = {"cwd": tmp_path, "env": {**ISOLATED, "DENO_NO_UPDATE_CHECK": "1", "DENO_DIR": str(tmp_path / "deno")}}
    installing.npm_install(tmp_path, *(installing.registry_tarballs() if registry else [TARBALL]))
    program = shutil.copy(PROGRAMS / "use.mjs", tmp_path)
    denied = tmp_path / "denied.mjs"
    denied.write_text('import { uuid7 } from "snowmint"; try { uuid7() } catch (e) { console.log(e.code, e.message) }')
    refusal = children.run([*deno, denied], **options)
    advice = re.search(r"Deno lacks the permission to load it\. Run Deno with (--allow-ffi [^,]*),", refusal)
    assert advice and refusal.startswith("unsupported_runtime snowmint is a native addon for linux-"), refusal
    assert children.run([*deno, *advice[1].split(), program], **options).strip().isdigit()


@pytest.mark.parametrize("condition", ["development", "browser", "worker", "react-native"])
def test_node_gets_the_addon_unless_a_condition_asks_for_wasm(npm_folder, condition):
    build = "addon" if condition == "development" else "wasm"
    program = shutil.copy(PROGRAMS / "which.mjs", npm_folder)
    assert children.run([tool("node"), "--conditions", condition, program]).split() == [build, build]
