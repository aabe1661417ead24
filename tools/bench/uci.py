"""A small blocking UCI client."""

import subprocess
import sys
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Self

Option = tuple[str, str]
MATE_SCORE = 30_000


class BenchError(Exception):
    """The measurement cannot go on."""


def read_through(process: subprocess.Popen[str], last: str, fault: str) -> list[str]:
    """The lines through the first that starts with `last`. If none comes, raises `fault`."""
    assert process.stdout
    lines = []
    for line in process.stdout:
        lines.append(line.strip())
        if line.startswith(last):
            return lines
    raise BenchError(fault)


@dataclass
class Search:
    move: str = ""
    depth: int = 0
    nodes: int = 0
    reported_seconds: float = 0  # The engine's own time at its last node count.
    seconds: float = 0  # From the last command sent until `bestmove`.
    # By depth, the search as it stood when it first reported that depth.
    earlier: dict[int, "Search"] = field(default_factory=dict)
    score: tuple[str, int] = ("cp", 0)  # Or "mate".

    def centipawns(self) -> int:
        """A mate counts as more than any evaluation."""
        kind, value = self.score
        return value if kind == "cp" else (MATE_SCORE if value > 0 else -MATE_SCORE) - value

    def note(self, info: Sequence[str]) -> None:
        after = dict(pairwise(info))
        if "score" in after and "depth" in after:
            self.depth = int(after["depth"])
            self.score = (after["score"], int(after[after["score"]]))
        if "nodes" in after and "time" in after:
            self.nodes = int(after["nodes"])
            self.reported_seconds = int(after["time"]) / 1000
        if "pv" in after and self.depth not in self.earlier:
            seconds = max(self.reported_seconds, 0.001)
            self.earlier[self.depth] = Search(after["pv"], self.depth, self.nodes, seconds, seconds)


class Engine:
    """One process, for one thread at a time. Its start-up messages go to standard error."""

    def __init__(self, path: str, options: Sequence[Option]) -> None:
        self.name = path
        self._sent_at = 0.0
        self._process = subprocess.Popen(
            [path], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, errors="replace"
        )
        try:
            self._configure(options)
        except BaseException:
            self.close()
            raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        with suppress(OSError, subprocess.TimeoutExpired):
            self._process.communicate("quit\n", timeout=10)
        self._process.kill()
        self._process.wait()

    def send(self, command: str) -> None:
        assert self._process.stdin
        self._sent_at = time.perf_counter()
        print(command, file=self._process.stdin, flush=True)

    def set_up(self, fen: str) -> None:
        """Starts a new game at `fen`, and waits until the engine is idle."""
        self.send(f"ucinewgame\nposition fen {fen}\nisready")
        self._read_through("readyok")

    def search(self, fen: str, limit: str) -> Search:
        self.set_up(fen)
        self.send(f"go {limit}")
        search = self.result()
        if search.move in ("(none)", "0000"):
            raise BenchError(f"{self.name} has no move in {fen}")
        return search

    def result(self) -> Search:
        *lines, answer = self._read_through("bestmove")
        search = Search(move=answer.split()[1], seconds=time.perf_counter() - self._sent_at)
        for line in lines:
            if line.startswith("info ") and not line.startswith("info string"):
                search.note(line.split())
        return search

    def _configure(self, options: Sequence[Option]) -> None:
        self.send("uci")
        known = set()
        for line in self._read_through("uciok"):
            if line.startswith("id name "):
                self.name = line.removeprefix("id name ")
            elif line.startswith("option name "):
                known.add(line.removeprefix("option name ").partition(" type ")[0].lower())
        for name, value in options:
            if name.lower() not in known:
                raise BenchError(f"{self.name} has no option {name}")
            self.send(f"setoption name {name} value {value}")
        self.send("isready")
        for line in self._read_through("readyok"):
            if line.startswith("info string "):
                print(f"{self.name}: {line.removeprefix('info string ')}", file=sys.stderr)

    def _read_through(self, word: str) -> list[str]:
        return read_through(self._process, word, f"{self.name} exited before `{word}`")
