"""`foxhound review`, on games whose mistakes any search can see."""

import csv
import io
import json
import subprocess
import sys
from html.parser import HTMLParser

import chess
import chess.pgn
import pytest
from engine_process import BINARY, PATIENCE, ROOT, run
from server_process import wait_for
from test_analyze import random_games
from test_annotation import games_in

QUICK = ["--device", "cpu", "--nodes", "1000"]
SCHOLAR = '[White "Ann"]\n[Black "Bob"]\n\n1. e4 e5 2. Qh5 Nc6 3. Bc4 Nf6 4. Qxf7# 1-0\n\n'
# White stays far ahead, so only the mate that it misses can earn a mark.
DAWDLER = '[White "Bob"]\n[Black "Ann"]\n[FEN "7k/8/6K1/8/8/8/8/1R6 w - - 0 1"]\n\n1. Rb7 Kg8 *\n\n'
BAD = '[White "Cy"]\n[Black "Di"]\n\n1. e4 Ke2 *\n\n'


def review(text, *flags):
    return run("review", "-", *QUICK, *flags, stdin=text)


def rows(done):
    return [json.loads(line) for line in done.stdout.splitlines()]


def test_a_blunder_and_a_missed_mate_are_marked_and_counted():
    done = review(SCHOLAR + DAWDLER)
    scholar, dawdler = rows(done)
    assert (done.returncode, scholar["game"], dawdler["game"]) == (0, 1, 2)
    *_, nf6, mate = scholar["moves"]
    assert nf6.items() >= {"ply": 6, "played": "g8f6", "san": "Nf6", "mark": "??"}.items()
    assert (nf6["score"], "cp" in nf6["best_score"], nf6["white_points"]) == ({"mate": -1}, True, 1)
    assert (mate["best"], mate["score"], mate["mark"], mate["loss"]) == (
        "h5f7",
        {"mate": 1},
        None,
        0,
    )
    assert (scholar["black"]["name"], scholar["black"]["blunders"]) == ("Bob", 1)
    assert scholar["black"]["accuracy"] < scholar["white"]["accuracy"] <= 100
    assert scholar["black"]["average_loss"] > 200
    slow, forced = dawdler["moves"]
    assert (slow["mark"], slow["best"], slow["best_score"]) == ("?!", "b1b8", {"mate": 1})
    assert (forced["mark"], dawdler["black"]["accuracy"]) == (None, 100)


def test_a_combination_that_was_played_counts_though_the_search_misses_it():
    legal = "1. e4 e5 2. Nf3 d6 3. Bc4 Bg4 4. Nc3 g6 5. Nxe5 Bxd1 6. Bxf7+ Ke7 7. Nd5# 1-0"
    [game] = rows(run("review", "-", "--device", "cpu", "--depth", "1", stdin=legal))
    *_, greed, check, forced, _ = game["moves"]
    assert (greed["mark"] in ("?", "??"), check["best"], check["mark"]) == (True, "c4f7", None)
    scores = [move["score"] for move in (greed, check, forced)]
    assert scores == [{"mate": -2}, {"mate": 2}, {"mate": -1}]


def first_move(fen, san, *flags):
    text = f'[FEN "{fen} w - - 0 1"]\n\n1. {san} *\n'
    [game] = rows(run("review", "-", "--device", "cpu", *flags, stdin=text))
    return game["moves"][0]


def test_a_quiet_mate_in_four_is_missed_and_a_slightly_slower_mate_is_not():
    missed = first_move("7R/8/8/7P/B3K1k1/8/8/8", "Ke5", "--nodes", "150000")
    assert (missed["mark"], missed["best_score"]) == ("?!", {"mate": 4})
    slower = first_move("7k/8/5K2/8/8/8/8/R7", "Rb1", "--nodes", "5000")
    assert (slower["mark"], slower["best_score"], slower["score"]) == (
        None,
        {"mate": 2},
        {"mate": 3},
    )


def test_a_check_that_only_repeats_the_position_loses_nothing():
    # After Kh8 Nf7+ Kg8, White can still take the queen.
    assert first_move("3q1bk1/5Npp/8/8/2B5/8/5PPP/R5K1", "Nh6+", "--nodes", "5000")["mark"] is None


def test_it_needs_no_limit_and_takes_each_kind():
    for limit in [[], ["--depth", "3"], ["--movetime", "2"]]:
        [game] = rows(run("review", "-", "--device", "cpu", *limit, stdin=DAWDLER))
        assert game["white"]["inaccuracies"] == 1


@pytest.mark.parametrize("chess960", [False, True])
def test_figures_follow_from_the_moves_on_any_number_of_threads(chess960):
    text = next(random_games(1, chess960))
    flags = ["review", "-", "--device", "cpu", "--nodes", "50", "--threads"]
    [game], again = (rows(run(*flags, threads, stdin=text)) for threads in "13")
    assert again == [game]
    nodes = chess.pgn.read_game(io.StringIO(text)).mainline()
    assert [(m["played"], m["san"]) for m in game["moves"]] == [(n.uci(), n.san()) for n in nodes]
    for first, side in enumerate([game["white"], game["black"]]):
        moves = game["moves"][first::2]
        counts = [sum(move["mark"] == mark for move in moves) for mark in ("?!", "?", "??")]
        assert counts == [side["inaccuracies"], side["mistakes"], side["blunders"]]
        loss = sum(move["loss"] for move in moves) / len(moves)
        assert side["accuracy"] == pytest.approx(100 * 2 ** (-loss / 0.14), abs=0.3)
        assert all(move["mark"] is None for move in moves if move["best"] == move["played"])
        assert all(
            (move["mark"] == "??") == (move["loss"] > 0.25) or move["loss"] == 0.25
            for move in moves
        )


def test_a_bad_game_costs_only_itself_and_is_named():
    done = review(SCHOLAR + BAD + DAWDLER)
    first, bad, last = rows(done)
    assert (done.returncode, first, last["game"]) == (1, rows(review(SCHOLAR))[0], 3)
    assert (bad["game"], bad["line"], "Ke2" in bad["error"]) == (2, 9, True)
    assert "game 2, 'Cy - Di'" in done.stderr


def test_reviewing_again_stacks_nothing_and_keeps_the_authors_notes():
    noted = SCHOLAR.replace("Nf6", "Nf6 {[%eval 9.99] why?} (3... g6 {safe})").replace("e5", "e5!")
    source = noted + DAWDLER + SCHOLAR.replace("Nf6", "Nf6!?")
    once = review(source, "--format", "pgn").stdout
    assert review(once, "--format", "pgn").stdout == once
    lines = run(
        "analyze", "-", "--format", "pgn", "--depth", "2", "--lines", "3", stdin=source
    ).stdout
    assert review(lines, "--format", "pgn").stdout == once
    first, _, judged = (list(game.mainline()) for game in games_in(once))
    assert (first[1].nags, first[5].nags, judged[5].nags) == ({1}, {4}, {5})
    ours, authors = first[5].comments
    assert (ours.count("[%eval"), "Blunder." in ours, authors) == (1, True, "why?")
    assert first[4].variations[1].comments == ["safe"]


def test_puzzles_are_epd_with_one_right_move_and_players_get_totals(tmp_path):
    puzzles, players = tmp_path / "puzzles.epd", tmp_path / "players.csv"
    text = (SCHOLAR + DAWDLER).replace('"Ann"', '"=Ann; \\"A\\""')
    assert review(text, "--puzzles", puzzles, "--players", players).returncode == 0
    found = [chess.Board.from_epd(line) for line in puzzles.read_text().splitlines()]
    [(board, operations)] = [each for each in found if each[1]["id"] == "game 1 ply 7"]
    assert [board.san(move) for move in operations["bm"]] == ["Qxf7#"]
    totals = {row["name"]: row for row in csv.DictReader(players.read_text().splitlines())}
    assert totals['\'=Ann; "A"'].items() >= {"games": "2", "points": "1.0", "moves": "5"}.items()
    assert totals["Bob"].items() >= {"games": "2", "points": "0.0", "blunders": "1"}.items()


class Outline(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.elements, self.text = [], ""
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        self.elements.append((tag, dict(attrs)))

    def handle_data(self, data):
        self.text += data


def test_the_report_stands_alone_and_keeps_text_as_text(tmp_path):
    hostile = "<script>alert(1)</script><img src=x>&amp;"
    text = SCHOLAR.replace("Ann", hostile).replace("Nc6", "Nc6 {<b onclick=x>so</b>}") + BAD
    assert review(text, "--output", tmp_path / "report.html").returncode == 1
    outline = Outline((tmp_path / "report.html").read_text())
    assert not {"script", "img", "link"} & {tag for tag, _ in outline.elements}
    assert all(part in outline.text for part in [hostile, "<b onclick=x>so</b>", "Nf6??", "Ke2"])
    names = {"#" + attributes["id"] for _, attributes in outline.elements if "id" in attributes}
    links = {attributes["href"] for _, attributes in outline.elements if "href" in attributes}
    assert {"#g1p6", "#queen"} <= links <= names
    assert ("svg", "graph") in [(tag, each.get("class")) for tag, each in outline.elements]


@pytest.mark.parametrize("name", ["out.jsonl", "out.html"])
def test_a_killed_review_resumes_with_its_puzzles_and_totals(tmp_path, name):
    games = [SCHOLAR, DAWDLER, SCHOLAR.replace("Bob", "Eve")]

    def command(folder):
        (tmp_path / folder).mkdir(exist_ok=True)
        files = {"output": name, "puzzles": "puzzles.epd", "players": "players.csv"}
        paths = [f"--{flag}={tmp_path / folder / file}" for flag, file in files.items()]
        return ["review", "-", *QUICK, *paths]

    def contents(folder):
        return [(tmp_path / folder / f).read_bytes() for f in (name, "puzzles.epd", "players.csv")]

    assert run(*command("whole"), stdin="".join(games)).returncode == 0
    with subprocess.Popen([BINARY, *command("cut")], stdin=subprocess.PIPE, text=True) as process:
        process.stdin.write(games[0])
        process.stdin.flush()
        state = tmp_path / "cut" / f"{name}.state"
        wait_for(lambda: state.exists() and "\ngames 1\n" in state.read_text())
        process.kill()
    assert "resuming after 1 game" in run(*command("cut"), stdin="".join(games[:2])).stderr
    assert "resuming after 2 games" in run(*command("cut"), stdin="".join(games)).stderr
    assert contents("cut") == contents("whole")
    again = run(*command("cut"), stdin="".join(games))
    assert ("is finished: 3 games" in again.stderr, "Eve" in again.stderr) == (True, True)
    renamed = run(*command("cut"), stdin="".join(games).replace("Eve", "Fay"))
    assert (renamed.returncode, contents("cut")) == (2, contents("whole"))


def test_the_check_of_the_marks_asks_its_judge_once(tmp_path):
    (games := tmp_path / "games.pgn").write_text(DAWDLER)
    cache = tmp_path / "scores.jsonl"
    tool = [sys.executable, "-m", "tools.bench.check_marks", BINARY, BINARY, games, "--nodes=2000"]
    for _ in range(2):
        done = subprocess.run(
            [*tool, "--cache", cache], cwd=ROOT, capture_output=True, text=True, timeout=PATIENCE
        )
        assert "missed mates that are marked: 1 of 1" in done.stdout
        assert len(cache.read_text().splitlines()) == 2
