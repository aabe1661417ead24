"""foxhound-mpi gives what one process does."""

import json
import os
import random
import shutil
import signal
import subprocess
from pathlib import Path

import chess
import pytest
from engine_process import BINARY, PATIENCE, run
from server_process import wait_for

PROGRAM = BINARY + "-mpi"
pytestmark = pytest.mark.skipif(
    not (shutil.which("mpirun") and Path(PROGRAM).exists()), reason="Open MPI is not installed"
)


def start(*arguments, ranks=3):
    launcher = f"mpirun --allow-run-as-root --oversubscribe --mca btl self,vader -n {ranks}"
    command = [*launcher.split(), PROGRAM, *map(str, arguments)]
    pipe = subprocess.PIPE
    return subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=pipe, stderr=pipe, text=True)


def finish(*arguments, ranks=3, status=0):
    job = start(*arguments, ranks=ranks)
    try:
        output, errors = job.communicate(timeout=PATIENCE)
    finally:
        job.terminate()
    assert job.returncode == status, errors
    return output, errors


def lose_a_rank(job, has_progress):
    wait_for(has_progress)
    ranks = Path(f"/proc/{job.pid}/task/{job.pid}/children").read_text().split()
    os.kill(int(ranks[-1]), signal.SIGKILL)
    job.communicate(timeout=PATIENCE)
    assert job.returncode != 0


def random_positions(path, count):
    numbers, board, lines = random.Random(1), chess.Board(), []
    while len(lines) < count:
        board.push(numbers.choice(list(board.legal_moves)))
        lines.append(board.fen() + "\n")
        if board.is_game_over() or board.ply() > 60:
            board.reset()
    path.write_text("".join(lines))
    return str(path)


@pytest.mark.parametrize(
    ("flags", "ranks"),
    [("--depth 5 --divide", 3), ("--depth 8 --game reversi", 1), ("--depth 0", 2)],
)
def test_perft_gives_the_same_count(flags, ranks):
    words = ["perft", *flags.split(), "--device", "cpu"]
    assert finish(*words, ranks=ranks)[0] == run(*words).stdout


def test_perft_resumes_after_a_lost_rank(tmp_path):
    checkpoint = tmp_path / "count"
    words = ["perft", "--depth", "7", "--hash", "0", "--device", "cpu", "--checkpoint", checkpoint]
    job = start(*words)
    lose_a_rank(job, lambda: checkpoint.exists() and "subtrees 0" not in checkpoint.read_text())
    output, errors = finish(*words)
    assert output == "Nodes searched: 3195901860\n"
    assert "resuming" in errors


def test_analysis_is_the_same_after_a_lost_rank(tmp_path):
    positions, output = random_positions(tmp_path / "in.epd", 1500), tmp_path / "out.jsonl"
    words = ["analyze", positions, "--nodes", "3000", "--device", "cpu"]
    job = start(*words, "--output", output)
    lose_a_rank(job, lambda: output.exists() and output.read_text().count("\n") > 400)
    assert "resuming" in finish(*words, "--output", output)[1]
    assert output.read_text() == run(*words).stdout


def test_selfplay_plays_the_same_games(tmp_path):
    def exported(path):
        return sorted(run("selfplay", "export", "--all", str(path)).stdout.splitlines())

    flags = "selfplay --games=40 --nodes=50 --opening-limit=150 --seed=1 --device=cpu --json"
    summary = json.loads(finish(*flags.split(), "--output", tmp_path / "many")[0])
    run(*flags.split(), "--output", str(tmp_path / "one"))
    assert summary["games"] == 40
    assert summary["dropped_openings"] > 0
    assert exported(tmp_path / "many") == exported(tmp_path / "one")


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("bench", "perft, analyze or selfplay"),
        ("perft --game draughts", "draughts"),
        ("analyze absent.epd --nodes 1", "absent.epd"),
        ("perft --depth 2 --device gpu --gpu-id 999", "--device gpu cannot be used"),
    ],
)
def test_a_bad_call_ends_every_rank_with_one_message(words, cause):
    output, errors = finish(*words.split(), ranks=2, status=2)
    assert (output, errors.count(cause)) == ("", 1)


def test_the_main_binary_does_not_need_mpi():
    assert "libmpi" not in subprocess.check_output(["ldd", BINARY], text=True)
