"""Solves the endings of three men, and writes them to syzygy/ in the Syzygy format.

A set of the lone king's squares is a bitboard, and python-chess numbers the positions.
"""

import struct
import zlib
from collections import defaultdict
from itertools import accumulate, product
from pathlib import Path

import chess
import chess.syzygy
from chess import BB_ALL, BB_KING_ATTACKS, BB_SQUARES, BISHOP, KNIGHT, PAWN, QUEEN, ROOK

FOLDER = Path(__file__).parent / "syzygy"
LOSS, DRAW, WIN = 0, 2, 4
IS_MAPPED, COUNTS_PLIES, HAS_WIDE_MAP, IS_CONSTANT = 2, 12, 16, 128
BLOCK_BITS, SPAN_BITS, LONGEST_RUN = 6, 10, 8


def around(squares):
    beside = chess.shift_left(squares) | chess.shift_right(squares)
    return beside | chess.shift_up(beside | squares) | chess.shift_down(beside | squares)


def attacks(piece, man, king):
    board = chess.BaseBoard(None)
    board.set_piece_at(king, chess.Piece(chess.KING, chess.WHITE))
    board.set_piece_at(man, chess.Piece(piece, chess.WHITE))
    return board.attacks_mask(man)


def pawn_wins(king, pawn, lost, promoted):
    """The lone king's squares with which a move of the pawn wins."""
    step = (king, pawn + 8)
    if pawn >= chess.A7:
        return promoted[QUEEN][step] | promoted[ROOK][step]
    can_leap = pawn < chess.A3 and king != pawn + 8
    return lost[step] | (lost[king, pawn + 16] & ~BB_SQUARES[pawn + 8] if can_leap else 0)


def solve(piece, promoted):
    """The plies to a mate or pawn move of each win, and where the lone king loses on its move."""
    plies, lost = {}, defaultdict(int)
    ranks = reversed(chess.BB_RANKS[1:7]) if piece == PAWN else [BB_ALL]
    for rank in ranks if piece not in (BISHOP, KNIGHT) else []:
        places = product(chess.SQUARES, chess.scan_forward(rank))
        hit = {(king, man): attacks(piece, man, king) for king, man in places if king != man}
        won = defaultdict(int)
        for ply in range(1, 100, 2):
            known = len(plies)
            for king, man in hit:
                free = BB_ALL & ~BB_KING_ATTACKS[king] & ~BB_SQUARES[king]
                safe = free & ~hit[king, man]
                is_lost = ~around(safe & ~won[king, man]) & (around(safe) | hit[king, man])
                lost[king, man] = free & ~BB_SQUARES[man] & is_lost
            for king, man in hit:
                moves = [(to, man) for to in chess.scan_forward(BB_KING_ATTACKS[king])]
                if piece != PAWN:
                    moves += [(king, to) for to in chess.scan_forward(hit[king, man])]
                wins = pawn_wins(king, man, lost, promoted) if piece == PAWN else 0
                for move in moves:
                    wins |= lost[move]
                wins &= ~(BB_KING_ATTACKS[king] | BB_SQUARES[king] | BB_SQUARES[man])
                wins &= ~(hit[king, man] | won[king, man])
                won[king, man] |= wins
                plies.update({(man, king, lone): ply for lone in chess.scan_forward(wins)})
            if len(plies) == known:
                break
    return plies, lost


def section(values, flags):
    """Its coding, index, block lengths and blocks. A symbol is a byte: a value, or a pair."""
    if len(set(values)) == 1:
        return bytes([flags | IS_CONSTANT, values[0]]), b"", b"", b""
    symbols = list(product(sorted(set(values)), [1, 2, 4, LONGEST_RUN]))
    pairs = [
        value | 0xFFF << 12 if run == 1 else (number - 1) * 0x1001
        for number, (value, run) in enumerate(symbols)
    ]
    codes, done = bytearray(), 0
    while done < len(values):
        run = LONGEST_RUN
        while values[done : done + run] != [values[done]] * run:
            run //= 2
        codes.append(symbols.index((values[done], run)))
        done += run
    size, span = 1 << BLOCK_BITS, 1 << SPAN_BITS
    blocks = [codes[at : at + size] for at in range(0, len(codes), size)]
    lengths = [sum(symbols[code][1] for code in block) for block in blocks]
    starts = [0, *accumulate(lengths[:-1])]
    index = b""
    for middle in range(span // 2, len(values) + span // 2, span):
        block = sum(start <= middle for start in starts) - 1
        index += struct.pack("<IH", block, middle - starts[block])
    coding = struct.pack(
        "<4BI2B2H", flags, BLOCK_BITS, SPAN_BITS, 0, len(blocks), 8, 8, 0, len(symbols)
    )
    return (
        coding + b"".join(pair.to_bytes(3, "little") for pair in pairs),
        index,
        b"".join(struct.pack("<H", length - 1) for length in lengths),
        b"".join(block.ljust(size, b"\0") for block in blocks),
    )


def write_table(path, piece, sections, maps=b""):
    def padded(data, multiple):
        return data + bytes(-len(data) % multiple)

    holds_results = path.suffix == ".rtbw"
    data = chess.Board.tbw_magic if holds_results else chess.Board.tbz_magic
    data += bytes([0x31 | 2 * (piece == PAWN)])
    data += bytes([0, piece * 0x11, 0x66, 0xEE]) * (4 if piece == PAWN else 1)
    codings, indexes, lengths, blocks = zip(*sections, strict=True)
    data = padded(padded(data, 2) + b"".join(codings) + maps, 2) + b"".join(indexes + lengths)
    for part in blocks:
        data = padded(data, 64) + part
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(data + struct.pack("<I", zlib.crc32(data)) * 4)


def numbered_positions(path, piece):
    """For each part of the table, the squares of its man and two kings, by number."""
    write_table(path, piece, [section([DRAW], 0)] * (8 if piece == PAWN else 2))
    parts = defaultdict(dict)
    with chess.syzygy.open_tablebase(str(FOLDER)) as tables:
        table = tables._wdl[path.stem]
        table.init_table_wdl()
        for squares in product(chess.SQUARES, repeat=3):
            file, rank = chess.square_file(squares[0]), chess.square_rank(squares[0])
            if len(set(squares)) < 3 or file > 3:
                continue
            if piece == PAWN and 0 < rank < 7:
                part = table.files[file]
                parts[file][table.encode_pawn(part.norm[0], [*squares], part.factor[0])] = squares
            elif piece != PAWN and rank <= file:
                parts[0][table.encode_piece(table.norm[0], [*squares], table.factor[0])] = squares
    return [[part[number] for number in range(len(part))] for part in parts.values()]


def main():
    losses = {}
    for piece in (KNIGHT, BISHOP, ROOK, QUEEN, PAWN):
        path = FOLDER / f"K{chess.piece_symbol(piece).upper()}vK.rtbw"
        plies, lost = solve(piece, losses)
        losses[piece] = lost
        results, distances = [], []
        for part in numbered_positions(path, piece):
            results.append([WIN if squares in plies else DRAW for squares in part])
            results.append([LOSS if lost[k, man] >> lone & 1 else DRAW for man, k, lone in part])
            distances.append([plies.get(squares, 1) - 1 for squares in part])
        write_table(path, piece, [section(values, 0) for values in results])
        path = path.with_suffix(".rtbz")
        write_table(path, piece, [section(values, COUNTS_PLIES) for values in distances])
        if piece == QUEEN:
            wide = section(distances[0], COUNTS_PLIES | IS_MAPPED | HAS_WIDE_MAP)
            identity = struct.pack("<33H", 32, *range(32))
            write_table(FOLDER / "wide" / path.name, piece, [wide], identity * 4)


if __name__ == "__main__":
    main()
