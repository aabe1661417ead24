"""Events between outside engines as a director runs them, checked with python-chess."""

import collections
import io
import json
import math
import os
import re
import resource
import signal
import subprocess
import sys
import time
from pathlib import Path

import chess.pgn
import chess.syzygy
import pytest
from engine_process import BINARY, PATIENCE, run
from server_process import wait_for
from syzygy_tables import TABLES, require_tables, sign

FOXHOUND = f"cmd={BINARY},option.Device=cpu,option.Hash=1"
CPU = ["--device=cpu", "--threads=1"]

# It shuffles its knights, always expects the king's knight in reply, and notes all that it is told.
SCRIPTED = """\
import os, sys, time
print("id name Script <1>")
for line in sys.stdin:
    with open("heard.txt", "a") as heard:
        heard.write(line)
    words = line.split()
    if words[0] == "uci":
        print("option name Ponder type check default false")
        print("option name Net type string default none")
        print("option name Hash type spin default 1 min 1 max 9\\nuciok")
    if words[0] == "quit":
        break
    if words[0] == "isready":
        print("readyok")
    if words[0] == "position":
        ply = max(len(words) - 3, 0)
    if words[0] == "go" and "hang" in sys.argv:
        with open("pids", "a") as pids:
            print(os.getpid(), file=pids)
        time.sleep(100)
    if words[:2] == ["go", "ponder"]:
        print("info string more than a pipe holds\\n" * 5000)
    elif words[0] in ("go", "ponderhit", "stop"):
        moves = "g1f3 g8f6 b1c3 b8c6 c3b1 c6b8 f3g1 f6g8".split()
        print("info depth 7 score cp 12\\ninfo depth 8 score cp 950 upperbound")
        print("bestmove", moves[ply % 8], "ponder", ["g8f6", "f3g1"][ply % 2] if ply else "g8f6")
    sys.stdout.flush()
"""


@pytest.fixture(autouse=True)
def _in_a_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in "ab":
        Path(name).mkdir()
        Path(name, "engine").write_text(f"#!{sys.executable} -S\n{SCRIPTED}")
        Path(name, "engine").chmod(0o755)


def report(*arguments):
    done = run(*arguments, "--json")
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def players(*lists):
    return ["tournament", *(f"--player={settings}" for settings in lists)]


def games_in(path):
    text = io.StringIO(Path(path).read_text())
    games = list(iter(lambda: chess.pgn.read_game(text), None))
    assert games and not any(game.errors for game in games)
    return games


def zermelo_ratings(games):
    """The maximum-likelihood ratings by Zermelo's iteration, which the product does not use."""
    points, met = collections.Counter(), collections.defaultdict(list)
    for game in games:
        white, black = game.headers["White"], game.headers["Black"]
        score = {"1-0": 1, "1/2-1/2": 0.5, "0-1": 0}[game.headers["Result"]]
        points.update({white: score, black: 1 - score})
        met[white].append(black)
        met[black].append(white)
    odds = dict.fromkeys(met, 1.0)
    for _ in range(2000):
        for name, others in met.items():
            odds[name] = points[name] / sum(1 / (odds[name] + odds[other]) for other in others)
    elos = {name: 400 * math.log10(value) for name, value in odds.items()}
    return {name: elo - sum(elos.values()) / len(elos) for name, elo in elos.items()}


def test_a_round_robin_killed_twice_has_each_game_once_and_the_likeliest_ratings():
    event = players(*(f"{FOXHOUND},name=n{nodes},nodes={nodes}" for nodes in (60, 90, 130, 200)))
    event += ["--win-score=400", "--max-plies=60", "--concurrency=2", "--pgn=pgn", "--state=state"]
    Path("pgn").touch()
    for written in (8, 24):
        with subprocess.Popen([BINARY, *event, "--games=12"]) as process:
            wait_for(lambda n=written: Path("pgn").read_text().count("[Event") >= n)
            process.kill()
    result = report(*event, "--games=16")
    games = games_in("pgn")
    starts = {
        (game.headers["White"], game.headers["Black"], tuple(game.mainline_moves())[:8])
        for game in games
    }
    assert len(starts) == len({game.headers["Round"] for game in games}) == len(games)
    assert len(games) == result["games"] == 96
    elos = {player["name"]: player["elo"] for player in result["players"]}
    assert elos == pytest.approx(zermelo_ratings(games), abs=0.01)
    assert list(elos.values()) == sorted(elos.values(), reverse=True)
    assert all(player["games"] == 48 and player["elo_error"] > 0 for player in result["players"])


def test_a_finished_gauntlet_takes_another_player_and_shows_names_as_text():
    name = 'Ünï <b>"x", & y'
    event = [*players(f"name={name},depth=3", "depth=1", "nodes=9"), "--gauntlet", *CPU]
    event += ["--game=connect4", "--games=4", "--state=state", "--pgn=pgn", "--html=page"]
    assert report(*event)["games"] == 8
    before = Path("pgn").read_text()
    result = report(*event, "--player=nodes=50")
    counts = {player["name"]: player["games"] for player in result["players"]}
    assert counts == {name: 12, "depth=1": 4, "nodes=9": 4, "nodes=50": 4}
    text = Path("pgn").read_text()
    assert text.startswith(before) and text.count('[Variant "connect4"]') == 12
    page = Path("page").read_text()
    assert "Ünï &#60;b&#62;" in page and "<b>" not in page and "refresh" not in page
    assert name in run(*event, "--player=nodes=50").stdout
    for moves, ending in re.findall(r"\]\n\n(.*?)\s(\S+)\n\n", text, re.S):
        columns = " ".join(re.findall(r"\d+\.+ (\d)", moves))
        talk = (
            f"ugi\nsetoption name UCI_Variant value connect4\nposition startpos moves {columns}\n"
        )
        answer = run(stdin=talk + "query result\n").stdout.split()[-1]
        assert answer == {"1-0": "p1win", "0-1": "p2win", "1/2-1/2": "draw"}[ending]


def test_a_crashing_engine_loses_and_play_goes_on():
    answers = "uci) echo uciok;; isready) echo readyok;; go) exit"
    crash = f"while read w r; do case $w in {answers}; esac; done"
    event = players(f"name=bad,engine=sh,arg=-c,arg={crash}", "nodes=20", "nodes=30")
    result = report(*event, "--max-plies=10", *CPU)
    last = result["players"][-1]
    assert (result["games"], last["name"], last["forfeits"], last["elo"]) == (6, "bad", 4, None)


def test_pondering_engines_in_their_own_folders_give_a_full_pgn():
    event = players("cmd=./engine,dir=a,ponder,tc=40/1:30+1", "cmd=engine,dir=b,st=60,depth=4")
    report(*event, "--random-plies=0", "--pgn=pgn", "--event=Cup")
    heard = Path("a/heard.txt").read_text()
    assert "setoption name Ponder value true" in heard
    assert "go wtime 90000 winc 1000 btime 90000 binc 1000 movestogo 40\n" in heard
    assert re.search(r"moves g1f3 g8f6\nisready\ngo ponder wtime 9\d+ .* 39\nponderhit\n", heard)
    assert re.search(r"go ponder .*\nstop\nposition", heard)
    assert "go movetime 60000 depth 4\n" in Path("b/heard.txt").read_text()
    game = games_in("pgn")[0]
    tags = {
        "Event": "Cup",
        "White": "Script <1>",
        "Black": "Script <1> #2",
        "WhiteTimeControl": "40/90+1",
        "BlackTimeControl": "60/move",
        "PlyCount": str(game.end().ply()),
        "Termination": "normal",
    }
    assert {name: game.headers[name] for name in tags} == tags
    assert game.next().comments[0].startswith("+0.12/7 ") and 31 < game.next().clock() <= 91
    assert game.end().comments[0].endswith(", Draw by 3-fold repetition")


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2][0] != "Z"
    except (FileNotFoundError, ProcessLookupError):
        return False


@pytest.mark.parametrize("ending", [None, signal.SIGTERM, signal.SIGKILL])
def test_a_hung_engine_behind_a_launcher_is_ended(ending):
    launcher = "engine=sh,arg=-c,arg=a/engine hang; true"
    event = players(f"{launcher},tc={600 if ending else 1}", "nodes=1")
    with subprocess.Popen([BINARY, *event], stdout=subprocess.DEVNULL) as process:
        wait_for(lambda: Path("pids").exists() and Path("pids").read_text())
        if ending:
            process.send_signal(ending)
    deadline = time.monotonic() + 30
    while any(map(is_running, Path("pids").read_text().split())):
        assert time.monotonic() < deadline
        time.sleep(0.01)


@pytest.mark.parametrize("changed", ["a/engine", "a/net", "a/book"])
def test_a_changed_program_or_net_is_not_resumed(changed):
    for name in ("a/net", "a/book"):
        Path(name).write_text("old")
    event = players("cmd=./engine,dir=a,option.Net=net,arg=--book=book", "cmd=b/engine")
    event += ["--random-plies=0", "--max-plies=2", "--state=state"]
    assert "takes 1 to 9" in run(*event, "--each=option.Hash=10").stderr
    assert report(*event) == report(*event) | {"seconds": pytest.approx(0, abs=PATIENCE)}
    state = Path("state").read_bytes()
    with open(changed, "a") as file:
        file.write("\n")
    done = run(*event, "--games=4")
    assert (done.returncode, "has changed" in done.stderr) == (2, True)
    assert Path("state").read_bytes() == state


def test_a_full_disk_and_a_resume_leave_each_game_once():
    match = [BINARY, "match", "--games=20", "--nodes=20", "--pgn=pgn", "--state=state", *CPU]
    Path("pgn").write_text('[Event "earlier"]\n\n1. e4 *')
    full = subprocess.run(
        match, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (9000, 9000))
    )
    assert full.returncode == 2
    assert report(*match[1:])["games"] == 20
    assert len({game.headers["Round"] for game in games_in("pgn")}) == len(games_in("pgn")) == 21


def test_syzygy_tables_end_games_and_serve_the_players_too():
    require_tables()
    Path("book").write_text("8/8/3k4/3r4/3R4/2K5/4P3/8 w - -\n8/8/3k4/3r4/3R4/8/K3P3/8 b - -\n")
    flags = ["--syzygy", TABLES, f"--each=option.SyzygyPath={TABLES}", "--nodes=300", *CPU]
    report(
        "match", *map(os.fspath, flags), "--book=book", "--games=8", "--pgn=pgn", "--win-plies=0"
    )
    solved = [game for game in games_in("pgn") if "SyzygyTB" in game.end().comments[0]]
    assert solved
    with chess.syzygy.open_tablebase(TABLES) as tables:
        for game in solved:
            board = game.end().board()
            for_white = sign(tables.probe_wdl(board)) * (1 if board.turn else -1)
            assert game.headers["Result"] == ["1/2-1/2", "1-0", "0-1"][for_white]
