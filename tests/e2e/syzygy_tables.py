"""The reference tables, and positions that they solve."""

import chess
import pytest
from engine_process import REFERENCE, run

TABLES = REFERENCE / "syzygy"


def require_tables():
    if "no Fathom" in run(stdin=f"setoption name SyzygyPath value {TABLES}\n").stdout:
        pytest.skip("this build has no Fathom")


def random_position(dice, name):
    """A legal, unfinished position with the men of a name such as KRvKP, for either colour."""
    white, black = dice.sample(name.split("v"), 2)
    while True:
        board = chess.Board.empty()
        board.turn = dice.choice(chess.COLORS)
        men = white + black.lower()
        for letter, square in zip(men, dice.sample(chess.SQUARES, len(men)), strict=True):
            board.set_piece_at(square, chess.Piece.from_symbol(letter))
        if board.is_valid() and any(board.legal_moves):
            return board


def sign(number):
    return (number > 0) - (number < 0)
