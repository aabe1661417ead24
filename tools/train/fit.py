"""Trains one net on exported positions, and writes it with its loss plot."""

import math
import sys
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import torch
from torch import Tensor

from . import dataset, net_file
from .features import Decoder
from .files import InputError, check_output, replace_file
from .gradient import errors_of, forward
from .lessons import lessons
from .net import Net, Shape, grown, random_net
from .plot import LossPoint, loss_plot
from .stepper import Stepper

LOSS_POINTS = 40
WARM_UP_STEPS = 32
FINAL_RATE_SHARE = 0.01
VALIDATION_BATCH = 16384
STEPS_BETWEEN_WAITS = 64


@dataclass
class FitSettings:
    """A part of the shape left as None is the starting net's. The first limit reached ends it."""

    hidden: int | None = None
    buckets: int | None = None
    mirrored: bool | None = None
    king_buckets: int | None = None
    epochs: float | None = None
    seconds: float | None = None
    batch_size: int = 16384
    learning_rate: float = 1e-3
    wdl: float = 0.1
    lookahead: float = 1
    error_limit: float = 1
    teacher_epochs: float | None = None
    device: str = "auto"
    cuda_graph: bool = True
    seed: int = 0


@dataclass
class FitReport:
    device: str
    positions: int
    epochs: float
    seconds: float
    positions_per_second: float
    first_validation_loss: float
    training_loss: float
    validation_loss: float
    quantised_validation_loss: float


def choose_device(name: str) -> torch.device:
    has_gpu = name != "cpu" and torch.cuda.is_available()
    if name == "gpu" and not has_gpu:
        raise InputError("--device gpu: PyTorch finds no usable GPU")
    if name == "auto":
        print(f"train: using the {'GPU' if has_gpu else 'CPU'}", file=sys.stderr)
    # Gradients are sums over a whole batch, which need fp32 until the end.
    torch.backends.cuda.matmul.allow_fp16_reduced_precision_reduction = False
    return torch.device("cuda" if has_gpu else "cpu")


def starting_net(start: Path | None, settings: FitSettings) -> Net:
    if settings.teacher_epochs and start is None:
        raise InputError("--teacher-epochs needs a net file as --start, for the teacher to correct")
    old = net_file.load(start) if start else None
    base = old.shape if old else Shape()
    shape = Shape(
        settings.hidden or base.hidden,
        settings.buckets or base.buckets,
        base.mirrored if settings.mirrored is None else settings.mirrored,
        settings.king_buckets or base.king_buckets,
    )
    return grown(old, shape) if old else random_net(shape)


def mean_loss(net: Net, records: Tensor, decoder: Decoder) -> float:
    working = net.to(records.device)
    total = torch.zeros((), device=records.device)
    for part in records.split(VALIDATION_BATCH):
        batch = decoder(part)
        total += errors_of(forward(working, batch).outputs, batch).square().sum()
    return float(total) / len(records)


def rate_share(step: int, progress: float) -> float:
    cosine = (1 + math.cos(math.pi * progress)) / 2
    return min(1.0, (step + 1) / WARM_UP_STEPS) * max(cosine, FINAL_RATE_SHARE)


def make_stepper(net: Net, settings: FitSettings) -> Stepper:
    decoder = Decoder(net, settings.wdl, settings.lookahead)
    is_taught = settings.teacher_epochs is not None
    stepper = Stepper(net, decoder, settings.batch_size, settings.error_limit, is_taught)
    if net.values.is_cuda and settings.cuda_graph:
        stepper.capture_graph()
    return stepper


def train(
    stepper: Stepper, data: dataset.Dataset, settings: FitSettings, points: int = LOSS_POINTS
) -> list[LossPoint]:
    """Changes the stepper's net, and measures the loss `points` times."""
    records = data.training
    if settings.teacher_epochs:
        net, decoder = stepper.net, stepper.decoder
        records = lessons(net, decoder, records, settings.teacher_epochs, stepper.batch_size)
    count, device = len(records), records.device
    epochs = settings.epochs or (math.inf if settings.seconds else 10)
    batches = dataset.shuffled_batches(count, stepper.batch_size, device)
    curve: list[LossPoint] = []
    steps, progress, start = 0, 0.0, time.monotonic()
    while progress < 1:
        rate = settings.learning_rate * rate_share(steps, progress)
        stepper.step(records, next(batches), rate)
        steps += 1
        if device.type == "cuda" and steps % STEPS_BETWEEN_WAITS == 0:
            torch.cuda.synchronize()  # Keeps the clock, and so the rate, level with the work.
        seen, elapsed = steps * stepper.batch_size, time.monotonic() - start
        progress = max(seen / (epochs * count), elapsed / (settings.seconds or math.inf))
        if progress * points >= len(curve) + 1 or progress >= 1:
            losses = stepper.take_loss(), mean_loss(stepper.net, data.validation, stepper.decoder)
            curve.append(LossPoint(seen, time.monotonic() - start, *losses))
            print(f"train: {min(progress, 1):4.0%} {curve[-1]}", file=sys.stderr)
    if not math.isfinite(curve[-1].validation):
        raise InputError("training diverged: lower --learning-rate")
    return curve


def fit(
    paths: Sequence[Path], start: Path | None, output: Path, settings: FitSettings
) -> FitReport:
    """Writes the net to `output`, and the plot beside it as .svg."""
    if output.suffix == ".svg":
        raise InputError(f"cannot write a net to {output}")
    check_output(output, [*paths, start] if start else paths, net_file.MAGIC)
    check_output(output.with_suffix(".svg"), paths, b"<svg")
    torch.manual_seed(settings.seed)
    device = choose_device(settings.device)
    net = starting_net(start, settings).to(device)
    data = dataset.load(paths, device)
    stepper = make_stepper(net, settings)
    decoder = stepper.decoder
    first_loss = mean_loss(net, data.validation, decoder)
    points = train(stepper, data, settings)
    last = points[-1]

    contents = net_file.encode(net)
    replace_file(output, contents)
    replace_file(output.with_suffix(".svg"), loss_plot(output.name, points).encode())
    return FitReport(
        device=torch.cuda.get_device_name() if device.type == "cuda" else "cpu",
        positions=len(data.training),
        epochs=last.positions / len(data.training),
        seconds=last.seconds,
        positions_per_second=last.positions / last.seconds,
        first_validation_loss=first_loss,
        training_loss=last.training,
        validation_loss=last.validation,
        quantised_validation_loss=mean_loss(net_file.decode(contents), data.validation, decoder),
    )
