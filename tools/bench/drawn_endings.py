"""Counts the drawn endings that an engine with no tablebases takes for an advantage."""

from argparse import ArgumentParser
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from random import Random

import chess
import chess.syzygy

from .command_line import add_options, positive, run
from .uci import Engine

LARGEST_DRAWN_SCORE = 150


def random_draws(tables: chess.syzygy.Tablebase, random: Random) -> Iterator[chess.Board]:
    """Unfinished games with 3 or 4 men, each man's kind, side and square drawn evenly."""
    while True:
        men = [chess.Piece(chess.KING, colour) for colour in chess.COLORS]
        for _ in range(random.randint(1, 2)):
            men.append(chess.Piece(random.randint(chess.PAWN, chess.QUEEN), random.random() < 0.5))
        board = chess.Board(None)
        board.set_piece_map(dict(zip(random.sample(chess.SQUARES, len(men)), men, strict=True)))
        board.turn = random.random() < 0.5
        if board.is_valid() and not board.is_game_over() and tables.probe_wdl(board) == 0:
            yield board


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("engine")
    parser.add_argument("tables", help="a folder with the Syzygy tables for 3 and 4 men")
    parser.add_argument("--count", type=positive, default=1000, help="default 1000")
    parser.add_argument("--nodes", type=positive, default=100_000, help="default 100000")
    add_options(parser, "--option", "for the engine")
    flags = parser.parse_args()
    wrong: Counter[str] = Counter()
    with (
        chess.syzygy.open_tablebase(flags.tables) as tables,
        Engine(flags.engine, flags.option) as engine,
    ):
        for board in islice(random_draws(tables, Random(1)), flags.count):
            search = engine.search(board.fen(), f"nodes {flags.nodes}")
            if abs(search.centipawns()) > LARGEST_DRAWN_SCORE:
                wrong[chess.syzygy.normalize_tablename(chess.syzygy.calc_key(board))] += 1
    for name, count in wrong.most_common():
        print(f"{name}: {count}")
    print(f"{wrong.total()} of {flags.count} draws are scored above {LARGEST_DRAWN_SCORE}")


if __name__ == "__main__":
    run(main)
