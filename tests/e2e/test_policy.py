"""`selfplay policy`, which teaches a net its move priors."""

import json
import struct
import subprocess
import zlib

import pytest
from engine_process import BINARY

POLICY_BYTES = 768 * 64 * 4


def train(output, *flags):
    command = [BINARY, "selfplay", "policy", f"--output={output}", "--json", *flags]
    return subprocess.run(command, capture_output=True, text=True)


def without_policy(net):
    body = net[28 : -POLICY_BYTES - 32]
    return net[:8] + struct.pack("<I", 2) + net[12:24] + struct.pack("<I", zlib.crc32(body)) + body


def test_it_learns_to_foresee_moves_and_keeps_the_evaluation(tmp_path):
    train(tmp_path / "built-in", "--games=1")
    plain = without_policy((tmp_path / "built-in").read_bytes())
    (tmp_path / "plain").write_bytes(plain)
    how = f"--eval-file={tmp_path / 'plain'}", "--nodes=200"
    untaught = json.loads(train(tmp_path / "out", *how, "--games=1").stdout)
    taught = json.loads(train(tmp_path / "out", *how, "--games=300").stdout)
    assert abs(untaught["nats_gained"]) < 0.1
    assert taught["nats_gained"] > 0.2
    assert taught["ranked_first"] > 0.1
    assert without_policy((tmp_path / "out").read_bytes()) == plain


def test_it_goes_on_from_the_policy_that_the_net_has(tmp_path):
    assert json.loads(train(tmp_path / "out", "--games=60").stdout)["nats_gained"] > 0.5


def test_most_games_start_from_the_book(tmp_path):
    book = tmp_path / "book.epd"
    book.write_text("7k/8/8/8/8/8/8/R3K3 w - - 98 80\n")
    usual = json.loads(train(tmp_path / "out", "--games=120").stdout)
    short = json.loads(train(tmp_path / "out", "--games=120", f"--book={book}").stdout)
    assert 0 < short["examples"] < usual["examples"] / 3


def test_the_book_is_never_written_over(tmp_path):
    book = tmp_path / "book.epd"
    book.write_text("8/8/8/3k4/8/8/8/3KR3 w - -\n")
    assert train(book, "--games=1", f"--book={book}").returncode == 2
    assert book.read_text() == "8/8/8/3k4/8/8/8/3KR3 w - -\n"


def test_the_result_does_not_depend_on_the_threads(tmp_path):
    how = "--games=40", "--nodes=100"
    train(tmp_path / "one", *how, "--threads=1")
    train(tmp_path / "three", *how, "--threads=3")
    assert (tmp_path / "one").read_bytes() == (tmp_path / "three").read_bytes()


@pytest.mark.parametrize("evaluation", ["none", "turochamp"])
def test_an_evaluation_that_is_no_net_is_refused(tmp_path, evaluation):
    done = train(tmp_path / "out", f"--eval-file={evaluation}")
    assert done.returncode == 2
    assert "needs a net" in done.stderr
    assert not list(tmp_path.iterdir())
