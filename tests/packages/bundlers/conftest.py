"""A project outside the checkout, with both packed npm packages installed in it."""

import functools
import json
import os
import shutil
import threading
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from harness import children
from harness.places import DIST
from harness.prerequisites import tool
from packages.bundlers.building import PROGRAMS, TOOLS


@pytest.fixture(scope="module")
def shown_at():
    """Opens a URL in both browsers, and gives what the page reports in each."""
    in_chromium = children.program(PROGRAMS / "visit.cjs", tool("chromium", "chromium-browser", "google-chrome"))
    in_firefox = children.program(PROGRAMS / "visit-firefox.mjs", tool("firefox-esr", "firefox"))
    with children.started(in_chromium) as chromium, children.started(in_firefox) as firefox:
        visitors = {"chromium": chromium, "firefox": firefox}

        def visit(url):
            for visitor in visitors.values():
                print(url, file=visitor.stdin, flush=True)
            return {name: json.loads(visitor.stdout.readline()) for name, visitor in visitors.items()}

        yield visit
        for visitor in visitors.values():
            visitor.communicate(timeout=children.PATIENCE_S)


@pytest.fixture(scope="session")
def installed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("installed")
    (folder / "package.json").write_text('{"private": true}')
    flags = ["--offline", "--no-audit", "--no-fund", f"--cache={tmp_path_factory.mktemp('npm-cache')}"]
    children.run([tool("npm"), "install", *flags, *DIST.glob("snowmint-*.tgz")], cwd=folder)
    return folder


@pytest.fixture
def project(installed, tmp_path):
    folder = shutil.copytree(installed, tmp_path / "project", copy_function=os.link)
    (folder / "node_modules" / "zod").symlink_to(TOOLS / "zod")
    return shutil.copytree(PROGRAMS / "site", folder, dirs_exist_ok=True)


@pytest.fixture
def site(project):
    """The URL of a plain file server for the project."""
    handler = functools.partial(SimpleHTTPRequestHandler, directory=project)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.02]).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()
