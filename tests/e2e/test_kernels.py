"""What the CUDA compiler made, which needs no card to check."""

import re
from pathlib import Path

import pytest
from engine_process import BINARY

from tools.bench.kernel_report import built_cubins, search_kernels, sections_of

BUILD = Path(BINARY).parent
pytestmark = pytest.mark.skipif(not any(built_cubins(BUILD)), reason="no GPU code was built")


@pytest.fixture(scope="module")
def kernels():
    return list(search_kernels(BUILD))


def test_the_program_asks_for_exactly_the_kernels_that_were_compiled():
    asked = re.findall(rb"N8foxhound3gpu10KernelName(I\w+)\0", Path(BINARY).read_bytes())
    compiled = {name for cubin in built_cubins(BUILD) for name in sections_of(cubin.read_bytes())}
    assert {f".text._ZN8foxhound3gpu10run_kernel{name.decode()}vT_" for name in asked} == {
        name for name in compiled if name.startswith(".text.")
    }


def test_no_alpha_beta_kernel_checks_for_divergence(kernels):
    checking = {kernel.searcher for kernel in kernels if kernel.divergence_checks > 0}
    # In minimax, one lane calls the splitter. That also shows that the checks are recognised.
    assert checking == {"minimax"}


def most_spilled_bytes(kernel):
    """A batch warp has 64 registers and a team's 96. A few rarely used words may stay in memory."""
    if kernel.searcher == "minimax":
        return 450
    if kernel.game.startswith("chess"):
        return 48
    return 0 if kernel.searcher == "team" else 400


def test_no_search_kernel_spills_more_than_its_allowance(kernels):
    assert {kernel.searcher for kernel in kernels} == {"batch", "team", "minimax"}
    assert [kernel for kernel in kernels if kernel.spilled_bytes > most_spilled_bytes(kernel)] == []
