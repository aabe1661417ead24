"""The Windows build under wine and the ARM64 build under qemu, against the native one.

FOXHOUND_WINDOWS and FOXHOUND_ARM64 name their build folders.
"""

import bz2
import gzip
import json
import os
import re
import shutil
import subprocess
import time
import urllib.request
from contextlib import contextmanager
from pathlib import Path

import chess
import chess.engine
import chess.pgn
import pytest

from tests.e2e.engine_process import BINARY, PATIENCE, ROOT

NATIVE = [BINARY]
NAME = "échecs шахматы 象棋 𝄞"
GAME = '[White "Réti"]\r\n[Black "象 𝄞"]\r\n\r\n1. e4 e5 2. Nf3 *\r\n'


def build_folder(system):
    folder = os.environ.get(f"FOXHOUND_{system.upper()}")
    if not folder:
        pytest.skip(f"FOXHOUND_{system.upper()} names no build")
    return Path(folder).resolve()


@pytest.fixture(scope="module")
def windows():
    folder = build_folder("windows")
    # Wine reads names in the locale's charset.
    settings = [f"WINEPREFIX={folder}/wine", "WINEDEBUG=fixme-all", "LC_ALL=C.UTF-8"]
    env = ["env", *settings, "WINEDLLOVERRIDES=mscoree,mshtml,winemenubuilder.exe="]
    (folder / "wine").mkdir(exist_ok=True)
    # Started first, as its services would keep a test's pipes open.
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    subprocess.run([*env, "wineserver", "--persistent"], check=False, **quiet)
    subprocess.run([*env, "wineboot"], check=True, timeout=5 * PATIENCE, **quiet)
    yield [*env, "wine", str(folder / "foxhound.exe")]
    subprocess.run([*env, "wineserver", "--kill"], check=False)


@pytest.fixture(scope="module")
def arm64():
    return ["qemu-aarch64", "-L", "/usr/aarch64-linux-gnu", str(build_folder("arm64") / "foxhound")]


@pytest.fixture(params=["windows", "arm64"])
def port(request):
    return request.getfixturevalue(request.param)


def attempt(program, *arguments, **options):
    options.setdefault("stdin", None if "input" in options else subprocess.DEVNULL)
    done = subprocess.run(
        [*program, *arguments], capture_output=True, timeout=PATIENCE, check=False, **options
    )
    # Wine cannot start when Linux happens to put its heap at this fixed address.
    if b"failed to map the shared user data" in done.stderr:
        return attempt(program, *arguments, **options)
    return done


def output(program, *arguments, **options):
    done = attempt(program, *arguments, **options)
    assert done.returncode == 0, done.stderr
    return done.stdout


@contextmanager
def server(program):
    command = [*program, "serve", "--port", "0", "--device", "cpu", "--threads", "1"]
    with subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE) as process:
        try:
            yield process.stdout.readline().decode().split()[-1]
        finally:
            process.kill()


@pytest.mark.parametrize("game", ["chess", "reversi", "go9"])
def test_bench_counts_the_native_nodes(port, game):
    depth = {"chess": "9", "reversi": "6", "go9": "2"}[game]
    counts = [
        json.loads(output(program, "bench", "--game", game, "--depth", depth, "--json"))["nodes"]
        for program in (port, NATIVE)
    ]
    assert counts[0] == counts[1] > 0


@pytest.mark.parametrize(
    "command", ["perft --depth 4 --divide", "life --soup 300x300 --generations 50"]
)
def test_work_on_two_threads_gives_the_native_result(port, command):
    words = [*command.split(), "--device", "cpu", "--threads", "2"]
    assert output(port, *words) == output(NATIVE, *words)


def check_review(port, saved, tmp_path):
    (tmp_path / f"{NAME}.pgn").write_bytes(saved)
    words = ["review", f"{NAME}.pgn", "--nodes", "200", "--device", "cpu", "--output"]
    output(NATIVE, *words, "native.html", cwd=tmp_path)
    output(port, *words, f"{NAME}.html", cwd=tmp_path)
    assert "Réti" in (tmp_path / f"{NAME}.html").read_text()
    assert (tmp_path / f"{NAME}.html").read_bytes() == (tmp_path / "native.html").read_bytes()


@pytest.mark.parametrize("pack", [bytes, gzip.compress, bz2.compress])
def test_files_with_unicode_names_are_read_and_written(port, pack, tmp_path):
    check_review(port, pack(GAME.encode()), tmp_path)


# On ARM64 this is glibc's work, and the cross compiler's glibc comes without its charsets.
@pytest.mark.parametrize("charset", ["utf-16be", "utf-16le", "utf-32le", "cp1252"])
def test_windows_decodes_text(windows, charset, tmp_path):
    check_review(windows, ("\ufeff" + GAME).encode(charset, errors="ignore"), tmp_path)


def test_standard_input_is_read(port):
    words = ["analyze", "-", "--depth", "3", "--device", "cpu"]
    assert output(port, *words, input=GAME.encode()) == output(NATIVE, *words, input=GAME.encode())


def test_windows_never_overwrites_its_standard_input(windows, tmp_path):
    (tmp_path / "games.pgn").write_text(GAME)
    (tmp_path / "foxhound.exe").symlink_to(windows[-1])
    line = "foxhound analyze - --depth 1 --output games.pgn < games.pgn"
    assert b"same file" in attempt(windows[:-1], "cmd", "/c", line, cwd=tmp_path).stderr


def test_tables_are_read_from_a_folder_with_a_unicode_name(port, tmp_path):
    shutil.copytree(ROOT / "tests/reference/syzygy", tmp_path / NAME)
    words = ["analyze", "-", "--depth", "1", "--device", "cpu", "--syzygy", NAME]
    given = {"input": b"8/8/8/4k3/8/8/8/R3K3 w - - 0 1\n", "cwd": tmp_path}
    assert output(port, *words, **given) == output(NATIVE, *words, **given)
    assert output(port, *words, **given) != output(NATIVE, *words[:-2], **given)


def test_windows_reads_a_declared_charset(windows, tmp_path):
    record = "(;GM[1]SZ[9]CA[Shift_JIS]PB[表];B[ee]C[能];W[cc])"
    (tmp_path / "game.sgf").write_bytes(record.encode("shift_jis"))
    words = ["analyze", "game.sgf", "--game", "go9", "--nodes", "16", "--device", "cpu"]
    rows = output(windows, *words, cwd=tmp_path)
    assert rows == output(NATIVE, *words, cwd=tmp_path) != b""


def test_a_game_is_played_on_a_clock_with_a_net_of_a_unicode_name(port, tmp_path):
    shutil.copy(ROOT / "eval/chess/default.nnue", tmp_path / f"{NAME}.nnue")
    answer = output(
        port, input=f"setoption name EvalFile value {NAME}.nnue\nisready\n".encode(), cwd=tmp_path
    )
    assert b"readyok" in answer
    assert b"cannot" not in answer
    board = chess.Board()
    with chess.engine.SimpleEngine.popen_uci(port, timeout=PATIENCE) as engine:
        engine.configure({"Device": "cpu", "Threads": 2})
        while board.ply() < 20 and not board.is_game_over():
            board.push(engine.play(board, chess.engine.Limit(time=0.03), ponder=True).move)
    assert board.ply() > 4


def test_windows_plays_a_match_with_outside_engines_and_resumes_it(windows, tmp_path):
    (tmp_path / NAME).mkdir()
    shutil.copy(windows[-1], tmp_path / NAME / "an engine.exe")
    outside = ["--first", f"engine={NAME}\\an engine", "--first", "option.Device=cpu"]
    words = ["match", *outside, "--second", "name=inside", "--nodes", "300"]
    words += ["--device", "cpu", "--pgn", f"{NAME}.pgn", "--state", f"{NAME}.state"]
    for games in ("2", "4"):
        output(windows, *words, "--games", games, cwd=tmp_path)
    with (tmp_path / f"{NAME}.pgn").open() as file:
        games = list(iter(lambda: chess.pgn.read_game(file), None))
    assert len(games) == 4
    assert all(not game.errors and game.end().ply() > 20 for game in games)


def test_windows_refuses_a_second_writer_until_the_first_is_killed(windows, tmp_path):
    words = ["match", "--nodes", "100", "--device", "cpu", "--threads", "1", "--pgn", "games.pgn"]
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL, "cwd": tmp_path}
    games = tmp_path / "games.pgn"
    deadline = time.monotonic() + PATIENCE
    with subprocess.Popen([*windows, *words, "--games", "1000000"], **quiet) as first:
        try:
            while not (games.exists() and games.stat().st_size > 0):
                assert time.monotonic() < deadline
                time.sleep(0.01)
            assert b"in use" in attempt(windows, *words, "--games", "2", cwd=tmp_path).stderr
        finally:
            first.kill()
    while attempt(windows, *words, "--games", "2", cwd=tmp_path).returncode != 0:
        assert time.monotonic() < deadline


def test_the_server_analyses_and_keeps_its_port(port):
    with server(port) as address:
        url = f"http://{address}/analyze?depth=3"
        with urllib.request.urlopen(url, chess.STARTING_FEN.encode(), PATIENCE) as reply:
            assert json.loads(reply.readline())["depth"] == 3
        second = attempt(port, "serve", "--port", address.split(":")[1], "--device", "cpu")
        assert b"cannot listen" in second.stderr


def test_a_missing_driver_is_named(port):
    assert re.search(
        rb"No GPU: .*(needs version \d+ or later|has no GPU code)", output(port, "devices")
    )


@pytest.mark.parametrize(
    ("system", "tools", "allowed"),
    [
        (
            "windows",
            "x86_64-w64-mingw32",
            r"(?i)(kernel32|msvcrt|ws2_32|mswsock|winmm|api-ms-win-core-.*)\.dll",
        ),
        ("arm64", "aarch64-linux-gnu", r"(lib[cm]|ld-linux.*)\.so\.\d"),
    ],
)
def test_the_archive_is_whole_and_needs_only_the_system(system, tools, allowed, tmp_path):
    output(["cpack"], "--config", build_folder(system) / "CPackConfig.cmake", cwd=tmp_path)
    [archive] = tmp_path.glob("foxhound-*")
    shutil.unpack_archive(archive, tmp_path / "unpacked")
    [folder] = (tmp_path / "unpacked").iterdir()
    for name in ["start-here", "licences/foxhound", "licences/fathom", "licences/libzstd"]:
        assert (folder / f"{name}.txt").stat().st_size > 0
    [program] = folder.glob("foxhound*")
    headers = output([f"{tools}-objdump"], "--private-headers", program).decode()
    needed = re.findall(r"(?:NEEDED|DLL Name:) +(\S+)", headers)
    assert needed
    assert [name for name in needed if not re.fullmatch(allowed, name)] == []
