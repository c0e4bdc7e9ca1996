import json

from benchmarks.speed.corpora import Corpora
from benchmarks.speed.measuring import run_python
from lexicons.matching import Matcher


def test_the_larger_corpus_adds_distinct_posts_without_the_absent_terms(shared, tmp_path):
    corpora = Corpora(shared / "data", tmp_path, scale=0.01)
    texts = [json.loads(line)["text"] for line in corpora.tenfold.read_text().splitlines()]
    assert len(set(texts) - set(corpora.posts)) == 9 * len(corpora.posts)
    terms = corpora.absent_terms(500)
    assert len(set(terms)) == 500
    assert len(Matcher(terms).find_all(texts)) < len(texts) / 500


def test_peak_memory_is_the_command_s_own(tmp_path):
    ballast = b"x" * 200_000_000
    small, large = (run_python("-c", f"b'x' * {size}", folder=tmp_path).megabytes for size in (1, len(ballast) // 2))
    assert small < 50 < 100 < large < 150
