"""`analyze` for real work: annotated PGN, several lines, tables, resuming and memory."""

import io
import random
import subprocess
import time

import chess
import chess.engine
import chess.pgn
import chess.syzygy
import pytest
from engine_process import PATIENCE, REFERENCE
from syzygy_tables import TABLES, random_position, require_tables, sign
from test_analyze import ANALYZE, MATE_IN_ONE, analyze, random_games

ANNOTATED = """; from a file's head
[White "Zoë \\"Z\\""]
[Result "1-0"]
[Variant "Standard"]

{Before – all} 1. e4 e5!? $14 {two
lines} (1... c5 {Sicilian} 2. ♘f3± {so — ½} (2. c3 d5) 2... d6) 2. Qh5 ; to the end}
Nc6 [%clk 0:01:00] 3. Bc4 Nf6 4. Qxf7#
"""


def annotate(data, *flags, charset="utf-8"):
    data = data.encode() if isinstance(data, str) else data
    command = [*ANALYZE, "-", "--format", "pgn", *flags]
    done = subprocess.run(command, input=data, capture_output=True, timeout=PATIENCE)
    return done.returncode, done.stdout.decode(charset), done.stderr.decode(errors="replace")


def games_in(text):
    stream = io.StringIO(text, newline=None)
    games = list(iter(lambda: chess.pgn.read_game(stream), None))
    assert [error for game in games for error in game.errors] == []
    return games


def words(comments):
    return " ".join(comments).split()


def assert_keeps(original, annotated):
    pairs = [(original, annotated)]
    while pairs:
        old, new = pairs.pop()
        assert old.move == new.move
        assert old.nags <= new.nags
        assert not old.parent or words(old.starting_comments) == words(new.starting_comments)
        kept = words(old.comments)
        assert not kept or words(new.comments)[-len(kept) :] == kept
        assert len(old.variations) <= len(new.variations)
        pairs += zip(old.variations, new.variations, strict=False)


def test_a_game_keeps_its_notes_and_gains_evaluations_marks_and_lines():
    status, text, _ = annotate(ANNOTATED, "--depth", "4")
    [game] = games_in(text)
    assert (status, text.splitlines()[0]) == (0, "; from a file's head")
    assert text.splitlines()[1:4] == ANNOTATED.splitlines()[1:4]
    assert game.headers["Annotator"].startswith("Foxhound")
    assert text.endswith("1-0\n\n")
    assert game.comments == ["Before – all"]

    _, e5, qh5, nc6, _, nf6, mate = game.mainline()
    assert (e5.nags, e5.comments[1:]) == ({5, 14}, ["two\nlines"])
    assert (qh5.comments[1:], nc6.clock()) == (["to the end)"], 60)
    sicilian = e5.parent.variations[1]
    nf3, c3 = sicilian.variations
    assert (sicilian.comments, nf3.nags, nf3.comments) == (["Sicilian"], {16}, ["so — ½"])
    assert (nf3.next().san(), c3.next().san()) == ("d6", "d5")

    assert (nf6.nags, nf6.eval().white()) == ({chess.pgn.NAG_BLUNDER}, chess.engine.Mate(1))
    assert not nf6.parent.variations[1].eval().is_mate()
    assert (mate.nags, mate.comments, len(mate.parent.variations)) == (set(), [], 1)


def test_the_json_lines_follow_each_move():
    source = "".join(random_games(1, chess960=True))
    _, records, _ = analyze(source, "--nodes", "60", "--lines", "2")
    _, text, _ = annotate(source, "--nodes", "60", "--lines", "2")
    nodes = [node for game in games_in(text) for node in game.mainline()]
    for node, record in zip(nodes, records, strict=True):
        rivals = [line["pv"] for line in record["lines"] if line["pv"][0] != node.uci()]
        written = [
            [v.uci(), *(m.uci() for m in v.mainline_moves())] for v in node.parent.variations[1:]
        ]
        if node.nags:
            best, *written = written
            rivals = [rival for rival in rivals if rival[0] != best[0]]
        assert written == rivals
    assert {2, 4, 6} <= {nag for node in nodes for nag in node.nags}


@pytest.mark.parametrize("charset", ["utf-8", "cp1252"])
def test_the_reference_games_read_back_with_all_that_they_had(charset):
    data = (REFERENCE / "games.pgn").read_text().encode(charset, errors="replace")
    status, text, _ = annotate(data, "--search", "static", charset=charset)
    assert status == 0
    kept = data.decode(charset).replace("[%eval -0.6]", "")  # A new evaluation takes its place.
    for original, annotated in zip(games_in(kept), games_in(text), strict=True):
        tags = {(name, value) for name, value in original.headers.items() if value != "?"}
        assert tags <= set(annotated.headers.items())
        assert_keeps(original, annotated)


def test_what_cannot_be_played_stays_as_a_comment():
    source = "1. e4 (1. d4 Ke3 {odd} (1... d5)) (Qh9) e5 *\n\n1. c4 Ke2 {why} 2. Nc3 *\n{last}"
    status, text, message = annotate(source, "--depth", "1")
    first, second = games_in(text)
    assert status == 1
    assert "variation on line 1" in message
    assert "line 3: 'Ke2'" in message
    assert [move.uci() for move in first.mainline_moves()] == ["e2e4", "e7e5"]
    assert first.variations[1].comments == ["Unread: Ke3 odd ( d5 )"]
    assert "Qh9" in first.next().comments[-1]
    assert second.next().comments[1] == "Unread: Ke2 why Nc3"
    assert text.endswith(";last\n")
    status, text, message = annotate(MATE_IN_ONE, "--depth", "1")
    assert (status, text) == (2, "")
    assert "only PGN" in message


@pytest.mark.parametrize("limit", [("--depth", "1"), ("--depth", "5"), ("--nodes", "300")])
def test_several_lines_are_legal_distinct_and_in_order(limit):
    two_mates = "7k/8/6K1/8/8/8/8/RR6 w - - 0 1"
    fens = [two_mates, chess.STARTING_FEN, "7k/8/8/8/8/8/r7/7K w - - 0 1", "k7/2Q5/8/8/8/8/8/K7 b"]
    status, records, _ = analyze("\n".join(fens), *limit, "--lines", "4", "--threads", "3")
    assert (status, [len(record["lines"]) for record in records]) == (0, [4, 4, 1, 0])
    assert analyze("\n".join(fens), *limit, "--lines", "4", "--threads", "1")[1] == records
    mates = records[0]["lines"][:2]
    assert sorted((line["pv"], line["score"]) for line in mates) == [
        (["a1a8"], {"mate": 1}),
        (["b1b8"], {"mate": 1}),
    ]
    scores = [line["score"]["cp"] for line in records[1]["lines"]]
    assert scores == sorted(scores, reverse=True)
    for record in records[:3]:
        assert record["lines"][0].items() <= record.items()
        assert len({line["pv"][0] for line in record["lines"]}) == len(record["lines"])
        for line in record["lines"]:
            chess.Board(record["position"]).variation_san(map(chess.Move.from_uci, line["pv"]))


def test_tables_give_the_move_and_score_of_an_endgame():
    require_tables()
    dice = random.Random(1)
    boards = [random_position(dice, file.stem) for file in sorted(TABLES.glob("*.rtbw")) * 20]
    fens = "\n".join(board.fen() for board in boards)
    status, records, _ = analyze(fens, "--depth", "2", "--syzygy", TABLES)
    assert status == 0
    with chess.syzygy.open_tablebase(str(TABLES)) as reference:
        for board, record in zip(boards, records, strict=True):
            value = sign(reference.probe_wdl(board))
            assert record["score"].get("cp", 25_000 * value) == 25_000 * value
            board.push_uci(record["bestmove"])
            assert sign(reference.probe_wdl(board)) == -value


@pytest.mark.parametrize("name", ["out.jsonl", "out.csv", "out.pgn"])
def test_a_killed_run_resumes_to_the_same_bytes(tmp_path, name):
    games = ["1. e4 Ke2 *\n\n", *random_games(4, chess960=False)]
    output, state = tmp_path / name, tmp_path / f"{name}.state"
    command = [*ANALYZE, "-", "--nodes", "10", "--output", output]

    def run_on(games, *flags):
        text = "".join(games)
        done = subprocess.run([*command, *flags], input=text, capture_output=True, text=True)
        return done.returncode, done.stderr

    assert run_on(games)[0] == 1
    expected = output.read_bytes()
    output.unlink()
    state.unlink()

    with subprocess.Popen(command, stdin=subprocess.PIPE, text=True) as process:
        for game in games[:3]:
            process.stdin.write(game)
            process.stdin.flush()
            time.sleep(0.25)
        deadline = time.monotonic() + PATIENCE
        while not (state.exists() and output.stat().st_size) and time.monotonic() < deadline:
            time.sleep(0.05)
        assert "in use" in run_on(games)[1]
        process.kill()
    stopped = output.read_bytes()
    output.write_bytes(stopped + b"mine" * 100_000)
    assert "has changed" in run_on(games)[1]
    output.write_bytes(stopped)
    assert run_on(games)[0] == 1
    assert output.read_bytes() == expected
    status, message = run_on(games)
    assert (status, "is finished" in message) == (1, True)

    for arguments, cause in [((games[::-1],), "another input"), ((games, "--lines", "2"), "lines")]:
        status, message = run_on(*arguments)
        assert (status, cause in message, output.read_bytes()) == (2, True, expected)
    output.write_bytes(expected + b"mine")
    assert "has changed" in run_on(games)[1]
    state.unlink()
    assert "no state" in run_on(games)[1]
    assert output.read_bytes() == expected + b"mine"


@pytest.mark.parametrize(
    ("name", "before", "after"),
    [
        ("out.pgn", "1. e4 {old} e5 *", "1. e4 {new} e5 *"),
        ("out.pgn", '[White "A"]\n1. e4 *', '[White "B"]\n1. e4 *'),
        ("out.json", "1. e4 e5 *", "1. e4 c5 *"),
        ("out.csv", f'{MATE_IN_ONE} id "a";', f'{MATE_IN_ONE} id "b";'),
    ],
)
def test_a_change_to_anything_that_the_output_shows_is_refused(tmp_path, name, before, after):
    flags = ["--nodes", "9", "--output", tmp_path / name]
    assert analyze(before, *flags)[0] == 0
    written = (tmp_path / name).read_bytes()
    status, _, message = analyze(after, *flags)
    assert (status, "another input" in message) == (2, True)
    assert (tmp_path / name).read_bytes() == written


def test_memory_does_not_grow_with_the_games():
    game = b"1. e4 {" + b"long " * 100_000 + b"} e5 *\n\n"
    command = [*ANALYZE, "-", "--format", "pgn", "--search", "static", "--threads", "1"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL) as process:
        for _ in range(400):
            process.stdin.write(game)
        with open(f"/proc/{process.pid}/status") as status:
            peak_kib = next(int(line.split()[1]) for line in status if line.startswith("VmHWM"))
    assert process.returncode == 0
    assert peak_kib < 150 * 1024
