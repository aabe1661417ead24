"""The quantised net file that the engine loads. docs/training.md gives the layout."""

import ctypes
import struct
import zlib
from pathlib import Path

import torch
from torch import Tensor

from .files import InputError
from .net import FEATURE_ONE, FEATURES, KING_LAYOUTS, MOST_MEN, OUTPUT_ONE, Net, Shape

MAGIC = b"FOXHNNUE"
HEADER = struct.Struct("<8s5I")
KINGS = struct.Struct("<I32s")
SCALES = struct.Struct(f"<{MOST_MEN}i")
POLICY_BYTES = FEATURES * 64 * 4
LARGEST_FILE = 1 << 26


def _sections(net: Net, features: Tensor) -> list[tuple[Tensor, int, torch.dtype]]:
    """The stored parts in order: a view of each, what stands for 1 in it, and its type."""
    buckets = net.shape.buckets
    return [
        (features.view(-1), FEATURE_ONE, torch.int16),
        (net.feature_bias, FEATURE_ONE, torch.int16),
        (net.output_weights[:buckets].view(-1), OUTPUT_ONE, torch.int16),
        (net.output_bias[:buckets], FEATURE_ONE * OUTPUT_ONE, torch.int32),
    ]


def _padding(shape: Shape) -> bytes:
    """Between the scales and a policy."""
    return bytes(64 - 4 * shape.buckets)


def encode(net: Net) -> bytes:
    shape, net = net.shape, net.to(torch.device("cpu"))
    body = KINGS.pack(shape.king_buckets, bytes(KING_LAYOUTS[shape.king_buckets]))
    for part, one, kind in _sections(net, net.feature_weights()):
        numbers = (part * one).round().to(kind)
        body += ctypes.string_at(numbers.data_ptr(), len(numbers) * numbers.element_size())
    body += SCALES.pack(*net.scales)
    if net.policy:
        body += _padding(shape) + net.policy
    fields = (3 if net.policy else 2, shape.hidden, shape.buckets, shape.mirrored, zlib.crc32(body))
    return HEADER.pack(MAGIC, *fields) + body


def decode(contents: bytes) -> Net:
    start = HEADER.size + KINGS.size
    if len(contents) < start or not contents.startswith(MAGIC):
        raise InputError("not a Foxhound net")
    _, version, hidden, buckets, mirrored, checksum = HEADER.unpack_from(contents)
    if version not in (1, 2, 3):
        raise InputError(f"net version {version}, but this trainer reads versions 1 to 3")
    if zlib.crc32(contents[start if version == 1 else HEADER.size :]) != checksum or mirrored > 1:
        raise InputError("the net is cut short or damaged")
    king_buckets, layout = KINGS.unpack_from(contents, HEADER.size)
    net = Net(Shape(hidden, buckets, bool(mirrored), 1 if version == 1 else king_buckets))
    if tuple(layout) != KING_LAYOUTS[net.shape.king_buckets]:
        raise InputError("its king buckets are not laid out as this trainer's are")
    features = torch.empty(net.shape.king_buckets, FEATURES, hidden)
    sections = _sections(net, features)
    sizes = [len(part) * torch.iinfo(kind).bits // 8 for part, _, kind in sections]
    endings = (0, SCALES.size, SCALES.size + len(_padding(net.shape)) + POLICY_BYTES)
    if len(contents) != start + sum(sizes) + endings[version - 1]:
        raise InputError("the net is cut short or damaged")
    for (part, one, kind), size in zip(sections, sizes, strict=True):
        part.copy_(torch.frombuffer(bytearray(contents[start : start + size]), dtype=kind) / one)
        start += size
    net.set_feature_weights(features)
    if version > 1:
        net.scales = SCALES.unpack_from(contents, start)
    if version > 2:
        net.policy = contents[-POLICY_BYTES:]
    return net


def load(path: Path) -> Net:
    with path.open("rb") as file:
        contents = file.read(LARGEST_FILE)
    try:
        return decode(contents)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
