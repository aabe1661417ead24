"""Every command that writes files, put through every way to lose one."""

import gzip
import os
import resource
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path

import pytest
from engine_process import BINARY, PATIENCE, ROOT

INPUTS = {
    "games.pgn": b'[White "A"]\n\n1. e4 {old} e5 2. Nf3 Nc6 1-0\n\n[White "B"]\n\n1. d4 d5 0-1\n',
    "book.epd": b"startpos moves e2e4\nstartpos moves d2d4\nstartpos moves c2c4\n",
    "glider.rle": b"x = 3, y = 3\nbo$2bo$3o!\n",
    "run.games": (ROOT / "tests/released/0.1/run.games").read_bytes(),
    "net.nnue": gzip.decompress((ROOT / "tests/released/0.1/net.nnue.gz").read_bytes()),
    "engine.sh": f'#!/bin/sh\nexec "{BINARY}"\n'.encode(),
    "labelled.txt": b"4k3/8/8/8/8/8/4P3/4K3 w - - 0 1 | 200 | 1.0\n",
    "list.txt": b"Move Overhead, int, 10, 0, 100, 5, 0.002\n",
}
CPU = "--device=cpu --threads=1"
OUTSIDE = "engine=./engine.sh option.Device=cpu option.Hash=1"
GAMES = f"--book=book.epd --nodes=20 --max-plies=8 --seed=1 {CPU}"


@dataclass(frozen=True)
class Writer:
    call: str
    outputs: tuple[str, ...]
    # Words of the call, and others that keep it busy. `pipe` is one that nobody writes to.
    slow: tuple[str, str]
    source: str = ""  # The input that it reads.
    edit: tuple[bytes, bytes] | None = None  # A change to the input that it must not resume over.

    def command(self, old: str = "", new: str = "") -> list[str]:
        assert old in self.call
        return [BINARY, *self.call.replace(old, new).split()]


WRITERS = {
    "book": Writer(
        "book make games.pgn --output=out.bin", ("out.bin",), ("games.pgn", "pipe"), "games.pgn"
    ),
    "export": Writer(
        "selfplay export run.games --output=out.txt",
        ("out.txt",),
        ("run.games", "pipe"),
        "run.games",
    ),
    "import": Writer(
        "selfplay import labelled.txt --output=out.bin",
        ("out.bin",),
        ("labelled.txt", "pipe"),
        "labelled.txt",
    ),
    "selfplay": Writer(
        f"selfplay --games=2 --output=out.games {GAMES}",
        ("out.games",),
        ("--games=2", "--seconds=600"),
        "book.epd",
    ),
    "policy": Writer(
        "selfplay policy --games=2 --eval-file=net.nnue --output=out.nnue --threads=1",
        ("out.nnue",),
        ("--games=2", "--games=2000000"),
        "net.nnue",
    ),
    "life": Writer(
        f"life glider.rle --generations=4 --output=out.rle {CPU}",
        ("out.rle",),
        ("glider.rle", "pipe"),
        "glider.rle",
    ),
    "life bench": Writer(
        f"life bench --largest=64 --plot=out.svg {CPU}", ("out.svg",), ("=64", "=16384")
    ),
    "perft": Writer(
        f"perft --depth=3 --checkpoint=out.state {CPU}", ("out.state",), ("depth=3", "depth=12")
    ),
    "analyze": Writer(
        f"analyze games.pgn --nodes=50 --eval-file=net.nnue --output=out.pgn {CPU}",
        ("out.pgn",),
        ("=50", "=999999999"),
        "games.pgn",
        (b"{old}", b"{new}"),
    ),
    "review": Writer(
        "review games.pgn --nodes=50 --eval-file=net.nnue --output=out.html "
        f"--players=out.csv --puzzles=out.epd {CPU}",
        ("out.html", "out.csv", "out.epd"),
        ("=50", "=999999999"),
        "games.pgn",
        (b'"A"', b'"C"'),
    ),
    "match": Writer(
        f"match --first={OUTSIDE.replace(' ', ' --first=')} --second=eval-file=net.nnue "
        f"--games=2 --pgn=out.pgn --state=out.state {GAMES}",
        ("out.pgn", "out.state"),
        ("games=2", "games=2000000"),
        "book.epd",
        (b"c2c4", b"c2c3"),
    ),
    "tournament": Writer(
        f"tournament --player={OUTSIDE.replace(' ', ',')} --player=eval-file=net.nnue "
        f"--games=2 --pgn=out.pgn --state=out.state --html=out.html {GAMES}",
        ("out.pgn", "out.state", "out.html"),
        ("games=2", "games=2000000"),
        "book.epd",
        (b"c2c4", b"c2c3"),
    ),
    "tune": Writer(
        f"tune --games=2 --parameters=list.txt --each={OUTSIDE.replace(' ', ' --each=')} "
        f"--output=out.txt --plot=out.svg --state=out.state {GAMES}",
        ("out.txt", "out.svg", "out.state"),
        ("games=2", "games=2000000"),
        "list.txt",
        (b"100", b"200"),
    ),
}
OUTPUTS = [(name, output) for name, writer in WRITERS.items() for output in writer.outputs]


@pytest.fixture(autouse=True)
def _among_the_inputs(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.chdir(tmp_path)
    for name, contents in INPUTS.items():
        Path(name).write_bytes(contents)
    Path("engine.sh").chmod(0o755)
    os.mkfifo("pipe")
    Path("folder").mkdir()


def files() -> dict[str, bytes]:
    return {path.name: path.read_bytes() for path in Path().iterdir() if path.is_file()}


def attempt(command: list[str], limit: tuple[int, int] | None = None) -> tuple[int, str]:
    def restrict() -> None:
        if limit:
            resource.setrlimit(limit[0], (limit[1], limit[1]))

    done = subprocess.run(
        command, capture_output=True, text=True, timeout=PATIENCE, preexec_fn=restrict, check=False
    )
    return done.returncode, done.stderr


def succeed(command: list[str]) -> None:
    status, errors = attempt(command)
    assert status == 0, errors


def expect_refusal(command: list[str], cause: str) -> None:
    before = files()
    status, errors = attempt(command)
    assert (status, cause in errors) == (2, True), errors
    assert files() == before


@pytest.mark.parametrize(("name", "output"), [row for row in OUTPUTS if WRITERS[row[0]].source])
def test_an_output_is_never_an_input(name: str, output: str) -> None:
    writer = WRITERS[name]
    expect_refusal(writer.command(output, f"folder/../{writer.source}"), "same file")
    for link in (Path.symlink_to, Path.hardlink_to):
        link(Path(output), writer.source)
        expect_refusal(writer.command(), "same file")
        Path(output).unlink()


@pytest.mark.parametrize("name", [name for name in WRITERS if len(WRITERS[name].outputs) > 1])
def test_two_outputs_are_never_one_file(name: str) -> None:
    first, second, *_ = WRITERS[name].outputs
    expect_refusal(WRITERS[name].command(second, f"./{first}"), "same file")
    Path(second).symlink_to(first)
    expect_refusal(WRITERS[name].command(), "same file")


@pytest.mark.parametrize(("name", "output"), OUTPUTS)
def test_a_file_of_another_kind_stays(name: str, output: str) -> None:
    Path(output).write_text("Dear reader, these are my only notes.\n")
    expect_refusal(WRITERS[name].command(), output)


def test_the_experiments_check_their_plot_before_they_need_a_gpu() -> None:
    expect_refusal([BINARY, "experiments", "--plot=games.pgn"], "games.pgn")


@pytest.mark.skipif(not Path("/proc/locks").exists(), reason="the system does not list its locks")
@pytest.mark.parametrize("name", WRITERS)
def test_a_second_run_is_refused_until_the_first_is_gone(name: str) -> None:
    writer = WRITERS[name]
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(writer.command(*writer.slow), **quiet) as first:
        try:
            deadline = time.monotonic() + PATIENCE
            while Path("/proc/locks").read_text().count(f" {first.pid} ") < len(writer.outputs):
                assert first.poll() is None and time.monotonic() < deadline
                time.sleep(0.005)
            status, errors = attempt(writer.command())
            assert (status, "in use" in errors) == (2, True), errors
        finally:
            first.kill()
    assert "in use" not in attempt(writer.command())[1]


@pytest.mark.parametrize("name", WRITERS)
def test_a_full_disk_costs_nothing(name: str) -> None:
    writer, full = WRITERS[name], (resource.RLIMIT_FSIZE, 20)
    status, errors = attempt(writer.command(), full)
    assert (status, "cannot write to" in errors) == (2, True), errors
    succeed(writer.command())
    whole = files()
    assert set(writer.outputs) <= whole.keys()
    assert [left for left in whole if left.endswith("-part")] == []
    assert attempt(writer.command(), full)[0] in (0, 2)
    assert files() == whole


@pytest.mark.parametrize("name", [name for name in WRITERS if WRITERS[name].edit])
def test_a_changed_input_net_engine_or_option_is_not_resumed(name: str) -> None:
    writer = WRITERS[name]
    succeed(writer.command())
    assert writer.edit
    changes = {
        writer.source: INPUTS[writer.source].replace(*writer.edit),
        "net.nnue": (ROOT / "eval/chess/default.nnue").read_bytes(),
        "engine.sh": INPUTS["engine.sh"] + b"# A later version.\n",
    }
    for path, contents in changes.items():
        if path in writer.call:
            Path(path).write_bytes(contents)
            expect_refusal(writer.command(), "other")
            Path(path).write_bytes(INPUTS[path])
    if "Hash=1" in writer.call:
        expect_refusal(writer.command("Hash=1", "Hash=2"), "other")
    succeed(writer.command())


@pytest.mark.parametrize("name", WRITERS)
def test_too_little_memory_ends_with_a_message(name: str) -> None:
    command = [word.replace("threads=1", "threads=64") for word in WRITERS[name].command()]
    status, errors = attempt(command, (resource.RLIMIT_AS, 200 << 20))
    assert status == 0 or (status == 2 and "error: " in errors), errors
