"""Plays each UCI_Elo against a peer at the same setting, and proposes the handicap's rungs."""

import json
import math
import re
import subprocess
from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import NamedTuple

from .command_line import positive, run
from .uci import BenchError

HANDICAP = Path(__file__).resolve().parents[2] / "protocol/service/session/handicap.cpp"
# In games, two of Stockfish's settings lie further apart than their numbers say.
ELO_PER_POINT = 1.5


class Rung(NamedTuple):
    elo: float
    nodes: float
    error: float


def read_rungs() -> list[Rung]:
    rows = re.findall(r"\{([\d.]+), ([\d.]+), ([\d.]+)\}", HANDICAP.read_text())
    return [Rung(*map(float, row)) for row in rows]


def rung_at(rungs: list[Rung], elo: float) -> Rung:
    """As the engine interpolates."""
    place = next((i for i in range(1, len(rungs)) if rungs[i].elo >= elo), len(rungs) - 1)
    lower, upper = rungs[place - 1], rungs[place]
    share = (elo - lower.elo) / (upper.elo - lower.elo)
    return Rung(
        elo,
        lower.nodes * (upper.nodes / lower.nodes) ** share,
        lower.error * (upper.error / lower.error) ** share,
    )


def lead_at(elo: int, arguments: Namespace) -> float:
    command = [arguments.engine, "match", "--json", "--device=cpu", f"--tc={arguments.tc}"]
    command += [f"--games={arguments.games}", f"--concurrency={arguments.concurrency}"]
    command += ["--each=option.UCI_LimitStrength=true", f"--each=option.UCI_Elo={elo}"]
    # Weak players throw won games away, so scores decide nothing.
    command += [f"--second=engine={arguments.peer}", "--win-plies=0", "--draw-plies=0"]
    command += ["--time-margin=1000"]
    command += [f"--book={arguments.book}"] if arguments.book else ["--random-plies=2"]
    done = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=False)
    if done.returncode != 0:
        raise BenchError(f"the match at {elo} failed")
    report = json.loads(done.stdout)
    print(
        f"UCI_Elo {elo}: {report['elo']} +/- {report['elo_error']} Elo, "
        f"score {report['score']} in {report['games']} games, forfeits {report['forfeits']}",
        flush=True,
    )
    # Half a point either way keeps a clean sweep finite.
    score = (report["score"] * report["games"] + 0.5) / (report["games"] + 1)
    return 400 * math.log10(score / (1 - score))


def main() -> None:
    parser = ArgumentParser(prog="python3 -m tools.bench.elo_scale", description=__doc__)
    parser.add_argument("engine", help="Foxhound, built from this source")
    parser.add_argument("peer", help="an engine with UCI_Elo, such as Stockfish")
    parser.add_argument("--elo", type=positive, nargs="+", help="default: the rungs from 1400 up")
    parser.add_argument("--games", type=positive, default=200, help="for each setting")
    parser.add_argument("--tc", default="10+0.1")
    parser.add_argument("--concurrency", type=positive, default=1)
    parser.add_argument("--book")
    arguments = parser.parse_args()
    rungs = read_rungs()
    settings = arguments.elo or [int(rung.elo) for rung in rungs if rung.elo >= 1400]
    leads = {elo: lead_at(elo, arguments) for elo in settings}
    print(f"kRungs for {HANDICAP.name}, each moved by the lead at the nearest setting:")
    for rung in rungs:
        _, nearest = min((abs(elo - rung.elo), elo) for elo in leads)
        moved = rung_at(rungs, rung.elo - leads[nearest] / ELO_PER_POINT)
        print(f"    {{{rung.elo:.0f}, {moved.nodes:.0f}, {moved.error:.1f}}},")


if __name__ == "__main__":
    run(main)
