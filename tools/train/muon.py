"""Muon's step: a matrix's gradient with its singular values made about equal."""

import torch
from torch import Tensor

# Of the Newton-Schulz polynomial in Jordan's "Muon" (2024).
LINEAR, CUBIC, QUINTIC = 3.4445, -4.775, 2.0315
ROUNDS = 5
ADAM_SIZE = 0.2  # The root mean square of Adam's usual step, so that the two share a rate.


def orthogonalised(gradients: Tensor) -> Tensor:
    """The last two dimensions are the matrices."""
    rows, columns = gradients.shape[-2:]
    wide = gradients.mT if rows > columns else gradients
    wide = wide / (wide.norm(dim=(-2, -1), keepdim=True) + 1e-20)
    wide = wide.to(torch.bfloat16 if wide.is_cuda else torch.float32)
    for _ in range(ROUNDS):
        square = wide @ wide.mT
        wide = LINEAR * wide + (CUBIC * square + QUINTIC * square @ square) @ wide
    size: float = ADAM_SIZE * max(rows, columns) ** 0.5
    return (wide.mT if rows > columns else wide).float() * size
