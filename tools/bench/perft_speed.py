"""Compares the speed of Foxhound's perft with MPerft's and perft_gpu's, taking turns."""

import json
import re
import resource
import subprocess
import time
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from dataclasses import dataclass

from .command_line import positive, run
from .uci import BenchError

POSITIONS = {
    "start": "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1",
    "kiwipete": "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1",
    "rooks": "8/2p5/3p4/KP5r/1R3p1k/8/4P1P1/8 w - - 0 1",
}
CASES = {
    "cpu": [("start", 7), ("kiwipete", 5)],
    "gpu": [("start", 9), ("kiwipete", 7), ("rooks", 10)],
    "gpu-table": [("start", 10)],
}
# The last count that either peer prints, and the seconds that it took.
PEER_RESULT = re.compile(r"(?i)perft[ (]+\d+[ )]*: *(\d+)(?: leaves in|, time:) +(\S+) s")


@dataclass
class Timing:
    leaves: int
    seconds: float


def case(text: str) -> tuple[str, int]:
    name, _, depth = text.partition(":")
    if name not in POSITIONS:
        raise ArgumentTypeError(f"{name} is not one of {', '.join(POSITIONS)}")
    return name, positive(depth)


def commands(arguments: Namespace, fen: str, depth: int) -> dict[str, list[str]]:
    on_cpu = arguments.mode == "cpu"
    has_table = arguments.mode == "gpu-table"
    ours = [arguments.engine, "perft", "--json", "--position", fen, "--depth", str(depth)]
    ours += ["--device", "cpu", "--threads", "1"] if on_cpu else ["--device", "gpu"]
    found = {"Foxhound": ours + ([] if has_table else ["--hash", "0"])}
    if arguments.mperft and on_cpu:
        found["MPerft"] = [arguments.mperft, "-b", "-f", fen, "-d", str(depth)]
    if arguments.perft_gpu:
        flags = (["-cpu"] if on_cpu else []) + ([] if has_table else ["-nott"])
        found["perft_gpu"] = [arguments.perft_gpu, fen, str(depth), *flags]
    if len(found) == 1:
        raise BenchError("name a peer that runs in this mode")
    return found


def measure(command: list[str], mode: str) -> Timing:
    cpu_before = resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime
    start = time.perf_counter()
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    whole = time.perf_counter() - start
    cpu = resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime - cpu_before
    if done.stdout.startswith("{"):
        result = json.loads(done.stdout)
        leaves, own = result["nodes"], result["seconds"]
    elif results := PEER_RESULT.findall(done.stdout):
        leaves, own = results[-1]
    else:
        raise BenchError(f"{command[0]} printed no count: {done.stderr.strip()}")
    return Timing(int(leaves), max({"cpu": cpu, "gpu": float(own), "gpu-table": whole}[mode], 1e-6))


def compare(arguments: Namespace, name: str, depth: int) -> None:
    programs = commands(arguments, POSITIONS[name], depth)
    rounds = [
        {program: measure(command, arguments.mode) for program, command in programs.items()}
        for _ in range(arguments.rounds)
    ]
    leaves = rounds[0]["Foxhound"].leaves
    best = {program: min(timings[program].seconds for timings in rounds) for program in programs}
    print(f"{name}, depth {depth}: {leaves} leaves")
    for program, seconds in best.items():
        ratio = "" if program == "Foxhound" else f", ratio {seconds / best['Foxhound']:.2f}"
        print(f"  {program}: {seconds:.3f} s, {leaves / seconds / 1e9:.2f} G leaves/s{ratio}")
    for program, timing in (pair for timings in rounds for pair in timings.items()):
        if timing.leaves != leaves:
            raise BenchError(f"{program} counts {timing.leaves}, and Foxhound {leaves}")


def main() -> None:
    parser = ArgumentParser(prog="python3 -m tools.bench.perft_speed", description=__doc__)
    parser.add_argument("engine")
    parser.add_argument("--mperft", metavar="PATH")
    parser.add_argument("--perft-gpu", metavar="PATH")
    parser.add_argument(
        "--mode",
        choices=CASES,
        default="cpu",
        help="cpu: one thread's user time; gpu: the count's own time; gpu-table: the whole process",
    )
    parser.add_argument("--case", type=case, action="append", metavar="POSITION:DEPTH")
    parser.add_argument("--rounds", type=positive, default=3, help="the best counts (default: 3)")
    arguments = parser.parse_args()
    for name, depth in arguments.case or CASES[arguments.mode]:
        compare(arguments, name, depth)


if __name__ == "__main__":
    run(main)
