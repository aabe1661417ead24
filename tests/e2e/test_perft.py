"""The statistics, checkpoints and engine comparison of `perft`."""

import json
import os
import pty
import select
import shutil
import subprocess
import sys
import time
from collections import Counter

import chess
import pytest
from engine_process import BINARY, PATIENCE, ROOT, run

KIWIPETE = "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq -"
CPU = ["perft", "--device", "cpu", "--threads", "1"]

# An engine whose move list is FAULT, an expression of `board` and its legal `moves`.
FAULTY_ENGINE = """
import sys, chess

def listed(board):
    moves = list(board.legal_moves)
    return FAULT

def count(board, move, depth):
    if depth == 1:
        return 1
    board.push(move)
    leaves = sum(count(board, reply, depth - 1) for reply in listed(board))
    board.pop()
    return leaves

for line in sys.stdin:
    words = line.split()
    if words[0] == "position":
        board = chess.Board(" ".join(words[2:8]))
        for move in words[9:]:
            board.push_uci(move)
    elif words[0] == "go":
        counts = [(move, count(board, move, int(words[2]))) for move in listed(board)]
        print(*(f"{move} - {leaves}" for move, leaves in counts), "Time: 3", sep="\\n")
        print("Total nodes:", sum(leaves for _, leaves in counts), flush=True)
    else:
        print({"uci": "uciok", "isready": "readyok"}[words[0]], flush=True)
"""


def script(path, text):
    path.write_text(f"#!{sys.executable}\n{text}")
    path.chmod(0o755)
    return path


def last_moves(board, depth, found):
    for move in board.legal_moves:
        kinds = {
            "nodes": True,
            "captures": board.is_capture(move),
            "en_passant": board.is_en_passant(move),
            "castles": board.is_castling(move),
            "promotions": move.promotion,
        }
        board.push(move)
        if depth > 1:
            last_moves(board, depth - 1, found)
        else:
            kinds |= {"checks": board.is_check(), "mates": board.is_checkmate()}
            found.update(kind for kind, holds in kinds.items() if holds)
        board.pop()
    return found


def test_stats_agree_with_python_chess():
    fen = "r3k3/1P1p1ppp/8/4P3/8/8/r4PPP/4K2R b Kq -"
    expected = last_moves(chess.Board(fen), 3, Counter()) + last_moves(
        chess.Board(fen), 2, Counter()
    )
    assert len(expected) == 7
    found = Counter()
    for depth in "23":
        result = json.loads(
            run(*CPU, "--stats", "--position", fen, "--depth", depth, "--json").stdout
        )
        found.update({kind: result[kind] for kind in expected})
    assert found == expected
    lines = run("perft", "--stats", "--depth", "5").stdout.splitlines()
    assert {"en_passant: 258", "mates: 347"} < set(lines)
    assert lines[-1] == "Nodes searched: 4865609"


def test_the_device_and_the_table_are_named():
    assert "the CPU with 1 thread and no table" in run(*CPU, "--depth=1", "--hash=0").stderr
    assert "a table of 2 MiB" in run(*CPU, "--depth=1", "--hash=2").stderr


def test_a_long_count_shows_the_time_left_on_a_terminal():
    ours, theirs = pty.openpty()
    shown = b""
    with subprocess.Popen([BINARY, *CPU, "--depth=8", "--hash=0"], stderr=theirs) as process:
        while b"left" not in shown and select.select([ours], [], [], PATIENCE)[0]:
            shown += os.read(ours, 1000)
        process.kill()
    assert b"% done, about " in shown


def test_a_killed_count_resumes(tmp_path):
    file = tmp_path / "state"
    call = [*CPU, "--depth", "6", "--hash", "0", "--checkpoint", file]
    with subprocess.Popen([BINARY, *call], stdout=subprocess.DEVNULL) as process:
        while process.poll() is None and (not file.exists() or "subtrees 0" in file.read_text()):
            time.sleep(0.001)
        process.kill()
    done = run(*call)
    assert (done.stdout, "resuming" in done.stderr) == ("Nodes searched: 119060324\n", True)
    assert "sums 119060324\n" in file.read_text()


def test_a_checkpoint_holds_counts_beyond_64_bits(tmp_path):
    call = [*CPU, "--depth", "30", "--divide", "--position", "k7/8/8/8/8/8/8/K7 w"]
    expected = run(*call).stdout
    assert int(expected.split()[-1]) > 2**66
    for _ in range(2):
        assert run(*call, "--checkpoint", tmp_path / "state").stdout == expected


@pytest.mark.parametrize(
    ("old", "new", "depth", "cause"),
    [
        ("", "", "3", "other settings: depth"),
        ("197281", "197282", "4", "damaged"),
        ("checksum", "", "4", "damaged"),
        ("perft 1", "perft 2", "4", "version '2'"),
        ("foxhound-perft", "notes", "4", "not a count's state"),
    ],
)
def test_an_unfit_checkpoint_is_refused_and_kept(tmp_path, old, new, depth, cause):
    file = tmp_path / "state"
    run(*CPU, "--depth", "4", "--checkpoint", file)
    text = file.read_text().replace(old, new)
    file.write_text(text)
    done = run(*CPU, "--depth", depth, "--checkpoint", file)
    assert (done.returncode, cause in done.stderr, file.read_text()) == (2, True, text)


@pytest.mark.parametrize("engine", [BINARY, "stockfish"])
@pytest.mark.parametrize("fen", [KIWIPETE, "rk5r/8/8/8/8/8/8/R5KR w HAha -"])
def test_a_sound_engine_agrees(engine, fen):
    path = shutil.which(engine, path=os.environ["PATH"] + ":/usr/games")
    if not path:
        pytest.skip(f"{engine} is absent")
    done = run(*CPU, "--depth", "3", "--position", fen, "--against", path)
    assert (done.returncode, done.stdout.splitlines()[0]) == (0, "The engine agrees.")


def test_against_descends_to_a_missing_move(tmp_path):
    fault = "[move for move in moves if not board.is_en_passant(move)]"
    engine = script(tmp_path / "engine", FAULTY_ENGINE.replace("FAULT", fault))
    call = [*CPU, "--depth", "3", "--position", "4k3/3p4/8/4P3/8/8/8/4K3 b", "--against", engine]
    done = run(*call)
    assert done.returncode == 1
    assert done.stdout.splitlines()[:3] == [
        "Position: 4k3/8/8/3pP3/8/8/8/4K3 w - d6 0 2",
        "After: d7d5",
        "Missing: e5d6",
    ]


def test_against_descends_to_an_extra_move(tmp_path):
    fault = "list(board.pseudo_legal_moves)"
    engine = script(tmp_path / "engine", FAULTY_ENGINE.replace("FAULT", fault))
    call = [*CPU, "--depth", "3", "--position", "k7/8/8/8/8/8/7r/4K2N b", "--against", engine]
    found = json.loads(run(*call, "--json").stdout)
    board = chess.Board(found["position"])
    illegal = {move.uci() for move in board.pseudo_legal_moves if not board.is_legal(move)}
    assert (found["agrees"], found["missing"], set(found["extra"])) == (False, [], illegal)
    assert len(found["after"]) == 1


SUITE = """# Two kings and a rook, then an en passant capture, then a Chess960 castling.
id rook
epd 4k3/8/8/8/8/8/8/4K2R w K -
perft 1 15
perft 2 66

id passant
epd 4k3/3p4/8/4P3/8/8/8/4K3 b - -
perft 1 6
perft 2 38
perft 3 258

id castling
epd 4k3/8/8/8/8/8/8/5K1R w H -
perft 1 14
"""


def check_suite(text, *flags):
    done = run(*CPU, "--suite", "-", "--json", *flags, stdin=text)
    report = json.loads(done.stdout)
    counts = [report[name] for name in ("passed", "failed", "skipped", "bad_lines")]
    return done.returncode, counts, report["differences"], done.stderr


def test_a_perft_file_is_read_case_by_case():
    assert check_suite(SUITE)[:2] == (0, [6, 0, 0, 0])
    assert check_suite(SUITE.replace("2 66", "2 67"), "--depth=2")[:2] == (1, [4, 1, 1, 0])
    # A count never falls to the position before its own.
    for damaged in ("", "epd 9/8"):
        status, counts, _, errors = check_suite(SUITE.replace(SUITE.splitlines()[-2], damaged))
        assert (status, counts[:2], "line 15: the count follows" in errors) == (1, [5, 0], True)


def test_a_sound_engine_passes_a_suite_of_both_castling_styles():
    suite = f"{SUITE}{KIWIPETE}\n"
    assert check_suite(suite, "--depth=3", "--against", BINARY)[:3] == (0, [7, 0, 0, 0], [])


def test_a_suite_names_each_position_where_an_engine_differs_or_dies(tmp_path):
    fault = "[m for m in moves if not board.is_en_passant(m)] if len(moves) != 3 else sys.exit()"
    engine = script(tmp_path / "engine", FAULTY_ENGINE.replace("FAULT", fault))
    cases = SUITE.replace("perft 2 66", "").partition("id castling")[0]
    suite = f"{cases}k7/8/8/8/8/8/8/K7 w - - ;D1 3\n{KIWIPETE} ;D1 48\n"
    status, counts, [found], errors = check_suite(suite, "--against", engine)
    assert (status, counts) == (1, [3, 2, 1, 0])
    assert [found[name] for name in ("line", "depth", "missing")] == [10, 2, ["e5d6"]]
    assert f"line 13: the engine '{engine}' failed at 'go perft 1': it exited" in errors
    text = run(*CPU, "--suite", "-", "--against", engine, stdin=cases).stdout
    assert text.startswith("Line 10, depth 2\nPosition: 4k3/8/8/3pP3/8/8/8/4K3 w - d6 0 2\n")


def test_an_engine_without_go_perft_is_named(tmp_path):
    engine = script(
        tmp_path / "engine",
        'print("uciok\\nreadyok\\nbestmove e2e4", flush=True)\nwhile True: input()',
    )
    for flag in ("--depth=2", "--suite=-"):
        done = run(*CPU, flag, "--against", engine, stdin=SUITE)
        assert (done.returncode, "searches when" in done.stderr) == (2, True)


def test_the_benchmark_compares_counts_and_times(tmp_path):
    peer = script(tmp_path / "peer", 'print("perft  2 : 400 leaves in 0.001 s")')
    command = [sys.executable, "-m", "tools.bench.perft_speed", BINARY, "--mperft", peer]

    def measure(case):
        call = [*command, "--rounds", "1", "--case", case]
        return subprocess.run(call, cwd=ROOT, capture_output=True, text=True, check=False)

    assert "ratio " in measure("start:2").stdout
    assert "counts 400" in measure("start:3").stderr
