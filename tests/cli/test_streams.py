"""Pipes, terminals and memory."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
from harness import children

ID = "175928847299117063"
DECODE = ["decode", "--layout", "discord"]
CSV = [*DECODE, "--column", "id", "--csv"]
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's /proc or /dev/full")


@pytest.mark.parametrize("arguments", [["generate", "uuid4", "-n", 10**15], ["completions", "bash"], ["--help"]])
def test_a_closed_pipe_ends_the_command_quietly(binary, arguments):
    reader, writer = os.pipe()
    os.close(reader)
    with open(writer, "wb") as pipe:
        done = subprocess.run(
            [binary, *map(str, arguments)], stdout=pipe, stderr=subprocess.PIPE, timeout=children.PATIENCE_S
        )
    assert (done.returncode, done.stderr) == (0, b"")


def test_a_non_blocking_pipe_loses_nothing(binary):
    reader, writer = os.pipe()
    os.set_blocking(writer, False)
    with open(reader) as pipe, subprocess.Popen([binary, "generate", "uuid4", "-n", "50000"], stdout=writer):
        os.close(writer)
        assert [len(line) for line in pipe] == [37] * 50_000


@linux_only
def test_a_full_disk_is_a_failure(binary):
    with open("/dev/full", "wb") as full:
        done = subprocess.run([binary, "layouts"], stdout=full, stderr=subprocess.PIPE, text=True)
    assert done.returncode == 1
    assert done.stderr.endswith("[io_failed]\n")


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_each_line_is_answered_before_the_next_is_read(binary, end):
    with children.started([binary, *DECODE]) as process:
        for _ in range(2):
            print(ID, end=end, file=process.stdin, flush=True)
            assert process.stdout.readline().startswith(ID)


def test_every_kind_of_line_ending_counts_once(snowmint):
    done = snowmint(*DECODE, stdin=f"{ID}\r{ID}\r\n\r\n\n\r{ID}\nbad\r", status=1)
    assert len(done.lines) == 4 and done.errors.startswith('snowmint: line 7: "bad"')


ENCODE = ["codec", "encode", "--plain", "--prefix", "ord"]


@pytest.mark.parametrize(
    ("arguments", "head", "row", "kept"),
    [
        (DECODE, "", "Ada\n", "Ada"),
        (["identify"], "", "Ada\n", "Ada"),
        (ENCODE, "", "Ada\n", "\n"),
        ([*CSV, "-"], "id\n", "Ada\n", "Ada"),
        ([*ENCODE, "--csv=-", "--column=id"], "id\n", "Ada\n", "Ada"),
        ([*DECODE, "--json-file=-", "--path=id"], "", '{"id":"Ada"}\n', "Ada"),
    ],
)
def test_a_wrong_column_gives_a_few_errors_and_a_count_and_every_row(snowmint, arguments, head, row, kept):
    done = snowmint(*arguments, stdin=head + row * 500, status=1)
    *shown, count = done.errors.splitlines()
    assert len(shown) == 10 and "500 errors" in count
    assert done.text.count(kept) == 500


def test_many_errors_hide_neither_another_kind_nor_what_stops_the_file(snowmint):
    done = snowmint(*CSV, "-", stdin="id\n" + "Ada\n" * 50 + "1,2\n" * 11 + '"', status=1)
    assert "line 52: the row has 2 cells" in done.errors
    assert "is not closed" in done.errors.splitlines()[-1]


@pytest.mark.parametrize("arguments", [DECODE, ["identify"], [*CSV, "-"]])
def test_an_endless_line_is_refused_without_reading_it_all(binary, arguments):
    with subprocess.Popen([binary, *arguments], stdin=subprocess.PIPE, stderr=subprocess.PIPE, bufsize=0) as process:
        with pytest.raises(BrokenPipeError):
            for _ in range(16):
                process.stdin.write(b"1" * 2**20)
        assert b"limit of 1048576 bytes" in process.stderr.read()
    assert process.returncode == 1


def peak_mb(process):
    """Of the running program alone: what `wait4` reports includes the Python that it was forked from."""
    return int(Path(f"/proc/{process.pid}/status").read_text().split("VmHWM:")[1].split()[0]) / 1024


@linux_only
def test_a_large_table_takes_little_memory(binary):
    rows = f"{'x' * 80},{ID}\n".encode() * 10_000
    with subprocess.Popen([binary, *CSV, "-"], stdin=subprocess.PIPE, stdout=subprocess.DEVNULL) as process:
        process.stdin.write(b"a,id\n")
        for _ in range(100):
            process.stdin.write(rows)
        assert peak_mb(process) < 50
    assert process.returncode == 0


@linux_only
def test_a_large_count_takes_little_memory(binary):
    with children.started([binary, "generate", "standard", "--field", "worker=1", "-n", 10**15]) as process:
        for _ in range(64):
            assert process.stdout.read(2**20)
        assert peak_mb(process) < 50


def test_progress_shows_on_a_terminal_and_stays_out_of_the_output(snowmint, on_terminal, tmp_path):
    (tmp_path / "in.csv").write_text("id\n" + f"{ID}\n" * 1000)
    with open(tmp_path / "out.csv", "wb") as out:
        status, screen = on_terminal(*CSV, "in.csv", stdout=out)
    assert status == 0
    assert "KiB" in screen
    assert (tmp_path / "out.csv").read_bytes() == snowmint(*CSV, "in.csv").raw


STEERING = "a\x1b[2J\x9b\x07b"


@pytest.mark.parametrize(
    "arguments",
    [
        [STEERING],
        [*DECODE, STEERING],
        [*DECODE, STEERING, "--json"],
        ["identify", f"https://example.com/{STEERING}/{ID}"],
        ["generate", "uuid4", "-n", STEERING],
        ["state", "--state-dir", f"/{STEERING}"],
        [*CSV, "in.csv"],
    ],
)
def test_users_text_cannot_steer_a_terminal(on_terminal, tmp_path, arguments):
    (tmp_path / "in.csv").write_text(f"id,a\n{ID},{STEERING}\n")
    _, screen = on_terminal(*arguments)
    assert screen
    assert not set(screen) & set("\x1b\x9b\x07")


@pytest.mark.parametrize("shell", ["bash", "zsh", "fish", "powershell", "elvish"])
def test_completions(snowmint, shell):
    assert "identify" in snowmint("completions", shell).text


def test_no_command_is_a_usage_error_with_the_help(snowmint):
    assert "Usage: snowmint" in snowmint(status=2).errors
