"""The net's forward pass and gradient.

The gradient is written out because a step's time goes on passes over the hidden layer, and
autograd makes about twice as many. The forward pass rounds weights as the file will, so that
training makes up for the rounding.
"""

from dataclasses import dataclass

import torch
from torch import Tensor

from .boards import OWN_KING
from .features import Batch
from .net import FEATURE_ONE, FEATURES, MAX_BUCKETS, OUTPUT_ONE, Net


@dataclass
class Activations:
    clipped: Tensor  # [rows, hidden]
    weights: Tensor  # [rows, hidden]: each row's output weights.
    outputs: Tensor  # [positions]


def _rounded(weights: Tensor, one: int) -> Tensor:
    return (weights * one).round() / one


def _one_hot(numbers: Tensor, count: int) -> Tensor:
    """[count, len(numbers)]"""
    return numbers == torch.arange(count, device=numbers.device)[:, None]


def forward(net: Net, batch: Batch) -> Activations:
    hidden, dtype = net.shape.hidden, batch.inputs.dtype
    # Each row has one own king, so its 64 features together act as the bias does.
    is_king = torch.arange(FEATURES, device=net.values.device) // 64 == OWN_KING
    bias = is_king[:, None] * _rounded(net.feature_bias, FEATURE_ONE)
    features = (_rounded(net.feature_weights(), FEATURE_ONE) + bias).to(dtype)
    clipped = torch.bmm(batch.inputs, features[batch.king_buckets]).view(-1, hidden).clamp(0, 1)
    weights = _rounded(net.output_weights, OUTPUT_ONE).to(dtype).view(-1, hidden)[batch.output_rows]
    halves = (clipped * clipped * weights).sum(1, dtype=torch.float32)
    outputs = net.output_bias[batch.buckets].index_add(0, batch.positions, halves)
    return Activations(clipped, weights, outputs)


def errors_of(outputs: Tensor, batch: Batch) -> Tensor:
    return torch.sigmoid(2 * outputs) - batch.targets


def gradient_scale(positions: int) -> float:
    """How many times the gradient of the mean loss `backward` gives: as large as fp16 can hold."""
    return min(8.0 * positions, 65536.0)


def backward(net: Net, batch: Batch, error_limit: float = 1) -> tuple[Tensor, Tensor]:
    """The gradient of Huber's loss, laid out as `net.values`, and the mean squared error."""
    shape, dtype = net.shape, batch.inputs.dtype
    layers = forward(net, batch)
    errors = errors_of(layers.outputs, batch)
    slopes = 1 - torch.tanh(layers.outputs).square()
    limited = errors.clamp(-error_limit, error_limit)
    by_output = limited * slopes * (gradient_scale(len(errors)) / len(errors))
    by_row = by_output[batch.positions].to(dtype)
    by_output_row = _one_hot(batch.output_rows, 2 * MAX_BUCKETS) * by_row
    output_weights = by_output_row @ (layers.clipped * layers.clipped)
    output_bias = (_one_hot(batch.buckets, MAX_BUCKETS) * by_output).sum(1)

    by_unit = 2 * by_row[:, None] * layers.weights * layers.clipped * (layers.clipped < 1)
    tiles = len(batch.inputs)
    by_tile = torch.bmm(batch.inputs.transpose(1, 2), by_unit.view(tiles, -1, shape.hidden))
    is_shared = torch.arange(shape.tables, device=errors.device)[:, None] == 0
    uses = is_shared | _one_hot(batch.king_buckets + 1, shape.tables)
    tables = uses.to(dtype) @ by_tile.view(tiles, -1)
    bias = tables[0].view(12, 64, -1)[OWN_KING].sum(0, dtype=torch.float32)
    parts = (tables, bias, output_weights, output_bias)
    return torch.cat([part.float().view(-1) for part in parts]), errors.square().mean()
