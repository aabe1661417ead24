"""A net that is far too slow to search with, but learns much more from each game."""

import sys

import torch
from torch import Tensor
from torch.nn import functional

from .attacks import PLANES, attack_planes
from .boards import boards_of, men_in
from .dataset import shuffled_batches
from .muon import orthogonalised
from .net import FEATURES, MAX_BUCKETS, MOST_MEN

CHANNELS = 128
LAYERS = 6
HEAD_UNITS = 256
OFFSETS = 15 * 15  # From one square to another.
LARGEST_BATCH = 8192
WARM_UP_STEPS = 50


class Teacher:
    """Each square has channels, which each layer mixes between squares by their offset alone.

    So a pattern that is learnt on one part of the board is known on all of it.
    """

    def __init__(self, device: torch.device, batch_size: int) -> None:
        def weights(spread: float, *shape: int) -> Tensor:
            return (torch.randn(shape, device=device) * spread).requires_grad_()

        self.batch_size = min(batch_size, LARGEST_BATCH)
        self._squares = squares = torch.arange(64, device=device)
        self._dtype = torch.bfloat16 if device.type == "cuda" else torch.float32
        places = squares // 8 * 15 + squares % 8
        offsets = (places[:, None] - places + OFFSETS // 2).view(-1)
        self._has_offset = (offsets == torch.arange(OFFSETS, device=device)[:, None]).float()
        self._by_plane = weights(0.4, CHANNELS, 12 + PLANES)
        self._by_square = weights(0.2, CHANNELS, 64, 1)
        self._by_board = weights(0.03, CHANNELS, FEATURES)
        self._spreads = weights(CHANNELS**-0.5, LAYERS, 2 * CHANNELS, CHANNELS)
        self._kernels = weights(0.04, LAYERS, CHANNELS, OFFSETS)
        self._kernels.data[:, :, OFFSETS // 2] += 0.7
        self._merges = weights(0.02, LAYERS, CHANNELS, CHANNELS)
        self._head = weights(CHANNELS**-0.5, CHANNELS, HEAD_UNITS)
        self._output = weights(0.001, CHANNELS + HEAD_UNITS, MAX_BUCKETS)
        can_compile = device.type == "cuda" and hasattr(torch, "compile")
        self.outputs = torch.compile(self._forward) if can_compile else self._forward

    def learn(self, records: Tensor, targets: Tensor, epochs: float, rate: float) -> None:
        """`targets` are outputs, as a Net gives them."""
        matrices = [self._by_board, self._spreads, self._merges, self._head]
        momenta = [torch.zeros_like(matrix) for matrix in matrices]
        paces = [
            (self._by_plane, 2),
            (self._by_square, 1),
            (self._kernels, 1.5),
            (self._output, 0.2),
        ]
        adam = torch.optim.Adam([{"params": [part]} for part, _ in paces], betas=(0.9, 0.98))
        batches = shuffled_batches(len(records), self.batch_size, records.device)
        steps = max(1, round(epochs * len(records) / self.batch_size))
        for step in range(steps):
            rows = next(batches)
            loss = (self.outputs(records[rows]).tanh() - targets[rows].tanh()).square().sum()
            loss.backward()
            now = rate * min((step + 1) / WARM_UP_STEPS, 1 - step / steps)
            for group, (_, pace) in zip(adam.param_groups, paces, strict=True):
                group["lr"] = now * pace
            adam.step()
            adam.zero_grad()
            for matrix, momentum in zip(matrices, momenta, strict=True):
                assert matrix.grad is not None
                momentum.lerp_(matrix.grad, 0.1)
                matrix.data -= now * orthogonalised(matrix.grad.lerp(momentum, 0.9))
                matrix.grad = None
            if (step + 1) * 10 // steps > step * 10 // steps:
                print(f"train: teacher {(step + 1) / steps:4.0%}", file=sys.stderr)

    def _planes(self, records: Tensor) -> Tensor:
        """[12 + PLANES, 64, positions], with the mover's king on files a to d."""
        mirrors = ((records[:, 3:] >> 34) & 1) * 7
        boards = boards_of(records).gather(1, self._squares ^ mirrors).t()
        men = boards == self._squares[:12, None, None]
        attacks = attack_planes((men.long() << self._squares[:, None]).sum(1))
        attacked = (attacks[:, None] >> self._squares[:, None]) & 1 != 0
        return torch.cat([men, attacked]).to(self._dtype).contiguous()

    def _forward(self, records: Tensor) -> Tensor:
        dtype, planes = self._dtype, self._planes(records)
        state = (self._by_plane.to(dtype) @ planes.flatten(1)).view(CHANNELS, 64, -1)
        whole = self._by_board.to(dtype) @ planes[:12].view(FEATURES, -1)
        state = (state + self._by_square.to(dtype) + whole[:, None]).flatten(1)
        kernels = (self._kernels @ self._has_offset).to(dtype).view(LAYERS, CHANNELS, 64, 64)
        for layer in range(LAYERS):
            values, gates = (half @ state for half in self._spreads[layer].to(dtype).chunk(2))
            mixed = torch.bmm(kernels[layer], values.relu().view(CHANNELS, 64, -1)).flatten(1)
            state = state.addmm(self._merges[layer].to(dtype), mixed * gates.tanh())
        pooled = state.view(CHANNELS, 64, -1).float().mean(1).t()
        outputs = torch.cat([pooled, functional.silu(pooled @ self._head)], 1) @ self._output
        buckets = (men_in(records) - 1) * MAX_BUCKETS // MOST_MEN
        return outputs.gather(1, buckets[:, None])[:, 0]
