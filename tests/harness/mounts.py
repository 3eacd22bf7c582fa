"""Filesystems that only one child process sees."""

import subprocess
from pathlib import Path

from harness.prerequisites import missing, tool


def after_mounting(script, *arguments):
    """A command prefix that runs a shell script with these arguments in a private mount namespace, then the command."""
    whole = f'{script} && shift {len(arguments)} && exec "$@"'
    for privilege in ([], ["--map-root-user"]):
        prefix = [tool("unshare"), *privilege, "--mount", "sh", "-c", whole, "sh", *arguments]
        if subprocess.run([*prefix, "true"], capture_output=True, check=False).returncode == 0:
            return prefix
    return missing(f"a private mount namespace that allows: {script}")


def on_tmpfs(folder, mount_options):
    return after_mounting('mount -t tmpfs -o "$1" tmpfs "$2"', mount_options, folder)


def as_seen_by(minter, folder):
    """The way into a folder of the minter's own mount namespace."""
    return Path(f"/proc/{minter.process.pid}/root{folder}")
