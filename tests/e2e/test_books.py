"""Polyglot books, against python-chess."""

import bz2
import gzip
import json
import random
import struct
from collections import Counter

import chess
import chess.pgn
import chess.polyglot
import pytest
from engine_process import checked_best_move, field, notes, run

CASTLING = "r3k2r/pp4pp/8/8/8/8/PP4PP/R3K2R w KQkq - 0 1"
# After c7c5 the pawn on b5 is pinned, yet the format counts the en passant square.
BEFORE_PINNED_PASS = "4k3/2p5/8/KP5r/8/8/8/8 b - - 0 1"


def write_book(path, board, weights):
    entries = b""
    for text, weight in weights.items():
        move = chess.parse_square(text[:2]) << 6 | chess.parse_square(text[2:4])
        move |= " nbrq".index(text[4:]) << 12
        entries += struct.pack(">QHHI", chess.polyglot.zobrist_hash(board), move, weight, 0)
    path.write_bytes(entries)
    return path


def make(book, pgn, *flags):
    return run("book", "make", "-", "--output", str(book), *flags, stdin=pgn)


def probe(book, position="startpos"):
    done = run("book", "probe", str(book), "--position", position, "--json")
    assert done.returncode == 0, done.stderr
    return {row["move"]: row["weight"] for row in map(json.loads, done.stdout.splitlines())}


def use_book(engine, book):
    return engine.ask("setoption name OwnBook value true", f"setoption name BookFile value {book}")


def random_game(chance, board):
    """Rich in castling, double steps, en passant and promotions."""
    while board.ply() < 120 and not board.is_game_over():
        moves = list(board.legal_moves)
        special = [m for m in moves if board.is_castling(m) or board.is_en_passant(m)]
        board.push(chance.choice(special if special and chance.random() < 0.5 else moves))
    game = chess.pgn.Game.from_board(board)
    game.headers["Result"] = chance.choice(["1-0", "0-1", "1/2-1/2", "*"])
    return game


def test_python_chess_finds_every_move_and_weight_of_a_made_book(tmp_path):
    chance = random.Random(1)
    starts = [chess.Board() for _ in range(25)] + [chess.Board(CASTLING) for _ in range(5)]
    starts += [chess.Board.from_chess960_pos(chance.randrange(960)) for _ in range(10)]
    starts += [chess.Board(BEFORE_PINNED_PASS) for _ in range(3)]
    for board in starts[-3:]:
        board.push_uci("c7c5")
    games = [random_game(chance, board) for board in starts]
    book = tmp_path / "book.bin"
    done = make(book, "\n\n".join(map(str, games)), "--max-plies", "200", "--json")
    assert done.returncode == 0, done.stderr

    expected = Counter()
    found = {}
    with chess.polyglot.open_reader(book) as reader:
        for game in games:
            board, seen = game.board(), {}
            points = {"1-0": (0, 2), "0-1": (2, 0)}.get(game.headers["Result"], (1, 1))
            for move in game.mainline_moves():
                key = chess.polyglot.zobrist_hash(board)
                seen[key, move] = points[board.turn]
                found |= {(key, entry.move): entry.weight for entry in reader.find_all(board)}
                board.push(move)
            expected.update(seen)
        assert found == +expected
        assert len(reader) == len(found) == json.loads(done.stdout)["entries"]
    assert probe(book, f"{BEFORE_PINNED_PASS} moves c7c5")


def test_the_flags_choose_the_moves_and_a_bad_game_is_skipped(tmp_path):
    book = tmp_path / "book.bin"
    pgn = "1. e4 e5 2. Nf3 1-0\n\n1. e4 c5 1/2-1/2\n\n1. d4 d5 0-1\n\n1. c4 Ke2 1-0\n"
    done = make(book, pgn)
    assert done.returncode == 1
    assert "line 7" in done.stderr
    assert (probe(book), probe(book, "1. e4")) == ({"e2e4": 3}, {"c7c5": 1})
    assert run("book", "probe", str(book), "--position", "1. e4 e5").stdout == "g1f3 Nf3 2\n"
    make(book, pgn, "--side", "black")
    assert (probe(book), probe(book, "startpos moves d2d4")) == ({}, {"d7d5": 2})
    for flags in [("--min-games", "2"), ("--max-plies", "1")]:
        make(book, pgn, *flags)
        assert book.stat().st_size == 16


def test_weights_beyond_16_bits_keep_their_proportions(tmp_path):
    book = tmp_path / "book.bin"
    make(book, "1. e4 1-0\n" * 40000 + "1. d4 1-0\n" * 8000 + "1. a3 *\n")
    assert probe(book) == {"e2e4": 65535, "d2d4": 13107, "a2a3": 1}


def test_make_loses_no_file(tmp_path):
    games = tmp_path / "games.pgn"
    games.write_text('[Event "precious"]\n\n1. e4 *\n')
    assert make(games, "1. d4 *").returncode == 2
    assert "precious" in games.read_text()
    book = write_book(tmp_path / "book.bin", chess.Board(), {"e2e4": 1})
    assert make(book, "no games here").returncode == 2
    assert probe(book) == {"e2e4": 1}


def test_probe_reads_a_book_with_a_trailing_byte(tmp_path):
    book = write_book(tmp_path / "book.bin", chess.Board(), {"e2e4": 3, "g1f3": 2})
    book.write_bytes(book.read_bytes() + b"\n")
    (tmp_path / "book.bin.gz").write_bytes(gzip.compress(book.read_bytes()))
    assert probe(book) == probe(tmp_path / "book.bin.gz") == {"e2e4": 3, "g1f3": 2}
    (tmp_path / "book.bin.bz2").write_bytes(bz2.compress(book.read_bytes()))
    assert probe(tmp_path / "book.bin.bz2") == probe(book)


def test_probe_reads_an_underpromotion(tmp_path):
    board = chess.Board("4k3/8/8/8/8/8/4Kp2/6N1 b - - 0 1")
    book = write_book(tmp_path / "book.bin", board, {"f2g1n": 1})
    with chess.polyglot.open_reader(book) as reader:
        assert probe(book, board.fen()) == {reader.find(board).move.uci(): 1} == {"f2g1n": 1}


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "no entry"),
        (bytes(2 << 20), "keys are zero"),
        (random.Random(1).randbytes(1000), "out of order"),
    ],
    ids=["empty", "zeros", "noise"],
)
def test_what_is_no_book_is_refused_with_the_cause(tmp_path, content, cause):
    (tmp_path / "book.bin").write_bytes(content)
    done = run("book", "probe", str(tmp_path / "book.bin"))
    assert done.returncode == 2
    assert cause in done.stderr


def test_the_engine_draws_among_the_legal_moves_with_weight(engine, tmp_path):
    weights = {"a2a3": 1, "h2h3": 1, "b2b3": 0, "e2e5": 900, "e7e5": 900, "a1a1": 900}
    assert use_book(engine, write_book(tmp_path / "my  book.bin", chess.Board(), weights)) == []
    played = {checked_best_move(engine.search("go depth 1"), chess.Board()) for _ in range(40)}
    assert played == {"a2a3", "h2h3"}
    assert (
        field(engine.search("go movetime 999999 searchmoves h2h3 e2e4")[-1], "bestmove") == "h2h3"
    )

    for path in ["-", "/dev/stdin", tmp_path, tmp_path / "absent.bin"]:
        assert "BookFile keeps its old value" in notes(use_book(engine, path))
    assert "book move" in notes(engine.search("go depth 1"))
    assert not notes(engine.search("go infinite", "stop"))
    for setting in ["OwnBook value false", "MultiPV value 2", "UCI_Variant value fox-and-hounds"]:
        engine.ask("setoption name OwnBook value true", "setoption name MultiPV value 1")
        engine.ask(f"setoption name {setting}")
        assert not notes(engine.search("go depth 1"))


def test_the_book_does_not_lead_into_a_repetition(engine, tmp_path):
    board = chess.Board()
    moves = ["g1f3", "g8f6", "f3g1", "f6g8", "g1f3", "g8f6", "f3g1"]
    for move in moves:
        board.push_uci(move)
    use_book(engine, write_book(tmp_path / "book.bin", board, {"f6g8": 1}))
    for plies, note in [(3, "info string book move f6g8"), (7, "")]:
        lines = engine.search("position startpos moves " + " ".join(moves[:plies]), "go depth 2")
        assert notes(lines) == note


@pytest.mark.parametrize(("chess960", "move"), [("false", "e1g1"), ("true", "e1h1")])
def test_book_castling_is_written_in_the_style_in_use(engine, tmp_path, chess960, move):
    use_book(engine, write_book(tmp_path / "book.bin", chess.Board(CASTLING), {"e1h1": 1}))
    engine.ask(f"setoption name UCI_Chess960 value {chess960}", f"position fen {CASTLING}")
    assert field(engine.search("go depth 4")[-1], "bestmove") == move


@pytest.mark.parametrize("is_text", [False, True])
def test_a_book_without_a_move_leads_to_a_search(engine, tmp_path, is_text):
    book = write_book(tmp_path / "book.bin", chess.Board(), {"a2a4": 0, "h2h4": 0})
    if is_text:
        book.write_text("These are notes, and no opening book.")
    assert len(use_book(engine, book)) == is_text
    lines = engine.search("go depth 8")
    assert not notes(lines)
    assert field(lines[-2], "depth") == "8"
    checked_best_move(lines, chess.Board())
