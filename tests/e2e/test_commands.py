"""`bench`, `perft`, `devices` and what all commands share."""

import json
import os
import platform
import re
import shutil
import subprocess
from pathlib import Path

import chess
import pytest
from engine_process import BINARY, PATIENCE, REFERENCE, run

NO_GPU = {"CUDA_VISIBLE_DEVICES": ""}
SMALL_BATCH = ["--positions", "40", "--threads", "2", "--json"]


def nodes(*arguments, **how):
    done = run(*arguments, "--json", **how)
    assert done.returncode == 0, done.stderr
    result = json.loads(done.stdout)
    assert {"device", "seconds", "nps"} <= result.keys()
    return result["nodes"]


def test_each_listed_command_has_help():
    names = re.findall(r"^  (\w+)  ", run("--help").stdout.split("Commands:")[1], re.MULTILINE)
    assert {"bench", "devices", "perft"} <= set(names)
    for name in names:
        done = run(name, "--help")
        assert (done.returncode, f"foxhound {name}" in done.stdout) == (0, True)
    assert re.fullmatch(r"Foxhound \d+\.\d+\.\d+\n", run("--version").stdout)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        ("fly", "'fly'"),
        ("perft", "--depth"),
        ("perft 5", "'5'"),
        ("perft --depth 3x", "'3x'"),
        ("perft --depth 1 --depth 2", "more than once"),
        ("perft --depth 1 --colour", "colour"),
        ("perft --depth 1 --threads 0", "--threads"),
        ("perft --depth 1 --game shogi", "fox-and-hounds"),
        ("perft --depth 1 --position 8/8/8/8/8/8/8/8", "no king"),
        ("perft --depth 1 --device gpu", "--device gpu cannot be used"),
        ("perft --depth 1 --stats --divide", "--stats does not go with --divide"),
        ("perft --depth 1 --stats --game fox-and-hounds", "only for chess"),
        ("perft --depth 1 --checkpoint .", "not a regular file"),
        ("perft --depth 1 --checkpoint absent/state", "cannot write to 'absent/state"),
        ("perft --depth 1 --against ./absent", "cannot be started"),
        ("perft --depth 1 --against true", "exited"),
        ("perft --suite absent.epd", "absent.epd"),
        ("perft --suite -", "no count"),
        ("bench --device gpu", "--device gpu cannot be used"),
        ("bench --nodes 5", "--batch"),
        ("bench --eval-file absent.nnue", "absent.nnue"),
    ],
)
def test_an_unusable_call_is_named_and_exits_with_2(call, cause):
    done = run(*call.split(), env=NO_GPU)
    assert (done.returncode, done.stdout) == (2, "")
    assert cause in done.stderr


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="there is no /dev/full")
@pytest.mark.parametrize("call", [[], ["devices"]])
def test_failed_output_is_an_error_and_a_closed_pipe_is_quiet(call):
    def attempt(output):
        done = subprocess.run(
            [BINARY, *call],
            input=b"go depth 99\n",
            stdout=output,
            stderr=subprocess.PIPE,
            timeout=PATIENCE,
            check=False,
        )
        assert done.returncode == 2
        return done.stderr

    with Path("/dev/full").open("wb") as full:
        assert b"cannot write to standard output" in attempt(full)
    reader, writer = os.pipe()
    os.close(reader)
    assert attempt(writer) == b""
    os.close(writer)


def test_devices_says_why_there_is_no_gpu():
    lines = run("devices", env={**NO_GPU, "FOXHOUND_ISA": "portable"}).stdout.splitlines()
    assert "Selected instruction set: portable" in lines
    assert lines[-1].startswith("No GPU: ")


def test_perft_divides_as_python_chess_does():
    board = chess.Board("r3k2r/1P4p1/8/3pP3/8/8/6p1/R3K2R w KQkq d6 0 1")
    expected = {}
    for move in board.legal_moves:
        board.push(move)
        expected[move.uci()] = board.legal_moves.count()
        board.pop()
    call = ["perft", "--depth", "2", "--divide", "--position", board.fen()]
    assert json.loads(run(*call, "--json").stdout)["divide"] == expected
    lines = run(*call).stdout.splitlines()
    assert set(lines[:-2]) == {f"{move}: {count}" for move, count in expected.items()}
    assert lines[-1] == f"Nodes searched: {sum(expected.values())}"


def test_a_suite_names_wrong_counts_and_bad_lines():
    suite = f"{chess.STARTING_FEN} ;D1 20 ;D2 401 ;D9 1\nnonsense ;D1 1\n"
    done = run("perft", "--suite", "-", "--depth", "3", stdin=suite)
    assert done.returncode == 1
    assert done.stdout.startswith("1 passed, 1 failed, 1 skipped, 1 bad lines")
    assert "line 1: depth 2 has 400 leaves, not 401" in done.stderr
    assert "\n  e2e4: 20\n" in done.stderr
    assert "line 2: " in done.stderr


@pytest.mark.parametrize("game", ["chess", "fox-and-hounds"])
def test_the_reference_suites_pass(game):
    suite = REFERENCE / f"{game}.epd"
    assert nodes("perft", "--game", game, "--suite", suite, "--max-nodes", "50000") > 0


@pytest.mark.parametrize("game", ["chess", "fox-and-hounds"])
def test_bench_is_the_same_on_every_instruction_set(game):
    call = ["bench", "--game", game, "--depth", "6"]
    count = nodes(*call)
    assert re.fullmatch(rf"{count} nodes \d+ nps", run(*call).stdout.splitlines()[-1])
    [sets] = re.findall(r"CPU instruction sets: (.*)", run("devices").stdout)
    for name in sets.split():
        assert nodes(*call, env={"FOXHOUND_ISA": name}) == count


@pytest.mark.skipif(
    platform.machine() != "x86_64" or not shutil.which("qemu-x86_64"), reason="no qemu-x86_64"
)
def test_the_bench_count_is_the_one_that_the_last_search_change_gave():
    """A commit that changes it says `Bench: N`, and gives its match."""
    assert run("bench").stdout.splitlines()[-1].split()[0] == "3725590"


@pytest.mark.parametrize("command", ["bench", "perft"])
def test_an_old_cpu_gives_the_same_counts(command):
    old_cpu = ["qemu-x86_64", "-cpu", "Nehalem"]
    assert nodes(command, "--depth", "3", prefix=old_cpu) == nodes(command, "--depth", "3")


@pytest.mark.parametrize("kind", ["static", "quiescence", "selective", "minimax"])
def test_a_batch_is_reproducible(kind):
    done = run("bench", "--device", "auto", "--check", "--search", kind, *SMALL_BATCH)
    result = json.loads(done.stdout)
    assert (done.returncode, result["positions"], result["differences"]) == (0, 40, 0)
    assert result["nodes"] >= 40
    assert "using " in done.stderr
