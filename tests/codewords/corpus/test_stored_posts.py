"""A corpus on disk gives what reading its source gives, and reads no more than it has to."""

import errno
import gzip
import json
import os
import pickle
import shutil
import stat
import time
from datetime import UTC, datetime
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from codewords import CodewordsError, Corpus, Post, ReadOptions, delete_index, index_status, read_posts
from codewords.corpus.corpus import in_index, stored_posts
from codewords.corpus.index import CorpusIndex
from codewords.corpus.stored import ingesting
from codewords.reading import Counts
from codewords.reading.batches import Sizes
from codewords.reading.sifting import sifted
from codewords.storage import cache
from codewords.workers.pool import InProcess
from discovery.index.segment import Segment
from lexicons.types import Term
from tests.codewords.reading.test_road import Elsewhere, Terms, changes, lines_of, told

SMALL = Sizes(posts=25, part_bytes=3000, smallest_part_bytes=1000)


def build(source, options=ReadOptions(), pool=InProcess()):  # noqa: B008
    """Index it in parts and segments so small that a little file has several."""
    ingesting.ingest(source, options, pool, SMALL)
    return Corpus(source, options)


def lines(numbers):
    posts = ({"id": str(n), "text": f"{'a skype' if n % 7 else 'post'} {n}", "parent_id": str(n - 3)} for n in numbers)
    return "".join(json.dumps(post | {"board": "ab"[int(post["id"]) % 2]}) + "\n" for post in posts)


@pytest.fixture
def export(tmp_path):
    (path := tmp_path / "posts.jsonl").write_text(lines(range(10, 210)))
    os.utime(path, (10**9, 10**9))
    return path


@pytest.fixture
def parsed(monkeypatch):
    """The ids of the posts that are put into segments in this process."""
    ids, table = [], ingesting.table_of_columns
    monkeypatch.setattr(ingesting, "table_of_columns", lambda posts: ids.extend(map(int, posts["id"])) or table(posts))
    return ids


def hits(found):
    return [hit for _, some in found for hit in some]


def plain(source, options=ReadOptions()):  # noqa: B008
    try:
        return list(read_posts(source, options, counts := Counts())), told(counts)
    except CodewordsError as error:
        return str(error)


def stored(source, options=ReadOptions(), **pool):  # noqa: B008
    try:
        return list(build(source, options, **pool)), told(in_index(source, options).counts)
    except CodewordsError as error:
        return str(error)


@settings(max_examples=25, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    kind=st.sampled_from(["flat", "numbers", "replies", "encoded", "reddit"]),
    changed=st.dictionaries(st.integers(8, 79), changes, max_size=6),
    cut=st.integers(1500, 6000),
    options=st.sampled_from([{}, {}, {"strict": True}, {"keep": ["thread"]}, {"where": {"id": ["20", "70"]}}]),
    pool=st.sampled_from([{}, {"pool": Elsewhere()}]),
)
def test_a_growing_export_gives_the_posts_and_counts_of_plain_reading(tmp_path, kind, changed, cut, options, pool):
    data, options = b"\n".join(lines_of(kind, changed)), ReadOptions(**options)
    (tmp_path / "b.jsonl.gz").write_bytes(gzip.compress(data, 0))
    (tmp_path / "c.txt").write_text("a small file")
    for end in (cut, data.find(b"\n", cut) + 1 or None, None):
        (tmp_path / "a.jsonl").write_bytes(data[:end])
        assert stored(tmp_path, options, **pool) == plain(tmp_path, options)


def test_every_sample_is_stored_as_it_is_read(request):
    for path in (request.path.parents[1] / "reading" / "samples").iterdir():
        assert stored(path) == plain(path), path.name


def test_posts_of_a_program_come_back_whole():
    when = datetime(1903, 2, 1, 4, 5, 6, 789, UTC)
    posts = [Post("é 🥛", "1", "ann", when, "mine", 4, {"a": "b"}, "t", "0", "https://a.example")]
    posts += [Post("bare", row=row) for row in range(60)]
    corpus = Corpus(iter(posts))
    assert (list(corpus), corpus.posts[-1], corpus.posts[20:31:5]) == (posts, posts[-1], posts[20:31:5])
    assert list(pickle.loads(pickle.dumps(corpus))) == posts
    assert list(Corpus([Post("half \ud800", 7)])) == [Post("half ?", "7")]


def test_an_unchanged_export_is_not_opened_even_under_another_name(export, monkeypatch):
    Corpus(export)
    monkeypatch.chdir(export.parent)
    expected, opened = plain(Path(export.name)), Path.open
    monkeypatch.setattr(Path, "open", lambda path, *a, **k: opened(path, *a, **k) if path.suffix != ".jsonl" else 1 / 0)
    assert stored(Path(export.name)) == expected


def test_added_posts_are_all_that_is_read(export, parsed):
    build(export.parent)
    parsed.clear()
    with export.open("a") as file:
        file.write(lines(range(210, 230)))
    export.with_name("a new day.jsonl").write_text(lines(range(300, 330)))
    assert in_index(export.parent, ReadOptions()) is None
    assert stored(export.parent) == plain(export.parent)
    assert sorted(parsed) == [*range(210, 230), *range(300, 330)]


def test_a_change_that_keeps_the_size_and_the_time_is_noticed(export):
    Corpus(export)
    was = export.stat()
    time.sleep(0.02)
    export.write_text(export.read_text().replace("post 140", "tops 140"))
    os.utime(export, ns=(was.st_atime_ns, was.st_mtime_ns))
    assert in_index(export, ReadOptions()) is None
    assert Corpus(export).posts[130].text == "tops 140"


def test_an_export_that_changes_while_it_is_read_is_not_taken_for_either_state(export, monkeypatch):
    before, read = export.read_text(), ingesting.read_part

    def meanwhile(*arguments):
        export.write_text(before.replace("post", "tops"))
        return read(*arguments)

    with monkeypatch.context() as patch:
        patch.setattr(ingesting, "read_part", meanwhile)
        ingesting.ingest(export, ReadOptions(), InProcess(), SMALL)
    export.write_text(before)
    assert stored(export) == plain(export)


def test_overlapping_exports_count_each_record_once(export):
    export.with_name("later.jsonl").write_text(lines(range(150, 260)))
    export.with_name("small.jsonl").write_text(lines(range(255, 265)))
    posts, _ = stored(export.parent, pool=Elsewhere())
    assert sorted(int(post.id) for post in posts) == list(range(10, 265))
    assert stored(export.parent) == plain(export.parent)


def test_a_filtered_index_serves_only_that_filter(export):
    only_a = ReadOptions(where={"board": "a"})
    assert len(Corpus(export, only_a)) == 100
    assert in_index(export, only_a) and not in_index(export, ReadOptions())
    assert len(Corpus(export)) == 200


def test_another_version_is_not_used(export, monkeypatch):
    Corpus(export)
    monkeypatch.setattr(cache, "VERSION", cache.VERSION + 1)
    assert in_index(export, ReadOptions()) is None


def test_workers_read_the_files_themselves_or_else_this_process_does(export):
    class Blind:
        def map(self, work, parts):
            return (None for _ in parts)

    assert stored(export, pool=(pool := Elsewhere())) == plain(export)
    assert len(pool.answers) > 3 and all(pool.answers)
    delete_index()
    assert stored(export, pool=Blind()) == plain(export)


def test_after_a_full_disk_the_next_run_goes_on(export, monkeypatch, parsed, index_folder):
    replace = Path.replace

    def until_full(scratch, path):
        if len(parsed) > 120:
            raise OSError(errno.ENOSPC, "No space left on device")
        return replace(scratch, path)

    with monkeypatch.context() as patch, pytest.raises(CodewordsError, match=r"No space left.*CODEWORDS_CACHE"):
        patch.setattr(Path, "replace", until_full)
        build(export)
    assert not list(index_folder.glob("*.partial"))
    parsed.clear()
    assert stored(export) == plain(export)
    assert 0 < len(parsed) < 140


@pytest.mark.parametrize("way", ["posts", "sifted", "having"])
def test_a_damaged_segment_sends_a_scan_back_to_the_export(export, way):
    damaged = stored_posts(build(export)).segments[3].path
    damaged.write_bytes(damaged.read_bytes()[:-20])
    indexed, posts = in_index(export, ReadOptions()), list(read_posts(export))
    if way == "posts":
        assert list(indexed.posts()) == posts
    elif way == "having":
        assert list(indexed.having("id", {"10", "209"})) == [posts[0], posts[-1]]
    else:
        assert hits(indexed.sifted(Terms(), InProcess())) == hits(sifted(posts, Terms()))
    assert list(Corpus(export)) == posts


def test_a_scan_reads_only_the_suspects_where_there_is_a_concordance(export, index_folder):
    class Watched(Terms):
        def find_all(self, texts):
            read.extend(texts)
            return super().find_all(texts)

    def scanned():
        return hits(in_index(export, ReadOptions()).sifted(Watched(), InProcess()))

    export.write_text(lines(range(10, 210)).replace("a skype 1", "a post 1").replace("skype 2", "$kyp3s 2"))
    expected, read = hits(sifted(read_posts(export), Terms())), []
    list(CorpusIndex(stored_posts(Corpus(export))).rows_with([Term("post")], ""))
    assert scanned() == expected
    assert read == [post.text for _, post, _ in expected]
    next(index_folder.glob("concordance-*")).write_bytes(b"damaged")
    assert scanned() == expected


def test_the_bound_removes_only_what_is_no_longer_in_use(export, index_folder):
    old, held = Corpus(["long ago"]), Corpus(export)
    (index_folder / "killed.partial").touch()
    for path in index_folder.iterdir():
        os.utime(path, (then := time.time() - cache.IN_USE_SECONDS - 60, then))
    assert in_index(export, ReadOptions())
    cache.trim(room=1)
    assert list(held) == list(read_posts(export))
    assert not (index_folder / "killed.partial").exists()
    with pytest.raises(CodewordsError, match="damaged or gone"):
        list(old)


@pytest.mark.skipif(os.name != "posix", reason="these are POSIX's permissions")
def test_it_is_private(export, index_folder):
    Corpus(export)
    assert {stat.S_IMODE(path.stat().st_mode) & 0o077 for path in (index_folder, *index_folder.iterdir())} == {0}


def test_a_cache_that_cannot_be_written_is_no_error(export, monkeypatch):
    monkeypatch.setenv("CODEWORDS_CACHE", str(export / "below a file"))
    assert stored(export) == plain(export)


def test_one_command_shows_and_deletes_it(run, export, index_folder):
    assert "empty" in run("index").output
    Corpus(export)
    assert [(corpus.files, corpus.posts) for corpus in index_status().corpora] == [((str(export.resolve()),), 200)]
    assert "200" in (shown := run("index").output) and " kB" in shown
    assert "Deleted" in run("index", "--delete").output
    assert not index_folder.exists() and export.exists()


def test_a_search_outlives_another_run_that_drops_what_was_kept(export, index_folder):
    index, terms = CorpusIndex(stored_posts(build(export))), [Term("skype")]
    expected = [found["skype"].tolist() for found in index.rows_with(terms, "")]
    assert len(expected) > 1 and expected[-1]
    again = []
    for found in index.rows_with(terms, ""):
        again.append(found["skype"].tolist())
        for path in index_folder.glob("found-*"):
            path.unlink()
    assert again == expected


def test_kept_searches_follow_the_posts_and_the_exceptions(monkeypatch):
    def rows(texts, terms, exceptions=None):
        [found] = CorpusIndex(stored_posts(Corpus(texts))).rows_with(
            [Term(one, exceptions=tuple((exceptions or {}).get(one, ()))) for one in terms], ""
        )
        return [found[term].tolist() for term in terms]

    texts = ["a garden hose", "the garden", "two hoses"]
    assert rows(texts, ["garden"]) == [[0, 1]]
    assert rows(texts, ["hose", "garden"]) == [[0, 2], [0, 1]]
    assert rows(texts, ["garden"], {"garden": ["garden hose"]}) == [[1]]
    assert rows(texts[::-1], ["garden"]) == [[1, 2]]
    monkeypatch.delattr(Segment, "table")
    assert rows(texts, ["garden", "hose"]) == [[0, 1], [0, 2]]


def test_a_copied_export_has_its_own_name(export):
    Corpus(export)
    copy = Path(shutil.copy(export, export.with_name("copy.jsonl")))
    assert {post.source for post in Corpus(copy)} == {str(copy)}
