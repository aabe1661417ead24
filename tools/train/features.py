"""Turns packed records into the net's inputs and targets, on the device that holds them."""

from dataclasses import dataclass

import torch
from torch import Tensor

from .boards import NO_MAN, boards_of, men_in
from .dataset import NO_RESULT, NO_SCORE
from .net import FEATURES, KING_LAYOUTS, MOST_MEN, Net

MOST_TILE_ROWS = 2048


@dataclass
class Batch:
    """A row is one side's view of a position. Rows are sorted by king bucket, and padded to tiles.

    Each tile is then one dense product: tensor cores multiply 768 columns faster than 32 rows of
    weights can be gathered.
    """

    inputs: Tensor  # [tiles, rows of a tile, 768], all zero in padding.
    king_buckets: Tensor  # [tiles]
    positions: Tensor  # [rows]: which position each row shows.
    output_rows: Tensor  # [rows]: twice its output bucket, plus one unless it is the mover's.
    buckets: Tensor  # [positions]
    targets: Tensor  # [positions], the expected score from 0 to 1.


def signed_field(words: Tensor, shift: int) -> Tensor:
    return (((words >> shift) & 0xFFFF) ^ 0x8000) - 0x8000


class Decoder:
    """Makes its constants once, as a CUDA graph cannot copy them from the host.

    docs/selfplay.md describes the records.
    """

    def __init__(self, net: Net, result_weight: float, lookahead_weight: float = 0) -> None:
        device = net.values.device
        self.dtype = torch.float16 if device.type == "cuda" else torch.float32
        self._shape = net.shape
        self._result_weight = result_weight
        self._lookahead_weight = lookahead_weight
        self._squares = torch.arange(64, device=device)
        self._scales = torch.tensor(net.scales, dtype=torch.float32, device=device)
        self._king_layout = torch.tensor(KING_LAYOUTS[net.shape.king_buckets], device=device)

    def __call__(self, records: Tensor) -> Batch:
        facts = records[:, 3]
        men = men_in(records)
        buckets = (men - 1) * self._shape.buckets // MOST_MEN
        kings = torch.stack([(facts >> 32) & 63, ((facts >> 40) & 63) ^ 56], 1).view(-1)
        mirrors = ((kings >> 2) & 1) * (7 if self._shape.mirrored else 0)
        seen = kings ^ mirrors
        views, is_real, king_buckets = self._tiles(self._king_layout[(seen >> 3) * 4 + (seen & 3)])

        positions, halves = views >> 1, views & 1
        squares = self._squares ^ (mirrors[views] ^ (halves * 56))[:, None]
        boards = boards_of(records).view(-1)[positions[:, None] * 64 + squares]
        boards = (boards ^ halves[:, None].to(torch.uint8)).masked_fill(~is_real[:, None], NO_MAN)
        inputs = (boards[:, None, :] == self._squares[:12, None].to(torch.uint8)).to(self.dtype)
        return Batch(
            inputs.view(len(king_buckets), -1, FEATURES),
            king_buckets,
            positions,
            2 * buckets[positions] + halves,
            buckets,
            self._targets(facts, self._scales[men - 1]),
        )

    def _targets(self, facts: Tensor, scales: Tensor) -> Tensor:
        scores = signed_field(facts, 0)
        searched = torch.sigmoid(2 * scores / scales)
        ahead = torch.sigmoid(2 * (scores + signed_field(facts, 48)) / scales)
        expected = torch.lerp(searched, ahead, self._lookahead_weight)
        half_points = (facts >> 16) & 0xFF
        result = torch.where(half_points == NO_RESULT, expected, half_points / 2)
        return torch.where(scores == NO_SCORE, result, expected.lerp(result, self._result_weight))

    def _tiles(self, king_buckets: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """Each row's view, whether it has one, and each tile's bucket. No size depends on data."""
        count, kinds = len(king_buckets), self._shape.king_buckets
        tile_rows = min(MOST_TILE_ROWS, 8 * (1 + count // (64 * kinds)))
        tiles = torch.arange(-(-count // tile_rows) + kinds, device=king_buckets.device)
        sizes = (king_buckets == self._squares[:kinds, None]).sum(1)
        spans = (sizes + tile_rows - 1) // tile_rows
        owners = (tiles[:, None] >= spans.cumsum(0)).sum(1).clamp(max=kinds - 1)
        first_ranks = (tiles - (spans.cumsum(0) - spans)[owners]) * tile_rows
        ranks = first_ranks[:, None] + torch.arange(tile_rows, device=tiles.device)
        places = ((sizes.cumsum(0) - sizes)[owners, None] + ranks).clamp(max=count - 1)
        views = king_buckets.byte().argsort()[places.view(-1)]
        return views, (ranks < sizes[owners, None]).view(-1), owners
