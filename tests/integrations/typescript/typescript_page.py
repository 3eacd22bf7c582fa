"""The files that docs/typescript.md shows, and what it takes to run them."""

import contextlib
import http.client
import json
import re

from harness import children
from harness.places import NODE_MODULES, REPO
from harness.prerequisites import tool
from harness.servers.daemon import HOST
from snowmint import Layout

PAGE = (REPO / "docs" / "typescript.md").read_text()
# A block's first line is a comment that names its file.
FILES = dict(re.findall(r"^```(?:ts|prisma)\n// (\S+)\n(.*?)^```$", PAGE, re.MULTILINE | re.DOTALL))
# What the page says to change for MySQL.
FOR_MYSQL = {
    "./postgres.js": "./mysql.js",
    "drizzle-orm/node-postgres": "drizzle-orm/mysql2",
    "drizzle-orm/pg-core": "drizzle-orm/mysql-core",
    "pgTable": "mysqlTable",
    "PostgresDialect": "MysqlDialect",
    "kysely/helpers/postgres": "kysely/helpers/mysql",
}
TABLES = """
CREATE TABLE customers (id bigint PRIMARY KEY, name text NOT NULL);
CREATE TABLE orders (id bigint PRIMARY KEY, customer_id bigint, item text NOT NULL);
CREATE TABLE notes (id bigint PRIMARY KEY, order_id bigint NOT NULL);
"""
REWRITE_JSON = """
require("readline").createInterface(process.stdin).on("line", (line) => console.log(JSON.stringify(JSON.parse(line))));
"""


def write_project(outer, programs, modules):
    """Puts the page's files and these programs in `outer`/postgres, and the same for MySQL in `outer`/mysql."""
    (outer / "package.json").write_text('{"type": "module"}')
    (outer / "node_modules").symlink_to(modules)
    sources = FILES | {path.name: path.read_text() for path in programs.iterdir()}
    for family, changes in {"postgres": {}, "mysql": FOR_MYSQL}.items():
        # Only snowmint comes from there, since a second copy of pg would have type parsers of its own.
        (outer / family / "node_modules").mkdir(parents=True)
        (outer / family / "node_modules" / "snowmint").symlink_to(NODE_MODULES / "snowmint")
        for name, source in sources.items():
            for old, new in changes.items():
                source = source.replace(old, new)
            (outer / family / name).write_text(source)
    return outer


def assert_stored(printed, database, table="orders"):
    """A program printed the keys of this table, which are the page's generator's, and which a number would round."""
    keys = sorted(map(int, printed.split()))
    assert keys == [int(key) for key in database.sql(f"SELECT id FROM {table} ORDER BY id").split()]
    assert {Layout("standard").decode(key).fields["worker"] for key in keys} == {7}
    assert any(int(float(key)) != key for key in keys), "no ID here could be rounded"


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
