"""The same command by way of the wheel and the npm package."""

import signal
import subprocess
import sys
from pathlib import Path

import pytest
from harness import children
from harness.places import NODE_MODULES
from harness.prerequisites import tool


@pytest.fixture(params=["console script", "python -m", "npm bin"])
def launcher(request):
    if request.param == "npm bin":
        return [tool("node"), NODE_MODULES / "snowmint" / "dist" / "cli.js"]
    if request.param == "python -m":
        return [sys.executable, "-m", "snowmint"]
    return [Path(sys.executable).with_name("snowmint")]


def test_it_names_itself(launcher):
    assert "Usage: snowmint " in children.run([*launcher, "--help"])


def test_all_input_is_read_and_all_output_arrives(launcher):
    ids = children.run([*launcher, "generate", "standard", "--field", "worker=1", "-n", 20_000])
    assert children.run([*launcher, "decode", "--layout", "standard"], stdin=ids).count("worker=1 ") == 20_000


@pytest.mark.parametrize(("arguments", "status"), [(["identify", "hello"], 1), (["explain"], 2)])
def test_the_exit_status_comes_through(launcher, arguments, status):
    done = subprocess.run([*launcher, *arguments], capture_output=True, text=True, timeout=children.PATIENCE_S)
    assert done.returncode == status
    assert done.stderr.startswith("snowmint: ")


def test_a_closed_pipe_ends_it_quietly(launcher):
    with children.started([*launcher, "generate", "uuid4", "-n", 10**15], stderr=subprocess.PIPE) as process:
        assert process.stdout.readline()
        process.stdout.close()
        assert process.wait(children.PATIENCE_S) == 0
        assert process.stderr.read() == ""


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGINT])
def test_a_signal_ends_the_service_cleanly(launcher, number, serve, snowmint, sqlite_url):
    snowmint("lease", "init", "--assume-new", sqlite_url)
    service = serve("--layout", "standard", "--lease", f"worker={sqlite_url}", launcher=launcher)
    service.one()
    assert service.stop(number) == 0
    assert [worker["status"] for worker in snowmint("lease", "list", sqlite_url, "--json").values] == ["released"]
