"""`foxhound analyze`, with python-chess as the reference reader."""

import csv
import gzip
import io
import json
import queue
import random
import subprocess
import threading

import chess
import chess.pgn
import pytest
from engine_process import BINARY, PATIENCE, REFERENCE, run

ANALYZE = [BINARY, "analyze", "--device", "cpu"]
MATE_IN_ONE = "7k/8/6K1/8/8/8/8/1R6 w - - 0 1"


def analyze(data, *flags):
    """The exit status, the records and standard error."""
    data = data.encode() if isinstance(data, str) else data
    done = subprocess.run(
        [*ANALYZE, "-", *flags], input=data, capture_output=True, timeout=PATIENCE
    )
    records = [json.loads(line) for line in done.stdout.decode("utf-8").splitlines()]
    return done.returncode, records, done.stderr.decode(errors="replace")


def reference_positions(text):
    stream = io.StringIO(text, newline=None)
    while game := chess.pgn.read_game(stream):
        assert game.errors == []
        board = game.board()
        for move in game.mainline_moves():
            yield board.fen()
            board.push(move)


def random_games(count, chess960):
    rng = random.Random(1)
    for _ in range(count):
        board = chess.Board.from_chess960_pos(rng.randrange(960)) if chess960 else chess.Board()
        while board.ply() < 200 and not board.is_game_over():
            board.push(rng.choice(list(board.legal_moves)))
        yield f"{chess.pgn.Game.from_board(board)}\n\n"


@pytest.mark.parametrize("charset", ["utf-8", "utf-8-sig", "utf-16"])
def test_reads_the_reference_games_as_python_chess_does(charset):
    text = (REFERENCE / "games.pgn").read_text()
    status, records, _ = analyze(text.replace("\n", "\r\n").encode(charset), "--search", "static")
    assert (status, [row["position"] for row in records]) == (0, list(reference_positions(text)))


def test_reads_the_reference_positions_as_python_chess_does():
    lines = (REFERENCE / "chess.epd").read_text().splitlines()
    status, records, _ = analyze("\r\n\0".join(lines), "--search", "static")
    assert status == 0
    for line, record in zip(lines, records, strict=True):
        given = chess.Board(line.split(";")[0], chess960=True)
        assert chess.Board(record["position"], chess960=True) == given


@pytest.mark.parametrize("chess960", [False, True])
def test_reads_random_games_and_gives_legal_lines(chess960):
    text = "".join(random_games(10, chess960))
    status, records, _ = analyze(gzip.compress(text.encode()), "--nodes", "100")
    assert status == 0
    assert [record["position"] for record in records] == list(reference_positions(text))
    for record in records:
        board = chess.Board(record["position"], chess960=chess960)
        assert record["bestmove"] == record["pv"][0]
        for move in record["pv"]:
            assert board.push_uci(move).uci() == move


def test_rows_name_their_game_and_move_in_json_and_csv():
    text = "1. e4 Ke2 *\n\n" + "".join(random_games(2, chess960=True))
    _, (first, bad, *records), _ = analyze(text, "--nodes", "9")
    assert (first["game"], first["ply"], first["played"], bad["game"]) == (1, 1, "e2e4", 1)
    stream = io.StringIO(text[text.index("[") :])
    games = enumerate(iter(lambda: chess.pgn.read_game(stream), None), start=2)
    played = [(number, node.ply(), node.uci()) for number, g in games for node in g.mainline()]
    assert [(row["game"], row["ply"], row["played"]) for row in records] == played

    table = run("analyze", "-", "--nodes=9", "--device=cpu", "--format=csv", stdin=text).stdout
    for row, record in zip(csv.DictReader(io.StringIO(table)), [first, bad, *records], strict=True):
        flat = {**record, **record.get("score", {}), "pv": " ".join(record.get("pv", []))}
        assert row == {name: str(flat.get(name, "")) for name in row}


def test_an_id_is_kept_and_is_no_formula():
    text = f'{MATE_IN_ONE} id "=1+1, é";\n{MATE_IN_ONE} id "-7";\n'
    assert [row["id"] for row in analyze(text, "--movetime", "1")[1]] == ["=1+1, é", "-7"]
    table = run("analyze", "-", "--depth=2", "--lines=2", "--format=csv", stdin=text).stdout
    rows = [(row["id"], row["rank"]) for row in csv.DictReader(io.StringIO(table))]
    assert rows == [("'=1+1, é", "1"), ("'=1+1, é", "2"), ("-7", "1"), ("-7", "2")]


def test_reports_mates_and_finished_games():
    lines = [MATE_IN_ONE, "R5k1/5ppp/8/8/8/8/8/6K1 b - - 1 1", "k7/2Q5/8/8/8/8/8/K7 b - - 0 1"]
    status, records, summary = analyze("\n".join(lines), "--depth", "3")
    assert status == 0
    assert [(r["position"], r["bestmove"], r["score"], r["pv"]) for r in records] == [
        (lines[0], "b1b8", {"mate": 1}, ["b1b8"]),
        (lines[1], None, {"mate": 0}, []),
        (lines[2], None, {"cp": 0}, []),
    ]
    assert f"3 positions, {sum(record['nodes'] for record in records)} nodes" in summary


def test_a_lost_side_takes_the_repetition_that_its_game_offers():
    fen = "6k1/8/8/8/8/8/Q7/K7 b - - 0 1"
    shuffle = "g8h8 a1b1 h8h7 b1a1 h7h8 a1b1 h8h7 b1a1"
    _, (repeating,), _ = analyze(f"{fen} moves {shuffle}", "--depth", "3")
    _, (fresh,), _ = analyze(repeating["position"], "--depth", "3")
    assert (repeating["bestmove"], repeating["score"]) == ("h7h8", {"cp": 0})
    assert fresh["score"]["cp"] < -200


def test_minimax_enters_every_position_and_width_narrows_the_search():
    def nodes(*flags):
        return analyze(chess.STARTING_FEN, *flags)[1][0]["nodes"]

    assert nodes("--search", "minimax", "--depth", "3") == 1 + 20 + 400 + 8902
    assert nodes("--depth", "4", "--width", "1") < nodes("--depth", "4")


def test_bad_records_are_reported_in_place_as_valid_json():
    data = f"{MATE_IN_ONE}\n\n".encode() + b'caf\xe9"\\\x01\n' + MATE_IN_ONE.encode()
    status, (first, bad, last), _ = analyze(data, "--nodes", "50")
    assert (status, first, bad["line"]) == (1, last, 3)
    assert 'café"\\' in bad["error"]


def test_a_cut_archive_keeps_the_results_before_the_cut():
    archive = gzip.compress(f"{MATE_IN_ONE}\n".encode() * 3)
    status, records, message = analyze(archive[:-4], "--nodes", "50")
    assert (status, len(records)) == (2, 3)
    assert "cut short" in message


@pytest.mark.parametrize(
    ("flags", "named"),
    [
        ([], "--nodes"),
        (["--depth", "61"], "--depth"),
        (["--search", "minimax", "--nodes", "9"], "--depth"),
        (["--search", "static", "--width", "2"], "--width"),
    ],
)
def test_refuses_unusable_limits(flags, named):
    status, records, message = analyze("", *flags)
    assert (status, records) == (2, [])
    assert named in message


def test_answers_each_line_while_the_pipe_stays_open():
    command = [*ANALYZE, "-", "--nodes", "50"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        answers = queue.Queue()
        threading.Thread(target=lambda: [*map(answers.put, process.stdout)], daemon=True).start()
        try:
            for text in (f"{MATE_IN_ONE}\r", f'[FEN "{MATE_IN_ONE}"]\n1. Rb8# 1-0\n'):
                process.stdin.write(text.encode())
                process.stdin.flush()
                assert json.loads(answers.get(timeout=PATIENCE))["bestmove"] == "b1b8"
        finally:
            process.stdin.close()
        assert process.wait(timeout=PATIENCE) == 0


def test_an_error_ends_the_run_while_the_pipe_stays_open(tmp_path):
    command = [*ANALYZE, "-", "--nodes", "50", "--eval-file", tmp_path / "absent"]
    with subprocess.Popen(command, stdin=subprocess.PIPE) as process:
        assert process.wait(timeout=PATIENCE) == 2


def test_a_node_limit_holds_on_a_board_full_of_captures():
    fen = "rk6/pp1qQqQq/QqQqQqQq/qQqQqQqQ/QqQqQqQq/qQqQqQqQ/QqQqQ1PP/6RK w - - 0 1"
    _, [found], _ = analyze(fen, "--nodes", "1", "--eval-file", "none")
    assert found["nodes"] == 65_536
    assert chess.Move.from_uci(found["bestmove"]) in chess.Board(fen).legal_moves
