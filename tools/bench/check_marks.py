"""Checks the marks of `foxhound review` against another engine's scores of the same games."""

import json
import subprocess
from argparse import ArgumentParser
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from .command_line import positive, run
from .uci import BenchError, Engine

REAL_LOSS = 0.03
LARGE_LOSS = 0.14
LONGEST_MATE = 5


@dataclass(frozen=True)
class Opinion:
    """Of a position, for its side to move."""

    move: str
    unit: str  # "cp" or "mate".
    value: int

    def points(self) -> float:
        if self.unit == "mate":
            return float(self.value > 0)
        return 1 / (1 + 10 ** (-self.value / 400))


@dataclass(frozen=True)
class Verdict:
    """On a move."""

    loss: float
    mate: int | None  # The one that another move had.
    keeps_mate: bool

    def misses_mate(self) -> bool:
        return self.mate is not None and self.mate <= LONGEST_MATE and not self.keeps_mate

    def is_far_from_a_mark(self) -> bool:
        return self.loss < LARGE_LOSS / 2 and (self.mate is None or self.keeps_mate)


class Judge:
    """Keeps each score in a file of JSON lines, so that a later run searches only what is new."""

    def __init__(self, engine: Engine, cache: Path) -> None:
        self._engine = engine
        self._cache = cache
        lines = cache.read_text().splitlines() if cache.exists() else []
        self._known = {key: Opinion(*opinion) for key, *opinion in map(json.loads, lines)}

    def opinion(self, position: str, nodes: int) -> Opinion:
        key = f"{self._engine.name}|{nodes}|{position}"
        if key not in self._known:
            self._engine.send(f"ucinewgame\nposition fen {position}\ngo nodes {nodes}")
            search = self._engine.result()
            self._known[key] = Opinion(search.move, *search.score)
            with self._cache.open("a") as file:
                print(json.dumps([key, search.move, *search.score]), file=file)
        return self._known[key]

    def verdict(self, fen: str, played: str, next_fen: str | None, nodes: int) -> Verdict:
        before = self.opinion(fen, nodes)
        if before.move == played:
            return Verdict(0, None, False)
        after = self.opinion(next_fen or f"{fen} moves {played}", nodes)
        mate = before.value if before.unit == "mate" and before.value > 0 else None
        allowed = 1 if mate == 1 else LONGEST_MATE
        keeps_mate = after.unit == "mate" and 0 <= -after.value < allowed
        return Verdict(before.points() - (1 - after.points()), mate, keeps_mate)


def rows_of(command: Sequence[str | Path]) -> Iterator[dict[str, Any]]:
    done = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=False)
    if done.returncode != 0:
        raise BenchError(f"`{command[1]}` ended with status {done.returncode}")
    return map(json.loads, done.stdout.splitlines())


def share(part: Sequence[bool]) -> str:
    return f"{sum(part)} of {len(part)}" + (f" ({sum(part) / len(part):.0%})" if part else "")


def main() -> None:
    parser = ArgumentParser(prog="python3 -m tools.bench.check_marks", description=__doc__)
    parser.add_argument("foxhound")
    parser.add_argument("judge", help="a UCI engine")
    parser.add_argument("games", type=Path, help="a PGN file")
    parser.add_argument("--cache", type=Path, required=True, help="keeps the judge's scores")
    parser.add_argument("--nodes", type=positive, default=700_000, help="(default: %(default)s)")
    parser.add_argument(
        "--screen",
        type=positive,
        metavar="NODES",
        help="pass over the unmarked moves that lose little and miss no mate at so many nodes",
    )
    parser.add_argument("--review", type=Path, help="a review's JSON, in place of a new one")
    arguments = parser.parse_args()

    static = [arguments.foxhound, "analyze", arguments.games, "--search=static", "--device=cpu"]
    fens = {(row["game"], row["ply"]): row["position"] for row in rows_of(static)}
    if arguments.review:
        games = list(map(json.loads, arguments.review.read_text().splitlines()))
    else:
        games = list(rows_of([arguments.foxhound, "review", arguments.games]))
    marks, other_marks, large_losses, missed_mates = [], [], [], []
    with Engine(arguments.judge, []) as engine:
        judge = Judge(engine, arguments.cache)
        for number, move in ((game["game"], move) for game in games for move in game["moves"]):
            ply, is_marked = move["ply"], move["mark"] is not None
            place = (fens[number, ply], move["played"], fens.get((number, ply + 1)))
            screen = None if is_marked else arguments.screen
            if screen and judge.verdict(*place, screen).is_far_from_a_mark():
                continue
            verdict = judge.verdict(*place, arguments.nodes)
            is_real, is_large = verdict.loss >= REAL_LOSS, verdict.loss >= LARGE_LOSS
            if is_marked:
                marks.append(is_real)
            if is_marked and not is_real:
                other_marks.append(verdict.misses_mate())
            if is_large:
                large_losses.append(is_marked)
            if verdict.misses_mate():
                missed_mates.append(is_marked)
            if is_marked != (verdict.misses_mate() or (is_real if is_marked else is_large)):
                written = move["san"] + (move["mark"] or "")
                judged = "a missed mate" if verdict.misses_mate() else f"{verdict.loss:.3f}"
                print(f"game {number}, ply {ply}: {written} lost {move['loss']}; judged {judged}")
    print(f"games: {len(games)}, moves: {len(fens)}, judge: {engine.name}")
    print(f"marks on a loss of {REAL_LOSS}: {share(marks)}")
    print(f"other marks that are on a missed mate: {share(other_marks)}")
    print(f"losses of {LARGE_LOSS} that are marked: {share(large_losses)}")
    print(f"missed mates that are marked: {share(missed_mates)}")


if __name__ == "__main__":
    run(main)
