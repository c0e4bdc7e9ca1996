"""The context method, from an indexed corpus and seeds to candidates."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from discovery.context.close_reading import encode_rows, read_closely
from discovery.context.description import Describer
from discovery.context.index import Index
from discovery.context.likeness import measure_likeness
from discovery.context.needs import FitScorer, Reader
from discovery.context.overlap import borrowed_uses, distinct_best
from discovery.context.profile import READ_USES_A_TERM
from discovery.context.samples import Judged, Look, judge_terms
from discovery.context.seeds import SeedUses, find, sort_uses
from discovery.context.signals import contributions, term_signals
from discovery.results import Candidate

# The second stage reads at least this many terms, so that a smaller `top` does not change their order.
_SHORTLIST = 250
# Without seeds, the detector's scores are only evidence, and do not rank.
_UNSEEDED_LOOK = Look(10)


@dataclass(frozen=True)
class Ranking:
    candidates: list[Candidate]
    """Without the counts of posts and authors, which take in copies too."""
    notes: list[str]
    unknown_domain: bool
    """Whether the detector was asked about the seeds' uses, and could not tell which are coded."""


def rank_terms(
    index: Index,
    seeds: Sequence[str],
    *,
    top: int,
    fit: FitScorer,
    reader: Reader | None,
    rejected: Sequence[str] = (),
    decided: Sequence[str] = (),
    exceptions: Mapping[str, Sequence[str]] | None = None,
) -> Ranking:
    """Seeds, `rejected` and `decided` terms are not listed. Without seeds, terms rank by their unusual use alone."""
    found, refused = find(index, seeds, exceptions), find(index, rejected)
    seed_uses = sort_uses(index, found, reader) if len(found.sample) else None
    likeness = measure_likeness(index, seed_uses, refused, fit) if seed_uses else None

    signals = term_signals(index, likeness)
    teaching = likeness.disguised_seeds if likeness else found.terms[:0]
    parts = contributions(signals, teaching, refused.terms[refused.terms >= 0])
    scores = parts.sum(axis=1)
    kept = find(index, [term for term in decided if term not in seeds])
    taken = (found.everywhere + refused.everywhere + kept.everywhere).marks(index.corpus)
    shortlist = distinct_best(index, scores, taken, max(top, _SHORTLIST))

    best, judged = shortlist[:top], dict[int, Judged]()
    if reader and seed_uses and likeness:
        reading = read_closely(
            index,
            shortlist,
            scores,
            top=top,
            seeds=seed_uses,
            rejected=refused,
            likelihood=likeness.use_scores,
            borrowed=borrowed_uses(index, shortlist, taken),
            reader=reader,
            fit=fit,
        )
        best, scores, judged = reading.best, reading.scores, reading.judged
    elif likeness:
        judged = judge_terms(index, best, Look(READ_USES_A_TERM), None, likeness.use_scores.__getitem__)
    elif reader:
        judged = judge_terms(
            index, best, _UNSEEDED_LOOK, None, lambda rows: reader.scores(encode_rows(index, rows, reader))
        )

    detector_knows = bool(seed_uses and seed_uses.detector_knows)
    describe = Describer(index, found, likeness, signals, parts, shortlist, detector_knows=detector_knows)
    candidates = [describe(term, float(scores[term]), judged.get(term)) for term in best.tolist()]
    return Ranking(candidates, _notes(seed_uses), bool(reader and seed_uses and not detector_knows))


def _notes(seed_uses: SeedUses | None) -> list[str]:
    if not seed_uses:
        return ["No seed: terms are ranked by how far their use here departs from their ordinary use."]
    how = "the detector" if seed_uses.detector_knows else "their contexts"
    coded, regular = seed_uses.coded.sum(), seed_uses.regular.sum()
    return [f"Of the seeds' sampled uses, {coded:,} count as coded and {regular:,} were set aside as regular by {how}."]
