"""How like the seeds' coded uses each term's uses are."""

from dataclasses import dataclass

import numpy as np

from discovery.context.corpus import Floats, Ints
from discovery.context.index import Index
from discovery.context.needs import FitScorer
from discovery.context.profile import HALF_BELIEF_USES
from discovery.context.seeds import Found, SeedUses
from discovery.context.slots import sums_by, unit
from discovery.context.terms import Spans, scramble

_CODED_ROWS = 2000
_ENOUGH_CODED_ROWS = 900
# A filler lends its uses if it stands in the seeds' slots this well, against the best filler.
_GOOD_FILLER = 0.6
_RANDOM_ROWS = 6000
# The seeds' regular uses and the rejected terms are few, and say more than random nouns do.
_REPEATS_OF_KNOWN_REGULAR = 3
# One use in twenty of any noun scores this high.
_HIGH_QUANTILE = 0.95
_FILLERS = 10
_NEAREST_FILLERS = 3
_LENGTH_BANDS = 12
# A word this near in meaning to the words that fill its slots names the thing openly.
OVERT = 0.3
# Planted words' coded slots have a lower cosine than this with the slots that their meaning predicts.
_AS_PREDICTED = 0.45


@dataclass(frozen=True)
class Likeness:
    use_scores: Floats
    """For `Index.read_uses`. All that follows has a value or a row for each term."""
    coded_slots: Floats
    """The direction of its most coded uses."""
    excess: Floats
    """Its uses that score high, against what chance gives, as a logarithm."""
    closeness: Floats
    """The cosine between `coded_slots` and the seeds' coded slots."""
    overtness: Floats
    """How near its ordinary meaning is to the plain words that fill the seeds' slots."""
    topicality: Floats
    """How far its ordinary meaning belongs to the topic of the seeds' coded posts."""
    for_people: float
    """How far the seeds' slots are filled by words for people."""
    kinship: Floats
    """How near its ordinary meaning is to a seed's: code words come in families."""
    company: Floats
    """How often it shares a post with a seed, against what chance gives, as a logarithm."""
    disguised_seeds: Ints
    """The seeds' terms, less those that name the thing openly and so say nothing of what a disguise is like."""


def measure_likeness(index: Index, seeds: SeedUses, rejected: Found, fit: FitScorer) -> Likeness:
    """A seed's own values leave that seed out where there are others, so that weights can be learnt from them."""
    uses, profile, size = index.read_uses, index.profile, len(index.terms.names)
    counts, seed_terms = np.bincount(uses.owner), seeds.found.terms
    listed, coded = seed_terms[seed_terms >= 0], seeds.found.sample[seeds.coded]
    sizes = np.bincount(coded.owner, minlength=len(seed_terms)).astype(np.float32)
    centres = sums_by(coded.owner, seeds.slots[seeds.coded], len(seed_terms)) / (sizes[:, None] + HALF_BELIEF_USES)

    plain = index.plain_nouns & ~np.isin(np.arange(size), [*listed, *rejected.terms])
    filling = index.slot_directions @ unit(centres.sum(axis=0)) * counts / (counts + 2 * HALF_BELIEF_USES)
    fillers = np.argsort(-np.where(plain, filling, -1), kind="stable")[:_FILLERS]
    # A few hundred seed uses teach little. The words that fill the same slots have many more.
    borrowed = np.isin(uses.owner, fillers[filling[fillers] > _GOOD_FILLER * filling[fillers[0]]])
    own = seeds.slots[seeds.coded][coded.turn_order()[:_CODED_ROWS]]
    lent = index.read_slots[borrowed][uses[borrowed].turn_order()[: max(0, _ENOUGH_CODED_ROWS - len(own))]]

    background = _background(index, seeds)
    known_regular = [seeds.slots[seeds.regular], index.space.read(rejected.sample[rejected.sample.first(40)])]
    regular = np.vstack([index.read_slots[background], *known_regular * _REPEATS_OF_KNOWN_REGULAR])
    scores = fit(np.vstack([own, lent]), regular)(index.read_slots)

    high = np.bincount(uses.owner, scores > np.quantile(scores[background], _HIGH_QUANTILE))
    excess = np.log((high + 1) / ((1 - _HIGH_QUANTILE) * counts + 1), dtype=np.float32)
    coded_slots = unit(sums_by(uses.owner, index.read_slots * (scores**4)[:, None], size))
    closeness = coded_slots @ unit(centres.sum(axis=0))
    if (sizes > 0).sum() > 1:
        closeness[listed] = (coded_slots[listed] * unit(centres.sum(axis=0) - centres[seed_terms >= 0])).sum(axis=1)

    overt_seeds = _nearness(profile.meaning, fillers, _NEAREST_FILLERS)[listed] > OVERT
    if not seeds.detector_knows:
        # Seeds such as `beer` and `wine` leave no plain word to fill their slots, but stand where their meaning would.
        overt_seeds |= (unit(centres[seed_terms >= 0]) * profile.ordinary_slots[listed]).sum(axis=1) > _AS_PREDICTED
    topic = _topic(index, coded, uses[background])
    return Likeness(
        use_scores=scores,
        coded_slots=coded_slots,
        excess=excess,
        closeness=closeness,
        overtness=_nearness(profile.meaning, np.concatenate([fillers, listed[overt_seeds]]), _NEAREST_FILLERS),
        topicality=np.maximum(profile.meaning @ topic, 0),
        for_people=float(profile.person[fillers].mean()),
        kinship=_nearness(profile.meaning, listed[~overt_seeds], 1),
        company=_company(index, seeds.found),
        disguised_seeds=listed[~overt_seeds],
    )


def _background(index: Index, seeds: SeedUses) -> Ints:
    """Random rows of `read_uses`, mostly of nouns, and of no seed."""
    uses = index.read_uses
    in_seed = seeds.found.everywhere.marks(index.corpus)
    rows = np.flatnonzero((index.nouns[uses.owner] | uses.first(1)) & ~uses.touch(in_seed))
    rows = rows if len(rows) else np.arange(len(uses))
    return rows[np.argsort(scramble(uses.position[rows]))[:_RANDOM_ROWS]]


def _topic(index: Index, coded: Spans, background: Spans) -> Floats:
    """The direction of meaning that tells the posts of `coded` from those of `background`."""
    corpus, meaning = index.corpus, index.profile.meaning
    words = index.terms.uses[index.terms.uses.length == 1]

    def posts(spans: Spans) -> Floats:
        wanted, row_of_span = np.unique(corpus.post_of[spans.position], return_inverse=True)
        inside = words[np.isin(corpus.post_of[words.position], wanted) & ~words.touch(coded.marks(corpus))]
        rows = np.searchsorted(wanted, corpus.post_of[inside.position])
        return unit(sums_by(rows, meaning[inside.owner], len(wanted)))[row_of_span]

    others = posts(background)
    spread = np.cov(others.T, bias=True) + np.eye(others.shape[1]) / others.shape[1]
    return unit(np.linalg.solve(spread, posts(coded).mean(axis=0) - others.mean(axis=0)).astype(np.float32))


def _nearness(meaning: Floats, others: Ints, nearest: int) -> Floats:
    if not len(others):
        return np.zeros(len(meaning), np.float32)
    cosines = meaning @ meaning[others].T
    cosines[others, np.arange(len(others))] = 0
    nearness: Floats = np.sort(cosines, axis=1)[:, -nearest:].mean(axis=1)
    return nearness


def _company(index: Index, seeds: Found) -> Floats:
    corpus, uses = index.corpus, index.terms.uses
    seed_posts = np.unique(np.stack([corpus.post_of[seeds.everywhere.position], seeds.everywhere.owner]), axis=1)[0]
    seeds_in_post = np.bincount(seed_posts, minlength=len(corpus.posts))
    # Long posts hold more of everything, so chance is reckoned among posts of about the same length.
    lengths = np.diff(corpus.boundaries)
    bands = np.digitize(lengths, np.quantile(lengths, np.linspace(0, 1, _LENGTH_BANDS)))
    chance = (np.bincount(bands, seeds_in_post > 0) / np.maximum(1, np.bincount(bands)))[bands]
    posts = corpus.post_of[uses.position]
    with_seed = np.bincount(uses.owner, seeds_in_post[posts] > np.isin(uses.owner, seeds.terms))
    return np.log((with_seed + 2) / (np.bincount(uses.owner, chance[posts]) + 2), dtype=np.float32)
