"""Runs the built binary as a user or a front end would."""

import os
import queue
import subprocess
import threading
from pathlib import Path

import chess

ROOT = Path(__file__).resolve().parents[2]
BINARY = str(Path(os.environ.get("FOXHOUND", ROOT / "build" / "foxhound")).resolve())
REFERENCE = ROOT / "tests/reference"

# Only a hang takes this long, even on a loaded machine.
PATIENCE = 120


def run(*arguments, stdin="", env=None, prefix=()):
    return subprocess.run(
        [*prefix, BINARY, *arguments],
        input=stdin,
        capture_output=True,
        text=True,
        timeout=PATIENCE,
        env={**os.environ, **(env or {})},
        check=False,
    )


def field(line, name):
    words = line.split()
    return words[words.index(name) + 1]


def scored(lines):
    return [line for line in lines if line.startswith("info depth")]


def notes(lines):
    return "\n".join(line for line in lines if line.startswith("info string"))


def checked_best_move(lines, board):
    """The move, which must follow a scored, legal line that starts with it."""
    assert " score " in lines[-2]
    line = lines[-2].split(" pv ")[1].split()
    assert lines[-1].split()[1] == line[0]
    board = board.copy()
    for move in line:
        assert chess.Move.from_uci(move) in board.legal_moves
        board.push_uci(move)
    return line[0]


class Conversation:
    """In raw lines. A subclass has `send` and `until`."""

    def ask(self, *commands):
        """All that the engine says up to the `readyok` that follows these commands."""
        self.send(*commands, "isready")
        return self.until("readyok")[:-1]

    def search(self, *commands):
        self.send(*commands)
        return self.until("bestmove")


class Engine(Conversation):
    def __init__(self, env=None):
        self.process = subprocess.Popen(
            [BINARY],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
            env={**os.environ, **(env or {})},
        )
        self._lines = queue.Queue()
        threading.Thread(target=self._read, daemon=True).start()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()

    def _read(self):
        for line in self.process.stdout:
            self._lines.put(line.rstrip("\n"))
        self._lines.put(None)

    def send(self, *commands):
        self.process.stdin.write("".join(command + "\n" for command in commands))
        self.process.stdin.flush()

    def until(self, start):
        lines = []
        while not lines or not lines[-1].startswith(start):
            lines.append(self._lines.get(timeout=PATIENCE))
            assert lines[-1] is not None, f"the engine ended after {lines}"
        return lines
