"""`selfplay policy`, which teaches a net its move priors."""

import json
import subprocess

import pytest
from engine_process import BINARY

POLICY_BYTES = 768 * 64 * 4


def train(output, *flags):
    command = [BINARY, "selfplay", "policy", f"--output={output}", "--json", *flags]
    return subprocess.run(command, capture_output=True, text=True)


def test_it_learns_to_foresee_moves_and_keeps_the_evaluation(tmp_path):
    report = json.loads(train(tmp_path / "first", "--games=60", "--nodes=200").stdout)
    assert report["nats_gained"] > 0.15
    assert report["ranked_first"] > 0.1
    train(tmp_path / "second", "--games=2", f"--eval-file={tmp_path / 'first'}")
    first, second = ((tmp_path / name).read_bytes() for name in ("first", "second"))
    assert first[28:-POLICY_BYTES] == second[28:-POLICY_BYTES]
    assert first[-POLICY_BYTES:] != second[-POLICY_BYTES:]


def test_the_result_depends_on_neither_the_threads_nor_the_old_policy(tmp_path):
    how = "--games=40", "--nodes=100"
    train(tmp_path / "one", *how, "--threads=1")
    train(tmp_path / "three", *how, "--threads=3", f"--eval-file={tmp_path / 'one'}")
    assert (tmp_path / "one").read_bytes() == (tmp_path / "three").read_bytes()


@pytest.mark.parametrize("evaluation", ["none", "turochamp"])
def test_an_evaluation_that_is_no_net_is_refused(tmp_path, evaluation):
    done = train(tmp_path / "out", f"--eval-file={evaluation}")
    assert done.returncode == 2
    assert "needs a net" in done.stderr
    assert not list(tmp_path.iterdir())
