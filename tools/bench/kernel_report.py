"""Prints the search kernels' registers, spills and divergence checks, for each architecture."""

import re
import struct
import subprocess
from argparse import ArgumentParser
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

SEARCHERS = ("batch", "team", "minimax")
PTXAS_REPORT = re.compile(
    r"properties for (\w*SearchSlice\w*)\s+\d+ bytes stack frame, (\d+) bytes spill stores"
    r".*\n.*Used (\d+) registers"
)


@dataclass(frozen=True)
class Kernel:
    architecture: int
    game: str
    searcher: str
    has_small_tables: bool
    registers: int
    spilled_bytes: int
    instructions: int
    divergence_checks: int


def sections_of(cubin: bytes) -> dict[str, bytes]:
    """A cubin is a 64-bit ELF file."""
    table, size, count, names_at = struct.unpack_from("<Q10xHHH", cubin, 0x28)
    headers = [struct.unpack_from("<I20xQQ", cubin, table + i * size) for i in range(count)]
    names = cubin[headers[names_at][1] :]
    return {
        names[name : names.index(0, name)].decode(): cubin[start : start + length]
        for name, start, length in headers
    }


def is_divergence_check(instruction: int) -> bool:
    """Whether nvdisasm, which a toolkit may lack, shows this as BRA.DIV or BRA.CONV."""
    return instruction & 0xFFF == 0x947 and instruction >> 32 & 2 != 0


def game_of(name: str) -> str:
    if "ChessWarpGame" in name:
        return "chess, built-in net"
    position = re.search(r"(\w+)::Position(?:<(\d+)>)?", name)
    return position[1] + (position[2] or "") if position else name


def built_cubins(build: Path) -> Iterator[Path]:
    """Those in today's fatbins, and not those left from other architectures."""
    for listing in sorted((build / "gpu").glob("*.images")):
        names = re.findall(r"file=(.+\.cubin)", listing.read_text())
        yield from filter(Path.exists, map(listing.with_name, names))


def search_kernels(build: Path) -> Iterator[Kernel]:
    for cubin in built_cubins(build):
        sections = sections_of(cubin.read_bytes())
        for symbol, spilled, registers in PTXAS_REPORT.findall(
            cubin.with_suffix(".txt").read_text()
        ):
            name = subprocess.check_output(["c++filt", symbol], text=True)
            code = [low for (low,) in struct.iter_unpack("<Q8x", sections[f".text.{symbol}"])]
            yield Kernel(
                architecture=int(cubin.stem.split(".sm_")[1]),
                game=game_of(name),
                searcher=SEARCHERS[int(name.split("Searcher)")[1][0])],
                has_small_tables="WithSmallTables" in name,
                registers=int(registers),
                spilled_bytes=int(spilled),
                instructions=len(code),
                divergence_checks=sum(map(is_divergence_check, code)),
            )


def main() -> None:
    parser = ArgumentParser(prog="python -m tools.bench.kernel_report", description=__doc__)
    parser.add_argument("build", type=Path, help="a build folder")
    kernels = list(search_kernels(parser.parse_args().build))
    if not kernels:
        parser.error("that folder holds no GPU machine code")
    print(f"{'Game':20} {'Kernel':20} {'Card':>6} Registers Spilled Checks Instructions")
    for k in sorted(kernels, key=lambda k: (k.game, k.searcher, k.has_small_tables)):
        kind = k.searcher + (", small tables" if k.has_small_tables else "")
        print(
            f"{k.game:20} {kind:20} {f'sm_{k.architecture}':>6} {k.registers:9}"
            f" {k.spilled_bytes:7} {k.divergence_checks:6} {k.instructions:12}"
        )


if __name__ == "__main__":
    main()
