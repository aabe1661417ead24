"""Fits the curve that turns a score into the chances of a win, a draw and a loss."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import torch
from torch import Tensor

from . import dataset, net_file
from .features import signed_field
from .files import InputError, check_output, replace_file
from .net import MOST_MEN

LARGEST_SCORE = 1000
MOST_POSITIONS = 1 << 20
KNOT_STEP = 10  # The curve's two numbers run in straight lines between 2, 12, 22 and 32 men.
EVEN_SCORE = 100


@dataclass
class ChancesReport:
    """Each list is for 2, 12, 22 and 32 men, as in eval/chess/chances.hpp."""

    positions: int
    even_score: list[float]
    width: list[float]
    log_loss: float


def _knot_shares(men: Tensor) -> Tensor:
    knots = torch.arange(2, MOST_MEN + 1, KNOT_STEP)
    return (1 - (men.clamp(min=2)[:, None] - knots).abs().double() / KNOT_STEP).clamp(min=0)


def fit_chances(paths: Sequence[Path]) -> ChancesReport:
    words = dataset.load(paths, torch.device("cpu")).training[:, 3]
    words = words[:: 1 + len(words) // MOST_POSITIONS]
    words = words[signed_field(words, 0).abs() <= LARGEST_SCORE]
    words = words[(words >> 16) & 0xFF != dataset.NO_RESULT]
    if len(words) == 0:
        raise InputError("no position has both a score and a result")
    scores = signed_field(words, 0).double()
    half_points = (words >> 16) & 0xFF
    shares = _knot_shares((words >> 24) & 0xFF)
    # Logarithms keep both positive, and so the chance of a draw too.
    logarithms = torch.full((2, shares.shape[1]), 5.0, dtype=torch.float64, requires_grad=True)

    def log_loss() -> Tensor:
        even_score, width = logarithms.exp() @ shares.t()
        win = torch.sigmoid((scores - even_score) / width)
        loss = torch.sigmoid((-scores - even_score) / width)
        chances = torch.stack([loss, 1 - win - loss, win]).gather(0, half_points[None])
        return -chances.clamp(min=1e-12).log().mean()

    optimiser = torch.optim.LBFGS([logarithms], max_iter=100, line_search_fn="strong_wolfe")

    def step() -> float:
        optimiser.zero_grad()
        value = log_loss()
        value.backward()
        return float(value.detach())

    optimiser.step(step)
    even_score, width = logarithms.detach().exp().round().tolist()
    return ChancesReport(len(scores), even_score, width, step())


def normalise(player: Path, paths: Sequence[Path], output: Path) -> ChancesReport:
    """Writes the net that played, scaled so that 100 points win half their games."""
    check_output(output, [player, *paths], net_file.MAGIC)
    net = net_file.load(player)
    report = fit_chances(paths)
    even_scores = (
        _knot_shares(torch.arange(1, MOST_MEN + 1)) @ torch.tensor(report.even_score).double()
    )
    scales = torch.tensor(net.scales) * EVEN_SCORE / even_scores
    net.scales = tuple(scales.round().clamp(1, 1000).int().tolist())
    replace_file(output, net_file.encode(net))
    return report
