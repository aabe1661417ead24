"""`move_quality` with a scripted engine and judge, so that every figure is known."""

import subprocess
import sys

import pytest
from engine_process import PATIENCE, ROOT

# With White to move it plays better as its time grows, and the option Speed multiplies that time.
# With Black it always plays the same. As a judge it scores any move, and logs that it did.
SCRIPT = """
import sys

SCORES = {"a2a3": "cp -40", "b2b3": "cp 200", "c2c3": "cp 280", "d2d4": "mate 9"}
speed = 1
for words in map(str.split, sys.stdin):
    match words:
        case ["uci"]:
            print("option name Move Overhead type spin\\noption name Speed type spin\\nuciok")
        case ["isready"]:
            print("readyok")
        case ["setoption", "name", "Speed", "value", value]:
            speed = int(value)
        case ["position", "fen", _, side, *_]:
            is_white = side == "w"
        case ["go", "movetime", time]:
            moves = {10: "a2a3", 20: "b2b3", 40: "c2c3", 80: "d2d4"}
            print("bestmove", moves[int(time) * speed] if is_white else "e7e5")
        case ["go", "nodes", _, "searchmoves", move]:
            with open(__file__ + ".log", "a") as log:
                print(move, file=log)
            print(f"info depth 1 score {SCORES[move]}\\nbestmove {move}")
    sys.stdout.flush()
"""
BOARD = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR"


@pytest.fixture
def measure(tmp_path):
    engine = tmp_path / "engine"
    engine.write_text(f"#!{sys.executable}{SCRIPT}")
    engine.chmod(0o755)
    (tmp_path / "suite.epd").write_text(f"{BOARD} w KQkq -\n{BOARD} b KQkq -\n")

    def run(*flags):
        command = [sys.executable, "-m", "tools.bench.move_quality", engine, engine]
        command += [tmp_path / "suite.epd", "--ladder", "40", "10", "--movetime", "10", *flags]
        return subprocess.run(
            command, cwd=ROOT, capture_output=True, text=True, timeout=PATIENCE, check=False
        )

    return run


def test_each_test_is_placed_on_the_ladder_by_its_clipped_loss(measure):
    assert measure("--test", "Speed=2", "--test", "Speed=8").stdout.splitlines() == [
        "10 ms: 0 nodes, depth 0.0, loses 170.0 cp (±0.0 against the first row)",
        "40 ms: 0 nodes, depth 0.0, loses 10.0 cp (±313.6 against the first row)",
        "10 ms Speed=2: 0 nodes, depth 0.0, loses 50.0 cp (±235.2 against the first row)",
        "  worth 2.8 times the time",  # Three quarters of the way from 1 to 4, in the logarithm.
        "10 ms Speed=8: 0 nodes, depth 0.0, loses 0.0 cp (±333.2 against the first row)",
        "  off the ladder",
    ]


def test_a_disputed_move_is_judged_once_for_each_node_limit(measure, tmp_path):
    scores = ["--scores", tmp_path / "scores.jsonl"]
    measure(*scores)
    measure(*scores, "--test", "Speed=2")
    measure(*scores, "--judge-nodes", "5")
    assert (tmp_path / "engine.log").read_text().split() == ["a2a3", "c2c3", "b2b3", "a2a3", "c2c3"]


def test_another_kind_of_file_is_refused_and_left_alone(measure, tmp_path):
    before = (tmp_path / "suite.epd").read_text()
    result = measure("--scores", tmp_path / "suite.epd")
    assert result.returncode == 2
    assert "is not a file of scores" in result.stderr
    assert (tmp_path / "suite.epd").read_text() == before
