"""`foxhound solve` on published positions, and perfect play over the protocol."""

import json
import random
import subprocess
import sys

import pytest
from engine_process import BINARY, PATIENCE, REFERENCE, ROOT, field
from test_perft import script


def solve(game, text, *flags):
    command = [BINARY, "solve", "--game", game, "--device", "cpu", *flags]
    done = subprocess.run(command, input=text.encode(), capture_output=True, timeout=PATIENCE)
    return done.returncode, [json.loads(line) for line in done.stdout.splitlines()], done.stderr


def test_connect_four_scores_are_those_that_pascal_pons_published():
    lines = [
        "2252576253462244111563365343671351441 -1",
        "7422341735647741166133573473242566 1",
        "23163416124767223154467471272416755633 0",
        "5554224333234511764415115 4",
        "52753311433677442422121 8",
        "1233722555341451114725221333 -1",
        "274552224131661 0",
        "5455174361263362 -1",
        "2531276566711153 2",
    ]
    status, rows, _ = solve("connect4", "\n".join(lines), "--threads", "3", "--hash", "16")
    assert (status, [f"{row['position']} {row['score']}" for row in rows]) == (0, lines)
    children = "\n".join(row["position"] + row["bestmove"] for row in rows)
    assert [-row["score"] for row in solve("connect4", children)[1]] == [r["score"] for r in rows]
    assert solve("connect4", "\n".join(lines[::-1]), "--threads", "1")[1] == rows[::-1]


def test_reversi_solves_the_first_ffo_positions():
    text = """--XXXXX--OOOXX-O-OOOXXOX-OXOXOXXOXXXOXXX--XOXOXX-XXXOOO--OOOOO-- X; G8:+18; H1:+12;
-XXXXXX---XOOOO--XOXXOOX-OOOOOOOOOOOXXOOOOOXXOOX--XXOO----XXXXX- X
----OX----OOXX---OOOXX-XOOXXOOOOOXXOXXOOOXXXOOOOOXXXXOXO--OOOOOX X"""
    found = [(row["bestmove"], row["score"]) for row in solve("reversi", text)[1]]
    assert found == [("g8", 18), ("a4", 10), ("d1", 2)]


def test_the_fox_loses_in_44_plies_from_every_start():
    rows = solve("fox-and-hounds", (REFERENCE / "fox-and-hounds.epd").read_text())[1]
    assert [(row["result"], row["plies"]) for row in rows] == [("loss", 44)] * 4


@pytest.mark.parametrize(
    ("game", "position", "measure"),
    [
        ("connect4", "2252576253462244111563365343", "score"),
        ("fox-and-hounds", "startpos", "plies"),
    ],
)
def test_all_moves_get_the_values_of_their_positions(engine, game, position, measure):
    [row] = solve(game, position, "--all-moves")[1]
    engine.ask(f"setoption name UCI_Variant value {game}")

    def state(moves=""):
        answer = engine.ask(f"position fen {row['position']} moves {moves}", "query state")
        return json.loads(answer[-1].removeprefix("response "))

    moves = row["moves"]
    assert sorted(each["move"] for each in moves) == sorted(state()["moves"])
    assert (moves[0]["result"], moves[0][measure]) == (row["result"], row[measure])
    replies = solve(game, "\n".join(state(each["move"])["position"] for each in moves))[1]
    values = [-r["score"] if measure == "score" else r["plies"] + 1 for r in replies]
    assert [each[measure] for each in moves] == values


def test_a_reversi_transcript_needs_no_passes_and_row_1_is_on_top(engine):
    engine.ask("setoption name UCI_Variant value reversi")
    assert engine.ask("d")[3] == "4  - - - O X - - -"
    dice, moves, legal = random.Random(1), [], ["f5"]
    while legal or "pass" not in moves[:-1]:
        moves = [*moves, dice.choice(legal)] if legal else []
        answer = engine.ask(f"position startpos moves {' '.join(moves)}", "query state")
        state = json.loads(answer[-1].removeprefix("response "))
        legal = state["moves"]
    squares = [move for move in moves if move != "pass"]
    numbered = " ".join(f"{number}. {move}" for number, move in enumerate(squares, start=1))
    spellings = ["".join(squares) + " +2", " ".join(moves).upper() + " 33-31", numbered]
    *rows, bad = solve("reversi", "\n".join([*spellings, "f5 d6 z9 c4"]))[1]
    assert [row["position"] for row in rows] == [state["position"]] * 3
    assert bad["error"].startswith("move 3: 'z9'")


def test_fox_and_hounds_says_how_far_the_end_is(engine):
    engine.ask("setoption name UCI_Variant value fox-and-hounds")
    line = engine.search("go depth 1")[-2]
    assert (field(line, "mate"), len(line.split(" pv ")[1].split())) == ("-22", 44)


def test_bad_records_are_named_in_place():
    status, rows, _ = solve("connect4", '\ufeff# set\r\n"112233",x\r\n\r\n48\r\n1212121\r\n;\r\n,1')
    assert status == 1
    assert rows == [
        {"position": "112233", "result": "win", "bestmove": "4", "score": 18},
        {"line": 4, "error": "'8' is not a column from 1 to 7"},
        {"position": "1212121", "result": "loss", "bestmove": None, "score": -18},
        {"line": 7, "error": "the line starts with no position"},
    ]
    assert "7 hounds" in solve("fox-and-hounds", "1h1h1h1h/h1h1h3/8/8/8/8/8/F7 f")[1][0]["error"]


def test_a_game_without_a_solver_is_refused():
    status, rows, errors = solve("chess", "startpos")
    assert (status, rows, b"no solver" in errors) == (2, [], True)


def test_with_its_table_the_engine_plays_the_whole_44_plies_at_depth_1(engine):
    engine.ask("setoption name UCI_Variant value fox-and-hounds")
    moves = []
    while engine.ask("query gameover") == ["response false"]:
        moves.append(field(engine.search("go depth 1")[-1], "bestmove"))
        engine.ask(f"position startpos moves {' '.join(moves)}")
    assert (len(moves), engine.ask("query result")) == (44, ["response p2win"])


@pytest.mark.parametrize(("score", "said"), [(18, "ratio: "), (17, "scores differ")])
def test_the_benchmark_compares_scores_and_times(tmp_path, score, said):
    peer = script(tmp_path / "peer", f"print(input(), {score})")
    (tmp_path / "set").write_text("112233 18\n")
    command = [sys.executable, "-m", "tools.bench.solve_speed", BINARY, peer, tmp_path / "set"]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, timeout=PATIENCE)
    assert said in done.stdout + done.stderr
