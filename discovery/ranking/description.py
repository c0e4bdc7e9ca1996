"""What a report says of a listed term. A cell is left blank where the evidence is thin."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from discovery.index.arrays import Floats, Ints
from discovery.index.endings import inflections_of
from discovery.index.families import has_article
from discovery.index.index import Index
from discovery.index.places import Places
from discovery.ranking.listing import Fate, is_use_of
from discovery.ranking.needs import CODED
from discovery.ranking.reading import ODDEST
from discovery.ranking.reasons import reasons
from discovery.ranking.scoring import Scoring
from discovery.ranking.signals import out_of_place
from discovery.ranking.standings import Standings
from discovery.ranking.traits import COINED, PROPER, coinage, is_known, usual_names
from discovery.ranking.weights import DISGUISE, TARGET
from discovery.results import Candidate, Example
from lexicons.common import COMMON_RATE
from lexicons.terms import normalise
from lexicons.types import Use

# Fewer uses than this do not show that a word is plain.
_FEWEST_FOR_PLAIN = 8
# Without the detector, which would choose among them.
_UNREAD_EXAMPLES = 6
# A word is code if so many of its examples have this score. It is disguised unless it is this firmly in its place.
_FEWEST_CODED, _SURELY_CODED, _IN_PLACE = 3, 0.75, -0.02
_ABBREVIATION = 2
# The chances from which a relation, the seeds' target, or the detector's is stated.
_LIKE_THE_SEED, _SURE, _SURE_LABEL = 0.2, 0.5, 0.55


def leads(scoring: Scoring, standings: Standings, rows: Ints) -> list[Candidate]:
    """Each row's term with its spellings, and the places where it looks most like code."""
    index, samples = scoring.index, scoring.reading.samples
    count = ODDEST if scoring.reading.has_detector else _UNREAD_EXAMPLES
    places = [samples[term].places[:count] for term in rows.tolist()]
    found = iter(Places.join(places).in_posts(index, index.terms) if places else ())
    candidates: dict[str, Candidate] = {}
    for term, own in zip(rows.tolist(), places, strict=True):
        uses = [next(found) for _ in range(len(own))]
        name = _spelling(index, term, [use for _, use in uses])
        name = index.terms[term] if name in candidates else name
        candidates[name] = Candidate(
            name,
            float(f"{standings.score[term]:.3g}"),
            forms=_further_spellings(index, standings, term, name),
            exceptions=tuple(index.language.words_ending_in(name[1:])) if name.startswith("*") else (),
            examples=tuple(Example(post.id, use.text, use.start, use.end, None) for post, use in uses),
        )
    return list(candidates.values())


def described(scoring: Scoring, standings: Standings, rows: Ints, shown: Sequence[Candidate]) -> list[Candidate]:
    """`shown` have their judged examples by now."""
    index, facts, trusted = scoring.index, scoring.index.facts, scoring.trusts_detector
    coined, disguised_seed = coinage(index), bool(scoring.seeds.are_ordinary(index).any())
    displaced = out_of_place(index)
    near_seeds = scoring.seeds.contexts.terms.sum(axis=0) if scoring.seeded else facts.uses
    nouns = np.sort(near_seeds[(facts.noun > 0.5) & (facts.length == 1)])

    def one(term: int, candidate: Candidate) -> Candidate:
        sample = scoring.reading.samples[term]
        scores = np.array([example.score for example in candidate.examples if trusted], np.float32)
        kind = _kind(index, term, coined[term], displaced[term], scores)
        is_plain = kind == "plain"
        return replace(
            candidate,
            baseline_rank=int((nouns > near_seeds[term]).sum()) + 1 if near_seeds[term] else None,
            kind=kind,
            relation=None if is_plain else _relation(standings, term, disguised_seed and kind in ("disguised", None)),
            target=None if is_plain else _target(index, standings, term, sample.impression.labels if trusted else {}),
            about=standings.targets[standings.target[term]].names if standings.targets else (),
            reasons=reasons(index, standings, term),
        )

    return [one(term, candidate) for term, candidate in zip(rows.tolist(), shown, strict=True) if candidate.posts]


def _further_spellings(index: Index, standings: Standings, term: int, name: str) -> tuple[str, ...]:
    """Those of its family that the matcher would not find by itself, the commonest first."""
    if name.startswith("*"):
        return inflections_of(name, index.vocabulary.word_of_form, index.language)
    family = np.flatnonzero((standings.fate == Fate.FORM) & (standings.because_of == term))
    spellings: list[str] = []
    for form in family[np.argsort(-index.facts.uses[family], kind="stable")].tolist():
        if not is_use_of([name, *spellings], index.terms[form], index.language.spoken):
            spellings.append(index.terms[form])
    return tuple(spellings)


def _kind(index: Index, term: int, coined: float, displaced: float, scores: Floats) -> str | None:
    """There are no `scores` without a detector that knows the domain."""
    facts, name = index.facts, index.terms[term]
    if facts.open_slur[term]:
        return "overt"
    is_code = (scores >= _SURELY_CODED).sum() >= _FEWEST_CODED
    if not any(map(str.isalpha, name)):
        return None
    if coined > COINED:
        # A rare word may be another language's, and ordinary text lacks a name in the news or a mock name too.
        is_new = not facts.ordinary_rate[term] and facts.capitals[term] < PROPER
        return "coinage" if is_new and name.lstrip("*").isalpha() else None
    if is_code:
        # A phrase of ordinary words may itself be made up.
        is_word = facts.length[term] == 1 and facts.ordinary_rate[term] >= COMMON_RATE
        is_ordinary = is_known(index)[term] and (is_word or has_article(name))
        # In a hostile thread the detector calls topic words coded too, but those stand where they always do.
        return "disguised" if is_ordinary and displaced > _IN_PLACE and len(name) > _ABBREVIATION else None
    return "plain" if len(scores) >= _FEWEST_FOR_PLAIN and scores.max() <= CODED else None


def _relation(standings: Standings, term: int, both_ordinary: bool) -> str | None:
    """Only ordinary words can share a disguise."""
    chances = {name: one[term] for name, one in standings.chances.items()}
    target, disguise = chances.get(TARGET, 0), chances.get(DISGUISE, 0) * both_ordinary
    return None if max(target, disguise) < _LIKE_THE_SEED else TARGET if target >= disguise else DISGUISE


def _target(index: Index, standings: Standings, term: int, labels: Mapping[str, float]) -> str | None:
    """By the detector where most coded uses agree, else the seeds' where the term is surely a word for it."""
    if named := [label for label, chance in labels.items() if label and chance >= _SURE_LABEL]:
        return named[0]
    if TARGET in standings.chances and standings.chances[TARGET][term] >= _SURE:
        names = standings.targets[standings.target[term]].names
        if names and index.terms[term] not in names:
            # One target has one name in the column, whichever way it was found.
            return usual_names(index).get(index.ids[names[0]], names[0])
    return None


def _spelling(index: Index, term: int, uses: Sequence[Use]) -> str:
    """The base form, unless the posts hardly use it. A phrase keeps its usual hyphens and inner plurals."""
    name, facts = index.terms[term], index.facts
    written = Counter(normalise(use.form) for use in uses).most_common(1)[0][0]
    if name.startswith("*") or {"*", "_", "/", "@"} & set(written) or index.spell(written) != name:
        return name
    if facts.plurals[term] >= 0.95 * facts.uses[term] and not facts.in_dictionary[term]:
        return written
    last_start = index.language.spans(written)[-1][0]
    base = written[:last_start] + name.rpartition(" ")[2]
    return base if is_use_of([base], written, index.language.spoken) else written
