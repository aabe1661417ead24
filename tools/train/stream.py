"""Plays and trains by turns on one device. The positions stay in its memory; only nets are kept."""

import json
import subprocess
import time
import zlib
from collections import deque
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import asdict, dataclass, replace
from pathlib import Path

import torch
from torch import Tensor

from . import dataset, net_file
from .engine import EngineSettings, Report, flags
from .files import InputError, replace_file
from .fit import FitSettings, choose_device, make_stepper, starting_net, train
from .stepper import Stepper

VISITS = 3  # To each position, on average.
# Of what training changes. The rest is mostly noise, where the net before knew better.
KEPT_CHANGE = 0.7
# With fewer positions in hand, a full learning rate would make the net forget more than it learns.
POSITIONS_FOR_FULL_RATE = 100_000_000


@dataclass(kw_only=True)
class StreamSettings(EngineSettings):
    minutes: float
    start: Path | None = None
    book: Path | None = None
    nodes: int = 1000
    td_lambda: float = 0.85
    play_seconds: float = 300
    window: int = 12
    match_games: int = 1000
    match_nodes: int = 1000


class Games:
    """The engine's `selfplay stream`, whose games go on from round to round."""

    def __init__(self, settings: StreamSettings, device: torch.device, seed: int) -> None:
        where = flags(device="gpu") if device.type == "cuda" else []
        how = flags(nodes=settings.nodes, seed=seed, book=settings.book)
        how.append(f"--lambda={settings.td_lambda}")
        self._process = subprocess.Popen(
            settings.command("selfplay", "stream", *how, *where),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            pipesize=1 << 20,
        )

    def close(self) -> None:
        self._process.kill()
        self._process.wait()

    def play(self, net: Path, seconds: float) -> tuple[Tensor, Report]:
        """The records of the games that end in this time, and the engine's counts."""
        assert self._process.stdin and self._process.stdout
        self._process.stdin.write(f"{seconds:f} ".encode() + bytes(net) + b"\n")
        self._process.stdin.flush()
        contents = bytearray()
        while count := dataset.HEADER.unpack(self._read(dataset.HEADER.size))[2]:
            contents += self._read(count * dataset.RECORD_BYTES)
        if len(contents) < 100 * dataset.RECORD_BYTES:
            raise InputError("too few games ended in a round: raise --play-seconds")
        records = torch.frombuffer(contents, dtype=torch.int64).view(-1, dataset.RECORD_WORDS)
        return records, dict(json.loads(self._process.stdout.readline()))

    def _read(self, size: int) -> bytes:
        assert self._process.stdout
        contents = self._process.stdout.read(size)
        if len(contents) < size:
            raise InputError(f"`foxhound selfplay stream` ended with {self._process.wait()}")
        return contents


class Stream:
    def __init__(self, settings: StreamSettings, training: FitSettings) -> None:
        self._end = time.monotonic() + 60 * settings.minutes
        self._settings = settings
        self._training = training
        self._best = settings.folder / "best.nnue"
        self._rounds: deque[dataset.Dataset] = deque(maxlen=settings.window)

    def run(self) -> Iterator[Report]:
        """Yields each generation's report, once its match has ended."""
        settings = self._settings
        self._start_folder()
        generation = len(list(settings.folder.glob("generation-*.nnue")))
        # Another net, or another day's run on this folder, must not meet the same openings.
        seed = zlib.crc32(self._best.read_bytes(), self._training.seed + generation)
        torch.manual_seed(seed)
        device = choose_device(self._training.device)
        net = starting_net(self._best, self._training).to(device)
        games = Games(settings, device, seed)
        tests: deque[Future[Report]] = deque()
        stepper = None
        with ThreadPoolExecutor(1) as reader, ThreadPoolExecutor(1) as tester:
            try:
                for seconds, is_last in self._schedule():
                    playing = reader.submit(games.play, self._best, seconds)
                    stepper = stepper or make_stepper(net, self._training)  # Slow: it compiles.
                    records, counts = playing.result()
                    self._rounds.append(dataset.held_out(records.to(device)))
                    generation += 1
                    report = {"generation": generation, "selfplay": {**counts, "seconds": seconds}}
                    report["fit"] = self._learn(stepper)
                    replace_file(settings.file(generation, "nnue"), net_file.encode(net))
                    tests.append(tester.submit(self._test, generation, report))
                    while tests and (is_last or tests[0].done()):
                        yield tests.popleft().result()
            finally:
                games.close()

    def _start_folder(self) -> None:
        if not self._best.exists():
            if self._settings.start is None:
                raise InputError(f"give --start, as {self._best} does not exist yet")
            starting_net(self._settings.start, self._training)
            replace_file(self._best, self._settings.start.read_bytes())

    def _schedule(self) -> Iterator[tuple[float, bool]]:
        """Each round's time to play, and whether it is the last."""
        usual, is_last = self._settings.play_seconds, False
        while not is_last:
            left = self._end - time.monotonic()
            is_last = left < 1.5 * usual
            yield (max(left, usual / 4) if is_last else usual), is_last

    def _learn(self, stepper: Stepper) -> Report:
        positions = torch.cat([part.training for part in self._rounds])
        fresh_share = len(self._rounds[-1].training) / len(positions)
        plan = replace(
            self._training,
            epochs=(self._training.epochs or VISITS) * fresh_share,
            learning_rate=self._training.learning_rate
            * min(1, len(positions) / POSITIONS_FOR_FULL_RATE) ** 0.5,
        )
        data = dataset.Dataset(positions, self._rounds[-1].validation)
        before = stepper.net.values.clone()
        losses = train(stepper, data, plan, points=1)[-1]
        if not plan.teacher_epochs:  # Lessons already lean towards the net before.
            stepper.net.values.lerp_(before, 1 - KEPT_CHANGE)
        return {"window": len(positions), **asdict(losses)}

    def _test(self, generation: int, report: Report) -> Report:
        """On the CPU, which the next round leaves idle."""
        net = self._settings.file(generation, "nnue")
        report["match"] = self._settings.match(net, self._best, "cpu", generation)
        report["kept"] = report["match"]["score"] > 0.5
        if report["kept"]:
            replace_file(self._best, net.read_bytes())
        replace_file(self._settings.file(generation, "json"), json.dumps(report, indent=2).encode())
        return report
