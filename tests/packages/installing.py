"""Installing the packages outside the checkout, and showing that they work there."""

import fcntl
import os
import shutil
import subprocess
import tomllib
from pathlib import Path

from harness import children
from harness.places import DIST, REPO
from harness.prerequisites import missing, tool

PROGRAMS = Path(__file__).with_name("programs")
VERSION = tomllib.loads((REPO / "Cargo.toml").read_text())["workspace"]["package"]["version"]
TARBALL = DIST / f"snowmint-{VERSION}.tgz"
NPM_TOOLS = REPO / "target" / "installs" / "node_modules"
RUNTIME_TOOLS = REPO / "target" / "runtimes" / "node_modules"
REHEARSAL_TOOLS = REPO / "target" / "rehearsal" / "node_modules"
# Nothing may be found by way of the checkout.
ISOLATED = {"NODE_PATH": "", "PYTHONPATH": ""}


def wheel():
    [path] = DIST.glob(f"snowmint-{VERSION}-*.whl")
    return path


def registry_tarballs():
    """The package without an addon, and this platform's addon."""
    return sorted((DIST / "registry").glob("*.tgz"))


def from_conda(package, version):
    """The folder of a conda-forge package's programs, installed on first need."""
    prefix = REPO / "target" / "conda" / f"{package}-{version}"
    with open(__file__) as lock:
        # One pytest worker at a time, since all installs unpack into one package cache.
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not (prefix / "complete").exists():
            shutil.rmtree(prefix, ignore_errors=True)
            create = [tool("micromamba"), "create", "--yes", "--quiet", "--override-channels", "--channel=conda-forge"]
            if subprocess.run([*create, "--prefix", prefix, f"{package}={version}"]).returncode != 0:
                missing(f"{package} {version} from conda-forge")
            (prefix / "complete").touch()
    return prefix / "bin"


def from_npm(pattern: str, modules: Path = NPM_TOOLS) -> Path:
    """A file of an installed package, by default one of those in this folder's package.json."""
    return min(modules.glob(pattern), default=None) or missing(f"{pattern}, which `cargo xtask` installs in {modules}")


def first_on_path(folder):
    return {**ISOLATED, "PATH": f"{folder}{os.pathsep}{os.environ['PATH']}"}


def npm_install(project, *tarballs, env=ISOLATED):
    """Offline and with an empty cache, so that a dependency on anything unpublished fails."""
    (project / "package.json").write_text('{"private": true}')
    flags = ["--offline", "--no-audit", "--no-fund", f"--cache={project / 'cache'}"]
    children.run([tool("npm"), "install", *flags, *tarballs], cwd=project, env=env)


def assert_the_command_follows(command, id_text, **options):
    """The command decodes an ID that a program made, and goes on from the same host state."""
    assert "worker=7 " in children.run([*command, "decode", "--layout", "standard", id_text.strip()], **options)
    assert int(children.run([*command, "generate", "standard", "--field", "worker=7"], **options)) > int(id_text)


def assert_works_in_python(venv):
    options = {"cwd": venv, "env": ISOLATED}
    made = children.run([venv / "bin" / "python", "-I", "-W", "error", PROGRAMS / "use.py"], **options)
    assert_the_command_follows([venv / "bin" / "snowmint"], made, **options)


def assert_works_in_javascript(project, runtime="node", launcher=(), env=ISOLATED):
    options = {"cwd": project, "env": env}
    for name in ["use.mjs", "use.cjs"]:
        made = children.run([runtime, shutil.copy(PROGRAMS / name, project)], **options)
        assert_the_command_follows([*launcher, project / "node_modules" / ".bin" / "snowmint"], made, **options)
