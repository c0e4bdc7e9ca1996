"""Where posts can come from."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import TypeAlias

from lexicons.errors import CodewordsError
from lexicons.types import Post

Source: TypeAlias = str | os.PathLike[str] | Iterable[str | os.PathLike[str] | Post]
"""A file, a folder or "-" (standard input); a pandas frame; or a list, in which a `Path` is a file and a `str` a post."""

STDIN = Path("-")


def source_files(source: Source) -> list[Path]:
    """The files that `source` names, folders expanded. Standard input and posts in memory have none."""
    items = (
        [Path(source)] if isinstance(source, str | os.PathLike) else source if isinstance(source, list | tuple) else []
    )
    files: list[Path] = []
    for path in (Path(item) for item in items if isinstance(item, os.PathLike)):
        if path.is_dir():
            files += sorted(file for file in path.rglob("*") if file.is_file())
        elif path.exists():
            files.append(path)
        elif path != STDIN:
            raise CodewordsError(f"{path} does not exist. Check the name and the current folder.")
    return files
