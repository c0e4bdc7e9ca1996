"""Files and folders that appear whole or not at all."""

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from lexicons.errors import CodewordsError


@contextmanager
def whole_file(path: Path) -> Iterator[Path]:
    """Yield a scratch path to write to. It replaces `path` only if the block ends without an error."""
    path = path.resolve()
    scratch = _beside(path, "partial")
    try:
        scratch.touch()
        yield scratch
        with scratch.open("rb+") as file:
            os.fsync(file.fileno())
        scratch.replace(path)
    except OSError as error:
        raise _cannot_write(path, error) from error
    finally:
        if scratch.exists():
            scratch.unlink()


@contextmanager
def whole_folder(path: Path) -> Iterator[Path]:
    """Yield a scratch folder to fill. It replaces the folder `path` only if the block ends without an error."""
    path = path.resolve()
    scratch, earlier = _beside(path, "partial"), _beside(path, "earlier")
    try:
        scratch.mkdir(parents=True)
        yield scratch
        if path.exists():
            path.rename(earlier)
        scratch.rename(path)
    except OSError as error:
        raise _cannot_write(path, error) from error
    finally:
        if earlier.exists() and not path.exists():
            earlier.rename(path)
        shutil.rmtree(scratch, ignore_errors=True)
        shutil.rmtree(earlier, ignore_errors=True)


def _beside(path: Path, ending: str) -> Path:
    return path.with_name(f".{path.name}.{secrets.token_hex(4)}.{ending}")


def _cannot_write(path: Path, error: OSError) -> CodewordsError:
    return CodewordsError(
        f"Cannot write {path}: {error.strerror or error}. "
        "Check that its folder exists and has room, and that no other program holds it open."
    )
