"""Runs the engine's commands."""

import json
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from .files import InputError

Report = dict[str, Any]


def flags(**values: object) -> list[str]:
    given = {name: value for name, value in values.items() if value is not None}
    return [f"--{name.replace('_', '-')}={value}" for name, value in given.items()]


@dataclass(kw_only=True)
class EngineSettings:
    folder: Path
    engine: Path
    threads: int | None = None
    match_games: int = 2000
    match_nodes: int = 5000
    match_book: Path | None = None

    def check(self) -> None:
        if self.match_games % 2 != 0:
            raise InputError("--match-games must be even, as games come in pairs")
        if self.match_book and not self.match_book.is_file():
            raise InputError(f"--match-book: {self.match_book} is not a file")

    def command(self, *arguments: str) -> list[str]:
        return [str(self.engine.resolve()), *arguments, *flags(threads=self.threads)]

    def run(self, *arguments: str) -> Report:
        command = self.command(*arguments, "--json")
        done = subprocess.run(command, stdout=subprocess.PIPE, check=False)
        # Status 1 means that it skipped damaged games, and it has said so.
        if done.returncode not in (0, 1) or not done.stdout:
            raise InputError(f"`foxhound {arguments[0]}` failed with status {done.returncode}")
        return dict(json.loads(done.stdout))

    def match(self, net: Path, rival: Path | str, device: str, seed: int) -> Report:
        players = flags(first=f"eval-file={net}", second=f"eval-file={rival}")
        length = flags(games=self.match_games, nodes=self.match_nodes, book=self.match_book)
        return self.run("match", *players, *length, *flags(device=device, seed=seed))

    def file(self, generation: int, extension: str) -> Path:
        return self.folder / f"generation-{generation:02}.{extension}"


def is_kept(match: Report) -> bool:
    """Only a clear loss rejects a net: the interval of its score lies wholly below a half."""
    return bool(match["score"] + match["score_error"] >= 0.5)
