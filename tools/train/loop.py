"""Generations of play, export, training and a match, each starting from the last net."""

import json
from collections.abc import Iterator
from dataclasses import asdict, dataclass, replace
from pathlib import Path

import torch

from .engine import EngineSettings, Report, flags, is_kept
from .files import InputError, replace_file
from .fit import FitSettings, fit, starting_net

REPORT_VERSION = 1
BUILT_IN = (
    "default",
    "none",
    "turochamp",
)  # The engine's names for evaluations that are not files.


@dataclass(kw_only=True)
class LoopSettings(EngineSettings):
    generations: int = 1
    start: str = "default"
    nodes: int = 1500
    games: int | None = None
    play_seconds: float | None = None
    book: Path | None = None
    window: int = 2


class Loop:
    def __init__(self, settings: LoopSettings, training: FitSettings) -> None:
        self._settings = settings
        self._training = training

    def run(self) -> Iterator[Report]:
        """Yields each generation's report. Generations that an earlier run finished are kept."""
        best = self._settings.start
        for generation in range(1, self._settings.generations + 1):
            if not self._settings.file(generation, "json").exists():
                self._run_generation(generation, best)
            report = self._read_report(generation)
            if report["kept"]:
                net = self._settings.file(generation, "nnue")
                replace_file(self._settings.folder / "best.nnue", net.read_bytes())
                best = str(net)
            yield report

    def _run_generation(self, generation: int, best: str) -> None:
        seed = self._training.seed * 1000 + generation
        start = None if best in BUILT_IN else Path(best)
        starting_net(start, self._training)  # Refuses a bad net or shape before the long steps.
        report: Report = {"version": REPORT_VERSION, "generation": generation}
        if not self._settings.file(generation, "bin").exists():
            report["selfplay"] = self._play(generation, best, seed)
            report["export"] = self._export(generation)
        oldest = max(1, generation - self._settings.window + 1)
        data = [self._settings.file(number, "bin") for number in range(oldest, generation + 1)]
        net = self._settings.file(generation, "nnue")
        report["fit"] = asdict(fit(data, start, net, replace(self._training, seed=seed)))
        torch.cuda.empty_cache()  # The engine needs the card next.
        report["match"] = self._settings.match(net, best, self._training.device, seed)
        report["kept"] = is_kept(report["match"])
        replace_file(self._settings.file(generation, "json"), json.dumps(report, indent=2).encode())

    def _play(self, generation: int, best: str, seed: int) -> Report:
        settings = self._settings
        options = flags(
            output=self._settings.file(generation, "games"),
            eval_file=best,
            nodes=settings.nodes,
            games=settings.games,
            seconds=settings.play_seconds,
            book=settings.book,
            device=self._training.device,
            seed=seed,
        )
        return self._settings.run("selfplay", *options)

    def _export(self, generation: int) -> Report:
        partial = self._settings.file(generation, "bin.part")
        games = str(self._settings.file(generation, "games").resolve())
        report = self._settings.run(
            "selfplay", "export", games, *flags(format="binary", output=partial)
        )
        partial.replace(self._settings.file(generation, "bin"))
        return report

    def _read_report(self, generation: int) -> Report:
        path = self._settings.file(generation, "json")
        try:
            report = json.loads(path.read_bytes())
            if report["version"] == REPORT_VERSION and isinstance(report["kept"], bool):
                return dict(report)
        except (ValueError, KeyError, TypeError):
            pass
        raise InputError(f"{path} is not a version {REPORT_VERSION} report of a generation")
