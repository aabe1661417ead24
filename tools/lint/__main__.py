"""Runs every linter on the named files and folders, or on the whole project."""

import os
import shutil
import subprocess
import sys
from argparse import ArgumentParser
from collections.abc import Sequence
from pathlib import Path

from .tidy import run_clang_tidy

ROOT = Path(__file__).resolve().parents[2]


def clang_tool(name: str) -> str:
    """Version 14 if it is there, since versions disagree on details."""
    return shutil.which(f"{name}-14") or name


def project_files(paths: Sequence[str]) -> list[Path]:
    listing = subprocess.check_output(
        ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", "--", *paths],
        text=True,
    )
    return sorted({Path(name) for name in listing.split("\0") if Path(name).is_file()})


def passes(command: Sequence[str], files: Sequence[Path]) -> bool:
    return not files or subprocess.run([*command, *files], check=False).returncode == 0


def run_linters(files: Sequence[Path], jobs: int, reformat: bool) -> dict[str, bool]:
    cpp = [file for file in files if file.suffix in (".cpp", ".hpp", ".cu", ".cuh")]
    python = [file for file in files if file.suffix == ".py"]
    shell = [file for file in files if file.suffix == ".sh" or file == Path(".ci/run")]
    ruff = [sys.executable, "-m", "ruff", "--quiet"]
    if reformat:
        return {
            "clang-format": passes([clang_tool("clang-format"), "-i"], cpp),
            "ruff imports": passes([*ruff, "check", "--select", "I", "--fix"], python),
            "ruff format": passes([*ruff, "format"], python),
        }
    scripts = [file for file in files if file.suffix == ".js"]
    # Debian's own modules, which another build of Node does not look for.
    os.environ.setdefault("NODE_PATH", "/usr/share/nodejs")
    typed = [file for file in python if file.parts[0] != "tests"]
    return {
        "clang-format": passes([clang_tool("clang-format"), "--dry-run", "--Werror"], cpp),
        "ruff format": passes([*ruff, "format", "--diff"], python),
        "ruff": passes([*ruff, "check"], python),
        "mypy": passes([sys.executable, "-m", "mypy", "--no-error-summary"], typed),
        "eslint": passes(["eslint", "--max-warnings", "0"], scripts),
        "tsc": passes(["tsc", "--project"], [Path("tsconfig.json")] if scripts else []),
        "shellcheck": passes(["shellcheck"], shell),
        "clang-tidy": run_clang_tidy(clang_tool("clang-tidy"), cpp, jobs),
    }


def main() -> int:
    parser = ArgumentParser(prog="python -m tools.lint", description=__doc__)
    parser.add_argument("paths", nargs="*", help="relative to the project's root")
    parser.add_argument("--jobs", type=int, default=os.cpu_count() or 1)
    parser.add_argument("--format", action="store_true", help="rewrite the files' layout instead")
    arguments = parser.parse_args()
    os.chdir(ROOT)
    for path in arguments.paths:
        if not project_files([path]):
            parser.error(f"{path} names no file of the project")
    files = project_files(arguments.paths)
    results = run_linters(files, arguments.jobs, arguments.format)
    failed = [name for name, passed in results.items() if not passed]
    print(f"Failed: {', '.join(failed)}" if failed else "No findings.")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
