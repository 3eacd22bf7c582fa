"""Builds a page of programs/site with each bundler, as it comes. Each builder gives the path of the page."""

from pathlib import Path

from harness import children
from harness.places import REPO

PROGRAMS = Path(__file__).with_name("programs")
TOOLS = REPO / "target" / "bundlers" / "node_modules"
VITE = TOOLS / ".bin" / "vite"
# Nothing may be found by way of the checkout.
ISOLATED = {"NODE_PATH": ""}


def choose(project, app):
    (project / "app.js").write_text(f'export {{ report }} from "./{app}.js";')


def built_by_vite(project):
    children.run([VITE, "build", "--base=./"], cwd=project, env=ISOLATED)
    return "dist/index.html"


def built_by_webpack(project):
    children.run(children.program(PROGRAMS / "webpack.cjs"), cwd=project, env={"NODE_PATH": str(TOOLS)})
    return "bundle.html"


def built_by_esbuild(project):
    flags = ["--bundle", "--minify", "--outfile=dist/main.js"]
    children.run([TOOLS / ".bin" / "esbuild", "page.js", *flags], cwd=project, env=ISOLATED)
    return "bundle.html"
