"""People who install a release by name, each with another tool, in an empty folder and with no compiler."""

import shutil
import sys
from pathlib import Path

from harness import children
from harness.prerequisites import tool
from harness.servers.daemon import HOST
from packages import installing
from packages.installing import ISOLATED, PROGRAMS, REHEARSAL_TOOLS, from_npm

# The only programs on PATH. The package managers' launchers need the small ones.
ON_PATH = ["node", "sh", "dirname", "sed", "uname"]
PACKAGES = ["snowmint", "snowmint-wasm"]


class User:
    def __init__(self, folder: Path, npm, index):
        self.project, home, programs = folder / "project", folder / "home", folder / "bin"
        for each in [self.project, home, programs]:
            each.mkdir()
        for name in ON_PATH:
            (programs / name).symlink_to(tool(name))
        self.registry, self.index = npm.url, f"{index.url}simple/"
        homes = ["HOME", "XDG_CACHE_HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME", "SNOWMINT_STATE_DIR"]
        env = {**ISOLATED, **npm.client_env(), **dict.fromkeys(homes, str(home)), "PATH": str(programs)}
        self.options = {"cwd": self.project, "env": env}
        # Without the type, Yarn's Plug'n'Play lets no ES module import a package.
        self.write("package.json", '{"private": true, "type": "module"}')

    def write(self, name, text):
        (self.project / name).write_text(text)

    def run(self, *command):
        return children.run(command, **self.options).strip()

    def use(self, runtime, command, programs=("use.mjs", "use.cjs", "use_wasm.mjs")):
        """Makes IDs with each program, and has the command decode one of each and go on from it."""
        for name in programs:
            made = self.run(*runtime, shutil.copy(PROGRAMS / name, self.project))
            installing.assert_the_command_follows(command, made, **self.options)
        return f"ran {', '.join(programs)} and the command; the last ID was {made}"


def npm(user):
    user.run(tool("npm"), "install", *PACKAGES)
    user.run(tool("npm"), "ci")
    return f"npm {user.run(tool('npm'), '--version')}, then npm ci", user.use(
        ["node"], [tool("npm"), "exec", "--no", "--", "snowmint"]
    )


def pnpm(user):
    # pnpm's own launcher needs an install script, and the tools are installed without those.
    program = from_npm("@pnpm/exe.*/pnpm", REHEARSAL_TOOLS)
    user.write("pnpm-workspace.yaml", f"updateNotifier: false\nregistry: {user.registry}\n")
    user.run(program, "add", "--registry", user.registry, *PACKAGES)
    return f"pnpm {user.run(program, '--version')}", user.use(["node"], [program, "exec", "snowmint"])


def yarn_1(user):
    yarn = ["node", from_npm("yarn/bin/yarn.js", REHEARSAL_TOOLS), "--silent"]
    user.write(".yarnrc", f'disable-self-update-check true\nregistry "{user.registry}"\n')
    user.run(*yarn, "add", *PACKAGES)
    return f"Yarn {user.run(*yarn, '--version')}", user.use(["node"], [*yarn, "run", "snowmint"])


def yarn_4(user, linker="pnp"):
    yarn = ["node", from_npm("@yarnpkg/cli-dist/bin/yarn.js", REHEARSAL_TOOLS)]
    settings = {
        "nodeLinker": linker,
        "npmRegistryServer": user.registry,
        "unsafeHttpWhitelist": [HOST],
        "enableTelemetry": "false",
        # Yarn would wait until the release is a day old.
        "npmMinimalAgeGate": 0,
    }
    user.write(".yarnrc.yml", "".join(f"{name}: {value}\n" for name, value in settings.items()))
    user.run(*yarn, "add", *PACKAGES)
    assert (user.project / "node_modules").exists() == (linker != "pnp")
    return f"Yarn {user.run(*yarn, '--version')}, {linker}", user.use([*yarn, "node"], [*yarn, "snowmint"])


def yarn_4_with_node_modules(user):
    return yarn_4(user, "node-modules")


def deno(user):
    program = from_npm("@deno/*/deno")
    user.options["env"]["DENO_NO_UPDATE_CHECK"] = "1"
    # Deno too would wait until the release is a day old.
    user.write("deno.json", '{"minimumDependencyAge": 0}')
    user.run(program, "add", *(f"npm:{name}" for name in PACKAGES))
    runtime = [program, "run", "--no-prompt", "--allow-ffi", "--allow-env=SNOWMINT_STATE_DIR"]
    command = [program, "run", "--allow-all", "npm:snowmint"]
    return user.run(program, "-v"), user.use(runtime, command, ["use.mjs", "use_wasm.mjs"])


def pip(user):
    user.run(sys.executable, "-m", "venv", "venv")
    user.run("venv/bin/pip", "--isolated", "install", "--disable-pip-version-check", "-i", user.index, "snowmint")
    name = user.run("venv/bin/pip", "--version").partition(" from ")[0]
    return name, user.use(["venv/bin/python"], ["venv/bin/snowmint"], ["use.py"])


def uv(user):
    program = [Path(sys.executable).with_name("uv"), "--no-config"]
    user.run(*program, "venv", "--python", sys.executable)
    user.run(*program, "pip", "install", "--python=.venv", "--default-index", user.index, "snowmint")
    return user.run(*program, "--version"), user.use([".venv/bin/python"], [".venv/bin/snowmint"], ["use.py"])


EVERYONE = [npm, pnpm, yarn_1, yarn_4, yarn_4_with_node_modules, deno, pip, uv]
