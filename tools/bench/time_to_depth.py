"""Compares two sets of options by the time to a depth, or by the depth in a time."""

import math
from argparse import ArgumentParser
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from random import Random
from statistics import fmean

from .command_line import add_options, add_positions, positive, run
from .positions import Position, read_positions
from .uci import Engine, Option, Search

RESAMPLES = 2000


def search_all(
    path: str, options: Sequence[Option], tasks: Sequence[tuple[Position, str]], jobs: int
) -> list[Search]:
    def search_share(first: int) -> list[Search]:
        with Engine(path, options) as engine:
            return [engine.search(position.fen, limit) for position, limit in tasks[first::jobs]]

    with ThreadPoolExecutor(jobs) as pool:
        shares = list(pool.map(search_share, range(min(jobs, len(tasks)))))
    return [shares[i % jobs][i // jobs] for i in range(len(tasks))]


def mean_with_interval(values: Sequence[float]) -> tuple[float, float, float]:
    """The mean and its 95% bootstrap interval over the positions."""
    random = Random(1)
    means = sorted(fmean(random.choices(values, k=len(values))) for _ in range(RESAMPLES))
    tail = RESAMPLES // 40
    return fmean(values), means[tail], means[-1 - tail]


def print_side(name: str, searches: Sequence[Search]) -> None:
    seconds = sum(search.seconds for search in searches)
    nodes = sum(search.nodes for search in searches)
    depth = fmean(search.depth for search in searches)
    print(f"{name}: {seconds:.2f} s, {nodes / seconds:.0f} nodes/s, mean depth {depth:.2f}")


def print_speed_up(base: Sequence[Search], test: Sequence[Search]) -> None:
    logarithms = [math.log(b.seconds / t.seconds) for b, t in zip(base, test, strict=True)]
    mean, low, high = map(math.exp, mean_with_interval(logarithms))
    print(f"base time / test time, geometric mean: {mean:.2f} (95%: {low:.2f} to {high:.2f})")


def print_scores(
    positions: Sequence[Position], base: Sequence[Search], test: Sequence[Search]
) -> None:
    scores = [
        (position.points.get(b.move, 0), position.points.get(t.move, 0))
        for position, b, t in zip(positions, base, test, strict=True)
        if position.points
    ]
    if not scores:
        return
    best = sum(max(position.points.values(), default=0) for position in positions)
    base_score, test_score = map(sum, zip(*scores, strict=True))
    _, low, high = mean_with_interval([len(scores) * (t - b) for b, t in scores])
    print(f"STS points of {best}: base {base_score}, test {test_score}")
    print(f"STS test - base: {test_score - base_score:+} (95%: {low:+.0f} to {high:+.0f})")


def main() -> None:
    parser = ArgumentParser(prog="python3 -m tools.bench.time_to_depth", description=__doc__)
    parser.add_argument("engine")
    add_positions(parser, count=None)
    limits = parser.add_mutually_exclusive_group(required=True)
    limits.add_argument("--depth", type=positive)
    limits.add_argument("--movetime", type=positive, metavar="MS")
    limits.add_argument(
        "--depth-in",
        type=positive,
        metavar="MS",
        help="for each position, the last depth that the baseline completes in this time",
    )
    add_options(parser, "--base", "the baseline's options")
    add_options(parser, "--test", "the options to compare with them")
    parser.add_argument(
        "--base-jobs", type=positive, default=1, metavar="N", help="baseline processes at once"
    )
    arguments = parser.parse_args()
    positions = read_positions(arguments.positions, arguments.count)
    time = arguments.movetime or arguments.depth_in
    limit = f"movetime {time}" if time else f"depth {arguments.depth}"
    tasks = [(position, limit) for position in positions]
    base = search_all(arguments.engine, arguments.base, tasks, arguments.base_jobs)
    if arguments.depth_in:
        base = [search.earlier[search.depth] for search in base]
        tasks = [(p, f"depth {search.depth}") for p, search in zip(positions, base, strict=True)]
        limit = f"the baseline's depth in {time} ms"
    test = search_all(arguments.engine, arguments.test, tasks, 1)
    print(f"{len(positions)} positions, {limit}")
    print_side("base", base)
    print_side("test", test)
    if not arguments.movetime:
        print_speed_up(base, test)
    agreed = sum(b.move == t.move for b, t in zip(base, test, strict=True))
    print(f"same move: {agreed} of {len(positions)}")
    print_scores(positions, base, test)


if __name__ == "__main__":
    run(main)
