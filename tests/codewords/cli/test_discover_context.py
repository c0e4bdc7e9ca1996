import csv
import json
import re
import subprocess
import sys
from itertools import cycle
from pathlib import Path

import pytest

from codewords import CodewordsError, ContextOptions, discover, read_posts
from codewords.corpus import context_index
from codewords.jobs.verdicts import Verdicts
from discovery.ranking.needs import Verdict
from lexicons.watchlist import Decisions, Entry
from tests import invented_corpus as invented
from tests.invented_corpus import FORMS, OVERT, RARE, SEED, SHIFT, invented_posts, write_posts
from tests.runs import ranked_again

COUNTED = ContextOptions(corpus_only=True)
SMOKED = {*FORMS, *OVERT, RARE, invented.NEW, invented.SHIFTED}


def terms(discovery):
    return [candidate.term for candidate in discovery.candidates]


def table(path="candidates.csv"):
    with Path(path).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


@pytest.fixture(scope="module")
def found(forum):
    return discover(forum, SEED, top=200, context=COUNTED)


@pytest.fixture(scope="module")
def by_term(found):
    return {candidate.term: candidate for candidate in found.candidates}


def test_one_seed_finds_every_form_in_a_domain_that_no_model_knows(found):
    assert set(FORMS) - {"lettuce"} <= set(terms(found)[:8])
    # Its regular uses put it among the topic words, which counting cannot tell from code.
    assert next(term for term in terms(found) if term in ("lettuce", *invented.nouns_of("food"))) == "lettuce"
    assert "lettuce" in terms(found)[:25]


def test_a_phrase_is_one_row(found):
    assert not {"garden", "hose"} & set(terms(found))


def with_regular_uses(word, in_place_of):
    """The forum's texts, with `word` for some of its plain nouns."""
    return [re.sub(rf"\b({'|'.join(in_place_of)})\b", word, post["text"]) for post in invented_posts()]


@pytest.mark.parametrize("seed", [SEED, "garden hose"])
def test_a_word_does_not_borrow_the_rank_of_the_coded_phrase_that_holds_it(seed):
    assert "hose" not in terms(discover(with_regular_uses("hose", ["hammer", "ladder"]), seed, context=COUNTED))[:15]


def test_a_mostly_regular_word_is_listed_and_not_called_plain(example_posts):
    animals = invented.nouns_of("animals")
    regular = [text for text in with_regular_uses("butterfly", animals[:3]) if "butterfly" in text]
    ranked = discover([post.text for post in read_posts(example_posts)] + regular, "skype", top=10)
    candidate = next(one for one in ranked.candidates if one.term == "butterfly")
    assert candidate.kind in ("disguised", None)
    assert 0 < candidate.coded_share < 0.5


def test_the_few_coded_uses_of_a_word_are_its_first_examples(by_term):
    assert all(
        re.search("smoked|rolled|vaped|lit|inhaled|scored|puffed", one.text) for one in by_term[RARE].examples[:3]
    )


def test_copies_one_author_and_links_make_no_candidate(found):
    assert not {invented.COPIED, invented.ONE_AUTHOR, invented.IN_LINKS, SEED} & set(terms(found))


def test_the_seeds_regular_uses_do_not_bring_in_its_ordinary_kin(found):
    assert not {"puppy", "kitten", "rabbit", "horse", "goat", "duck"} & set(terms(found)[:8])


def test_counts_are_of_all_posts_and_examples_mark_the_term(by_term):
    assert (by_term["zorblat"].posts, by_term[RARE].posts) == (40, 110)
    for candidate in by_term.values():
        for example in candidate.examples:
            assert candidate.term[:3] in example.text[example.start : example.end].lower()


def test_a_shorter_list_is_the_start_of_the_longer_one(forum, found):
    assert terms(discover(forum, SEED, top=7, context=COUNTED)) == terms(found)[:7]


def test_an_empty_cache_a_cluster_and_another_order_give_the_same_report(example_posts, tmp_path, monkeypatch):
    pytest.importorskip("distributed")
    posts = list(read_posts(example_posts))[:110]
    here = discover(posts, "skype", top=10)
    monkeypatch.setenv("CODEWORDS_CACHE", str(tmp_path))
    assert discover(posts[::-1], "skype", top=10, workers=2).candidates == here.candidates


def test_a_second_run_builds_no_index(forum, found, monkeypatch):
    monkeypatch.delattr(context_index, "build_index")
    assert discover(forum, SEED, top=200, context=COUNTED).candidates == found.candidates


def test_decisions_act_as_seeds_and_negatives_and_are_not_listed(forum):
    entries = [Entry("zorblat", "accepted"), Entry("Lettuces", "kept"), Entry("hammer", "rejected")]
    ranked = discover(forum, watchlist=Decisions().with_entries(entries), context=COUNTED)
    assert ranked.run.terms == ("zorblat",)
    assert not {"zorblat", "lettuce", "hammer"} & set(terms(ranked))
    assert SEED in terms(ranked)[:10]


def test_detect_says_when_the_model_does_not_know_the_domain(run, forum, monkeypatch):
    monkeypatch.setattr(Verdicts, "__call__", lambda _, uses, blind=False: [Verdict(0.1)] * len(uses))
    run("discover", "--seed", SEED, forum, "--top", 3)
    assert f"codewords train {forum} --seed {SEED} -o my-model" in run("detect", "--word", "zorblat").stderr


def test_a_seed_may_hold_a_wildcard(forum):
    ranked = terms(discover(forum, "zorb*", context=COUNTED))
    assert "zorblat" not in ranked
    assert len(SMOKED & set(ranked[:10])) >= 6


def test_since_ranks_what_is_new_or_shifted(run, forum):
    run("discover", forum, "--since", f"{SHIFT:%Y-%m-%d}", "--corpus-only")
    assert {row["term"] for row in table()[:2]} == {invented.NEW, invented.SHIFTED}


def test_a_reference_corpus_takes_the_place_of_ordinary_english(run, tmp_path):
    for name, is_late in (("late.jsonl", True), ("early.jsonl", False)):
        chosen = [post for post in invented_posts() if (post["created_at"] >= SHIFT.isoformat()) == is_late]
        write_posts(tmp_path / name, [{"text": post["text"], "author": post["author"]} for post in chosen])
    run("discover", "late.jsonl", "--reference", "early.jsonl", "--corpus-only")
    assert {row["term"] for row in table()[:2]} == {invented.NEW, invented.SHIFTED}
    assert "dates" in run("discover", "late.jsonl", "--since", "2020-01-01", code=1).stderr


def test_since_outside_the_posts_names_their_range(run, forum):
    assert "2020-01-0" in run("discover", forum, "--since", "2031-01-01", code=1).stderr
    assert not Path("candidates.csv").exists()


def test_with_no_seed_disguised_words_rank_high(run, example_posts):
    run("discover", example_posts)
    assert (
        len({"skype", "google", "yahoo", "bing", "skittle", "butterfly"} & {row["term"] for row in table()[:10]}) >= 5
    )


def test_the_example_from_discover_to_detect(run, example_posts):
    run("discover", "--seed", "skype", example_posts)
    best = table()[:5]
    assert {row["term"] for row in best} == {"google", "yahoo", "bing", "skittle", "butterfly"}
    assert all(float(row["coded_share"]) > 0.1 and row["judged"] == "8" for row in best)
    assert not set(best[0]["about"].split("; ")) & {row["term"] for row in best}
    detected = run("detect", "--word", "bing", "-o", "-")
    assert "-o my-model" not in detected.stderr
    assert {json.loads(line)["verdict"] for line in detected.stdout.splitlines()} == {"coded", "regular"}


def test_ranking_again_does_not_read_the_corpus(run, forum, tmp_path):
    posts = tmp_path / "posts.jsonl"
    posts.write_bytes(forum.read_bytes())
    run("discover", "--seed", SEED, posts, "--corpus-only")
    first = table()[0]["term"]
    again = ranked_again(Decisions().with_entries([Entry(first, "accepted")]))
    assert again.run.terms == (SEED, first)
    assert first not in terms(again)


@pytest.mark.parametrize("texts", [["a skype"], ["the skype is here"] * 50, ["skype " * 500, "🙂" * 500]])
def test_too_little_text_is_a_clear_error(texts):
    with pytest.raises(CodewordsError, match="Too little text"):
        discover(texts, "skype")


@pytest.mark.parametrize("size", [90, 160])
@pytest.mark.parametrize("seeds", [(), ("skype",), ("onceonly",)])
def test_small_corpora_rank_without_numerical_trouble(example_posts, size, seeds, recwarn):
    texts = [json.loads(line)["text"] for line in example_posts.read_text(encoding="utf-8").splitlines()[:size]]
    scores = [candidate.score for candidate in discover([*texts, "skype onceonly"], seeds, context=COUNTED).candidates]
    assert scores and scores == sorted(scores, reverse=True)
    assert not [warning for warning in recwarn if warning.category is RuntimeWarning]


def test_why_explains_the_last_ranking(run, forum):
    assert "Run `codewords discover` first" in run("why", "zorblat", code=1).stderr
    run("discover", "--seed", SEED, forum, "--corpus-only")
    rank = next(row["rank"] for row in table() if row["term"] == "zorblat")
    told = run("why", "Zorblats", invented.ONE_AUTHOR).stdout
    assert f"Zorblats: It ranks {rank} of " in told
    assert "only by 1 author" in told


def test_about_needs_no_seed_and_outlasts_ranking_again(run, forum):
    shown = run("discover", "--about", "marijuana", forum, "--corpus-only").stdout
    assert "Target, as given: marijuana." in shown
    assert "zorblat" in [row["term"] for row in table()[:10]]
    assert table()[0]["about"] == "marijuana"
    assert ranked_again(Decisions()).targets[0].names == ("marijuana",)


def test_an_ending_is_one_row_that_can_be_accepted_without_the_common_words_that_have_it(run, tmp_path):
    starts = [*invented.nouns_of("food"), *invented.nouns_of("things")]
    made = cycle(f"{start}cel{ending}" for ending in ("s", "ing") for start in starts)
    posts = [{**post, "text": re.sub("zorblat", lambda _: next(made), post["text"])} for post in invented_posts()]
    write_posts(tmp_path / "posts.jsonl", [*posts, {"text": "a parcel came"}])
    run("discover", "--seed", SEED, "posts.jsonl", "--corpus-only")
    row = next(row for row in table()[:10] if "*" in row["term"])
    assert (row["term"], row["forms"], row["posts"]) == ("*cel", "*celing", "40")
    run("watchlist", "add", "*cel", "--always-coded")
    assert len(run("detect", "--word", "*cel", "-o", "-").stdout.splitlines()) == 40


def test_the_terminal_shows_the_rows_worth_reading_and_no_empty_column(run, example_posts):
    shown = run("discover", "--seed", "skype", example_posts).stdout
    assert 5 <= len(re.findall(r"(?m)^\W*\d+ ", shown)) <= 7
    assert "No plain name" not in shown and len(table()) > 20


def test_disguised_only_lists_nothing_else(run, example_posts):
    run("discover", "--seed", "skype", example_posts, "--disguised-only")
    assert {row["kind"] for row in table()} == {"disguised"}
    assert len({"google", "yahoo", "bing", "skittle", "butterfly"} & {row["term"] for row in table()}) >= 4


@pytest.mark.parametrize(("flags", "unused"), [([], "torch"), (["--corpus-only"], "onnxruntime")])
def test_discover_loads_only_what_it_needs(example_posts, tmp_path, flags, unused):
    program = "import sys; from codewords.cli import main; main(standalone_mode=False); print(sorted(sys.modules))"
    command = [sys.executable, "-c", program, "discover", "--seed", "skype", example_posts, *flags]
    loaded = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True).stdout
    assert "'discovery.ranking'" in loaded
    assert f"'{unused}'" not in loaded
