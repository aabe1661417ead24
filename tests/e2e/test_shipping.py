"""Installing, the packages, the manual page and OpenBench's openings."""

import re
import shutil
import subprocess
from pathlib import Path

import chess
import chess.engine
import pytest
from engine_process import BINARY, PATIENCE, ROOT, run

BUILD = Path(BINARY).parent
needs_build_folder = pytest.mark.skipif(
    not (BUILD / "CPackConfig.cmake").exists(), reason="the binary is not in a build folder"
)


def call(*command, cwd):
    done = subprocess.run(
        command, cwd=cwd, capture_output=True, text=True, timeout=PATIENCE, check=False
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def check_installation(prefix):
    assert (prefix / "share/man/man6/foxhound.6").is_file()
    assert (prefix / "share/doc/foxhound/copyright").is_file()
    assert (prefix / "share/doc/foxhound/docs/protocol.md").is_file()
    board = chess.Board()
    with chess.engine.SimpleEngine.popen_uci(str(prefix / "bin/foxhound"), cwd=prefix) as engine:
        engine.configure({"Device": "cpu"})
        while not board.is_game_over():
            board.push(engine.play(board, chess.engine.Limit(depth=2 + 2 * board.turn)).move)


@needs_build_folder
def test_the_installed_engine_plays_a_game(tmp_path):
    call("cmake", "--install", BUILD, "--prefix", tmp_path / "my prefix", cwd=tmp_path)
    check_installation(tmp_path / "my prefix")


@needs_build_folder
def test_the_tarball_plays_a_game(tmp_path):
    call("cpack", "--config", BUILD / "CPackConfig.cmake", "-G", "TGZ", cwd=tmp_path)
    [tarball] = tmp_path.glob("foxhound-*.tar.gz")
    call("tar", "xf", tarball, cwd=tmp_path)
    check_installation(tmp_path / tarball.name.removesuffix(".tar.gz"))


@needs_build_folder
@pytest.mark.skipif(not shutil.which("dpkg-shlibdeps"), reason="dpkg-dev is not installed")
def test_the_deb_plays_a_game_and_needs_only_basic_libraries(tmp_path):
    call("cpack", "--config", BUILD / "CPackConfig.cmake", "-G", "DEB", cwd=tmp_path)
    [deb] = tmp_path.glob("foxhound_*.deb")
    depends = call("dpkg-deb", "--field", deb, "Depends", cwd=tmp_path)
    names = {each.split()[0] for each in depends.split(",")}
    basic = {"libc6", "libstdc++6", "libgomp1", "zlib1g", "libzstd1", "libbz2-1.0"}
    assert names - {"libgcc-s1", "libfathom1"} == basic
    call("dpkg-deb", "--extract", deb, "root", cwd=tmp_path)
    check_installation(tmp_path / "root/usr")


def test_the_manual_page_has_every_command():
    commands = re.findall(r"(?m)^  (\w+(?: \w+)?)  ", run("--help").stdout.split("Commands:")[1])
    headings = re.findall(r"(?m)^\.TP\n\\fB([a-z ]+)\\fR", (ROOT / "docs/foxhound.6").read_text())
    assert sorted(commands) == sorted(headings)


def generated_boards(*arguments):
    done = run(*arguments)
    assert done.returncode == 0, done.stderr
    lines = done.stdout.splitlines()
    return [chess.Board(line.removeprefix("info string genfens ")) for line in lines]


def test_genfens_gives_playable_openings_that_depend_on_the_whole_seed():
    seed = 2**64 - 1
    boards = generated_boards(f"genfens 200 seed {seed} book None ", "quit")
    assert len({board.fen() for board in boards}) == 200
    assert all(board.is_valid() and not board.is_game_over() for board in boards)
    assert {board.turn for board in boards} == {chess.WHITE, chess.BLACK}
    assert generated_boards("genfens", "5", "seed", str(seed)) == boards[:5]
    for other in [seed - 1, seed - 2**63]:
        assert not any(board in boards for board in generated_boards(f"genfens 20 seed {other}"))


def test_genfens_starts_from_a_book(tmp_path):
    start = chess.Board("4k3/pppp4/8/8/8/8/4PPPP/4K3 w - - 0 1")
    book = tmp_path / "my book.epd"
    book.write_text(start.epd() + "\n")
    assert generated_boards("genfens", "1", "book", str(book), "plies", "0") == [start]
    assert {board.ply() for board in generated_boards("genfens", "30", "book", str(book))} == {4, 5}


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("", "N is missing"),
        ("many", "'many'"),
        ("5 seed", "seed needs a value"),
        ("5 book absent.epd", "absent.epd"),
        ("5 dfrc", "'dfrc'"),
    ],
)
def test_genfens_names_what_is_wrong(words, cause):
    done = run(f"genfens {words}")
    assert (done.returncode, done.stdout) == (2, "")
    assert cause in done.stderr
