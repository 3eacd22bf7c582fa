"""The files that docs/typescript.md shows, and a client for the servers that are built from them."""

import contextlib
import http.client
import json
import re
from pathlib import Path

from harness import children
from harness.places import APPLICATION_MODULES, REPO
from harness.prerequisites import tool
from harness.servers.daemon import HOST

PAGE = (REPO / "docs" / "typescript.md").read_text()
PROGRAMS = Path(__file__).with_name("programs")
# A block's first line is a comment that names its file.
FILES = dict(re.findall(r"^```(?:ts|prisma)\n// (\S+)\n(.*?)^```$", PAGE, re.MULTILINE | re.DOTALL))
# What tables.ts describes.
TABLES = """
CREATE TABLE customers (id bigint PRIMARY KEY, name text NOT NULL);
CREATE TABLE orders (id bigint PRIMARY KEY, customer_id bigint REFERENCES customers, item text NOT NULL);
"""
REWRITE_JSON = """
require("readline").createInterface(process.stdin).on("line", (line) => console.log(JSON.stringify(JSON.parse(line))));
"""


def run_prisma(folder, *arguments, env=None):
    command = children.program(APPLICATION_MODULES / "prisma" / "build" / "index.js", *arguments)
    # Without this variable, the command reports its use and looks for updates.
    return children.run(command, cwd=folder, env={"CHECKPOINT_DISABLE": "1", **(env or {})})


@contextlib.contextmanager
def serving(program, env):
    """Gives `call(path, body)`, which returns a status and a value, and fails if Node reads another value."""
    with (
        children.started(children.program(program), env=env) as server,
        children.started([tool("node"), "--eval", REWRITE_JSON]) as node,
    ):
        port = int(server.stdout.readline())

        def call(path, body=None):
            with contextlib.closing(http.client.HTTPConnection(HOST, port, timeout=children.PATIENCE_S)) as connection:
                if body is None:
                    connection.request("GET", path)
                else:
                    connection.request("POST", path, json.dumps(body), {"Content-Type": "application/json"})
                response = connection.getresponse()
                text = response.read().decode()
            print(text, file=node.stdin, flush=True)
            exact = json.loads(text)
            assert json.loads(node.stdout.readline()) == exact
            return response.status, exact

        yield call
