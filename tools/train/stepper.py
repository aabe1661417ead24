"""One training step, from records to updated weights, with no wait for the device."""

import sys
from collections.abc import Callable

import torch
from torch import Tensor

from .dataset import RECORD_WORDS
from .features import Decoder
from .gradient import backward, gradient_scale
from .muon import orthogonalised
from .net import WEIGHT_LIMIT, Net

MOMENTUM = 0.9
VARIANCE_MOMENTUM = 0.999
EPSILON = 1e-8
WEIGHT_DECAY = 0.02
# What a king bucket adds to the factoriser has far fewer positions behind it.
KING_BUCKET_PACE = 0.1
PACE_BESIDE_MUON = 0.15


class Stepper:
    """AdamW on `net`, in place. Every tensor keeps its address, so a CUDA graph can replay it.

    With `uses_muon` the feature tables take Muon's steps, which suit labels that have no noise.
    """

    def __init__(
        self,
        net: Net,
        decoder: Decoder,
        batch_size: int,
        error_limit: float = 1,
        uses_muon: bool = False,
    ) -> None:
        self._uses_muon = uses_muon
        self._error_limit = error_limit
        self.net = net
        self.decoder = decoder
        self.batch_size = batch_size
        device = net.values.device
        self._records = torch.zeros((batch_size, RECORD_WORDS), dtype=torch.int64, device=device)
        self._rate = torch.zeros((), device=device)
        self._loss_sum = torch.zeros((), device=device)
        self._pace = torch.full_like(net.values, PACE_BESIDE_MUON if uses_muon else 1)
        Net(net.shape, self._pace).feature_tables[0] = 1
        Net(net.shape, self._pace).feature_tables[1:] = KING_BUCKET_PACE
        self._mean = torch.zeros_like(net.values)
        self._variance = torch.zeros_like(net.values)
        self._run: Callable[[], None] = self._update
        self._steps_at_last_loss = 0
        self.steps = 0

    def capture_graph(self) -> None:
        """Fuses a step's kernels where PyTorch can, and makes them one launch. Call it first."""
        try:
            update = torch.compile(self._update) if hasattr(torch, "compile") else self._update
            side_stream = torch.cuda.Stream()
            side_stream.wait_stream(torch.cuda.current_stream())
            with torch.cuda.stream(side_stream):
                for _ in range(3):  # cuBLAS must set itself up first. The rate is still zero.
                    update()
            torch.cuda.current_stream().wait_stream(side_stream)
            graph = torch.cuda.CUDAGraph()
            with torch.cuda.graph(graph):
                update()
            self._run = graph.replay
        except RuntimeError as error:
            print(f"train: no CUDA graph, so steps will be slower: {error}", file=sys.stderr)
        for state in (self._mean, self._variance, self._loss_sum):
            state.zero_()

    def step(self, records: Tensor, rows: Tensor, learning_rate: float) -> None:
        self.steps += 1
        unbias = (1 - VARIANCE_MOMENTUM**self.steps) ** 0.5 / (1 - MOMENTUM**self.steps)
        torch.index_select(records, 0, rows, out=self._records)
        self._rate.fill_(learning_rate * unbias)
        self._run()

    def take_loss(self) -> float:
        """The mean loss since the last call. Waits for the device."""
        loss = float(self._loss_sum) / (self.steps - self._steps_at_last_loss)
        self._loss_sum.zero_()
        self._steps_at_last_loss = self.steps
        return loss

    def _update(self) -> None:
        values = self.net.values
        batch = self.decoder(self._records)
        gradient, loss = backward(Net(self.net.shape, values), batch, self._error_limit)
        self._loss_sum.add_(loss)
        self._mean.lerp_(gradient, 1 - MOMENTUM)
        self._variance.lerp_(gradient * gradient, 1 - VARIANCE_MOMENTUM)
        spread = self._variance.sqrt() + EPSILON * gradient_scale(self.batch_size)
        direction = self._mean / spread
        if self._uses_muon:
            tables = Net(self.net.shape, gradient.lerp(self._mean, MOMENTUM)).feature_tables
            direction = torch.cat([orthogonalised(tables).flatten(), direction[tables.numel() :]])
        change = (direction + values * WEIGHT_DECAY) * self._rate * self._pace
        values.sub_(change).clamp_(-WEIGHT_LIMIT, WEIGHT_LIMIT)
