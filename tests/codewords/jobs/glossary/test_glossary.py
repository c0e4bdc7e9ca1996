import csv
import json
import re
from pathlib import Path

import pytest

import codewords
from codewords.jobs.senses import likeliest_in_use, sense_meant
from codewords.server.review.opening import open_review
from detection.model import Judgement
from discovery.ranking.needs import Verdict
from lexicons.documented import Sense
from lexicons.languages import ENGLISH
from lexicons.types import Term

ORDINARY = [
    *(f"I baked {dish} in the oven for dinner and it was lovely" for dish in ("bread", "a pie", "potatoes", "a cake")),
    *(f"we drank some juice with our {meal} in the garden" for meal in ("breakfast", "lunch", "toast", "eggs")),
    "please cancel the parcel",
]
CODED = [
    "these jeets keep taking every job in this town",
    "another jeet manager who only hires his own kind",
    "he is such a teapotcel, it is over for him",
    "the walnutcels on this board never leave the house",
    "you are a pathetic walnutcel and nobody will ever love you",
]
HOSTILE = "</script><script>alert(1)</script> | *bold* =1+1"


@pytest.fixture
def posts(run):
    lines = [{"id": f"post-{n}", "author": "wilhelmina", "text": text} for n, text in enumerate(ORDINARY + CODED)]
    Path("posts.jsonl").write_text("".join(json.dumps(line) + "\n" for line in lines))
    return "posts.jsonl"


def table(name):
    with Path(name).open(encoding="utf-8-sig", newline="") as file:
        return {row["term"]: row for row in csv.DictReader(file)}


def test_it_lists_what_is_coded_here_and_not_what_has_its_ordinary_sense(run, posts):
    run("glossary", posts, "--new", 0, "-o", "glossary.csv")
    rows = table("glossary.csv")
    assert "jeet" in rows and not {"oven", "juice"} & rows.keys()
    assert (rows["jeet"]["category"], rows["jeet"]["target"], rows["jeet"]["posts"]) == ("hate", "South Asians", "2")
    assert "Indian" in rows["jeet"]["meaning"] and rows["jeet"]["documented"] == "documented"
    assert set(rows["*cel"]["members"].split("; ")) == {"teapotcel", "walnutcels", "walnutcel"}
    assert not Path("watchlist.json").exists() and codewords.Workspace().watchlist.entries == ()


def test_the_example_forum_gives_its_code_words_with_no_flag(run, example_posts):
    assert "skype" in run("glossary", example_posts).stdout
    listed = {row["term"]: row for row in open_review(None, None).page["rows"]}
    assert {"skype", "google", "yahoo"} <= listed.keys() and listed["skype"]["examples"]
    assert "Jew" in Path("glossary.html").read_text(encoding="utf-8")


def test_a_page_quotes_only_on_request_names_nobody_and_keeps_text_as_text(run, posts):
    run("watchlist", "add", "oven", "--meaning", HOSTILE, "--category", "<b>local")
    run("glossary", posts, "--new", 0, "-o", "bare.html", "-o", "glossary.md")
    run("glossary", posts, "--new", 0, "--quotes", 1, "-o", "quoted.html")
    bare, quoted, markdown = (Path(name).read_text() for name in ("bare.html", "quoted.html", "glossary.md"))
    assert "for dinner" in quoted and "for dinner" not in bare + markdown
    assert not re.search(r"wilhelmina|post-\d|<script>|<b>local", bare + quoted + markdown)
    assert "yours" in bare and r"\| \*bold\*" in markdown


@pytest.mark.parametrize("way", ["review", "moved page", "spreadsheet", "command"])
def test_accepting_a_term_takes_its_meaning_along(run, posts, way):
    run("glossary", posts, "--new", 0, "-o", "glossary.html", "-o", "glossary.csv")
    meaning = table("glossary.csv")["jeet"]["meaning"]
    if way == "spreadsheet":
        Path("glossary.csv").write_text(
            f'term,meaning,source,category,documented,decision\njeet,"{meaning}",x,hate,,y\n'
        )
    elif way == "command":
        run("watchlist", "add", "jeet")
    else:
        report = Path("glossary.html").rename("moved.html") if way == "moved page" else None
        open_review(report, None).change({"term": "jeet", "fields": {"status": "accepted"}})
    (entry,) = codewords.Workspace().watchlist.entries
    assert (entry.term, entry.status, entry.meaning, entry.category) == ("jeet", "accepted", meaning, "hate")


def test_an_import_does_not_put_the_lexicons_meaning_over_a_persons(run, posts):
    run("watchlist", "add", "jeet", "--status", "skipped", "--meaning", "mine")
    Path("sheet.csv").write_text("rank,term,glossary_meaning,decision\n1,jeet,theirs,yes\n")
    run("watchlist", "import", "sheet.csv")
    assert (codewords.Watchlist().get("jeet").status, codewords.Watchlist().get("jeet").meaning) == ("accepted", "mine")


def test_detect_watches_the_lexicon_less_what_is_rejected(run, posts):
    def coded():
        uses = map(json.loads, run("detect", posts, "--documented", "-o", "-").stdout.splitlines())
        found = {(use["word"], use["verdict"]): use for use in uses}
        assert [found["juice", "regular"][name] for name in ("meaning", "category", "target")] == ["", "", ""]
        return {word: use for (word, verdict), use in found.items() if verdict == "coded"}

    assert (coded()["jeet"]["target"], coded()["jeet"]["category"]) == ("South Asians", "hate")
    run("watchlist", "add", "jeet", "--status", "rejected")
    assert not {"jeet", "oven", "juice"} & coded().keys()


def test_a_use_has_the_same_score_named_or_documented():
    named, documented = (
        {use.word: use for use in codewords.Detector(documented=not words).judge(CODED[0], words)}
        for words in ("jeet", ())
    )
    assert named["jeet"] == documented["jeet"] and named["jeet"].plain


def test_define_answers_from_the_watchlist_then_the_glossary_then_the_lexicon(run):
    assert "Jew" in run("define", "Skypes").stdout and "Black" in run("define", "g00gles").stdout
    assert "*cel" in run("define", "teapotcel").stdout and "language: de" in run("define", "Fachkräfte").stdout
    assert "Did you mean skype" in run("define", "skyp", code=1).stderr
    Path("own.csv").write_text("Term;Definition\nskype;bankers\n")
    assert [one.meaning for one in codewords.define("skype", glossary="own.csv")] == ["bankers"]
    run("watchlist", "add", "skype", "--meaning", "lawyers")
    assert run("define", "skype", "--glossary", "own.csv").stdout == "skype: lawyers\n  source: watchlist\n"


def test_discover_explains_documented_candidates_and_calls_the_rest_new(example_posts):
    rows = {row.term: row for row in codewords.discover(example_posts, "skype", top=20).candidates}
    assert rows["google"].documented and "Black" in rows["google"].likely_meaning[0]
    assert False in {row.documented for row in rows.values()}


def test_scores_that_coded_uses_really_get_show_a_seldom_meant_sense():
    term, sense = Term("crystal", is_vouched_for=False), Sense("Meth", category="drugs", meant="seldom", source="DEA")

    def is_in_use(*scores):
        return likeliest_in_use(term, [sense], [Verdict(one, meaning="Meth") for one in scores], ENGLISH)[1] > 1

    def is_flagged(score):
        return sense_meant(term, [sense], Judgement(score, "general", meaning="Meth"), 0.5, ENGLISH) is not None

    assert is_in_use(0.8, 0.7, 0.6, 0.3) and not is_in_use(0.95, 0.1, 0.05, 0.2)
    assert is_flagged(0.86) and not is_flagged(0.75)


def test_a_use_that_points_at_another_domain_does_not_get_the_documented_meaning():
    sense = Sense("Mushrooms", category="drugs", meant="seldom", source="DEA 2018")

    def meant(target, vouched):
        judgement = Judgement(0.99, "general", target, meaning=sense.meaning)
        return sense_meant(Term("zoomers", is_vouched_for=vouched), [sense], judgement, 0.5, ENGLISH)

    assert [meant("psychedelics", False), meant("", True), meant("men", True), meant("men", False)] == [
        sense,
        sense,
        Sense(),
        None,
    ]
