"""`parity solve`, `verify` and `generate`."""

import bz2
import gzip
import random
from collections import Counter

import pytest
from engine_process import run

PLAIN = "parity 2;\n0 2 0 1,2;\n1 1 1 0;\n2 3 1 2;\n"
SOLVED = "paritysol 2;\n0 0 1;\n1 0;\n2 1 2;\n"


def solve(text, *flags):
    return run("parity", "solve", "-", *flags, stdin=text)


def region_of_even(game, outer=()):
    """The game's nested fixed points, from the highest priority inwards."""
    top = max(priority for priority, _, _ in game)
    if len(outer) > top:
        return {
            vertex
            for vertex, (priority, owner, ends) in enumerate(game)
            if (all if owner else any)(end in outer[top - priority] for end in ends)
        }
    region = set() if (top - len(outer)) % 2 else set(range(len(game)))
    while (better := region_of_even(game, (*outer, region))) != region:
        region = better
    return region


@pytest.mark.parametrize("algorithm", ["zielonka", "si", "spm"])
def test_winners_are_those_of_the_fixed_point_formula(algorithm, tmp_path):
    dice, path = random.Random(1), tmp_path / "game.pg"
    for size in range(4, 44, 2):
        game = [
            (dice.randrange(6), dice.randrange(2), dice.sample(range(size), dice.randint(1, 3)))
            for _ in range(size)
        ]
        rows = [f"{v} {p} {o} {','.join(map(str, ends))};" for v, (p, o, ends) in enumerate(game)]
        path.write_text("\n".join(rows))
        even = region_of_even(game)
        for flags in ([], ["--no-preprocess"]):
            text = run("parity", "solve", path, "--algorithm", algorithm, *flags).stdout
            winners = [line.split()[1][0] for line in text.splitlines()[1:]]
            assert winners == ["0" if vertex in even else "1" for vertex in range(size)]
            assert run("parity", "verify", path, "-", stdin=text).stdout == "verified\n"


@pytest.mark.parametrize(
    "text",
    [
        PLAIN.replace("parity 2", "parity 3"),
        PLAIN.replace("parity 2;", "\ufeff\n").replace("\n", "\r\n"),
        'parity 1; start 0; 2 3 1 2 "a; b,"; 1\t1 1 0,0 "" ;0 2 0 1 , 2;',
        "0 1 1 0;\n0 18446744073709551614 0 1,2;\n1 7 1 0;\n2 18446744073709551615 1 2;",
    ],
)
def test_every_spelling_of_a_game(text):
    assert solve(text).stdout == SOLVED


def test_gaps_keep_their_numbers():
    assert solve("4000000000 0 0 7;\n7 1 1 4000000000;").stdout.splitlines()[1:] == [
        "7 1 4000000000;",
        "4000000000 1;",
    ]


@pytest.mark.parametrize("pack", [gzip.compress, bz2.compress])
def test_archives(tmp_path, pack):
    path = tmp_path / "game"
    path.write_bytes(pack(PLAIN[:15].encode()) + pack(PLAIN[15:].encode()))
    assert run("parity", "solve", str(path)).stdout == SOLVED
    path.write_bytes(pack(PLAIN.encode())[:-9])
    assert "damaged archive" in run("parity", "solve", str(path)).stderr


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("", "expected a vertex"),
        ("0 1 0 0;\n1 1 0;", "line 2: vertex 1 is a dead end"),
        ("0 1 0 0;\n\n1 1 0 0,5;\n2 0 0 0;", "line 3: the successor 5 is not defined"),
        ("0 1 2 0;", "an owner is above 1"),
        ("0 -1 0 0;", "expected a priority"),
        ("0 18446744073709551616 0 0;", "a priority is above"),
        ('0 1 0 0 "open;\n', "no closing quote"),
        ("0 1 0 0", "the end of the file"),
    ],
)
def test_a_bad_game_is_refused(text, reason):
    done = solve(text)
    assert (done.returncode, done.stdout) == (2, "")
    assert reason in done.stderr


@pytest.mark.parametrize(
    ("solution", "reason"),
    [
        ("", "no winner"),
        ("0 0;1 0;2 1 2;", "no move"),
        ("0 0 0;1 0;2 1 2;", "no edge"),
        ("0 0 2;1 0;2 1 2;", "leaves its region"),
        ("0 1;1 0;2 1 2;", "lets the loser leave"),
        ("0 1;1 1 0;2 1 2;", "cycle"),
    ],
)
def test_a_wrong_solution_is_refused(tmp_path, solution, reason):
    (game := tmp_path / "game.pg").write_text(PLAIN)
    done = run("parity", "verify", str(game), "-", stdin=solution)
    assert done.returncode == 1
    assert reason in done.stdout


def test_a_long_path_and_many_priorities_overflow_nothing():
    size = 300_000
    path = "".join(f"{v} {v % 3} {v % 2} {(v + 1) % size};\n" for v in range(size))
    nested = "".join(f"{v} {v} {v % 2} {v};\n" for v in range(0, 20_000, 2))
    for text in (path, nested):
        for flags in ([], ["--no-preprocess"]):
            assert {row.split()[1][0] for row in solve(text, *flags).stdout.splitlines()[1:]} == {
                "0"
            }


def test_a_steady_game_keeps_to_its_degrees():
    text = run("parity", "generate", "--vertices", "500").stdout
    rows = [line.rstrip(";").split()[3].split(",") for line in text.splitlines()[1:]]
    incoming = Counter(successor for row in rows for successor in row)
    assert len(rows) == len(incoming) == 500
    assert {*map(len, rows), *incoming.values()} == set(range(2, 33))
