"""Labelled uses made from the seeds alone."""

from itertools import cycle

import numpy as np

from discovery.context.index import Index
from discovery.context.samples import Look, choose_rows
from discovery.context.seeds import Found, SeedUses
from discovery.context.terms import scramble
from lexicons.terms import is_plural, plurals
from lexicons.types import LabelledUse, Use

# With this many seeds, their own variety stops a model from learning which words are seeds.
_VARIED_SEEDS = 10
_PLANTED_WORDS = 100
# Spreading over many nouns keeps the corpus's other code words a small share of the regular rows.
_USES_A_NOUN = 30
_USES_A_REJECTED_TERM = 5


def weak_labels(index: Index, seeds: SeedUses, rejected: Found, size: int) -> list[LabelledUse]:
    """About `size` each of: the seeds' coded uses, their slots with harmless words planted, and other nouns' uses.

    The planted words occur on both sides. All regular rows but the seeds' own are the same for any seeds.
    """
    corpus, names, uses, found = index.corpus, index.terms.names, index.read_uses, seeds.found
    coded = found.sample[seeds.coded].in_turns()[:size].as_uses(corpus, found.words)
    not_seed = ~uses.touch(found.everywhere.marks(corpus))

    nouns = np.flatnonzero(index.nouns[uses.owner] & uses.first(_USES_A_NOUN))
    rows = nouns[np.argsort(scramble(uses.position[nouns]))[:size]]
    planted: list[Use] = []
    harmless = np.flatnonzero(index.nouns & (index.profile.harmless > 0))
    # The least over-used are the least likely to be code themselves.
    harmless = harmless[np.argsort(index.profile.overuse[harmless], kind="stable")[: 3 * _PLANTED_WORDS]]
    words = harmless[np.argsort(scramble(harmless))[:_PLANTED_WORDS]].tolist()
    if coded and words and len(np.unique(found.sample.owner)) < _VARIED_SEEDS:
        planted = [_plant(use, names[words[at % len(words)]]) for at, use in zip(range(size), cycle(coded))]
        own_rows = choose_rows(index, np.array(words), Look(max(1, size // len(words) // 2)))
        rows = np.unique(np.concatenate([rows, *own_rows.values()]))

    regular = uses[rows[not_seed[rows]]].as_uses(corpus, names)
    regular += rejected.sample[rejected.sample.first(_USES_A_REJECTED_TERM)].as_uses(corpus, rejected.words)
    if seeds.detector_knows:
        regular += found.sample[seeds.regular].as_uses(corpus, found.words)
    return [LabelledUse(use, True) for use in coded + planted] + [LabelledUse(use, False) for use in regular]


def _plant(use: Use, word: str) -> Use:
    form = next(iter(plurals(word)), word) if is_plural(use.form, use.term) else word
    return Use(word, use.text[: use.start] + form + use.text[use.end :], use.start, use.start + len(form))
