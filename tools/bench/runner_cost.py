"""Measures the CPU time and memory of `foxhound match` itself, beside fastchess's. Linux only."""

import os
import subprocess
import tempfile
import time
from argparse import ArgumentParser
from pathlib import Path

from .command_line import positive, run
from .uci import BenchError


def own_cpu_seconds(pid: int) -> float:
    """Of all its threads, without its children."""
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def resident_mib(pid: int) -> float:
    pages = int(Path(f"/proc/{pid}/statm").read_text().split()[1])
    return pages * os.sysconf("SC_PAGESIZE") / 2**20


def measure(name: str, command: list[str], games: int) -> float:
    """Returns the milliseconds a game. The command writes games.pgn."""
    memory = []
    with tempfile.TemporaryDirectory() as folder:
        with subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL) as process:
            while not os.waitid(os.P_PID, process.pid, os.WEXITED | os.WNOHANG | os.WNOWAIT):
                memory.append(resident_mib(process.pid))
                time.sleep(0.05)
            milliseconds = 1000 * own_cpu_seconds(process.pid) / games
        if process.returncode != 0:
            raise BenchError(f"{name} failed")
        with Path(folder, "games.pgn").open() as pgn:
            plies = [int(line.split('"')[1]) for line in pgn if line.startswith("[PlyCount ")]
    if len(plies) != games:
        raise BenchError(f"{name} wrote {len(plies)} games")
    course = ", ".join(f"{memory[len(memory) * tenth // 10]:.1f}" for tenth in (1, 5, 9))
    print(
        f"{name}: {milliseconds:.3f} ms a game of {sum(plies) / games:.1f} plies; "
        f"{course} MiB at 10%, 50% and 90% of the run"
    )
    return milliseconds


def main() -> None:
    parser = ArgumentParser(prog="python3 -m tools.bench.runner_cost", description=__doc__)
    parser.add_argument("engine", type=Path, help="Foxhound, which is also both players")
    parser.add_argument("book", type=Path, help="an EPD file")
    parser.add_argument("--fastchess", type=Path)
    parser.add_argument("--pairs", type=positive, default=500)
    parser.add_argument("--max-moves", type=positive, default=40)
    arguments = parser.parse_args()
    engine, book = str(arguments.engine.resolve()), arguments.book.resolve()
    games = 2 * arguments.pairs
    each = [f"cmd={engine}", "nodes=1", "tc=60+1", "option.Device=cpu", "option.Hash=1"]
    ours = [engine, "match", *(f"--each={setting}" for setting in each), f"--book={book}"]
    ours += [f"--games={games}", f"--max-plies={2 * arguments.max_moves}", "--pgn=games.pgn"]
    ours += ["--win-plies=0", "--draw-plies=0", "--state=state"]
    cost = measure("foxhound", ours, games)
    if arguments.fastchess:
        peer = [str(arguments.fastchess.resolve()), "-engine", "name=a", "-engine", "name=b"]
        peer += ["-each", *each, "-openings", f"file={book}", "format=epd", "order=random"]
        peer += ["-rounds", str(arguments.pairs), "-maxmoves", str(arguments.max_moves)]
        peer += ["-pgnout", "file=games.pgn", "-ratinginterval", "0"]
        print(f"ratio: {cost / measure('fastchess', peer, games):.2f}")


if __name__ == "__main__":
    run(main)
