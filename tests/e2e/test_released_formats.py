"""Files that a release wrote open whole. tests/released/README.md says how they were made."""

import gzip
import json
import shutil
from pathlib import Path

import pytest
from engine_process import ROOT, Engine, run

RELEASED = ROOT / "tests/released/0.1"


@pytest.fixture(autouse=True)
def _in_a_copy(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.chdir(shutil.copytree(RELEASED, tmp_path / "copy"))


def is_unchanged(name: str) -> bool:
    return Path(name).read_bytes() == (RELEASED / name).read_bytes()


def test_a_net_evaluates_as_it_did(engine: Engine) -> None:
    net = Path("net.nnue").resolve()
    net.write_bytes(gzip.decompress(Path("net.nnue.gz").read_bytes()))
    engine.ask(f"setoption name EvalFile value {net}")
    for fen, score in [
        ("rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1", 305),
        ("r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R b KQkq - 0 1", 186),
        ("2kr4/ppp2q1p/2n3p1/8/4P3/2N1Q3/PP3PPP/3R2K1 w - - 0 1", 176),
        ("1k1r4/pp3q2/8/8/8/4Q3/5PPP/2R3K1 b - - 0 1", -240),
    ]:
        assert f"Evaluation: {score} cp" in "\n".join(engine.ask(f"position fen {fen}", "eval"))


def test_a_game_file_gives_the_same_exports_and_can_grow() -> None:
    export = ["selfplay", "export", "run.games", "--all"]
    text = Path("run.txt").read_text()
    assert run(*export).stdout == text
    assert run(*export, "--format=binary", "--output=run.bin").returncode == 0
    assert is_unchanged("run.bin")
    play = "selfplay --output=run.games --games=1 --nodes=20 --max-plies=4 --device=cpu"
    assert run(*play.split()).returncode == 0
    longer = run(*export).stdout
    assert longer.startswith(text) and len(longer) > len(text)


def test_a_finished_match_prints_its_report() -> None:
    match = "match --games=4 --nodes=100 --max-plies=60 --win-score=200 --device=cpu --json"
    done = run(*match.split(), "--state=match.state", "--pgn=match.pgn")
    assert done.returncode == 0, done.stderr
    report = json.loads(done.stdout)
    assert (report["pentanomial"], report["wins"], report["nodes"]) == ([0, 0, 2, 0, 0], 2, 0)
    assert is_unchanged("match.pgn")


def test_a_finished_analysis_prints_its_report() -> None:
    analyze = ["analyze", "positions.epd", "--nodes=100", "--device=cpu", "--output=analysis.json"]
    done = run(*analyze)
    assert done.returncode == 1, done.stderr
    assert "2 positions" in done.stderr
    with Path("positions.epd").open("a") as positions:
        positions.write("startpos\n")
    assert "another release" in run(*analyze).stderr
    assert is_unchanged("analysis.json") and is_unchanged("analysis.json.state")


def test_a_perft_checkpoint_resumes() -> None:
    done = run("perft", "--depth=6", "--divide", "--device=cpu", "--checkpoint=perft.state")
    assert "resuming" in done.stderr
    assert done.stdout.endswith("Nodes searched: 119060324\n")
