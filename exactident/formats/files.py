"""Read a file within a limit, and write one whole or not at all."""

import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from exactident import limits
from exactident.errors import InputError


def read_bytes(path: str | os.PathLike[str], limit: int = limits.FILE_BYTES) -> bytes:
    try:
        with open(path, "rb") as file:
            limits.require(os.fstat(file.fileno()).st_size, limit, "bytes in a file")
            chunks, size = [], 0
            while chunk := file.read(2**24):  # a pipe has no size to ask for
                chunks.append(chunk)
                limits.require(size := size + len(chunk), limit, "bytes in a file")
            return b"".join(chunks)
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror}; check the path") from None


@contextmanager
def atomic_write(path: str | os.PathLike[str], binary: bool = False) -> Iterator[IO[Any]]:
    """A file that takes the place of `path` only once it is complete."""
    options: dict[str, Any] = {} if binary else {"encoding": "utf-8", "newline": ""}
    suffix = "b" if binary else ""
    target = Path(os.path.realpath(path))
    draft = target.with_name(f".{target.name[:100]}.{os.getpid()}.part")
    try:
        if os.path.exists(path) and not os.path.isfile(path):  # a pipe or a device
            with open(path, "w" + suffix, **options) as file:
                yield file
            return
        try:
            with open(draft, "w" + suffix, **options) as file:
                yield file
            if target.exists():
                draft.chmod(stat.S_IMODE(target.stat().st_mode))
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"{path}: cannot be written: {error.strerror}") from None
