"""Plays one CPU thread of Foxhound against a GTP engine, at Go or Reversi."""

import shlex
import subprocess
from argparse import ArgumentParser
from collections.abc import Sequence
from contextlib import ExitStack, closing
from random import Random

from .command_line import positive, run
from .uci import BenchError, read_through

COLOURS = ("black", "white")
KOMI = 7.5
LONGEST_GO_GAME = 1000
REVERSI_RANDOM_PLIES = 4


class Process:
    def __init__(self, command: Sequence[str]) -> None:
        self._name = command[0]
        self._process = subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, errors="replace"
        )

    def close(self) -> None:
        self._process.kill()
        self._process.wait()

    def lines(self, command: str, last: str) -> list[str]:
        """The answer, through the first line that starts with `last`."""
        assert self._process.stdin
        print(command, file=self._process.stdin, flush=True)
        return read_through(self._process, last, f"{self._name} exited after `{command}`")

    def gtp(self, command: str) -> str:
        reply = " ".join(self.lines(command, "\n")).strip()
        if not reply.startswith("="):
            raise BenchError(f"{self._name} answered `{command}` with `{reply}`")
        return reply[1:].strip()

    def ugi(self, command: str, answer: str) -> str:
        return self.lines(command, answer)[-1].split()[1]


def play_go(ours: Process, peer: Process, our_side: int, size: int, seconds: int) -> float:
    """Our score. The peer counts a game that two passes end."""
    ours.gtp("foxhound-option Device cpu")
    ours.gtp(f"time_settings 0 {seconds} 1")
    for command in (f"boardsize {size}", "clear_board", f"komi {KOMI}"):
        ours.gtp(command)
        peer.gtp(command)
    passes = 0
    for ply in range(LONGEST_GO_GAME):
        mover, other = (ours, peer) if ply % 2 == our_side else (peer, ours)
        move = mover.gtp(f"genmove {COLOURS[ply % 2]}").lower()
        if move == "resign":
            return float(mover is peer)
        other.gtp(f"play {COLOURS[ply % 2]} {move}")
        passes = passes + 1 if move == "pass" else 0
        if passes == 2:
            break
    return float(peer.gtp("final_score").startswith("BW"[our_side]))


def play_reversi(ours: Process, peer: Process, our_side: int, opening: int, seconds: int) -> float:
    """Our score. Foxhound's rules run the game, and the peer is not told of passes."""
    options = ("UCI_Variant value reversi", "Device value cpu")
    ours.lines("ugi\n" + "".join(f"setoption name {o}\n" for o in options) + "isready", "readyok")
    peer.gtp("boardsize 8")
    peer.gtp("clear_board")
    random = Random(opening)
    moves: list[str] = []
    while True:
        position = f"position startpos moves {' '.join(moves)}"
        result = ours.ugi(f"{position}\nquery result", "response")
        if result != "none":
            return 0.5 if result == "draw" else float(result == f"p{our_side + 1}win")
        legal = sorted(line.split(":")[0] for line in ours.lines("go perft 1", "Nodes")[:-2])
        colour = COLOURS[len(moves) % 2]
        if legal == ["pass"]:
            moves.append("pass")
        elif len(moves) < REVERSI_RANDOM_PLIES:
            moves.append(random.choice(legal))
            peer.gtp(f"play {colour} {moves[-1]}")
        elif len(moves) % 2 == our_side:
            moves.append(ours.ugi(f"go movetime {1000 * seconds}", "bestmove"))
            peer.gtp(f"play {colour} {moves[-1]}")
        else:
            moves.append(peer.gtp(f"genmove {colour}").lower())
            if moves[-1] not in legal:
                raise BenchError(f"the peer's last move is illegal: {' '.join(moves)}")


def main() -> None:
    parser = ArgumentParser(prog="python3 -m tools.bench.gtp_match", description=__doc__)
    parser.add_argument("engine")
    parser.add_argument("peer", help="its command line")
    parser.add_argument("--game", choices=("go9", "go13", "go19", "reversi"), default="go9")
    parser.add_argument("--games", type=positive, default=40)
    parser.add_argument("--seconds", type=positive, default=1, help="for each of our moves")
    arguments = parser.parse_args()
    total = 0.0
    for game in range(arguments.games):
        with ExitStack() as stack:
            ours = stack.enter_context(closing(Process([arguments.engine])))
            peer = stack.enter_context(closing(Process(shlex.split(arguments.peer))))
            if arguments.game == "reversi":
                score = play_reversi(ours, peer, game % 2, game // 2, arguments.seconds)
            else:
                size = int(arguments.game.removeprefix("go"))
                score = play_go(ours, peer, game % 2, size, arguments.seconds)
        total += score
        print(f"game {game + 1}, as {COLOURS[game % 2]}: {score:g}", flush=True)
    print(f"score: {total:g} of {arguments.games} ({total / arguments.games:.1%})")


if __name__ == "__main__":
    run(main)
