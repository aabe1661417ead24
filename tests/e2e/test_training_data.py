"""Users' own labelled positions, and the bullet trainer's records."""

import struct
import subprocess

import chess
import pytest
from engine_process import BINARY

FEN = "4k3/8/8/8/8/8/4P3/4K3 b - - 0 1"


def run(*arguments):
    return subprocess.run([BINARY, *map(str, arguments)], capture_output=True, text=True)


@pytest.fixture(scope="module")
def games(tmp_path_factory):
    path = tmp_path_factory.mktemp("games") / "games"
    run("selfplay", "--output", path, "--games=4", "--nodes=30", "--device=cpu", "--seed=1")
    return path


def imported(folder, text, *flags):
    """The run, and each record's score and half points."""
    (folder / "in").write_text(text)
    done = run("selfplay", "import", folder / "in", "--output", folder / "out", *flags)
    contents = (folder / "out").read_bytes()[32:] if (folder / "out").exists() else b""
    return done, list(struct.iter_unpack("<24xhB5x", contents))


def test_the_text_export_imports_as_the_binary_one(games, tmp_path):
    run("selfplay", "export", games, "--format=binary", "--output", tmp_path / "direct")
    assert len(imported(tmp_path, run("selfplay", "export", games).stdout)[1]) > 100
    assert (tmp_path / "out").read_bytes() == (tmp_path / "direct").read_bytes()


def test_bullet_records_hold_the_text_exports_positions(games, tmp_path):
    for _ in range(2):  # The second replaces the first.
        done = run("selfplay", "export", games, "--format=bullet", "--output", tmp_path / "out")
        assert done.returncode == 0
    records = struct.iter_unpack("<Q16shBBB3x", (tmp_path / "out").read_bytes())
    lines = run("selfplay", "export", games).stdout.splitlines()
    for (occupied, men, *labels), line in zip(records, lines, strict=True):
        fen, score, result = line.split(" | ")
        board, sign = chess.Board(fen), 1
        if board.turn == chess.BLACK:
            board, sign = board.mirror(), -1
        pieces = [piece for _, piece in sorted(board.piece_map().items())]
        codes = [piece.piece_type - 1 + 8 * (piece.color == chess.BLACK) for piece in pieces]
        assert occupied == board.occupied
        assert int.from_bytes(men, "little") == sum(code << 4 * i for i, code in enumerate(codes))
        kings = [board.king(chess.WHITE), board.king(chess.BLACK) ^ 56]
        assert labels == [sign * int(score), 1 + sign * (2 * float(result) - 1), *kings]


@pytest.mark.parametrize(
    ("text", "flags", "labels"),
    [
        (f"FEN,Evaluation\n{FEN},+56\n{FEN},#-3\n", [], (-56, 3)),
        (f'\ufeffgame;Result;fen\r\n7;"0,5";{FEN}\r\n;;\r\n', [], (-32768, 1)),
        (f"My data\nsep=,\nfen,cp,result\n{FEN},−7,½–½\n", [], (7, 1)),
        (f"{FEN}\t-20.0\t0-1\n", [], (20, 2)),
        (f"{FEN} | -20 | 0\n", ["--for-mover"], (-20, 0)),
        (f"{FEN} | 20 | 0-1\n", ["--for-mover"], (20, 2)),
    ],
)
def test_tables_as_people_save_them(tmp_path, text, flags, labels):
    done, records = imported(tmp_path, text, *flags)
    assert (done.returncode, records) == (0, [labels])


def test_a_bad_row_costs_only_itself(tmp_path):
    done, records = imported(tmp_path, f"fen,score\n{FEN},1\n8/8 w,2\n{FEN},#N/A\n{FEN},4\n")
    assert (done.returncode, records) == (1, [(-1, 3), (-4, 3)])
    assert "line 3" in done.stderr and "line 4" in done.stderr


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (f"fen,score\n{FEN},1\n{FEN},0.35\n", "centipawns"),
        (f'fen,score\n{FEN},"1,000"\n', "centipawns"),
        (f"fen,result\n{FEN},0\n{FEN},-1\n", "1, 0.5 and 0"),
        (f"fen,name\n{FEN},a\n", "header"),
        ("", "no position"),
    ],
)
def test_unclear_labels_are_refused(tmp_path, text, cause):
    done, records = imported(tmp_path, text)
    assert (done.returncode, records) == (2, [])
    assert cause in done.stderr
