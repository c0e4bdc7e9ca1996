"""What sort of term each is, whatever the seed."""

import numpy as np

from discovery.index.arrays import Doubles, Flags, Floats
from discovery.index.families import has_article
from discovery.index.index import Index
from lexicons.wordlists import target_names

# Beyond about twelve times the ordinary rate, more over-use marks a forum's jargon as much as its code.
TELLING_OVERUSE = 2.5
# Added to both sides of a ratio of counts, so that three uses of a rare word are not a sensation.
_PRIOR_COUNT = 2.0
# Between these rates in ordinary text, a word passes from unknown to everyday.
_UNKNOWN_RATE, _KNOWN_RATE = 3e-8, 5e-7
COINED = 0.5
# A rarer word that the dictionary lacks is as often a coinage that has caught on as a name that is put to use.
_FAMILIAR_RATE = 2e-6
# A proper name has a capital in this share of its uses, even where people seldom bother.
PROPER = 0.3
_WITH_ARTICLE = 0.4


def coinage(index: Index) -> Floats:
    """How surely ordinary text lacks a word, from 0 to 1."""
    facts = index.facts
    rarity = np.log(_KNOWN_RATE / (facts.ordinary_rate + 1e-9)) / np.log(_KNOWN_RATE / _UNKNOWN_RATE)
    # Ordinary text lacks every hashtag, though most are plain words.
    rarity *= [not term.startswith("#") for term in index.terms]
    return np.asarray(rarity.clip(0, 1) * (1 - 0.7 * facts.in_dictionary) * (facts.length == 1), np.float32)


def is_known(index: Index) -> Flags:
    """Whether an ordinary reader knows each, as a word or a name or a phrase, so that it could serve as a disguise."""
    facts = index.facts
    return (facts.in_dictionary > 0) | (facts.ordinary_rate > _FAMILIAR_RATE) | (facts.length > 1)


def overuse(index: Index) -> Floats:
    return log_ratio(index.facts.uses, index.facts.expected)


def salience(index: Index) -> Doubles:
    """How often a term is the most over-used one of its passage, as a logarithm."""
    values, leads = overuse(index), np.zeros(len(index))
    for part in index.parts():
        own, sizes = values[part.term], np.diff(part.starts)
        highest = np.maximum.reduceat(own, part.starts[:-1][sizes > 0])
        leads += np.bincount(part.term, own == np.repeat(highest, sizes[sizes > 0]), len(index))
    return np.asarray(np.log((leads + 0.5) / (index.facts.uses + _PRIOR_COUNT)))


def tightness(index: Index) -> Floats:
    """A phrase's share of the uses of its rarest word, or 1 for a word. An article makes no phrase tight."""
    facts = index.facts
    rarest = np.where(facts.words >= 0, facts.uses[facts.words], np.inf).min(axis=1)
    share = np.where(np.isfinite(rarest), np.minimum(facts.uses / np.maximum(rarest, 1), 1), 1)
    return np.asarray(share * np.where(list(map(has_article, index.terms)), _WITH_ARTICLE, 1), np.float32)


def plural_excess(index: Index) -> Floats:
    """A brand name gains a plural when it comes to stand for people."""
    return np.maximum(log_ratio(index.facts.plurals, index.facts.expected_plurals), 0)


def usual_names(index: Index) -> dict[int, str]:
    """The everyday words for the targets that the detector knows, each with its target."""
    names = ((name, label) for label in sorted(target_names()) for name in index.language.plain_names(label))
    return {index.ids[name]: label for name, label in names if name in index.ids}


def belief(counts: Floats, half: float) -> Floats:
    """From 0 to 1, as evidence grows."""
    return np.asarray(counts / (counts + half), np.float32)


def log_ratio(counts: Floats | Doubles, expected: Floats | Doubles) -> Floats:
    return np.asarray(np.log((counts + _PRIOR_COUNT) / (expected + _PRIOR_COUNT)), np.float32)
