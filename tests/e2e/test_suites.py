"""`foxhound analyze --suite`, with python-chess as the reference reader of EPD."""

import random

import chess
import pytest
from test_analyze import analyze

MATE_IN_ONE = "7k/8/6K1/8/8/8/8/1R6 w - -"
MATE_IN_TWO = "7k/8/5K2/8/8/8/8/1R6 w - -"
MATED_IN_ONE = "7k/8/6K1/8/8/8/8/1R6 b - -"


def take_suite(text, *flags):
    status, records, errors = analyze(text, "--suite", "--threads", "1", *flags)
    return status, records[:-1], records[-1] if records else None, errors


@pytest.mark.parametrize(
    ("line", "solved"),
    [
        (f"{MATE_IN_ONE} bm Rb8#;", True),
        (f"{MATE_IN_ONE} 0 1 bm Rb7 b1b8", True),
        (f"{MATE_IN_ONE};bm Rb7, Rb6;", False),
        (f"{MATE_IN_ONE} am Rb8;", False),
        (f'{MATE_IN_ONE} c0 "bm Rb7; is a remark"; am Rb7;', True),
        (f'{MATE_IN_ONE} c0 "Rb7=10, Rb8=4";', False),
        (f"{MATE_IN_TWO} dm 2;", True),
        (f"{MATE_IN_TWO} bm #1;", False),
        (f"{MATE_IN_TWO} bm #-2;", False),
        (f"{MATED_IN_ONE} bm #-1;", True),
    ],
)
def test_each_kind_of_answer(line, solved):
    status, [row], totals, _ = take_suite(line, "--depth", "8")
    assert (status, row["solved"], totals["solved"]) == (0, solved, int(solved))


def test_a_bad_record_is_named_and_the_rest_is_scored():
    answers = ["bm Qh5;", "dm soon;", 'id "nothing";', 'bm Rb8; id "a\\b <c>";']
    text = "".join(f"{MATE_IN_ONE} {answer}\r\n" for answer in answers)
    status, rows, totals, _ = take_suite(text, "--movetime", "5")
    assert status == 1
    assert [row.get("line") for row in rows] == [1, 2, 3, None]
    assert "Qh5" in rows[0]["error"] and "soon" in rows[1]["error"]
    assert rows[3]["id"] == "a\\b <c>"
    assert (totals["positions"], totals["solved"], totals["bad_records"]) == (1, 1, 3)


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ([], "--movetime"),
        (["--depth", "1", "--lines", "2"], "--lines"),
        (["--depth", "1", "--option", "Hash"], "NAME=VALUE"),
        (["--depth", "1", "--option", "Hush=1"], "Hush"),
        (["--depth", "1", "--game", "fox-and-hounds"], "chess"),
    ],
)
def test_an_unusable_call_is_refused(flags, cause):
    status, _, totals, errors = take_suite(f"{MATE_IN_ONE} bm Rb8;", *flags)
    assert (status, totals) == (2, None)
    assert cause in errors


def test_sts_points_are_those_that_python_chess_reads():
    dice, board, lines = random.Random(1), chess.Board(), []
    while board.ply() < 100 and not board.is_game_over():
        moves = sorted(board.legal_moves, key=lambda move: (not board.is_capture(move), str(move)))
        del moves[8:]
        points = " ".join(str(100 - 11 * rank) for rank in range(len(moves)))
        names = " ".join(map(str, moves))
        scores = zip(map(board.san, moves), points.split(), strict=True)
        c0 = ", ".join(f"{san}={score}" for san, score in scores)
        best = board.san(moves[0])
        lines.append(f'{board.epd()} bm {best}; c0 "{c0}"; c8 "{points}"; c9 "{names}";')
        board.push(dice.choice(list(board.legal_moves)))
    status, rows, totals, _ = take_suite("\n".join(lines), "--nodes", "50", "--option", "Hash=1")
    assert status == 0
    for line, row in zip(lines, rows, strict=True):
        operations = chess.Board.from_epd(line)[1]
        points = dict(zip(operations["c9"].split(), operations["c8"].split(), strict=True))
        assert row["points"] == int(points.get(row["bestmove"], 0)), line
        assert row["solved"] == (chess.Move.from_uci(row["bestmove"]) in operations["bm"])
    assert totals["points"] == sum(row["points"] for row in rows) > 0
