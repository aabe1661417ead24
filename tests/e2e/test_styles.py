"""Turochamp, limited strength and the chances of each result."""

import math
import random

import chess
import pytest
from engine_process import checked_best_move, scored

HALF_PAWNS = [None, 2, 6, 7, 10, 20, 0]


def mobility(board, colour, squares):
    targets = squares & ~chess.SquareSet(board.occupied_co[colour])
    return round(10 * math.sqrt(len(targets) + len(targets & board.occupied)))


def castling_value(board, colour, king):
    rooks = chess.SquareSet(board.clean_castling_rights() & board.occupied_co[colour])
    if rooks:
        return 10 + 10 * any(not chess.between(king, rook) & board.occupied for rook in rooks)
    home = 0 if colour == chess.WHITE else 56
    wing = [home + file for file in ([0, 1, 2] if king % 8 < 4 else [6, 7])]
    return 30 * ([square for square in wing if board.color_at(square) == colour] == [king])


def positional_value(board, square, piece):
    colour = piece.color
    defenders = board.attackers(colour, square)
    if piece.piece_type == chess.PAWN:
        steps = square // 8 - 1 if colour == chess.WHITE else 6 - square // 8
        return 2 * steps + 3 * bool(defenders & ~board.pawns)
    if piece.piece_type != chess.KING:
        safety = [0, 10, 15][min(len(defenders), 2)] * (piece.piece_type != chess.QUEEN)
        return mobility(board, colour, board.attacks(square)) + safety
    safe = [to for to in board.attacks(square) if not board.is_attacked_by(not colour, to)]
    as_queen = board.copy()
    as_queen.set_piece_at(square, chess.Piece(chess.QUEEN, colour))
    return (
        mobility(board, colour, chess.SquareSet(safe))
        - mobility(board, colour, as_queen.attacks(square))
        + castling_value(board, colour, square)
        - 5 * board.is_attacked_by(not colour, square)
    )


def turochamp(board):
    """The rules of docs/strength.md."""
    lead = total = positional = 0
    for square, piece in board.piece_map().items():
        sign = 1 if piece.color == board.turn else -1
        lead += sign * HALF_PAWNS[piece.piece_type]
        total += HALF_PAWNS[piece.piece_type]
        positional += sign * positional_value(board, square, piece)
    return int(50 * 204 * lead / (total + 40)) + positional


def evaluation(engine, board):
    return int(engine.ask(f"position fen {board.fen()}", "eval")[-1].split()[1])


def test_turochamp_evaluates_by_turings_rules_until_it_is_switched_off(engine):
    board = chess.Board("r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1")
    usual = evaluation(engine, board)
    engine.ask("setoption name Personality value turochamp")
    moves = random.Random(1)
    for game in [board.copy() for _ in range(4)]:
        while not game.is_game_over() and game.ply() < 120:
            assert evaluation(engine, game) == turochamp(game), game.fen()
            game.push(moves.choice(list(game.legal_moves)))
    checked_best_move(engine.search("position startpos", "go depth 5"), chess.Board())
    engine.ask("setoption name Personality value Foxhound")
    assert evaluation(engine, board) == usual != turochamp(board)


def play_on(engine, board):
    moves = " ".join(move.uci() for move in board.move_stack)
    lines = engine.search(f"position fen {board.root().fen()} moves {moves}", "go movetime 60000")
    board.push_uci(checked_best_move(lines, board))
    return lines


@pytest.mark.parametrize("fen", ["8/8/8/4k3/8/8/8/KQ6 w - - 0 1", "8/8/8/4k3/8/8/8/KR6 w - - 0 1"])
def test_the_weakest_play_can_mate(engine, fen):
    engine.ask("setoption name UCI_Elo value 800")
    board = chess.Board(fen)
    # Only the defender would claim a draw by a move that it has yet to make.
    while not (board.is_game_over(claim_draw=board.turn == chess.BLACK) or board.is_repetition()):
        is_weak = board.turn == chess.WHITE
        engine.send(f"setoption name UCI_LimitStrength value {str(is_weak).lower()}")
        if is_weak:
            play_on(engine, board)
        else:
            lines = engine.search(f"position fen {board.fen()}", "go depth 8")
            board.push_uci(checked_best_move(lines, board))
    assert board.is_checkmate()


def test_weak_play_varies_and_shows_only_the_lines_asked_for(engine):
    engine.ask("setoption name UCI_LimitStrength value true", "setoption name UCI_Elo value 800")
    first_moves = set()
    for _ in range(30):
        board = chess.Board()
        assert len(scored(play_on(engine, board))) == 1
        first_moves.add(board.peek())
    assert len(first_moves) > 2


def chances(engine, fen):
    words = engine.search(f"position fen {fen}", "go depth 6")[-2].split()
    return [int(word) for word in words[words.index("wdl") + 1 :][:3]]


def test_chances_follow_the_score_and_are_shown_on_request(engine):
    assert " wdl " not in engine.search("go depth 2")[-2]
    engine.ask("setoption name UCI_ShowWDL value true")
    level = chances(engine, chess.STARTING_FEN)
    queen_up = chances(engine, chess.STARTING_FEN.replace("q", "1", 1))
    queen_down = chances(engine, chess.STARTING_FEN.replace("Q", "1", 1))
    assert sum(level) == sum(queen_up) == sum(queen_down) == 1000
    assert min(level) > 0
    assert min(queen_up[0], queen_down[2]) > 950
    assert chances(engine, "k7/8/1K6/8/8/8/8/7R w - - 0 1") == [1000, 0, 0]
    assert chances(engine, "k7/2Q5/1K6/8/8/8/8/8 b - - 0 1") == [0, 1000, 0]


def test_a_skill_level_searches_as_its_rating_does(engine):
    def nodes(*settings):
        engine.ask(*(f"setoption name {setting}" for setting in settings), "ucinewgame")
        lines = engine.search("position startpos", "go nodes 30000")
        return int(scored(lines)[-1].split(" nodes ")[1].split()[0])

    assert "UCI_Opponent" not in "".join(
        engine.ask("setoption name UCI_Opponent value GM 2800 human A")
    )
    weak = nodes("Device value cpu", "Skill Level value 2")
    assert weak < nodes("Skill Level value 10") < nodes("Skill Level value 20")
    assert (
        nodes("UCI_LimitStrength value true", "UCI_Elo value 1500", "Skill Level value 9") == weak
    )
