"""How much more a corpus uses a term, or one form of it, than ordinary English or a baseline corpus does."""

import numpy as np

from discovery.context.corpus import Corpus, Floats
from discovery.context.terms import Terms
from lexicons.ordinary import post_rates, word_rate
from lexicons.terms import plurals
from lexicons.wordlists import dictionary

# Added to both sides of a ratio of counts, so that three uses of a rare word are not a sensation.
PRIOR_COUNT = 2.0
# wordfreq counts every use among words; here a post counts once, among words and punctuation.
_POSTS_A_USE = 0.6
# The shipped phrase counts stop at about this rate, so a phrase that they lack is rarer.
_RAREST_LISTED_PHRASE = 4e-7
# The share of its rarest word's uses that an unlisted phrase is taken to have.
_SHARE_OF_RAREST_WORD = {"in the dictionary": 0.3, "otherwise": 0.01}


def ordinary_rate(term: str) -> float:
    listed = post_rates().get(term, 0.0)
    words = term.split()
    if len(words) == 1:
        return max(listed, _POSTS_A_USE * sum(map(word_rate, [term, *plurals(term)])))
    rarest = min(max(post_rates().get(word, 0.0), word_rate(word)) for word in words)
    share = _SHARE_OF_RAREST_WORD["in the dictionary" if term in dictionary() else "otherwise"]
    return max(listed, min(_RAREST_LISTED_PHRASE, rarest * share))


def expected_counts(corpus: Corpus, terms: Terms, ordinary_rates: Floats) -> Floats:
    """The counts that the baseline posts predict, or ordinary English where there are none."""
    baseline_size = len(corpus.tokens) - 1 - corpus.size
    if not baseline_size:
        return ordinary_rates * corpus.size
    counts = np.bincount(terms.baseline_uses.owner, minlength=len(terms.names))
    rates = np.where(counts > 0, counts / baseline_size, np.minimum(ordinary_rates, 1 / baseline_size))
    return np.asarray(rates * corpus.size, np.float32)


def log_ratio(counts: Floats, expected: Floats) -> Floats:
    return np.log((counts + PRIOR_COUNT) / (expected + PRIOR_COUNT), dtype=np.float32)


def plural_excess(corpus: Corpus, terms: Terms) -> Floats:
    """Over-use of the plural among a term's uses. A brand name gains one when it comes to stand for people."""
    is_plural = np.array(
        [word != corpus.bases[base] for word, base in zip(corpus.words, corpus.base_of_word, strict=True)]
    )
    here, before = (
        np.bincount(uses.owner, is_plural[corpus.tokens[uses.position + uses.length - 1]], len(terms.names))
        for uses in (terms.uses, terms.baseline_uses)
    )
    ordinary = np.array([_plural_share(name.rpartition(" ")[2]) for name in terms.names])
    counts_before = np.bincount(terms.baseline_uses.owner, minlength=len(terms.names))
    share = (before + PRIOR_COUNT * ordinary) / (counts_before + PRIOR_COUNT)
    return np.maximum(log_ratio(here.astype(np.float32), (share * terms.counts).astype(np.float32)), 0)


def _plural_share(word: str) -> float:
    plural = sum(map(word_rate, plurals(word))) + 1e-9
    return plural / (plural + word_rate(word) + 1e-9)
