"""The measuring tools give sound reports. Nothing here judges a speed."""

import re
import subprocess
import sys

import pytest
from engine_process import BINARY, PATIENCE, ROOT

# Each is a mate in one. The second line gives the mate only part of its points.
SUITE = """\
6k1/5ppp/8/8/8/8/8/R3K3 w - - bm Ra8; c8 "100 5"; c9 "a1a8 a1a7";
1r2k3/8/8/8/8/8/5PPP/6K1 b - - c8 "100 30"; c9 "b8b2 b8b1";
6k1/5ppp/8/8/8/8/8/2R1K3 w - - 3 40
"""


@pytest.fixture
def suite(tmp_path):
    (tmp_path / "suite.epd").write_text(SUITE)
    return tmp_path / "suite.epd"


def measure(tool, *arguments):
    command = [sys.executable, "-m", f"tools.bench.{tool}", BINARY, *arguments]
    return subprocess.run(
        command, cwd=ROOT, capture_output=True, text=True, timeout=PATIENCE, check=False
    )


def test_node_rate_prints_both_rates_and_their_ratio(suite):
    suite.write_text("rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq -\n")
    report = measure(
        "node_rate", BINARY, suite, "--movetime", "100", "--peer-option", "Device=cpu"
    ).stdout
    ours, peer = map(float, re.findall(r": (\d+) nodes/s", report))
    assert float(report.split("ratio: ")[1]) == pytest.approx(ours / peer, rel=0.01)


def test_stop_latency_prints_the_median_and_the_maximum(suite):
    report = measure("stop_latency", suite, "--max-wait", "20", "--option", "Device=cpu").stdout
    median, maximum = map(float, re.findall(r"m(?:edian|aximum): (\S+) ms", report))
    assert 0 <= median <= maximum


@pytest.mark.parametrize("limit", ["--depth=4", "--depth-in=50", "--movetime=50"])
def test_time_to_depth_pairs_the_positions_and_scores_them(suite, limit):
    options = ["--base", "Device=cpu", "--test", "Device=cpu", "Hash=1", "--base-jobs=2"]
    report = measure("time_to_depth", suite, limit, *options).stdout
    assert "same move: 3 of 3" in report
    assert "STS points of 200: base 130, test 130" in report
    assert ("geometric mean" in report) == limit.startswith("--depth")


def test_a_misspelt_option_or_a_bad_line_is_an_error(suite):
    result = measure("stop_latency", suite, "--option", "Devise=cpu")
    assert result.returncode == 2
    assert "no option Devise" in result.stderr
    suite.write_text("1. e4 e5\n")
    result = measure("stop_latency", suite)
    assert result.returncode == 2
    assert "not a FEN or EPD line" in result.stderr


def test_elo_scale_reports_each_setting_and_proposes_rising_rungs():
    report = measure("elo_scale", BINARY, "--elo", "800", "--games=2").stdout
    assert re.search(r"UCI_Elo 800: .* in 2 games, forfeits \[0, 0\]", report)
    nodes = [int(count) for count in re.findall(r"\{\d+, (\d+), ", report)]
    assert len(nodes) > 2 and nodes == sorted(nodes)


def test_runner_cost_counts_the_plies_of_the_games_it_times(suite):
    suite.write_text("rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq -\n")
    assert (
        "a game of 4.0 plies" in measure("runner_cost", suite, "--pairs=1", "--max-moves=2").stdout
    )
