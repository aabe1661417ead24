import os
import subprocess
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def binary():
    return os.environ.get("FOXHOUND", str(Path(__file__).parents[2] / "build" / "foxhound"))


@pytest.fixture(scope="session")
def foxhound(binary):
    def run(*arguments, text=""):
        command = [binary, *map(str, arguments)]
        return subprocess.run(
            command, input=text, capture_output=True, text=True, check=True
        ).stdout

    return run


@pytest.fixture(scope="session")
def exported(foxhound, tmp_path_factory):
    """Some self-play as a binary file, and the same positions as (FEN, score, result)."""
    folder = tmp_path_factory.mktemp("data")
    games, records = folder / "games", folder / "records"
    foxhound("selfplay", "--output", games, "--games=200", "--nodes=50", "--seed=1", "--device=cpu")
    foxhound("selfplay", "export", games, "--format=binary", "--output", records)
    lines = [line.split(" | ") for line in foxhound("selfplay", "export", games).splitlines()]
    return records, [(fen, int(score), float(result)) for fen, score, result in lines]
