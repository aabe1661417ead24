"""Includes point one way: engine <- eval, book <- gpu <- protocol <- tools, and so within each."""

import re
from collections import defaultdict
from graphlib import TopologicalSorter
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[1]
LOWER_FOLDERS = {
    "engine": set(),
    "eval": {"engine"},
    "book": {"engine"},
    "gpu": {"engine", "eval", "book"},
    "protocol": {"engine", "eval", "book", "gpu"},
    "tools": {"engine", "eval", "book", "gpu", "protocol"},
}


def includes_in(folder):
    """Each include as (file, opening sign, path)."""
    found = [
        (file.relative_to(ROOT).as_posix(), sign, path)
        for file in sorted((ROOT / folder).rglob("*"))
        if file.suffix in (".cpp", ".hpp", ".cu", ".cuh")
        for sign, path in re.findall(r'(?m)^\s*#\s*include\s*(["<])([^">]+)', file.read_text())
    ]
    assert found
    return found


@pytest.mark.parametrize("folder", LOWER_FOLDERS)
def test_a_folder_includes_only_itself_and_those_below(folder):
    allowed = LOWER_FOLDERS[folder] | {folder}
    strays = [
        (file, path)
        for file, sign, path in includes_in(folder)
        if (sign == '"' or path.split("/")[0] in LOWER_FOLDERS)
        and (path.split("/")[0] not in allowed or ".." in path)
    ]
    assert strays == []


@pytest.mark.parametrize("folder", LOWER_FOLDERS)
def test_sibling_folders_form_no_cycle(folder):
    needs = defaultdict(set)
    for file, sign, path in includes_in(folder):
        parts = list(zip(Path(file).parent.parts, Path(path).parent.parts, strict=False))
        fork = next((i for i, (own, other) in enumerate(parts) if own != other), None)
        if sign == '"' and fork is not None:
            needs[Path(file).parts[: fork + 1]].add(Path(path).parts[: fork + 1])
    assert list(TopologicalSorter(needs).static_order())


@pytest.mark.parametrize(
    "folder", ["engine", "engine/search", "eval", "book", "protocol", "protocol/service"]
)
def test_a_folder_of_folders_has_no_loose_source(folder):
    assert sorted((ROOT / folder).glob("*.[ch]pp")) == []


# nvcc reads eval/, and through it engine/.
@pytest.mark.parametrize("folder", ["engine", "eval"])
def test_what_nvcc_reads_includes_no_boost_or_spdlog(folder):
    heavy = ("boost/", "spdlog/", "fmt/")
    assert [(file, path) for file, _, path in includes_in(folder) if path.startswith(heavy)] == []
