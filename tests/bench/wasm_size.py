"""Weighs all that a Vite production build loads, for apps that use the packed snowmint-wasm."""

import gzip
import subprocess
import tempfile
from pathlib import Path

REPO = Path(__file__).resolve().parents[2]
VITE = REPO / "target" / "bundlers" / "node_modules" / "vite" / "bin" / "vite.js"
# The most bytes for an app that needs one module.
LIMITS = {"snowflakes": 51_000, "uuids": 32_500, "text_ids": 26_500}

APPS = {
    "snowflakes": """
        import { IdGenerator, Layout } from "snowmint-wasm";
        const id = new IdGenerator("standard", { worker: 1 }, { state: "process" }).nextString();
        document.body.textContent = JSON.stringify(new Layout("standard").decode(id));
    """,
    "uuids": """
        import { decodeUuid, uuid1, uuid2, uuid3, uuid4, uuid5, uuid6, uuid7, uuid7Bounds, uuid8 } from "snowmint-wasm";
        globalThis.uuids = [decodeUuid, uuid1, uuid2, uuid3, uuid4, uuid5, uuid6, uuid7, uuid7Bounds, uuid8];
    """,
    "text_ids": """
        import { decodeTypeid, decodeUlid, nanoid, typeid, ulid, ulidBounds } from "snowmint-wasm";
        globalThis.ids = [decodeTypeid, decodeUlid, nanoid, typeid, ulid, ulidBounds];
    """,
    "everything": 'import * as snowmint from "snowmint-wasm"; globalThis.snowmint = snowmint;',
}


def measure(app="snowflakes"):
    """The gzipped bytes of every file of an app's build, its HTML included, at gzip's default level."""
    [tarball] = (REPO / "dist").glob("snowmint-wasm-*.tgz")
    with tempfile.TemporaryDirectory() as folder:
        project = Path(folder)
        package = project / "node_modules" / "snowmint-wasm"
        package.mkdir(parents=True)
        subprocess.run(["tar", "-xzf", tarball, "-C", package, "--strip-components=1"], check=True)
        (project / "index.html").write_text('<!doctype html><script type="module" src="./app.js"></script>')
        (project / "app.js").write_text(APPS[app])
        subprocess.run(["node", VITE, "build", "--logLevel=error"], cwd=project, check=True)
        files = [path for path in (project / "dist").rglob("*") if path.is_file()]
        return sum(len(gzip.compress(path.read_bytes(), compresslevel=6)) for path in files)


if __name__ == "__main__":
    for app in APPS:
        print(f"{app:12} {measure(app):7,} bytes" + (f", limit {LIMITS[app]:,}" if app in LIMITS else ""))
