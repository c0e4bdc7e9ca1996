"""The written forms of a term.

English spelling rules give the possible singulars and plurals. They cannot tell `skypes` (a plural) from `isis` or
`news` (not), so `base_form` also asks how often each reading occurs in ordinary English.
"""

import re
import unicodedata
from collections.abc import Container
from functools import lru_cache
from itertools import groupby, islice

from lexicons.ordinary import word_rate

_IRREGULAR_ENDINGS = {
    "man": "men",
    "child": "children",
    "mouse": "mice",
    "goose": "geese",
    "tooth": "teeth",
    "foot": "feet",
    "wolf": "wolves",
    "leaf": "leaves",
    "wife": "wives",
    "knife": "knives",
    "thief": "thieves",
}
_IRREGULAR_SINGULARS, _PLURAL_ENDINGS = tuple(_IRREGULAR_ENDINGS), ("s", *_IRREGULAR_ENDINGS.values())
_SIBILANTS = ("s", "x", "z", "ch", "sh")
# On the Zipf scale 1 is a factor of ten. A word this much commoner than its supposed singular is a word of its own.
_OWN_WORD_ZIPF_GAP = 1.0
# Shorter stems are mostly accidents of spelling: gas, bus, his.
_SHORTEST_STEM = 3
# Composing sorts the marks of a letter in quadratic time. Unicode's stream-safe format allows 30.
_MOST_MARKS = 30
_RUN_OF_SIGNS = re.compile(rf"[^\w\s]{{{_MOST_MARKS + 1},}}")


def normalise(term: str) -> str:
    """The spelling under which two terms compare equal: composed, lower case, single spaces."""
    if len(term) > _MOST_MARKS:
        term = _RUN_OF_SIGNS.sub(lambda run: _with_fewer_marks(run[0]), term)
    return " ".join(unicodedata.normalize("NFC", term).replace("’", "'").lower().split())


def _with_fewer_marks(signs: str) -> str:
    runs = groupby(signs, lambda sign: unicodedata.category(sign).startswith("M"))
    return "".join("".join(islice(run, _MOST_MARKS if are_marks else None)) for are_marks, run in runs)


def plurals(term: str) -> list[str]:
    """The possible plurals of a lower-case term, likeliest first. Numbers and emoji have none."""
    if not (term[-1:].isascii() and term[-1:].isalpha()):
        return []
    for ending, plural_ending in _IRREGULAR_ENDINGS.items() if term.endswith(_IRREGULAR_SINGULARS) else ():
        if term.endswith(ending):
            return [term.removesuffix(ending) + plural_ending, term + "s"]
    if term.endswith(_SIBILANTS):
        return [term + "es"]
    if term.endswith("y") and term[-2:-1] not in "aeiou":
        return [term[:-1] + "ies", term + "s"]
    return [term + "s", term + "es"] if term.endswith("o") else [term + "s"]


def singulars(term: str) -> list[str]:
    """The lower-case terms of which `term` could be the plural."""
    if not term.endswith(_PLURAL_ENDINGS):
        return []
    stems = [term[:-1], term[:-2], term[:-3] + "y"] if term.endswith("s") else []
    stems += [term.removesuffix(plural) + one for one, plural in _IRREGULAR_ENDINGS.items() if term.endswith(plural)]
    return [stem for stem in dict.fromkeys(stems) if len(stem) >= _SHORTEST_STEM and term in plurals(stem)]


def base_form(term: str, seen: Container[str] = ()) -> str:
    """Fold case and plurals: `Skypes` gives `skype`, but `isis` stays.

    `seen` holds the other forms in the corpus, which settle words that ordinary English does not know.
    """
    term = normalise(term)
    known = _ordinary_base(term)
    if known is not None:
        return known
    return next((stem for stem in singulars(term) if stem in seen), term)


def is_plural(form: str, term: str) -> bool:
    """Whether `form`, a use of `term`, is written as a plural."""
    form = normalise(form).lstrip("#")
    return form in plurals(normalise(term)) or base_form(form) != form


def written_forms(term: str) -> list[str]:
    """The singular and plural spellings that count as uses of `term`, in lower case."""
    term = normalise(term)
    base = base_form(term)
    return list(dict.fromkeys([term, base, *plurals(base)]))


@lru_cache(maxsize=200_000)
def _ordinary_base(term: str) -> str | None:
    """The base form by ordinary English, or None where that knows too little of the word."""
    head, _, word = term.rpartition(" ")
    stems = singulars(word)
    if not stems or word.endswith(("sis", "ous")):
        return term
    own, stem = _zipf(word), max(stems, key=_zipf)
    stem_frequency = _zipf(stem)
    if not stem_frequency and not own:
        return None
    if own - stem_frequency > _OWN_WORD_ZIPF_GAP or word in _NOT_PLURALS:
        return term
    return f"{head} {stem}".lstrip()


def _zipf(word: str) -> float:
    from wordfreq import zipf_frequency

    # Most of a large corpus's words are unknown, which wordfreq takes long to say.
    is_unknown = word.isascii() and word.isalpha() and not word_rate(word)
    return 0.0 if is_unknown else zipf_frequency(word, "en")


# Common words that look like the plural of another common word.
_NOT_PLURALS = frozenset(
    ["news", "does", "goes", "thus", "plus", "this", "means", "series", "species", "politics", "economics", "ours",
     "yours", "hers", "theirs", "besides", "towards", "sometimes", "mars", "aids", "omen", "amen", "ramen", "semen"]
)  # fmt: skip
