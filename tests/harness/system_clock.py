"""Moving the system clock of child processes, by way of libfaketime."""

from datetime import UTC, datetime
from pathlib import Path

from harness.prerequisites import missing


def find_libfaketime():
    for folder in map(Path, ["/usr/lib", "/usr/lib64", "/usr/local/lib"]):
        for pattern in ["faketime/libfaketimeMT.so.1", "*/faketime/libfaketimeMT.so.1"]:
            for library in folder.glob(pattern):
                return library
    return missing("libfaketime")


def remove_leftovers(pid):
    """Remove what libfaketime leaves when its process is killed, which could trip the next one with that pid."""
    for name in (f"faketime_shm_{pid}", f"sem.faketime_sem_{pid}"):
        Path("/dev/shm", name).unlink(missing_ok=True)


class SystemClock:
    """The wall clock of every process started with `env`. It begins at the true time."""

    def __init__(self, folder):
        self._file = folder / "faketime"
        self.env = {
            "LD_PRELOAD": str(find_libfaketime()),
            "FAKETIME_TIMESTAMP_FILE": str(self._file),
            "FAKETIME_NO_CACHE": "1",
            "DONT_FAKE_MONOTONIC": "1",
            # libfaketime reads a date as local time.
            "TZ": "UTC",
        }
        self.run_at_offset(0)

    def run_at_offset(self, ms):
        """Let the clock run, this far from the true time."""
        self._write(f"{ms / 1000:+.3f}")

    def freeze(self, unix_ms):
        """Stop the clock in the middle of this millisecond, where rounding cannot move it to another."""
        seconds, ms = divmod(unix_ms, 1000)
        self._write(f"{datetime.fromtimestamp(seconds, UTC):%Y-%m-%d %H:%M:%S}.{ms:03}5")

    def _write(self, setting):
        # Replaced whole, since a reader that found it empty would see the true time.
        draft = self._file.with_suffix(".new")
        draft.write_text(setting)
        draft.replace(self._file)
