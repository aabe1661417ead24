"""The (768 x king buckets -> H) x 2 -> 1 net in floating point, and how one net seeds the next."""

from dataclasses import dataclass

import torch
from torch import Tensor

from .files import InputError

FEATURES = 768
MAX_BUCKETS = 8
MOST_MEN = 32
WEIGHT_LIMIT = 1.98  # Keeps output weights within 127 once quantised.
FEATURE_ONE = 255  # What the file stores for a weight of 1.
OUTPUT_ONE = 64
PLAIN_SCALES = (400,) * MOST_MEN

# The king's bucket, from rank 1 up and from the edge inwards. Each layout divides the one before.
KING_LAYOUTS = {
    1: (0,) * 32,
    2: (0,) * 8 + (1,) * 24,
    4: (0, 0, 1, 1) + (2,) * 4 + (3,) * 24,
    8: (0, 0, 1, 1, 2, 2, 3, 3) + (4, 4, 5, 5) * 2 + (6, 6, 7, 7) * 4,
    16: (*range(8), 8, 8, 9, 9, 10, 10, 11, 11) + (12, 12, 13, 13) * 2 + (14, 14, 15, 15) * 2,
}


@dataclass(frozen=True)
class Shape:
    hidden: int = 128
    buckets: int = 1
    mirrored: bool = False
    king_buckets: int = 1

    def __post_init__(self) -> None:
        if self.hidden not in range(128, 2049, 128):
            raise InputError(f"hidden size {self.hidden} is not a multiple of 128 up to 2048")
        if self.buckets not in (1, 2, 4, 8):
            raise InputError(f"{self.buckets} output buckets is not 1, 2, 4 or 8")
        if self.king_buckets not in KING_LAYOUTS:
            raise InputError(f"{self.king_buckets} king buckets is not 1, 2, 4, 8 or 16")
        if self.king_buckets > 1 and not self.mirrored:
            raise InputError("king buckets need --mirrored")

    @property
    def tables(self) -> int:
        """The factoriser, which all king buckets share, and what each of them adds to it."""
        return 1 if self.king_buckets == 1 else 1 + self.king_buckets

    def part_sizes(self) -> list[int]:
        # Every net holds eight rows of output weights: tensor cores want multiples of eight.
        features = self.tables * FEATURES * self.hidden
        return [features, self.hidden, MAX_BUCKETS * 2 * self.hidden, MAX_BUCKETS]


class Net:
    """Named views of one flat tensor, so that the optimiser makes one pass over everything.

    The output o stands for an expected score of (1 + tanh o) / 2. `scales` gives the points that
    the engine shows for an output of 1, by the number of men from 1. `policy` is only passed on.
    """

    def __init__(
        self,
        shape: Shape,
        values: Tensor | None = None,
        scales: tuple[int, ...] = PLAIN_SCALES,
        policy: bytes = b"",
    ) -> None:
        self.shape = shape
        self.scales = scales
        self.policy = policy
        self.values = torch.zeros(sum(shape.part_sizes())) if values is None else values
        parts = self.values.split(shape.part_sizes())
        self.feature_tables = parts[0].view(shape.tables, FEATURES, shape.hidden)
        self.feature_bias = parts[1]
        self.output_weights = parts[2].view(MAX_BUCKETS, 2 * shape.hidden)
        self.output_bias = parts[3]

    def to(self, device: torch.device) -> "Net":
        return Net(self.shape, self.values.to(device), self.scales, self.policy)

    def feature_weights(self) -> Tensor:
        """[king buckets, 768, hidden]"""
        tables = self.feature_tables
        return tables if len(tables) == 1 else tables[:1] + tables[1:]

    def set_feature_weights(self, weights: Tensor) -> None:
        """Sets the first units, as many as `weights` has."""
        tables = self.feature_tables[:, :, : weights.shape[2]]
        tables[0] = (weights.mean(0) * FEATURE_ONE).round() / FEATURE_ONE
        tables[1:] = (weights - tables[0])[: len(tables) - 1]


def random_net(shape: Shape) -> Net:
    net = Net(shape)
    net.feature_tables[0].normal_(std=0.05)
    net.output_weights[: shape.buckets] = torch.randn(2 * shape.hidden) * shape.hidden**-0.5 / 2
    return net


def grown(old: Net, shape: Shape) -> Net:
    """A net of the new shape that starts by evaluating like the old one."""
    kept = old.shape.hidden
    if (
        shape.hidden < kept
        or shape.buckets < old.shape.buckets
        or shape.king_buckets < old.shape.king_buckets
    ):
        raise InputError(
            f"a net with {kept} hidden units, {old.shape.buckets} buckets and"
            f" {old.shape.king_buckets} king buckets cannot shrink"
        )
    if old.shape.mirrored and not shape.mirrored:
        raise InputError("a mirrored net cannot seed one that is not mirrored")
    features = old.feature_weights()
    if shape.mirrored and not old.shape.mirrored:
        # Kings mostly stand on files e to h, so that is the half to keep exact.
        features = features.view(-1, 8, kept).flip(1).reshape(1, FEATURES, kept)
    layout, old_layout = KING_LAYOUTS[shape.king_buckets], KING_LAYOUTS[old.shape.king_buckets]
    king_parents = [old_layout[layout.index(bucket)] for bucket in range(shape.king_buckets)]
    parents = torch.arange(shape.buckets) * old.shape.buckets // shape.buckets

    net = random_net(shape)
    net.scales, net.policy = old.scales, old.policy
    net.set_feature_weights(features[king_parents])
    net.feature_bias[:kept] = old.feature_bias
    halves = net.output_weights.zero_().view(MAX_BUCKETS, 2, shape.hidden)
    halves[: shape.buckets, :, :kept] = old.output_weights[parents].view(-1, 2, kept)
    net.output_bias[: shape.buckets] = old.output_bias[parents]
    return net
