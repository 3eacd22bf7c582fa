"""Where host state lives, and what happens when its folder or its file lets it down."""

import contextlib
import os
import resource
import stat
import subprocess
from pathlib import Path

import pytest
from harness.minter import NATIVE
from harness.mounts import after_mounting, as_seen_by, on_tmpfs
from harness.prerequisites import missing
from harness.servers.daemon import server_program
from harness.slow_disk import compile_shim

pytestmark = pytest.mark.parametrize("package", NATIVE)

DAMAGE = {
    "emptied": lambda _: b"",
    "cut short": lambda content: content[: len(content) // 2],
    "zeroed": lambda content: bytes(len(content)),
    "with its start overwritten": lambda content: b"not ours" + content[8:],
}


def state_files(folder):
    return list(folder.glob("snowmint/*.state"))


def assert_unavailable(minter, path):
    # Twice or more, since a refusal must not turn into a silent fallback.
    for method in ("next", "next", "next_async", "batch"):
        refusal = minter.refusal(method=method)
        assert refusal.code == "state_unavailable"
        assert str(path) in refusal.message


def test_nothing_is_touched_until_the_first_id(start_minter, state_dir, package):
    minter = start_minter(package)
    assert list(state_dir.iterdir()) == []
    minter.take()
    assert len(state_files(state_dir)) == 1


def test_the_subfolder_is_private(start_minter, state_dir, package):
    start_minter(package).take()
    assert stat.S_IMODE((state_dir / "snowmint").stat().st_mode) == 0o700


def test_state_dir_overrides_the_environment_and_is_created(start_minter, state_dir, tmp_path, package):
    chosen = tmp_path / "not yet" / "状态"
    start_minter(package, state_dir=chosen).take()
    assert len(state_files(chosen)) == 1
    assert list(state_dir.iterdir()) == []


def test_each_id_space_has_one_file_whatever_its_names_and_its_width_of_time(start_minter, state_dir, package):
    start_minter(package, "classic", {"machine": 1}).take()
    start_minter(package, "flake-idgen", {"datacenter": 3, "worker": 4}).take()
    assert len(state_files(state_dir)) == 1
    start_minter(package, "standard").take()
    assert len(state_files(state_dir)) == 2


def test_a_folder_that_cannot_be_made_is_refused_until_it_can(start_minter, state_dir, tmp_path, package):
    obstacle = tmp_path / "file"
    obstacle.touch()
    minter = start_minter(package, state_dir=obstacle / "state")
    assert_unavailable(minter, obstacle / "state")
    assert list(state_dir.iterdir()) == []
    obstacle.unlink()
    minter.take()


def test_a_read_only_folder_is_refused_with_the_fix(start_minter, state_dir, package):
    minter = start_minter(package, prefix=on_tmpfs(state_dir, "ro"))
    assert_unavailable(minter, state_dir)
    assert "writable" in minter.refusal().message


def test_too_many_open_files_are_not_blamed_on_the_folder(start_minter, package):
    minter = start_minter(package)
    limits = resource.prlimit(minter.process.pid, resource.RLIMIT_NOFILE)
    resource.prlimit(minter.process.pid, resource.RLIMIT_NOFILE, (3, limits[1]))
    message = minter.refusal().message
    assert "ulimit -n" in message and "SNOWMINT_STATE_DIR" not in message
    resource.prlimit(minter.process.pid, resource.RLIMIT_NOFILE, limits)
    minter.take()


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_file_is_refused_by_name_and_left_alone(start_minter, state_dir, package, damage):
    creator = start_minter(package)
    creator.take()
    creator.kill()
    [file] = state_files(state_dir)
    damaged = DAMAGE[damage](file.read_bytes())
    file.write_bytes(damaged)
    assert_unavailable(start_minter(package), file)
    untouched = file.read_bytes() == damaged
    assert untouched


def test_a_full_disk_is_refused_and_keeps_no_part_of_a_file(start_minter, state_dir, package):
    minter = start_minter(package, prefix=on_tmpfs(state_dir, "size=64k"))
    assert_unavailable(minter, state_dir)
    assert sum(file.stat().st_size for file in as_seen_by(minter, state_dir).glob("snowmint/*")) == 0


def test_a_limit_on_file_size_is_refused_and_spoils_nothing_for_the_next_process(start_minter, state_dir, package):
    if not hasattr(resource, "prlimit"):
        missing("prlimit")
    limited = start_minter(package)
    resource.prlimit(limited.process.pid, resource.RLIMIT_FSIZE, (65_536, 65_536))
    assert_unavailable(limited, state_dir)
    start_minter(package).take()


def test_a_disk_that_fills_up_later_stops_nothing(start_minter, state_dir, package):
    layout = "time:41,worker:16,sequence:6;tick=1ms;epoch=2026-01-01"
    minter = start_minter(package, layout, prefix=on_tmpfs(state_dir, "size=4m"))
    minter.take()
    with pytest.raises(OSError, match="No space"):
        (as_seen_by(minter, state_dir) / "ballast").write_bytes(bytes(4 << 20))
    # These slots lie in pages not yet written, which in a sparse file would now end the process with SIGBUS.
    for worker in range(4_095, 65_536, 4_096):
        minter.take(fields={"worker": worker})


@pytest.fixture
def on_btrfs(state_dir, tmp_path):
    """A command prefix that puts a small btrfs at the state folder."""
    image = tmp_path / "btrfs.img"
    image.touch()
    os.truncate(image, 128 << 20)
    subprocess.run([server_program("mkfs.btrfs"), "--quiet", image], check=True, capture_output=True)
    return after_mounting('mount -o loop "$1" "$2"', image, state_dir)


def test_a_btrfs_disk_that_fills_up_later_stops_nothing(start_minter, state_dir, on_btrfs, package):
    minter = start_minter(package, "time:41,worker:16,sequence:6;tick=1ms;epoch=2026-01-01", prefix=on_btrfs)
    minter.take()
    with (as_seen_by(minter, state_dir) / "ballast").open("wb", buffering=0) as ballast:
        # Each sync frees some of what btrfs had set aside.
        for _ in range(3):
            with pytest.raises(OSError, match="No space"):
                while True:
                    ballast.write(bytes(4_096))
            with contextlib.suppress(OSError):
                os.fsync(ballast.fileno())
        for worker in range(127, 65_536, 128):
            minter.take(fields={"worker": worker})


REMOTE = {
    "BeeGFS": 0x19830326,
    "PanFS": 0xAAD7AAEA,
    "StorNext": 0xBEEFDEAD,
    "IBRIX": 0x013111A8,
    "vmhgfs": 0xBACBACBC,
    "prl_fs": 0x7C7C6673,
    "gVisor": 0x01021997,
}


@pytest.mark.parametrize("name", REMOTE)
def test_a_remote_filesystem_is_refused_by_name(start_minter, state_dir, tmp_path, package, name):
    source = Path(__file__).with_name("programs") / "filesystem_type.c"
    minter = start_minter(package, env={"LD_PRELOAD": str(compile_shim(source, tmp_path, f"-DTYPE={REMOTE[name]}"))})
    assert_unavailable(minter, state_dir)
    assert name in minter.refusal().message
