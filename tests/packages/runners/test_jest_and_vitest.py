"""Both npm packages load and work under Jest and Vitest, in each environment. The tests themselves are in suite.cjs."""

import json
import re
import shutil
from pathlib import Path

import pytest
from harness import children
from harness.places import NODE_MODULES, REPO

RUNNERS = REPO / "target" / "runners" / "node_modules"
TESTS_IN_SUITE = 6

JEST = """/** @jest-environment {environment} */
const suite = require("./suite.cjs");
suite({{ test, expect, afterEach, timers: jest }}, require("{package}"), require("{package}/testing"), {has_addon});
"""
JEST_ESM = """/** @jest-environment {environment} */
import {{ afterEach, expect, jest, test }} from "@jest/globals";
import * as snowmint from "{package}";
import * as testing from "{package}/testing";
import suite from "./suite.cjs";
suite({{ test, expect, afterEach, timers: jest }}, snowmint, testing, {has_addon});
"""
VITEST = """// @vitest-environment {environment}
import {{ afterEach, expect, test, vi }} from "vitest";
import * as snowmint from "{package}";
import * as testing from "{package}/testing";
import suite from "./suite.cjs";
suite({{ test, expect, afterEach, timers: vi }}, snowmint, testing, {has_addon});
"""
RUNS = {
    "jest": (JEST, "js", ["node", "jsdom", "@happy-dom/jest-environment"], ["--runInBand", "--json"]),
    "jest with ES modules": (JEST_ESM, "mjs", ["jsdom"], ["--injectGlobals=false", "--runInBand", "--json"]),
    "vitest": (VITEST, "mjs", ["node", "jsdom", "happy-dom", "edge-runtime"], ["run", "--reporter=json"]),
}


@pytest.mark.parametrize("runner", RUNS)
def test_both_packages_in_every_environment(runner, tmp_path):
    template, suffix, environments, flags = RUNS[runner]
    (tmp_path / "node_modules").symlink_to(RUNNERS)
    project = tmp_path / "project"
    for package in children.NPM_NAMES.values():
        shutil.copytree(NODE_MODULES / package, project / "node_modules" / package)
        for index, environment in enumerate(environments):
            source = template.format(
                package=package, environment=environment, has_addon=json.dumps(package == "snowmint")
            )
            (project / f"{package}-{index}.test.{suffix}").write_text(source)
    (project / "package.json").write_text("{}")
    shutil.copy(Path(__file__).with_name("suite.cjs"), project)

    command = [RUNNERS / ".bin" / runner.split()[0], *flags, "--outputFile=report.json"]
    node_options = "--experimental-vm-modules" if template is JEST_ESM else ""
    env = {"NODE_PATH": "", "NODE_OPTIONS": node_options, "TMPDIR": str(tmp_path)}
    with children.started(command, cwd=project, env=env) as process:
        process.communicate(timeout=children.PATIENCE_S)
    report = json.loads((project / "report.json").read_text())
    failures = [each["message"] for each in report["testResults"]]
    failures += [
        text for each in report["testResults"] for test in each["assertionResults"] for text in test["failureMessages"]
    ]
    assert "\n".join(filter(None, failures)) == ""
    assert (process.returncode, report["numPassedTests"]) == (0, 2 * len(environments) * TESTS_IN_SUITE)


PARALLEL = """
const { IdGenerator } = require("snowmint");
const fs = require("node:fs");
test("orders", async () => {
  const ids = new IdGenerator("standard", { worker: process.env.SNOWMINT_WORKER });
  const [undo, now] = [require("snowmint/testing").followClock(), Date.now];
  Date.now = () => 1_800_000_000_000;
  fs.writeFileSync(`${process.pid}.ids`, ids.batch(1_000).join(" "));
  Date.now = now;
  undo();
  // Each file waits for the other, so that they are sure to be in two processes.
  while (fs.readdirSync(".").filter((name) => name.endsWith(".ids")).length < 2) {
    await new Promise((resume) => setTimeout(resume, 10));
  }
}, 60_000);
"""


@pytest.mark.parametrize("runner", ["jest", "vitest"])
def test_the_guides_recipe_keeps_parallel_test_processes_apart(runner, tmp_path):
    (tmp_path / "node_modules").symlink_to(RUNNERS)
    project = tmp_path / "project"
    shutil.copytree(NODE_MODULES / "snowmint", project / "node_modules" / "snowmint")
    recipe = re.search(r"^```cjs\n(.*?)^```$", (REPO / "docs/testing.md").read_text(), re.M | re.S)[1]
    (project / "setup.js").write_text(recipe)
    (project / "package.json").write_text('{"jest": {"setupFiles": ["./setup.js"]}}')
    (project / "vitest.config.mjs").write_text('export default { test: { setupFiles: ["setup.js"], globals: true } };')
    for name in ["a.test.js", "b.test.js"]:
        (project / name).write_text(PARALLEL)
    command = [RUNNERS / ".bin" / runner, "run" if runner == "vitest" else "--no-cache", "--maxWorkers=2"]
    children.run(command, cwd=project, env={"NODE_PATH": "", "TMPDIR": str(tmp_path), "SNOWMINT_WORKER": "1"})
    assert len({id for file in project.glob("*.ids") for id in file.read_text().split()}) == 2_000
