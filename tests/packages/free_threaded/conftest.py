"""These tests are for `cargo xtask free-threaded`. A Python that has a GIL doesn't collect them."""

import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

collect_ignore_glob = [] if sysconfig.get_config_var("Py_GIL_DISABLED") else ["test_*.py"]


@pytest.fixture(autouse=True)
def state_dir(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    """Keeps a test away from the account's state folder."""
    monkeypatch.setenv("SNOWMINT_STATE_DIR", str(tmp_path / "state"))


@pytest.fixture
def url(tmp_path: Path) -> str:
    """A store that has the tag `order`, and grants leases at once."""
    url = f"sqlite:///{(tmp_path / 'ids.db').as_posix().lstrip('/')}"
    for arguments in [
        ["lease", "init", "--assume-new", url],
        ["segments", "create", url, "order", "--start=1", "--step=1000"],
    ]:
        subprocess.run([sys.executable, "-m", "snowmint", *arguments], check=True)
    return url
