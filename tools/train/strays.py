"""Positions a few careless moves from those of games, like most that a search evaluates."""

import torch
from torch import Tensor

from .boards import NO_MAN, OWN_KING, boards_of, with_boards

CAPTURE_WEIGHT = 3
RECORDS_AT_ONCE = 1 << 19


def _reach(device: torch.device) -> Tensor:
    """[men but kings, from, to], on an empty board and with no promotions."""
    squares = torch.arange(64, device=device)
    files = (squares % 8 - squares[:, None] % 8).abs()
    ranks = squares // 8 - squares[:, None] // 8
    diagonal, straight = (files == ranks.abs()) & (files > 0), (files == 0) ^ (ranks == 0)
    pawns = [(files <= 1) & (ranks == up) & (squares >= 8) & (squares < 56) for up in (1, -1)]
    pieces = [files * ranks.abs() == 2, diagonal, straight, diagonal | straight]
    return torch.stack(pawns + [reach for reach in pieces for _ in range(2)])


def _draw(weights: Tensor) -> Tensor:
    """[rows, 1]: a column of each row, as likely as its weight."""
    waits = torch.empty(weights.shape, device=weights.device).exponential_().clamp(min=1e-20)
    return (weights / waits).argmax(1, keepdim=True)


def _stray(records: Tensor) -> Tensor:
    boards = boards_of(records)
    origins = _draw(boards < OWN_KING)
    movers = boards.gather(1, origins)
    is_enemy = (boards < OWN_KING) & ((boards ^ movers) & 1 == 1)
    reach = _reach(boards.device)[movers[:, 0].long().clamp(max=OWN_KING - 1), origins[:, 0]]
    weights = (reach & (movers < OWN_KING)) * ((boards == NO_MAN) + CAPTURE_WEIGHT * is_enemy)
    moved = boards.scatter(1, origins, NO_MAN).scatter(1, _draw(weights), movers)
    return with_boards(records, torch.where(weights.sum(1, keepdim=True) > 0, moved, boards))


def strayed(records: Tensor, moves: int) -> Tensor:
    """Men of either side move, and may leap. Kings stay, and so does the turn."""
    for _ in range(moves):
        records = torch.cat([_stray(part) for part in records.split(RECORDS_AT_ONCE)])
    return records
