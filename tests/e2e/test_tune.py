"""`tune` as users run it."""

import json
import subprocess
import time
from pathlib import Path
from xml.etree import ElementTree

import pytest
from engine_process import BINARY, run

# The side with the lower `Nerve <&>` gives up at once, by an illegal move.
NERVOUS_ENGINE = """
while read -r word a b c d e; do case $word in
  uci) echo 'option name Nerve <&> type spin default 5 min 0 max 99'
       echo 'option name Calm type check default true'; echo uciok;;
  setoption) nerve=$e;;
  isready) echo readyok;;
  ucinewgame) turn=0;;
  position) first=$b;;
  go) if [ "$nerve" -lt 50 ]; then echo bestmove none
      elif [ -z "$first" ]; then echo bestmove e2e4; else echo bestmove e7e5; fi;;
  quit) exit;;
esac; done
"""


def outside(folder: Path, parameters: str) -> list[str]:
    (folder / "engine").write_text(NERVOUS_ENGINE)
    (folder / "list").write_text(parameters)
    flags = ["tune", "--each=engine=sh", f"--each=arg={folder / 'engine'}", "--random-plies=0"]
    return [*flags, f"--parameters={folder / 'list'}", "--max-plies=2"]


def report(*arguments: str) -> dict:
    done = run(*arguments, "--json")
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def is_tuning_build() -> bool:
    return "option name aspiration" in run(stdin="uci\n").stdout


def test_an_outside_engines_option_climbs_and_is_written(tmp_path: Path) -> None:
    flags = outside(tmp_path, "nerve <&>, int, 49.5, 0, 99, 10, 0.01\n")
    result = report(*flags, "--games=8", f"--output={tmp_path}/out", f"--plot={tmp_path}/p.svg")
    (row,) = result["parameters"]
    assert (result["games"], row["start"], row["pentanomial"]) == (8, 49.5, [0, 0, 0, 0, 4])
    assert row["end"] > 50
    fields = (tmp_path / "out").read_text().strip().split(", ")
    assert float(fields.pop(2)) == pytest.approx(row["end"])
    assert fields == ["nerve <&>", "int", "0", "99", "10", "0.01"]
    assert "nerve <&>" in "".join(ElementTree.parse(tmp_path / "p.svg").getroot().itertext())


def test_a_killed_tune_goes_on_from_its_state(tmp_path: Path) -> None:
    state = tmp_path / "state"
    flags = [*outside(tmp_path, "Nerve <&>, int, 49.5, 0, 99, 10, 0\n"), f"--state={state}"]
    with subprocess.Popen([BINARY, *flags, "--seconds=100"], stderr=subprocess.DEVNULL) as process:
        while process.poll() is None and (not state.exists() or "counts 0 " in state.read_text()):
            time.sleep(0.05)
        process.kill()
    saved = report(*flags, "--games=2")["games"]
    assert saved >= 2
    result = report(*flags, f"--games={saved + 4}")
    assert result["parameters"][0]["pentanomial"] == [0, 0, 0, 0, saved // 2 + 2]
    refused = run(*flags, "--games=2", "--seed=2")
    assert (refused.returncode, "other settings" in refused.stderr) == (2, True)


@pytest.mark.parametrize(
    ("parameters", "cause"),
    [
        ("Verve, int, 5, 0, 9, 1, 0", "no option 'Verve'"),
        ("Nerve <&>, int, 5, 0, 100, 1, 0", "takes only 0 to 99"),
        ("Nerve <&>, float, 5, 0, 9, 1, 0", "must be int"),
        ("Calm, int, 1, 0, 1, 1, 0", "'check'"),
    ],
)
def test_a_parameter_that_the_engine_lacks_is_refused(
    tmp_path: Path, parameters: str, cause: str
) -> None:
    done = run(*outside(tmp_path, parameters), "--games=2")
    assert (done.returncode, done.stdout) == (2, "")
    assert cause in done.stderr


@pytest.mark.parametrize("limit", ["--threads=1", "--each=option.Hash=1"])
def test_foxhounds_tunables_reach_its_search(limit: str) -> None:
    flags = ["tune", limit, "--nodes=400", "--games=4", "--win-score=400", "--device=cpu"]
    if not is_tuning_build():
        assert "FOXHOUND_TUNING" in run(*flags).stderr
        return
    near, far = (report(*flags, f"--gamma={gamma}") for gamma in (0, 1))
    assert (near["games"], len(near["parameters"]) > 10) == (4, True)
    assert near["nodes"] != far["nodes"]
