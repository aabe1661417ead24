"""`selfplay stream`, which plays for a trainer."""

import json
import struct
import subprocess

from engine_process import BINARY

# No other game has three knights a side.
KNIGHTS = "1nn1k1n1/pppppppp/8/8/8/8/PPPPPPPP/1NN1K1N1 w - -"


def stream(book, rounds=b""):
    command = [BINARY, "selfplay", "stream", f"--book={book}", "--nodes=20", "--threads=1"]
    return subprocess.run(command, input=rounds, capture_output=True)


def rounds_of(output):
    """Each round's records, and its counts."""
    records = []
    while output:
        (count,) = struct.unpack_from("<Q", output, 16)
        records += [output[32 * n : 32 * n + 32] for n in range(1, count + 1)]
        output = output[32 + 32 * count :]
        if count == 0:
            line, output = output.split(b"\n", 1)
            yield records, json.loads(line)
            records = []


def men_of(record):
    """The type of each, from pawn 0 to king 5."""
    codes = int.from_bytes(record[8:24], "little")
    return [codes >> 4 * number + 1 & 7 for number in range(record[27])]


def test_most_games_start_from_the_book_and_differ(tmp_path):
    (tmp_path / "book").write_text(KNIGHTS + "\n")
    records = []
    seconds = 1
    while len(records) < 2000:
        ((records, counts),) = rounds_of(
            stream(tmp_path / "book", b"%d default\n" % seconds).stdout
        )
        seconds *= 4
    assert counts["positions"] >= len(records)
    starts = [record[:24] for record in records if men_of(record).count(1) == 6]
    assert len(set(starts)) > 0.9 * len(starts) > 0
    with_bishops = sum(2 in men_of(record) for record in records)
    assert 0 < with_bishops < 0.5 * len(records)


def test_a_book_that_cannot_be_learnt_from_is_refused(tmp_path):
    crowded = "rnbqkbnr/pppppppp/n7/8/8/8/PPPPPPPP/RNBQKBNR w - -"
    for text, cause in ((crowded, b"32 men"), (f"{KNIGHTS}\nno position", b"line 2")):
        (tmp_path / "book").write_text(text + "\n")
        done = stream(tmp_path / "book")
        assert (done.returncode, done.stdout) == (2, b"")
        assert cause in done.stderr
