"""The built packages, on the oldest and the newest Python and Node that they claim."""

import pytest
from harness import children
from packages import installing
from packages.installing import ISOLATED, TARBALL, from_conda


@pytest.mark.parametrize("version", ["3.11.14", "3.15.1"])
def test_the_wheel_works_on_cpython(version, tmp_path):
    python, venv = from_conda("python", version) / "python", tmp_path / "venv"
    children.run([python, "-m", "venv", "--without-pip", venv])
    pip = [python, "-m", "pip", "--python", venv / "bin" / "python"]
    children.run([*pip, "install", "--no-index", installing.wheel()], env=ISOLATED)
    installing.assert_works_in_python(venv)


@pytest.mark.parametrize("version", ["20.19.5", "26.10.0"])
def test_the_tarball_works_on_node(version, tmp_path):
    env = installing.first_on_path(from_conda("nodejs", version))
    assert children.run(["node", "--version"], env=env).strip() == f"v{version}"
    installing.npm_install(tmp_path, TARBALL, env=env)
    installing.assert_works_in_javascript(tmp_path, env=env)
