import json
from pathlib import Path

import pytest

from codewords.reading import Counts, ReadOptions, read_posts


@pytest.fixture(scope="session")
def samples():
    """Small exports whose texts and handles are all invented."""
    return Path(__file__).parent / "samples"


@pytest.fixture
def write(tmp_path):
    """Write bytes, text, or anything else as JSON."""

    def write(content, name="posts"):
        if not isinstance(content, bytes | str):
            content = json.dumps(content, indent=1)
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write


@pytest.fixture
def counts():
    return Counts()


@pytest.fixture
def read(counts):
    """Each post of a source as (id, text, author, time)."""

    def read(source, **options):
        return [
            (post.id, post.text, post.author, post.time and post.time.isoformat().replace("+00:00", "Z"))
            for post in read_posts(source, ReadOptions(**options), counts)
        ]

    return read


@pytest.fixture
def texts(read):
    return lambda source, **options: [text for _, text, _, _ in read(source, **options)]
