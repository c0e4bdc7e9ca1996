"""What a report says of a listed term. A cell is left blank where the evidence is thin."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence

import numpy as np
from scipy.special import softmax

from discovery.index.arrays import Flags, Floats, Ints, best
from discovery.index.index import Index
from discovery.index.places import Places
from discovery.ranking.listing import Fate
from discovery.ranking.names import Names, possible_names
from discovery.ranking.needs import CODED
from discovery.ranking.reading import Sample
from discovery.ranking.reasons import reasons
from discovery.ranking.scoring import Scoring
from discovery.ranking.standings import Standings
from discovery.ranking.traits import COINED, coinage, usual_names
from discovery.ranking.weights import DISGUISE, SLANG, TARGET, Signals, weighted
from discovery.results import Candidate, Example
from lexicons.terms import normalise
from lexicons.types import Post, Use

# A share of fewer uses is mostly chance, unless they are all that the term has.
FEWEST_FOR_A_SHARE = 8
_EXAMPLES_A_SIDE = 6
# A term is disguised if this share of its read uses is coded, and plain if no more than the second is.
_OFTEN_CODED, _SELDOM_CODED, _FEWEST_CODED = 0.25, 0.1, 3
# The chances, by the fitted models, from which a relation, a target or a meaning is stated.
_SAME_TARGET, _SAME_DISGUISE, _SURE, _SURE_MEANING = 0.4, 0.3, 0.7, 0.7
_SURE_LABEL, _MAYBE_CODE = 0.55, 0.5
_SURELY_CODED = 0.75
_FORMS_SHOWN = 6


def describe(scoring: Scoring, standings: Standings, rows: Ints, meanings: Mapping[str, float]) -> Iterator[Candidate]:
    """Without the counts of posts and authors, which take in copies too. `meanings` are the weights for naming."""
    index, facts, samples = scoring.index, scoring.index.facts, scoring.reading.samples
    trusted, coined = scoring.trusts_detector, coinage(index)
    disguised_seed = scoring.seeds.disguised(index)
    forms = defaultdict(list)
    for form in np.flatnonzero(standings.fate == Fate.FORM).tolist():
        forms[standings.because_of[form]].append(index.terms[form])
    near_seeds = scoring.seeds.contexts.terms.sum(axis=0) if scoring.seeded else facts.uses
    nouns = np.sort(near_seeds[(facts.noun > 0.5) & (facts.length == 1)])
    names = Names(index, possible_names(index, scoring.seeds.terms if scoring.seeded else rows[:0]))
    code = _maybe_code(index, standings)

    shown = [_shown_rows(samples[term]) for term in rows.tolist()]
    places = [samples[term].places[own] for term, own in zip(rows.tolist(), shown, strict=True)]
    found = iter(Places.join(places).in_posts(index, index.terms) if places else ())
    for term, own in zip(rows.tolist(), shown, strict=True):
        sample, uses = samples[term], [next(found) for _ in own]
        fair = sample.scores[: sample.random if trusted else 0]
        has_share = len(fair) >= min(FEWEST_FOR_A_SHARE, facts.uses[term])
        kind = _kind(index, term, coined[term], sample if trusted else None, standings)
        relation = (
            None if kind == "plain" else _relation(standings, term, disguised_seed and kind in ("disguised", None))
        )
        hides = kind in ("disguised", "coinage")
        yield Candidate(
            term=_spelling(index, term, [use for _, use in uses]),
            score=float(f"{standings.score[term]:.3g}"),
            coded_share=float((fair > CODED).mean()) if has_share else None,
            judged=len(fair) if has_share else None,
            threads=int(facts.threads[term]) if index.has_threads else None,
            baseline_rank=int((nouns > near_seeds[term]).sum()) + 1 if near_seeds[term] else None,
            kind=kind,
            relation=relation,
            target=None
            if kind == "plain"
            else _target(index, standings, term, sample.impression.labels if trusted else {}),
            likely_meaning=_meaning(index, term, sample, trusted, names, code, meanings) if hides else (),
            forms=tuple(forms[term][:_FORMS_SHOWN]),
            about=standings.targets[standings.target[term]].names if standings.targets else (),
            reasons=reasons(index, standings, term),
            examples=_examples(uses, (sample.scores if len(sample.read) else sample.likeness)[own]),
        )


def _maybe_code(index: Index, standings: Standings) -> Flags:
    code = (standings.chances.get(DISGUISE, 0) >= _SAME_DISGUISE) | (standings.chances[SLANG] >= _MAYBE_CODE)
    code[list(usual_names(index))] = False
    return code


def sense_signals(index: Index, term: int, sample: Sample, trusted: bool, names: Names) -> Signals:
    """How well each would name what `term` stands for in its coded uses."""
    topic, slot = index.vectors.topic[term], index.vectors.slot[term]
    if index.vectors.ordinary_topic[term].any():
        share = float((sample.scores[: sample.random] > CODED).mean()) if trusted and sample.random else 0.5
        ranked = np.where(trusted & (sample.scores >= 0), sample.scores * 2 - 0.5, sample.likeness)
        rows = best(ranked, max(_FEWEST_CODED, round(share * len(ranked))))
        (topic,), (slot,) = sample.contexts[rows].summed(np.zeros(len(rows), np.int64), 1).vectors(index)
    return names.signals(topic, slot, sample.impression.labels if trusted else {})


def _meaning(
    index: Index, term: int, sample: Sample, trusted: bool, names: Names, code: Flags, weights: Mapping[str, float]
) -> tuple[str, ...]:
    facts = index.facts
    other = (facts.family[names.terms] != facts.family[term]) & ~np.isin(names.terms, facts.words[term])
    if not other.any():
        return ()
    chances = softmax(weighted(sense_signals(index, term, sample, trusted, names), weights)[other])
    first = best(chances, 2)
    # One code word does not explain another, though nothing else is used so much like it.
    first = first[(chances[first] >= chances[first[0]] / 2) & ~code[names.terms[other][first]]]
    sure = chances[first].sum() >= _SURE_MEANING
    return tuple(index.terms[name] for name in names.terms[other][first]) if sure else ()


def _kind(index: Index, term: int, coined: float, sample: Sample | None, standings: Standings) -> str | None:
    """`sample` is None without a detector that knows the domain."""
    if index.facts.open_slur[term]:
        return "overt"
    is_coinage = coined > COINED and any(map(str.isalpha, index.terms[term]))
    disguise = standings.chances[DISGUISE][term] if DISGUISE in standings.chances else 0
    if sample and _reads_as_code(sample):
        # In a hostile thread the detector calls topic words coded too, so the counts must agree.
        agreed = standings.chances[SLANG][term] >= _SURE or disguise >= _SAME_DISGUISE
        return "coinage" if is_coinage else "disguised" if agreed else None
    if is_coinage:
        # A name that is in the news is unknown to ordinary text too.
        return "coinage" if index.facts.capitals[term] < 0.5 else None
    if sample is None:
        return "disguised" if disguise >= _SURE else None
    coded = sample.scores[sample.read] > CODED
    return "plain" if len(coded) >= FEWEST_FOR_A_SHARE and coded.mean() <= _SELDOM_CODED else None


def _reads_as_code(sample: Sample) -> bool:
    """A word that is mostly regular shows its coded sense in its likeliest uses."""
    coded = sample.scores[sample.read] > CODED
    enough = coded.sum() >= min(_FEWEST_CODED, len(coded)) and coded.mean() >= _OFTEN_CODED
    return bool(enough or (sample.scores > _SURELY_CODED).sum() >= 2)


def _relation(standings: Standings, term: int, both_ordinary: bool) -> str | None:
    """Only ordinary words can share a disguise."""
    chances = {name: one[term] for name, one in standings.chances.items()}
    target, disguise = chances.get(TARGET, 0), chances.get(DISGUISE, 0) * both_ordinary
    return TARGET if target >= _SAME_TARGET else DISGUISE if disguise >= _SAME_DISGUISE else None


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


def _shown_rows(sample: Sample) -> Ints:
    """The most coded and the most regular of the uses that were read, or if none was, of the whole sample."""
    read = sample.read
    order = read[best(sample.scores[read], len(read))] if len(read) else best(sample.likeness, len(sample.likeness))
    return np.delete(order, np.s_[_EXAMPLES_A_SIDE:-_EXAMPLES_A_SIDE])


def _examples(uses: Sequence[tuple[Post, Use]], scores: Floats) -> tuple[Example, ...]:
    pairs = zip(uses, scores.tolist(), strict=True)
    return tuple(Example(post.id, use.text, use.start, use.end, round(score, 4)) for (post, use), score in pairs)


def _spelling(index: Index, term: int, uses: Sequence[Use]) -> str:
    """The base form, unless the posts hardly use it. A phrase keeps its usual hyphens and inner plurals."""
    name, facts = index.terms[term], index.facts
    written = Counter(normalise(use.form) for use in uses).most_common(1)[0][0]
    if {"*", "_", "/", "@"} & set(written) or index.spell(written) != name:
        return name
    if facts.plurals[term] >= 0.95 * facts.uses[term] and not facts.in_dictionary[term]:
        return written
    last_start = index.language.spans(written)[-1][0]
    return written[:last_start] + name.rpartition(" ")[2]
