"""What each side attacks, as bitboards for many positions at once."""

import torch
from torch import Tensor

PLANES = 16
DIAGONAL_STEPS = (7, 9, -7, -9)
STRAIGHT_STEPS = (1, 8, -1, -8)
OFF_FILE_A = ~0x0101010101010101
OFF_FILE_H = 0x7F7F7F7F7F7F7F7F
# By the step modulo 8: where it can end without crossing an edge.
LANDINGS = {0: -1, 1: OFF_FILE_A, 7: OFF_FILE_H}


def _shifted(squares: Tensor, step: int) -> Tensor:
    return squares << step if step > 0 else (squares >> -step) & ((1 << 64 + step) - 1)


def _stepped(squares: Tensor, step: int) -> Tensor:
    return _shifted(squares, step) & LANDINGS[step % 8]


def _slid(men: Tensor, empty: Tensor, step: int) -> Tensor:
    """Kogge and Stone's fill."""
    empty = empty & LANDINGS[step % 8]
    for length in (step, 2 * step, 4 * step):
        men = men | empty & _shifted(men, length)
        empty = empty & _shifted(empty, length)
    return _stepped(men, step)


def _beside(squares: Tensor) -> Tensor:
    return _stepped(squares, 1) | _stepped(squares, -1)


def attack_planes(men: Tensor) -> Tensor:
    """From the bitboards [12, positions] of the men, with colour 0 moving up the board.

    Gives [PLANES, positions], for each colour in turn: the attacks of each type of man, the squares
    attacked from two directions, and those ahead of its pawns on their files and the next ones.
    """
    empty = ~men.sum(0)
    pawns, knights, bishops, rooks, queens, kings = men.view(6, 2, -1)
    near = _beside(knights)
    far = _stepped(_stepped(knights, 1), 1) | _stepped(_stepped(knights, -1), -1)
    rank = kings | _beside(kings)
    rays_by_type = [
        [torch.stack([_stepped(pawns[0], up), _stepped(pawns[1], -up)]) for up in (7, 9)],
        [_shifted(near, 16) | _shifted(far, -8), _shifted(near, -16) | _shifted(far, 8)],
        [_slid(bishops, empty, step) for step in DIAGONAL_STEPS],
        [_slid(rooks, empty, step) for step in STRAIGHT_STEPS],
        [_slid(queens, empty, step) for step in DIAGONAL_STEPS + STRAIGHT_STEPS],
        [_beside(kings) | _shifted(rank, 8) | _shifted(rank, -8)],
    ]
    planes, once, twice = [], torch.zeros_like(pawns), torch.zeros_like(pawns)
    for rays in rays_by_type:
        planes.append(torch.zeros_like(pawns))
        for ray in rays:
            planes[-1], once, twice = planes[-1] | ray, once | ray, twice | once & ray
    files, everywhere = pawns | _beside(pawns), empty | -1
    ahead = torch.stack([_slid(files[0], everywhere, 8), _slid(files[1], everywhere, -8)])
    return torch.cat([*planes, twice, ahead])
