"""Training positions, held on the device as the 32-byte records of `selfplay export`."""

import struct
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

import torch
from torch import Tensor

from .files import InputError

MAGIC = b"FOXHPOSN"
VERSION = 1
HEADER = struct.Struct("<8sI4xQ8x")
RECORD_BYTES = 32
RECORD_WORDS = RECORD_BYTES // 8
NO_SCORE = -32768
NO_RESULT = 3
CHUNK_RECORDS = 1 << 20
MOST_HELD_OUT = 1 << 17  # From each file.
MOST_SHUFFLED_AT_ONCE = 1 << 25


@dataclass
class Dataset:
    """Both are int64 tensors with one record a row."""

    training: Tensor
    validation: Tensor


def count_records(path: Path) -> int:
    with path.open("rb") as file:
        header = file.read(HEADER.size)
    if len(header) < HEADER.size or not header.startswith(MAGIC):
        raise InputError(f"{path} was not written by `foxhound selfplay export --format binary`")
    _, version, count = HEADER.unpack(header)
    if version != VERSION:
        raise InputError(f"{path} has version {version}, but this trainer reads version {VERSION}")
    if path.stat().st_size != HEADER.size + count * RECORD_BYTES:
        raise InputError(f"{path} is incomplete: export it again")
    return int(count)


def _is_damaged(records: Tensor) -> bool:
    men = records[:, 1:3]
    codes_above_11 = men & (men >> 1) & 0x4444444444444444
    results = (records[:, 3] >> 16) & 0xFF
    return bool(codes_above_11.any() | (results > NO_RESULT).any())


def _fill(target: Tensor, file: BinaryIO) -> None:
    for start in range(0, len(target), CHUNK_RECORDS):
        chunk = target[start : start + CHUNK_RECORDS]
        contents = bytearray(len(chunk) * RECORD_BYTES)
        complete = file.readinto(contents) == len(contents)  # type: ignore[attr-defined]
        chunk.copy_(torch.frombuffer(contents, dtype=torch.int64).view_as(chunk))
        if not complete or _is_damaged(chunk):
            raise InputError(f"{file.name} is damaged: export it again")


def load(paths: Sequence[Path], device: torch.device) -> Dataset:
    """Holds out the middle hundredth of each file.

    A run of records is whole games, whose results training never sees. The ends of a file would
    be a poor sample: short games finish first.
    """
    counts = [count_records(path) for path in paths]
    held = [min(count // 100, MOST_HELD_OUT) for count in counts]
    if sum(held) == 0:
        raise InputError(f"{sum(counts)} positions are too few to train on")
    trained = [count - out for count, out in zip(counts, held, strict=True)]
    records = torch.empty((sum(counts), RECORD_WORDS), dtype=torch.int64, device=device)
    data = Dataset(records[: sum(trained)], records[sum(trained) :])
    shares = zip(paths, data.training.split(trained), data.validation.split(held), strict=True)
    for path, training, validation in shares:
        with path.open("rb") as file:
            file.seek(HEADER.size)
            middle = len(training) // 2
            for part in (training[:middle], validation, training[middle:]):
                _fill(part, file)
    return data


def held_out(records: Tensor) -> Dataset:
    """Holds out the last hundredth of a round of the stream, whose games end at a steady rate."""
    end = len(records) - min(len(records) // 100, MOST_HELD_OUT)
    return Dataset(records[:end], records[end:])


def shuffled_batches(count: int, batch_size: int, device: torch.device) -> Iterator[Tensor]:
    """Row numbers, epoch after epoch."""
    while count < batch_size:
        yield torch.randint(count, (batch_size,), device=device)
    # Every n-th row is shuffled at a time: that bounds the memory, and still spans all games.
    stride = -(-count // MOST_SHUFFLED_AT_ONCE)
    while True:
        for offset in torch.randperm(stride).tolist():
            rows = torch.randperm(len(range(offset, count, stride)), device=device)
            rows.mul_(stride).add_(offset)
            for end in range(batch_size, len(rows) + 1, batch_size):
                yield rows[end - batch_size : end]
