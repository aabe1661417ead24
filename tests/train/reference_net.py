"""The net file and its evaluation in plain integers, from docs/training.md alone."""

import struct
import zlib

import chess


def features(board, perspective, mirrored):
    """Within the king's bucket, and then the king's place in the table of buckets."""
    colour = chess.WHITE if perspective == 0 else chess.BLACK
    mirror = 7 if mirrored and chess.square_file(board.king(colour)) >= 4 else 0
    active = [
        ((man.piece_type - 1) * 2 + (man.color != colour)) * 64
        + (square ^ 56 * perspective ^ mirror)
        for square, man in board.piece_map().items()
    ]
    king = board.king(colour) ^ 56 * perspective ^ mirror
    return active, king // 8 * 4 + king % 4


def truncating_division(value, divisor):
    return abs(value) // divisor * (1 if value >= 0 else -1)


class ReferenceNet:
    def __init__(self, contents):
        assert contents[:8] == b"FOXHNNUE"
        version, self.hidden, self.buckets, self.mirrored, crc, king_buckets = struct.unpack(
            "<6I", contents[8:32]
        )
        assert (version, crc) == (2, zlib.crc32(contents[28:]))
        self.king_layout = contents[32:64]
        self.bias_row = 768 * king_buckets
        rows = self.bias_row + 1 + 2 * self.buckets
        numbers = struct.unpack(f"<{rows * self.hidden}h{self.buckets + 32}i", contents[64:])
        self.rows = [numbers[row * self.hidden : (row + 1) * self.hidden] for row in range(rows)]
        self.output_bias = numbers[-self.buckets - 32 : -32]
        self.scales = numbers[-32:]

    def evaluate(self, fen):
        board = chess.Board(fen)
        mover = 0 if board.turn == chess.WHITE else 1
        men = min(len(board.piece_map()), 32)
        bucket = (men - 1) * self.buckets // 32
        total = 0
        for half, perspective in enumerate([mover, 1 - mover]):
            active, king = features(board, perspective, self.mirrored)
            rows = [self.bias_row, *(768 * self.king_layout[king] + row for row in active)]
            units = map(sum, zip(*(self.rows[row] for row in rows), strict=True))
            weights = self.rows[self.bias_row + 1 + 2 * bucket + half]
            for unit, weight in zip(units, weights, strict=True):
                total += min(max(unit, 0), 255) ** 2 * weight
        scaled = (truncating_division(total, 255) + self.output_bias[bucket]) * self.scales[men - 1]
        return min(max(truncating_division(scaled, 255 * 64), -20000), 20000)
