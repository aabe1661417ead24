"""`life`: its files, limits and pictures."""

import json
import struct
import zlib
from xml.etree import ElementTree

import pytest
from engine_process import run

GLIDER = "x = 3, y = 3\nbo$2bo$3o!\n"


def life(text, *flags, generations=0):
    return run("life", "-", "--generations", str(generations), *flags, stdin=text)


def body(text, **keywords):
    done = life(text, "--output", "-", **keywords)
    assert done.returncode == 0, done.stderr
    return done.stdout.splitlines()[1:-1]


GUN = """24bo$22bobo$12b2o6b2o12b2o$11bo3bo4b2o12b2o$2o8bo5bo3b2o$2o8bo3bob2o4bobo$10bo5bo7bo$
11bo3bo$12b2o!"""


@pytest.mark.parametrize(
    ("header", "cells", "populations"),
    [
        ("x = 3, y = 3", "b2o$2o$bo!", {0: 5, 100: 121, 1103: 116}),  # The R-pentomino.
        ("x = 7, y = 3", "bo$3bo$2o2b3o!", {1000: 457, 5206: 633}),  # The acorn.
        ("x = 8, y = 3", "6bo$2o$bo3b3o!", {129: 2, 130: 0}),  # The diehard.
        ("x = 36, y = 9", GUN, {30: 41, 1000: 213}),
        ("x = 3, y = 3, rule = B3/S23:T8,8", "bo$2bo$3o!", {1000: 5}),
        ("x = 3, y = 3, rule = B3/S23:P8,8", "bo$2bo$3o!", {1000: 4}),
    ],
)
def test_known_populations(header, cells, populations):
    for generations, population in populations.items():
        done = life(f"{header}\n{cells}\n", generations=generations)
        assert done.stdout == f"population {population}\n"


@pytest.mark.parametrize(
    "text",
    [
        "#N Glider\r\nx=9,y=1,rule=23/3\r\nbob$2\r\nbo$3o!words\r\n",
        "\ufeff#r 23/3\n.A$2.A$3A",
        "x = 3, y = 3, rule = s23/b3\nbo$bbo$ooo!",
        "!Name: Glider\n.O\n..O\nOOO\n",
        ".*.\n..*\n***",
        "#Life 1.05\n#D text\n#N\n#P -1 -1\n.*\n..*\n#P -1 1\n***\n",
        "#Life 1.06\n1 1\n0 -1\n1 0\n-1 1\n0 1\n",
    ],
)
def test_every_spelling_of_a_glider(text):
    assert body(text) == ["x = 3, y = 3, rule = B3/S23", "bo$2bo$3o!"]


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("", "no pattern"),
        ("x = 1, y = 1, rule = B03/S23\no!", "B0"),
        ("x = 1, y = 1, rule = B2-a/S12\no!", "not a B/S rule"),
        ("x = 1, y = 1, rule = 23/3/4\no!", "not a B/S rule"),
        ("x = 1, y = 1, rule = B3/S23:K5,5\no!", "torus"),
        ("x = 1, y = 1, rule = B3/S23:T30+5,20\no!", "plain sides"),
        ("x = 2, y = 1\n\n2C!", "line 3"),
        ("99999999999999999999o!", "2^24"),
        ("#Life 1.06\n0 0\n9999999 9999999\n", "2^34"),
        ("bo$2", "middle of a run"),
    ],
)
def test_a_bad_pattern_is_refused(text, reason):
    done = life(text)
    assert (done.returncode, done.stdout) == (2, "")
    assert reason in done.stderr


@pytest.mark.parametrize("edges", ["torus", "walls", "none"])
def test_a_saved_run_goes_on_as_one_run_would(tmp_path, edges):
    def saved(name, generations, *source):
        path = tmp_path / name
        run("life", *source, "--generations", generations, "--output", str(path))
        return path

    soup = ("--soup", "71x33", "--edges", edges)
    halves = saved("b.rle", "50", str(saved("a.rle", "41", *soup)))
    assert halves.read_text() == saved("c.rle", "91", *soup).read_text()


def chunks(path):
    data = path.read_bytes()[8:]
    while data:
        end = 8 + int.from_bytes(data[:4])
        assert zlib.crc32(data[4:end]) == int.from_bytes(data[end : end + 4])
        yield data[4:8], data[8:end]
        data = data[end + 4 :]


def test_pictures(tmp_path):
    life(GLIDER, "--output", str(still := tmp_path / "a.png"))
    parts = dict(chunks(still))
    assert struct.unpack(">II", parts[b"IHDR"][:8]) == (48, 48)
    rows = zlib.decompress(parts[b"IDAT"])
    assert [rows[7 * y + 1 : 7 * y + 7 : 2] for y in (0, 16, 32)] == [
        b"\xff\x00\xff",
        b"\xff\xff\x00",
        b"\x00\x00\x00",
    ]
    life(GLIDER, "--output", str(film := tmp_path / "a.apng"), "--frames", "5", generations=8)
    kinds = [kind for kind, _ in chunks(film)]
    assert kinds == [b"IHDR", b"acTL", b"fcTL", b"IDAT", *[b"fcTL", b"fdAT"] * 4, b"IEND"]


def test_json_and_the_benchmark(tmp_path):
    report = json.loads(life(GLIDER, "--json", "--device", "cpu", generations=100).stdout)
    assert (report["device"], report["population"]) == ("cpu", 5)
    assert report["cell_updates_per_second"] > 0
    done = run("life", "bench", "--largest", "256", "--plot", str(plot := tmp_path / "a.svg"))
    assert done.returncode == 0
    assert "CPU, 1 thread" in ElementTree.parse(plot).getroot().itertext()
