"""Slowing the disk of child processes, by way of a preloaded library."""

import subprocess
import sys
from pathlib import Path

from harness.prerequisites import missing, tool


def compile_shim(source, folder, *flags):
    """Compile a C file into a library for LD_PRELOAD, and give its path."""
    if sys.platform != "linux":
        missing("Linux, for LD_PRELOAD")
    library = folder / f"{source.stem}.so"
    subprocess.run([tool("cc"), "-shared", "-fPIC", "-O1", *flags, "-o", library, source], check=True)
    return library


class SlowDisk:
    """The disk of every process started with `env`. It begins with no delay.

    It delays `msync`, and with `fsync=True` also `fsync` and `fdatasync`.
    """

    def __init__(self, folder, fsync=False):
        self._file = folder / "slow_disk_ms"
        flags = ["-DSLOW_FSYNC"] if fsync else []
        library = compile_shim(Path(__file__).with_suffix(".c"), folder, *flags)
        self.env = {"LD_PRELOAD": str(library), "SLOW_DISK_FILE": str(self._file)}
        self.delay(0)

    def beside(self, env):
        """`env` joined with this disk's, keeping the libraries of both: `disk.beside(clock.env)`."""
        libraries = filter(None, [self.env["LD_PRELOAD"], env.get("LD_PRELOAD")])
        return {**env, **self.env, "LD_PRELOAD": ":".join(libraries)}

    def delay(self, ms):
        """Make each sync that starts from now on take this much longer."""
        # Replaced whole, since a reader that found it empty would not wait.
        draft = self._file.with_suffix(".new")
        draft.write_text(str(round(ms)))
        draft.replace(self._file)
