"""`selfplay` and `match` as users run them, checked with python-chess."""

import io
import json
import signal
import subprocess
import time

import chess.pgn
import pytest
from engine_process import BINARY


def command(*arguments):
    return [BINARY, *map(str, arguments)]


def run(*arguments):
    return subprocess.run(command(*arguments), capture_output=True, text=True, timeout=120)


def report(*arguments):
    done = run(*arguments, "--json")
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def test_a_killed_selfplay_keeps_its_games_and_appends(tmp_path):
    games = tmp_path / "games"
    play = ["selfplay", "--output", games, "--nodes=30", "--threads=1", "--device=cpu"]
    with subprocess.Popen(command(*play, "--seconds=60")) as process:
        while process.poll() is None and not (games.exists() and games.stat().st_size > 1000):
            time.sleep(0.02)
        process.kill()
    assert process.returncode == -signal.SIGKILL
    before = run("selfplay", "export", games, "--all").stdout.splitlines()
    added = report(*play, "--games=3")
    after = run("selfplay", "export", games, "--all").stdout.splitlines()
    assert before and after[: len(before)] == before
    assert len(after) == len(before) + added["positions"]
    assert all(chess.Board(line.split(" | ")[0]).is_valid() for line in after)


def test_exported_scores_and_results_are_for_white(tmp_path):
    (tmp_path / "book").write_text("4k3/8/8/8/8/8/r7/7K w - - 0 1\n")
    flags = ["--book", tmp_path / "book", "--random-plies=0", "--opening-limit=0", "--games=1"]
    flags += ["--eval-file=none", "--win-score=300", "--output", tmp_path / "games"]
    assert report("selfplay", *flags)["second_side_wins"] == 1
    lines = run("selfplay", "export", tmp_path / "games", "--all").stdout.splitlines()
    fields = [line.split(" | ") for line in lines]
    assert len(fields) >= 4
    assert all(int(score) < 0 and result == "0.0" for _, score, result in fields)


@pytest.mark.parametrize(
    "fen", [chess.STARTING_FEN, "rk5r/pppppppp/8/8/8/8/PPPPPPPP/RK5R w HAha -"]
)
def test_the_pgn_agrees_with_the_report(tmp_path, fen):
    (tmp_path / "book").write_text(fen + "\n")
    name = 'new "net", \\ $(x)'
    flags = ["--first", f"name={name}", "--second", f"engine={BINARY}", "--nodes=200"]
    flags += ["--second=option.Device=cpu", "--book", tmp_path / "book", "--random-plies=2"]
    result = report("match", *flags, "--games=4", "--concurrency=2", "--pgn", tmp_path / "pgn")
    assert result["forfeits"] == [0, 0]
    text, points = io.StringIO((tmp_path / "pgn").read_text()), []
    while game := chess.pgn.read_game(text):
        assert not game.errors
        if game.headers["Termination"] == "normal":
            assert game.end().board().result(claim_draw=True) == game.headers["Result"]
        white = {"1-0": 2, "1/2-1/2": 1, "0-1": 0}[game.headers["Result"]]
        points.append(2 - white if game.headers["White"].startswith("Foxhound") else white)
    assert [points.count(n) for n in (2, 1, 0)] == [result[n] for n in ("wins", "draws", "losses")]
    assert len(points) == 4


def test_ugi_plays_uci_in_another_game_on_the_clock():
    flags = ["--each", f"engine={BINARY}", "--each=option.Device=cpu", "--first=protocol=ugi"]
    result = report(
        "match", *flags, "--game=fox-and-hounds", "--tc=20+1", "--nodes=99", "--games=2"
    )
    assert (result["games"], result["draws"], result["forfeits"]) == (2, 0, [0, 0])


def test_whole_engines_inside_the_process_take_options_and_clocks():
    flags = ["--first=option.UCI_LimitStrength=true", "--first=option.UCI_Elo=800"]
    flags += ["--tc=60+1", "--movetime=9000", "--nodes=5000", "--device=cpu", "--concurrency=2"]
    result = report("match", *flags, "--games=4")
    assert (result["games"], result["forfeits"], result["device"]) == (4, [0, 0], "cpu")
    assert result["losses"] > result["wins"]


def test_a_state_resumes_only_the_same_match(tmp_path):
    flags = ["match", "--nodes=20", "--max-plies=20", "--state", tmp_path / "state"]
    assert report(*flags, "--games=4")["nodes"] > 0
    assert report(*flags, "--games=4")["nodes"] == 0
    for change in ["--seed=2", "--first=nodes=21", "--sprt=0,5", "--win-score=9"]:
        done = run(*flags, "--games=6", change)
        assert done.returncode == 2
        assert "other settings" in done.stderr


def test_given_counts_are_reported_without_playing():
    result = report("match", "--pentanomial=410,1800,3300,1651,380", "--sprt=-5,0")
    assert (result["elo"], result["llr"], result["verdict"]) == (-4.81, -2.98, "H0")
    assert report("match", "--pentanomial=0,0,0,0,3")["elo"] is None


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("selfplay --games=1", "--output"),
        ("selfplay export", "FILE"),
        ("selfplay export absent", "absent"),
        ("match", "--games"),
        ("match --games=3", "even"),
        ("match --sprt=5,0", "--sprt"),
        ("match --pentanomial=1,2,3", "five"),
        ("match --games=2 --each=protocol=ugi", "engine="),
        ("match --games=2 --each=option.Colour=red", "'Colour'"),
        ("match --games=2 --tc=1 --device=gpu --gpu-id=999", "a GPU is required"),
        ("match --games=2 --nodes=5 --each=nodes=6", "twice"),
        ("tournament --player=nodes=1", "--player"),
        ("tournament --player=nodes=1 --player=nodes=2,nodes=3", "twice"),
    ],
)
def test_unusable_calls_name_the_cause(arguments, cause):
    done = run(*arguments.split())
    assert (done.returncode, done.stdout) == (2, "")
    assert cause in done.stderr
