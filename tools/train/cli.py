"""The trainer's command line."""

import json
import sys
from argparse import SUPPRESS, ArgumentParser, ArgumentTypeError, BooleanOptionalAction, Namespace
from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict, fields
from pathlib import Path
from typing import Any

import torch

from .chances import ChancesReport, fit_chances, normalise
from .engine import Report
from .files import InputError, claimed
from .fit import FitSettings, fit
from .loop import Loop, LoopSettings
from .stream import Stream, StreamSettings


def _within(kind: Callable[[str], float], low: float, high: float) -> Callable[[str], float]:
    def number(text: str) -> float:
        value = kind(text)
        if not low <= value <= high:
            raise ArgumentTypeError(f"{text} is not between {low} and {high}")
        return value

    return number


COUNT = _within(int, 1, 10**9)
AMOUNT = _within(float, 0.001, 10**9)


def _add_training_options(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("training").add_argument
    add("--hidden", type=COUNT, help="units a side (default: the starting net's, or 128)")
    add("--buckets", type=COUNT, help="1, 2, 4 or 8 (default: the starting net's, or 1)")
    add("--mirrored", action=BooleanOptionalAction, help="mirror files by the king's side")
    add("--king-buckets", type=COUNT, help="1, 2, 4, 8 or 16 (default: the starting net's, or 1)")
    add("--epochs", type=AMOUNT, help="passes over the data (default 10; in the stream 3)")
    add("--seconds", type=AMOUNT, help="time to train for, not counting loading")
    add("--batch-size", type=_within(int, 1, 1 << 20), help="default 16384; in the stream 32768")
    add("--learning-rate", type=_within(float, 1e-9, 1), help="default 0.001; in the stream 0.0002")
    add("--wdl", type=_within(float, 0, 1), help="the result's share (default 0.1)")
    add("--error-limit", type=_within(float, 0.001, 1), help="Huber's limit (default 1)")
    add("--teacher-epochs", type=AMOUNT, help="learn from a teacher that makes this many passes")
    add("--device", choices=["auto", "cpu", "gpu"], help="default auto")
    add("--cuda-graph", action=BooleanOptionalAction, help="replay each step as one launch")
    add("--seed", type=_within(int, 0, 10**12), help="default 0")


def _add_engine_options(parser: ArgumentParser) -> None:
    add = parser.add_argument
    engine = Path(__file__).resolve().parents[2] / "build" / "foxhound"
    add("folder", type=Path, help="holds the nets and reports")
    add("--engine", type=Path, default=engine, help="default build/foxhound")
    add("--threads", type=COUNT, help="for the engine")
    add("--match-games", type=_within(int, 2, 10**9), help="against the best net so far")
    add("--match-nodes", type=COUNT, help="a move in the match")
    add("--match-book", type=Path, help="openings for the match")


def _add_stream_options(parser: ArgumentParser) -> None:
    add = parser.add_argument
    share = _within(float, 0, 1)
    add(
        "--minutes",
        type=AMOUNT,
        required=True,
        help="when play stops; a last training and match follow",
    )
    add("--start", type=Path, help="the first net, unless the folder has a best.nnue")
    add("--book", type=Path, help="positions that most games start from")
    add("--nodes", type=COUNT, help="a move in self-play (default 1000)")
    add("--play-seconds", type=AMOUNT, help="self-play time a generation (default 300)")
    add("--window", type=COUNT, help="generations of games to train on (default 12)")
    add("--td-lambda", type=share, help="how far a label looks along its game (default 0.85)")
    add("--lookahead", type=share, help="that label's share of the target (default 1)")


def _add_loop_options(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--generations", type=COUNT, help="the generation to stop after (default 1)")
    add("--start", help="the first net: a file, default (built in) or none (hand-written)")
    add("--nodes", type=COUNT, help="a move in self-play (default 1500)")
    add("--games", type=COUNT, help="self-play games a generation")
    add("--play-seconds", type=AMOUNT, help="self-play time a generation")
    add("--book", type=Path, help="openings for self-play")
    add("--window", type=COUNT, help="generations of games to train on (default 2)")


def _parser() -> ArgumentParser:
    parser = ArgumentParser(prog="train", description="Trains Foxhound's chess net.")
    commands = parser.add_subparsers(required=True, dest="command")
    one = commands.add_parser("fit", help="train one net", argument_default=SUPPRESS)
    one.add_argument("data", type=Path, nargs="+", help="from `selfplay export --format binary`")
    one.add_argument("--output", type=Path, required=True, help="the net; the plot goes beside it")
    one.add_argument("--start", type=Path, default=None, help="a net to start from")
    _add_training_options(one)
    loop = commands.add_parser("loop", help="play, train and match", argument_default=SUPPRESS)
    stream = commands.add_parser("stream", help="the same in memory", argument_default=SUPPRESS)
    for command, add_own_options in ((loop, _add_loop_options), (stream, _add_stream_options)):
        _add_engine_options(command)
        add_own_options(command)
        _add_training_options(command)
    stream.set_defaults(learning_rate=2e-4, batch_size=32768)
    chances = commands.add_parser("chances", help="fit the win, draw and loss curve")
    chances.add_argument("data", type=Path, nargs="+", help="as for fit")
    chances.add_argument("--net", type=Path, help="the net that played the games")
    chances.add_argument("--output", type=Path, help="gets it, scaled so that 100 wins half")
    return parser


def _given(options: Namespace, settings: type[Any]) -> dict[str, Any]:
    names = (field.name for field in fields(settings))
    return {name: getattr(options, name) for name in names if name in options}


def _generations(options: Namespace, training: FitSettings) -> Iterator[Report]:
    if options.command == "stream":
        stream = StreamSettings(**_given(options, StreamSettings))
        stream.check()
        return Stream(stream, training).run()
    loop = LoopSettings(**_given(options, LoopSettings))
    loop.check()
    if loop.games is None and loop.play_seconds is None:
        raise InputError("give --games or --play-seconds")
    return Loop(loop, training).run()


def _chances(options: Namespace) -> ChancesReport:
    if bool(options.net) != bool(options.output):
        raise InputError("--net and --output go together")
    if options.net:
        return normalise(options.net, options.data, options.output)
    return fit_chances(options.data)


def _run(options: Namespace) -> None:
    if options.command == "chances":
        print(json.dumps(asdict(_chances(options))))
        return
    training = FitSettings(**_given(options, FitSettings))
    if options.command == "fit":
        print(json.dumps(asdict(fit(options.data, options.start, options.output, training))))
        return
    generations = _generations(options, training)
    with claimed(options.folder):
        for report in generations:
            print(json.dumps(report), flush=True)


def main(arguments: Sequence[str]) -> int:
    try:
        _run(_parser().parse_args(arguments))
    except (InputError, OSError) as error:
        print(f"train: {error}", file=sys.stderr)
        return 2
    except torch.cuda.OutOfMemoryError:
        print("train: the GPU's memory is full: use less data or a smaller batch", file=sys.stderr)
        return 2
    return 0
