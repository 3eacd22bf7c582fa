"""Segments that are made for each request give their connections back."""

import sys

import pytest
from harness import children
from harness.minter import NATIVE
from harness.prerequisites import tool
from harness.servers import running

# Each keeps its objects, so that only closing can end a connection.
PROGRAMS = {
    "python": """if True:
        import sys, snowmint
        kept = [snowmint.Segments(sys.argv[1], "order", timeout_ms=5000) for _ in range(30)]
        for segments in kept:
            with segments as entered:
                print(entered.next())
        print(*kept[0].batch(30))
    """,
    "node": """
        const { Segments } = require("snowmint");
        const kept = Array.from({ length: 30 }, () => new Segments(process.argv[1], "order", { timeoutMs: 5000 }));
        for (const [index, segments] of kept.entries()) {
          console.log(`${segments.next()}`);
          if (index % 2) segments.close();
          else segments[Symbol.dispose]();
        }
        console.log(kept[0].batch(30).join(" "));
    """,
}


@pytest.mark.parametrize("package", NATIVE)
def test_closed_segments_hold_no_connection_and_can_be_used_again(package):
    with running("redis") as server:
        server.call("hset", "snowmint:segment:order", "max_id", 1, "step", 10)
        server.call("config", "set", "maxclients", 5)
        interpreter = [sys.executable, "-c"] if package == "python" else [tool("node"), "--eval"]
        ids = children.run([*interpreter, PROGRAMS[package], server.url]).split()
    assert len(set(ids)) == 60
