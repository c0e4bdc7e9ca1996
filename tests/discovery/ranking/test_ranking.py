"""On an invented forum that has nicknames for two groups, and a stand-in for the detector that knows them."""

import random
import re
from functools import cache, partial

import pytest

from codewords.corpus.corpus import Corpus, stored_posts
from codewords.corpus.index import CorpusIndex
from codewords.jobs.discover.evidence import add_evidence
from discovery.ranking.needs import Verdict
from discovery.ranking.pipeline import rank_terms
from discovery.ranking.reasons import explain
from discovery.ranking.scoring import Question, Scoring
from discovery.ranking.standings import Standings
from discovery.ranking.weights import shipped_weights
from lexicons.documented import Documented, Sense
from lexicons.errors import CodewordsError
from lexicons.types import Post, Term, as_terms
from lexicons.watchlist import Decisions

GROUPS = {
    "sailor": (["brinoid", "saltlump", "deckrat", "plankhead"], "ship harbour anchor rope tide mast cargo voyage"),
    "farmer": (["haylump", "clodnik", "turnipoid", "mudboot"], "field barn tractor wheat harvest cattle soil fence"),
    "teacher": ([], "school lesson pupil exam chalk homework desk essay"),
    "doctor": ([], "clinic nurse fever patient ward pill surgery cough"),
}
NICKNAMES = {word: group for group, (words, _) in GROUPS.items() for word in words}


def forum_posts():
    chance, posts = random.Random(0), []
    for thread in range(240):
        group = list(GROUPS)[thread % len(GROUPS)]
        nicknames, topic = GROUPS[group]
        for _ in range(8):
            who = chance.choice([*nicknames, *[group] * 3]) + chance.choice(["s", "s", ""])
            first, second, third = chance.sample(topic.split(), 3)
            opening, verb = chance.choice(["those", "all", "most", "some"]), chance.choice(["want", "have", "lost"])
            posts.append(Post(f"{opening} {who} {verb} the {first} and a {second} by the {third}", thread=str(thread)))
    posts += [Post(f"some {form} have a ship{at}", thread=f"{at}") for at in (0, 4, 8) for form in ["deckratz"]]
    for word in ("harbuor", "stfu", "women"):
        posts += [Post(f"those {word} want the anchor{at} tide", thread=f"{at}") for at in (0, 4, 8)]
    return posts + [Post(f"those quibbles want a ship{at}", thread="0") for at in range(9)]


def detector(uses):
    return [Verdict(0.95, {NICKNAMES[use.term] + "s": 0.9}) if use.term in NICKNAMES else Verdict(0.02) for use in uses]


@pytest.fixture(scope="module")
def index(indexed):
    return indexed(forum_posts())


@cache
def counted_posts():
    return CorpusIndex(stored_posts(Corpus(forum_posts())))


def ranked(index, detector=None, top=20, **question):
    question |= {name: as_terms(question.get(name, ())) for name in ("seeds", "rejected", "decided")}
    witness = partial(add_evidence, index=counted_posts(), reader=detector, decisions=Decisions())
    return rank_terms(index, Question(**question), detector, witness, top)


def terms(ranking):
    return [candidate.term for candidate in ranking.candidates]


@pytest.mark.parametrize("reader", [None, detector])
@pytest.mark.parametrize("group", ["sailor", "farmer"])
def test_the_seed_chooses_the_target(index, group, reader):
    seed, *others = GROUPS[group][0]
    ranking = ranked(index, reader, seeds=[seed])
    assert ranking.standings.targets[0].names[0] == group
    assert set(terms(ranking)[:3]) == set(others)
    assert {candidate.relation for candidate in ranking.candidates[:3]} == {"same target"}


def test_seeds_of_two_targets_find_the_words_of_both(index):
    ranking = ranked(index, detector, seeds=["brinoid", "haylump"])
    assert {target.seeds: target.names[0] for target in ranking.standings.targets} == {
        ("brinoid",): "sailor",
        ("haylump",): "farmer",
    }
    assert {one.term: one.about[0] for one in ranking.candidates[:6]}.items() <= NICKNAMES.items()


def test_a_target_can_be_asked_about_with_no_seed(index):
    assert set(terms(ranked(index, detector, about=["Farmers"]))[:4]) == set(GROUPS["farmer"][0])
    with pytest.raises(CodewordsError, match='"astronaut" is too rare'):
        ranked(index, about=["astronaut"])


@pytest.mark.parametrize(
    "told", [{"about": ["farmer"]}, {"seeds": [Term("brinoid", meaning="a rude word for farmers")]}]
)
def test_the_user_can_name_the_target(index, told):
    (target,) = ranked(index, **{"seeds": ["brinoid"]} | told).standings.targets
    assert (target.names, target.given) == (("farmer",), True)


def test_only_the_seeds_entry_in_the_lexicon_moves_a_rank(index):
    def order(*entries):
        return terms(ranked(index, detector, 100, seeds=["brinoid"], lexicon=Documented(entries)))

    own = Term("brinoid"), Sense("A sailor", "sailor", target="sailors")
    others = [(Term(word), Sense("A sailor", "sailor", meant="always")) for word in ("chalk", "clodnik", "deckrat")]
    assert order(own, *others) == order(own)


def test_the_seeds_entry_names_its_target_where_the_posts_leave_doubt(indexed):
    texts = [
        post.text.replace("sailor", random.Random(post.text).choice(["sailor", "mariner"])) for post in forum_posts()
    ]
    index = indexed(texts)
    for name in ("sailor", "mariner"):
        lexicon = Documented([(Term("brinoid"), Sense(f"A {name}", name))])
        assert (
            Scoring(index, Question(seeds=[Term("brinoid")], lexicon=lexicon), None, shipped_weights())
            .targets[0]
            .names[0]
            == index.ids[name]
        )


def listed_with(indexed, words):
    texts = [post.text for post in forum_posts()]
    seeds_texts = [text for text in texts if "brinoid" in text]
    made = [text.replace("brinoid", word) for at, word in enumerate(words) for text in seeds_texts[at::11]]
    index = indexed([*texts, *made])
    scoring = Scoring(index, Question(seeds=[Term("brinoid")]), None, shipped_weights())
    return [index.terms[term] for term in scoring.lister(scoring.scores()).rows]


def test_a_name_that_the_detector_has_no_label_for_outweighs_its_usual_guess(index):
    def unsure(uses):
        return [Verdict(0.9 if use.term in NICKNAMES else 0.02, {"Jews": 0.4, "a nationality": 0.3}) for use in uses]

    (target,) = Scoring(index, Question(seeds=[Term("brinoid")]), unsure, shipped_weights()).targets
    assert target.impression.labels["a nationality"] > target.impression.labels["Jews"]


def test_an_ending_s_row_stands_for_its_coinages(indexed):
    starts = ("rope", "ship", "tide", "mast", "cargo", "harbour", "anchor", "voyage", "fence", "barn")
    listed = listed_with(indexed, [f"{start}zork" for start in starts])
    assert not [term for term in listed[listed.index("*zork") + 1 :] if term.endswith("zork")]


def test_a_word_is_ranked_by_its_few_odd_uses(indexed):
    texts = [post.text for post in forum_posts()]
    odd = [text.replace("deckrat", "exam") for text in texts if "deckrat" in text][:9]
    index = indexed([*odd, *(text for text in texts[::3] if "deckrat" not in text)])
    coded = Verdict(0.9, {"sailors": 0.9})

    def reader(uses):
        return [coded if use.term == "exam" and use.text in odd else detector([use])[0] for use in uses]

    scoring = Scoring(index, Question(seeds=[Term("brinoid")]), reader, shipped_weights())
    scoring.hand_over()
    exam = index.ids["exam"]
    assert index.facts.uses[exam] > 5 * len(odd)
    assert scoring.reading.samples[exam].verdicts == [coded] * 3
    assert exam in scoring.lister(scoring.scores()).rows[:3]


def test_what_a_row_says_rests_on_the_uses_that_were_read(index):
    rows = {one.term: one for one in ranked(index, detector, 100, seeds=["brinoid"]).candidates}
    deckrat, plain = rows["deckrat"], rows["harbour"]
    assert (deckrat.kind, deckrat.coded_share, deckrat.judged, deckrat.target) == ("coinage", 1, 8, "sailors")
    assert deckrat.forms == ()
    assert (plain.kind, plain.coded_share, plain.target) == ("plain", 0, None)
    assert "deckratz" not in rows


def test_without_the_detector_no_share_is_given(index):
    assert {(one.coded_share, one.judged) for one in ranked(index, seeds=["brinoid"]).candidates} == {(None, None)}


def test_a_detector_that_does_not_know_the_domain_does_not_rank(index):
    blind = ranked(index, lambda uses: [Verdict(0.1)] * len(uses), seeds=["brinoid"])
    assert blind.unknown_domain
    assert blind.standings.rank.tolist() == ranked(index, seeds=["brinoid"]).standings.rank.tolist()
    assert {one.coded_share for one in blind.candidates} == {None}


def test_a_reason_gives_a_ratio_and_no_count_of_the_rankers_own(index):
    harbour = next(one for one in ranked(index, top=100, about=["sailor"]).candidates if one.term == "harbour")
    texts = [post.text for post in forum_posts()]
    own = [text for text in texts if "harbour" in text]
    ratio = sum("sailor" in text for text in own) / len(own) / (sum("sailor" in text for text in texts) / len(texts))
    said = re.fullmatch(r"Said with sailor (\d+) times as often as by chance\.", harbour.reasons[0])
    assert int(said[1]) == pytest.approx(ratio, abs=1.5) and harbour.posts == len(own)


def test_a_short_list_is_the_start_of_a_long_one(index):
    short, long = (ranked(index, detector, top, seeds=["brinoid"]).candidates for top in (5, 500))
    assert short == long[:5]


def test_a_made_up_seed_has_no_disguise_to_share(index):
    assert "same disguise" not in {one.relation for one in ranked(index, top=100, seeds=["brinoid"]).candidates}


def test_accepting_a_term_lifts_those_spelt_like_it(index):
    def lead(**decisions):
        score = ranked(index, **decisions).standings.score
        odds = score / (100 - score)
        return odds[index.ids["haylump"]] / odds[index.ids["clodnik"]]

    assert lead(seeds=["mudboot", "saltlump"]) > 1.5 * lead(seeds=["mudboot", "deckrat"], decided=["saltlump"])


def test_rejecting_a_term_lowers_those_like_it(index):
    def rank_of(term, **decisions):
        return ranked(index, seeds=["brinoid"], **decisions).standings.score[index.ids[term]]

    assert rank_of("clodnik", rejected=["haylump"]) < rank_of("clodnik", decided=["haylump"]) / 2


@pytest.mark.parametrize(
    ("term", "told"),
    [
        ("Deckrats", "It ranks "),
        ("chalk", "beyond the 3 that were listed"),
        ("brinoids", "you gave it"),
        ("deckratz", 'form of "deckrat", which ranks'),
        ("quibble", "only in 1 thread"),
        ("ship1", "fewer than 3 uses"),
        ("harbuor", 'misspelling of "harbour"'),
        ("stfu", "chat shorthand"),
        ("women", "plain name"),
        ("the", "function word"),
        ("zeppelin", "does not occur"),
    ],
)
def test_why_tells_where_a_term_stands_or_which_step_dropped_it(index, term, told):
    kept = Standings.from_arrays(ranked(index, top=3, seeds=["brinoid"]).standings.to_arrays())
    assert told in explain(index, kept, term, 3).lines[0]
