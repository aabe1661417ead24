"""Packed records as boards of 64 squares, and back. docs/selfplay.md describes the records."""

import torch
from torch import Tensor

from .dataset import NO_RESULT
from .net import MOST_MEN

NO_MAN = 14
OWN_KING = 10
LARGEST_SCORE = 20000


def men_in(records: Tensor) -> Tensor:
    return ((records[:, 3] >> 24) & 0xFF).clamp(1, MOST_MEN)


def boards_of(records: Tensor) -> Tensor:
    """[positions, 64]: the man on each square."""
    occupied = (records[:, :1] >> torch.arange(64, device=records.device)) & 1
    numbers = (occupied.cumsum(1) - 1).clamp(0, MOST_MEN - 1)
    words = torch.where(numbers < 16, records[:, 1:2], records[:, 2:3])
    return ((words >> (numbers & 15) * 4) & 15).masked_fill(occupied == 0, NO_MAN).byte()


def with_boards(records: Tensor, boards: Tensor) -> Tensor:
    """The kings must stand where they did."""
    occupied = boards != NO_MAN
    numbers = occupied.cumsum(1) - 1
    codes = (boards.long() << (numbers & 15) * 4) * occupied
    words = [
        (occupied.long() << torch.arange(64, device=boards.device)).sum(1),
        (codes * (numbers < 16)).sum(1),
        (codes * (numbers >= 16)).sum(1),
        records[:, 3] & ~(0xFF << 24) | occupied.sum(1) << 24,
    ]
    return torch.stack(words, 1)


def with_scores(records: Tensor, scores: Tensor) -> Tensor:
    """These become the only label."""
    men_and_kings = records[:, 3] & 0xFFFFFF000000
    points = scores.round().clamp(-LARGEST_SCORE, LARGEST_SCORE).long() & 0xFFFF
    return torch.cat([records[:, :3], (men_and_kings | NO_RESULT << 16 | points)[:, None]], 1)
