"""The npm package, installed by npm, pnpm, Yarn and Deno, and run as their users run it."""

import shutil

import pytest
from harness import children
from harness.places import APPLICATION_MODULES
from harness.prerequisites import tool
from packages import installing
from packages.installing import ISOLATED, PROGRAMS, TARBALL, from_npm
from packages.registry import registry_of


@pytest.fixture
def project(tmp_path):
    folder = tmp_path / "project"
    folder.mkdir()
    # Without the type, Yarn's Plug'n'Play lets no ES module import a package.
    (folder / "package.json").write_text('{"private": true, "type": "module"}')
    return folder


@pytest.fixture
def env(tmp_path):
    """No settings or caches of the account's."""
    folders = ["HOME", "XDG_CACHE_HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME"]
    return {**ISOLATED, **dict.fromkeys(folders, str(tmp_path / "home"))}


def assert_works_through(manager, node, **options):
    for name in ["use.mjs", "use.cjs"]:
        made = children.run([*node, shutil.copy(PROGRAMS / name, options["cwd"])], **options)
        installing.assert_the_command_follows([*manager, "snowmint"], made, **options)


def test_pnpm_installs_and_runs_the_tarball(project, env):
    # pnpm's own launcher needs an install script, and the tests' packages are installed without those.
    pnpm = from_npm("@pnpm/exe.*/pnpm", APPLICATION_MODULES)
    (project / "pnpm-workspace.yaml").write_text("updateNotifier: false\n")
    children.run([pnpm, "add", "--offline", TARBALL], cwd=project, env=env)
    assert (project / "node_modules" / "snowmint").is_symlink()
    assert_works_through([pnpm, "exec"], [tool("node")], cwd=project, env=env)


def test_yarn_1_installs_and_runs_the_tarball(project, env):
    yarn = [tool("node"), from_npm("yarn/bin/yarn.js", APPLICATION_MODULES), "--offline", "--silent"]
    (project / ".yarnrc").write_text("disable-self-update-check true\n")
    children.run([*yarn, "add", TARBALL], cwd=project, env=env)
    assert_works_through([*yarn, "run"], [tool("node")], cwd=project, env=env)


@pytest.mark.parametrize("linker", ["pnp", "node-modules"])
def test_yarn_4_installs_and_runs_the_tarball(linker, project, env):
    yarn = [tool("node"), from_npm("@yarnpkg/cli-dist/bin/yarn.js", APPLICATION_MODULES)]
    (project / ".yarnrc.yml").write_text(f"nodeLinker: {linker}\nenableNetwork: false\nenableTelemetry: false\n")
    children.run([*yarn, "add", f"snowmint@{TARBALL}"], cwd=project, env=env)
    assert (project / "node_modules").exists() == (linker != "pnp")
    assert_works_through(yarn, [*yarn, "node"], cwd=project, env=env)


def test_npm_ci_installs_from_a_registry_that_has_only_this_platforms_package(project, env):
    with registry_of(*installing.registry_tarballs()) as settings:
        for words in [["install", "snowmint"], ["ci"]]:
            flags = ["--no-audit", "--no-fund", "--no-update-notifier"]
            children.run([tool("npm"), *words, *flags], cwd=project, env={**env, **settings})
    installing.assert_works_in_javascript(project)


def test_deno_installs_the_package_from_a_registry_and_runs_it(project, env):
    deno = from_npm("@deno/*/deno")
    with registry_of(TARBALL) as settings:
        options = {"cwd": project, "env": {**env, **settings, "DENO_NO_UPDATE_CHECK": "1"}}
        children.run([deno, "add", "npm:snowmint"], **options)
        run = [deno, "run", "--no-prompt", "--allow-ffi", "--allow-env=SNOWMINT_STATE_DIR"]
        made = children.run([*run, shutil.copy(PROGRAMS / "use.mjs", project)], **options)
        installing.assert_the_command_follows([deno, "run", "--allow-all", "npm:snowmint"], made, **options)
