"""An npm registry on loopback, which holds only the tarballs that it is given."""

import base64
import contextlib
import functools
import hashlib
import http.server
import json
import shutil
import tarfile
import tempfile
import threading
from collections.abc import Iterator
from pathlib import Path

from harness.servers.daemon import HOST


def publish(tarball: Path, folder: Path, url: str) -> None:
    shutil.copy(tarball, folder)
    with tarfile.open(tarball) as archive:
        manifest = json.load(archive.extractfile("package/package.json"))
    digest = base64.b64encode(hashlib.sha512(tarball.read_bytes()).digest()).decode()
    manifest["dist"] = {"tarball": url + tarball.name, "integrity": f"sha512-{digest}"}
    name, version = manifest["name"], manifest["version"]
    listing = {"name": name, "dist-tags": {"latest": version}, "versions": {version: manifest}}
    (folder / name).write_text(json.dumps(listing))


@contextlib.contextmanager
def registry_of(*tarballs: Path) -> Iterator[dict[str, str]]:
    """Gives the environment variables that send npm, pnpm and Deno there."""
    with tempfile.TemporaryDirectory() as folder:
        files = functools.partial(http.server.SimpleHTTPRequestHandler, directory=folder)
        with http.server.ThreadingHTTPServer((HOST, 0), files) as server:
            url = f"http://{HOST}:{server.server_port}/"
            for tarball in tarballs:
                publish(tarball, Path(folder), url)
            threading.Thread(target=server.serve_forever).start()
            try:
                yield {"NPM_CONFIG_REGISTRY": url, "npm_config_registry": url, "NO_PROXY": HOST, "no_proxy": HOST}
            finally:
                server.shutdown()
