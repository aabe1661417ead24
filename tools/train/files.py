"""What the trainer's readers and writers share."""

import fcntl
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path


class InputError(Exception):
    """Something that the user supplied cannot be used. The message names the cause."""


def check_output(path: Path, inputs: Iterable[Path], magic: bytes) -> None:
    """Refuses to replace an input, or a file that does not begin as the output will."""
    if not path.parent.is_dir() or (path.exists() and not path.is_file()):
        raise InputError(f"cannot write to {path}")
    if not path.exists():
        return
    if any(source.exists() and path.samefile(source) for source in inputs):
        raise InputError(f"{path} is also an input")
    with path.open("rb") as file:
        if file.read(len(magic)) not in (b"", magic):
            raise InputError(f"{path} is a file of another kind")


@contextmanager
def claimed(folder: Path) -> Iterator[None]:
    """Makes the folder, and keeps other runs out of it."""
    folder.mkdir(parents=True, exist_ok=True)
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise InputError(f"another run is using {folder}") from None
        yield
    finally:
        os.close(descriptor)


def replace_file(path: Path, contents: bytes) -> None:
    """Writes so that a kill at any moment leaves the old file or the new one."""
    if path.exists() and not path.is_file():
        raise InputError(f"{path} is not a regular file")
    partial = path.with_name(path.name + ".part")
    partial.write_bytes(contents)
    partial.replace(path)
