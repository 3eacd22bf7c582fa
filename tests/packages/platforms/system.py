"""Starts the programs under test, on any system."""

import json
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

PROGRAMS = Path(__file__).with_name("programs")
# Turns a hang into a failure, even on an emulator. It is not a limit on speed.
PATIENCE_S = 600


class Child:
    """A running program. Its three streams are files, since Node can't use a pipe under Wine."""

    def __init__(self, command: list[str], scratch: Path, stdin: str = "") -> None:
        self._folder = Path(tempfile.mkdtemp(dir=scratch))
        given, written, errors = (self._folder / name for name in ("in", "out", "err"))
        given.write_text(stdin, encoding="utf-8")
        with given.open("rb") as reads, written.open("wb") as writes, errors.open("wb") as complains:
            self.process = subprocess.Popen(command, stdin=reads, stdout=writes, stderr=complains)

    def so_far(self, stream: str = "out") -> str:
        return (self._folder / stream).read_text(encoding="utf-8", errors="replace")

    def wait_for_output(self, size: int = 1) -> None:
        deadline = time.monotonic() + PATIENCE_S
        while len(self.so_far()) < size:
            assert self.process.poll() is None and time.monotonic() < deadline, self._account()
            time.sleep(0.02)

    def output(self) -> str:
        """All that it wrote, once it has succeeded."""
        assert self.process.wait(PATIENCE_S) == 0, self._account()
        return self.so_far()

    def ids(self) -> list[int]:
        return [int(line) for line in self.output().split()]

    def kill(self) -> None:
        self.process.kill()
        self.process.wait()

    def _account(self) -> str:
        return f"{self.process.args!r} has status {self.process.poll()}:\n{self.so_far('err')}"


@dataclass
class System:
    """How to start Python, Node and the command here. `node` is empty where that is not under test."""

    python: list[str]
    node: list[str]
    command: list[str]
    stores: list[str]

    def minters(self) -> list[str]:
        return [name for name in ("python", "node", "command") if getattr(self, name)]

    def minting(self, minter: str, request: dict[str, object]) -> list[str]:
        """The command line that prints the IDs of a request."""
        if minter != "command":
            program = PROGRAMS / ("mint.py" if minter == "python" else "mint.cjs")
            return [*getattr(self, minter), str(program), json.dumps(request)]
        flags = {"worker": "--field=worker", "store": "--segments" if "tag" in request else "--lease=worker"}
        settings = {name: value for name, value in request.items() if name not in ("layout", "gate")}
        options = [f"{flags.get(name, '--' + name.replace('_', '-'))}={value}" for name, value in settings.items()]
        return [*self.command, "generate", str(request.get("layout", "segment")), *options]
