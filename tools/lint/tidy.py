"""clang-tidy on a few large translation units.

Nearly all its time goes on system headers, so the sources that CMake's unity build would join are
linted together. They are pasted rather than included, as some checks see only the main file.
"""

import json
import re
import shlex
import subprocess
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

BUILD = Path("build-lint")
INCLUDE = re.compile(r'^#include "(.+)"', re.MULTILINE)


@dataclass(frozen=True)
class Unit:
    sources: list[Path]
    flags: list[str]


def unity_units() -> Iterator[Unit]:
    options = ["FOXHOUND_CUDA=OFF", "CMAKE_UNITY_BUILD=ON", "CMAKE_UNITY_BUILD_BATCH_SIZE=0"]
    configure = ["cmake", "-S", ".", "-B", str(BUILD), *(f"-D{option}" for option in options)]
    subprocess.run(configure, check=True, stdout=subprocess.DEVNULL)
    for entry in json.loads((BUILD / "compile_commands.json").read_text()):
        file = Path(entry["file"])
        names = INCLUDE.findall(file.read_text()) if file.suffix == ".cxx" else [file]
        # Clang refuses the options of GCC's register allocator.
        words = [word for word in shlex.split(entry["command"]) if not word.startswith("-fira-")]
        yield Unit(
            [Path(name).resolve().relative_to(Path.cwd()) for name in names],
            words[1 : words.index("-o")],
        )


def reached_from(sources: Iterable[Path]) -> set[Path]:
    reached = set(sources)
    unread = list(reached)
    while unread:
        for header in map(Path, INCLUDE.findall(unread.pop().read_text())):
            if header.is_file() and header not in reached:
                reached.add(header)
                unread.append(header)
    return reached


def pasted_text(source: Path) -> str:
    return source.read_text() + "\n" if source.suffix == ".cpp" else f'#include "{source}"\n'


def findings_in(program: str, unit: Unit, joined: Path, header_filter: str) -> list[str]:
    texts = [pasted_text(source) for source in unit.sources]
    joined.write_text("".join(texts))
    origins = [
        f"{source}:{line + 1}"
        for source, text in zip(unit.sources, texts, strict=True)
        for line in range(text.count("\n"))
    ]
    command = [program, "--quiet", f"--header-filter={header_filter}", str(joined), "--"]
    # Clang does not know all of GCC's flags and pragmas, and the build reports warnings itself.
    result = subprocess.run(
        [*command, *unit.flags, "-w"], capture_output=True, text=True, check=False
    )
    if result.returncode == 0:
        return []
    report = re.sub(
        rf"{re.escape(str(joined))}:(\d+)",
        lambda place: origins[min(int(place[1]), len(origins)) - 1],
        result.stdout or result.stderr or f"{joined}: {program} ended with {result.returncode}\n",
    ).replace(f"{Path.cwd()}/", "")
    return [text for text in re.split(r"(?m)^(?=\S+:\d+:\d+: error: )", report) if text]


def run_clang_tidy(program: str, files: Sequence[Path], jobs: int) -> bool:
    """Prints each finding once, and returns whether there were none."""
    headers = [file for file in files if file.suffix == ".hpp"]
    if not headers and not any(file.suffix == ".cpp" for file in files):
        return True
    everything = list(unity_units())
    units = [Unit([s for s in unit.sources if s in files], unit.flags) for unit in everything]
    reached = reached_from(source for unit in units for source in unit.sources)
    test_flags = next(unit.flags for unit in everything if unit.sources[0].parts[0] == "tests")
    units.append(Unit([header for header in headers if header not in reached], test_flags))
    units = sorted((unit for unit in units if unit.sources), key=lambda unit: -len(unit.sources))
    header_filter = "/(" + "|".join(map(str, headers)) + ")$" if headers else ""

    def lint(number: int) -> list[str]:
        joined = BUILD.resolve() / f"joined_{number}.cpp"
        return findings_in(program, units[number], joined, header_filter)

    with ThreadPoolExecutor(jobs) as pool:
        findings = {text for texts in pool.map(lint, range(len(units))) for text in texts}
    print("".join(sorted(findings)), end="")
    return not findings
