"""Rates an engine's settings by what a judge says their moves lose, against a ladder of times.

The judge scores only the moves on which the settings differ, and its scores can be kept.
"""

import json
import math
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path
from statistics import fmean, stdev

from .command_line import add_options, add_positions, option, positive, run
from .positions import Position, read_positions
from .time_to_depth import search_all
from .uci import BenchError, Search

LARGEST_SCORE = 300  # Beyond this a game is decided, and differences mean little.
NO_OVERHEAD = ("Move Overhead", "0")  # It would come off every time, and bend the ladder.

Scores = dict[str, dict[str, int]]  # By position and move.


def judged(flags: Namespace, positions: Sequence[Position], moves: Sequence[set[str]]) -> Scores:
    """Adds a line to the file for each new score, so that no earlier one can be lost."""
    judge = [Path(flags.judge).name, flags.judge_nodes]
    scores: Scores = {position.fen: {} for position in positions}
    if flags.scores and flags.scores.exists():
        for line in flags.scores.read_text().splitlines():
            try:
                *by, fen, move, score = json.loads(line)
            except (ValueError, TypeError):
                raise BenchError(f"{flags.scores} is not a file of scores") from None
            if by == judge:
                scores.setdefault(fen, {})[move] = score
    wanted = [
        (position, move)
        for position, rivals in zip(positions, moves, strict=True)
        for move in sorted(rivals)
        if len(rivals) > 1 and move not in scores[position.fen]
    ]
    tasks = [(place, f"nodes {flags.judge_nodes} searchmoves {move}") for place, move in wanted]
    lines = []
    searches = search_all(flags.judge, [], tasks, flags.jobs) if tasks else []
    for (position, move), search in zip(wanted, searches, strict=True):
        scores[position.fen][move] = search.centipawns()
        lines.append(json.dumps([*judge, position.fen, move, search.centipawns()]) + "\n")
    if flags.scores:
        with flags.scores.open("a") as file:
            file.writelines(lines)
    return scores


def losses_of(
    searches: Sequence[Search], rivals: Sequence[set[str]], scores: Sequence[dict[str, int]]
) -> list[int]:
    """Each against the best move that any setting chose."""

    def loss(move: str, moves: set[str], known: dict[str, int]) -> int:
        clipped = {each: max(-LARGEST_SCORE, min(known[each], LARGEST_SCORE)) for each in moves}
        return max(clipped.values()) - clipped[move]

    return [
        loss(search.move, moves, known) if len(moves) > 1 else 0
        for search, moves, known in zip(searches, rivals, scores, strict=True)
    ]


def equal_time(loss: float, ladder: Sequence[tuple[int, float]]) -> float | None:
    """When the ladder loses this much, by a straight line in the logarithm of the time."""
    for (short, more), (long, less) in pairwise(ladder):
        if less <= loss <= more and less < more:
            return math.exp(
                math.log(short) + math.log(long / short) * (more - loss) / (more - less)
            )
    return None


def parse_flags() -> Namespace:
    parser = ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("engine")
    add("judge", help="a stronger engine")
    add_positions(parser, None)
    add("--ladder", type=positive, nargs="+", default=[40, 160, 640], help="times, in ms")
    add_options(parser, "--base", "options for the ladder, such as Device=cpu")
    add("--movetime", type=positive, default=40, help="for each test (default 40)")
    add("--test", type=option, nargs="+", action="append", default=[], help="one test's options")
    add("--jobs", type=positive, default=1, help="ladder or judge searches at once")
    add("--judge-nodes", type=positive, default=600_000, help="default 600000")
    add("--scores", type=Path, help="keeps the judge's scores for later runs")
    return parser.parse_args()


def main() -> None:
    flags = parse_flags()
    positions = read_positions(flags.positions, flags.count)
    if len(positions) < 2:
        raise BenchError("an interval needs two positions or more")
    times = sorted(flags.ladder)
    settings = [(flags.base, time, flags.jobs) for time in times]
    settings += [(options, flags.movetime, 1) for options in flags.test]
    rows = [
        search_all(
            flags.engine,
            [NO_OVERHEAD, *options],
            [(each, f"movetime {time}") for each in positions],
            jobs,
        )
        for options, time, jobs in settings
    ]
    rivals = [{search.move for search in column} for column in zip(*rows, strict=True)]
    scores = judged(flags, positions, rivals)
    losses = [losses_of(row, rivals, [scores[each.fen] for each in positions]) for row in rows]
    ladder = list(zip(times, map(fmean, losses), strict=False))
    for number, ((options, time, _), row) in enumerate(zip(settings, rows, strict=True)):
        differences = [own - first for own, first in zip(losses[number], losses[0], strict=True)]
        print(
            " ".join([f"{time} ms", *(f"{name}={value}" for name, value in options)]) + ":",
            f"{fmean(search.nodes for search in row):.0f} nodes,",
            f"depth {fmean(search.depth for search in row):.1f},",
            f"loses {fmean(losses[number]):.1f} cp",
            f"(±{1.96 * stdev(differences) / len(positions) ** 0.5:.1f} against the first row)",
        )
        if number >= len(times):
            worth = equal_time(fmean(losses[number]), ladder)
            print(f"  worth {worth / time:.1f} times the time" if worth else "  off the ladder")


if __name__ == "__main__":
    run(main)
