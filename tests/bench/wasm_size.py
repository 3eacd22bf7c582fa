"""Weighs all that a Vite production build loads, for apps that use the packed snowmint, and for its peers."""

import gzip
import subprocess
import tempfile
from pathlib import Path

REPO = Path(__file__).resolve().parents[2]
VITE = REPO / "target" / "bundlers" / "node_modules" / "vite" / "bin" / "vite.js"
PEERS = REPO / "target" / "node" / "node_modules"
# What each app imports, and from where.
APPS = {
    "decoding": ("Layout", "snowmint"),
    "decoding formats": ("decodeUuid, decodeUlid", "snowmint"),
    "making": ("uuid7, isUuid, ulid, nanoid", "snowmint"),
    "everyday": ("Layout, IdCodec, uuid7, isUuid, ulid, nanoid", "snowmint"),
    "any other": ("IdGenerator", "snowmint"),
    "uuid": ("v7, validate", "uuid"),
    "ulid": ("ulid, decodeTime", "ulid"),
}
LIMITS = {"decoding": 45_000, "decoding formats": 45_000, "everyday": 72_000}


def measure(app):
    """The gzipped bytes of every file of an app's build, its HTML included, at gzip's default level."""
    names, source = APPS[app]
    [tarball] = (REPO / "dist").glob("snowmint-[0-9]*.tgz")
    with tempfile.TemporaryDirectory() as folder:
        project = Path(folder, "project")
        package = project / "node_modules" / "snowmint"
        package.mkdir(parents=True)
        Path(folder, "node_modules").symlink_to(PEERS)
        subprocess.run(["tar", "-xzf", tarball, "-C", package, "--strip-components=1"], check=True)
        (project / "index.html").write_text('<!doctype html><script type="module" src="./app.js"></script>')
        (project / "app.js").write_text(f'import {{ {names} }} from "{source}"; globalThis.used = [{names}];')
        subprocess.run(["node", VITE, "build", "--logLevel=error"], cwd=project, check=True)
        files = [path for path in (project / "dist").rglob("*") if path.is_file()]
        return sum(len(gzip.compress(path.read_bytes(), compresslevel=6)) for path in files)


if __name__ == "__main__":
    for app, (names, source) in APPS.items():
        print(f"{measure(app):7,} bytes for {names} from {source}")
