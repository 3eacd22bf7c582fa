"""The five places where the conformance set runs."""

import json
import tempfile
from pathlib import Path

from conformance import firefox
from harness import children
from harness.places import NODE_MODULES
from harness.prerequisites import tool

HERE = Path(__file__).parent

PACKAGE_OF = {
    "python": "python",
    "node": "node",
    "wasm-in-node": "wasm",
    "wasm-in-chromium": "wasm",
    "wasm-in-firefox": "wasm",
}


def command(runtime):
    if runtime == "python":
        return children.program(HERE / "runner.py")
    if runtime == "wasm-in-chromium":
        browser = tool("chromium", "chromium-browser", "google-chrome")
        return children.program(HERE / "in_chromium.mjs", browser, NODE_MODULES / "snowmint-wasm/dist/index.mjs")
    if runtime == "wasm-in-firefox":
        browser = tool("firefox-esr", "firefox")
        return children.program(HERE / "in_firefox.mjs", browser, NODE_MODULES / "snowmint-wasm/dist/index.mjs")
    return children.program(HERE / "in_node.mjs", children.NPM_NAMES[PACKAGE_OF[runtime]])


def applies(case, runtime):
    return PACKAGE_OF[runtime] in case.get("only", PACKAGE_OF.values())


def outcomes(runtime, cases, zone="UTC"):
    """What each step did, by the name of its case."""
    cases = [case for case in cases if applies(case, runtime)]
    if runtime == "wasm-in-firefox":
        report = firefox.run(command(runtime), json.dumps(cases))
    else:
        with tempfile.TemporaryDirectory() as state_dir:
            report = children.run(
                command(runtime), json.dumps(cases), env={"TZ": zone, "SNOWMINT_STATE_DIR": state_dir}
            )
    return dict(zip((case["name"] for case in cases), json.loads(report), strict=True))
