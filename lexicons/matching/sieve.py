"""Which terms might each text of a batch hold? Errs only towards yes.

The batch becomes one string of `codes`. With each run of a code cut to one, every spelling of a word looks the same:
`g00gle`, `GOOOGLE` and `google` all read `gogie`. One Aho-Corasick pass then looks for all terms, with no Python loop.
The few texts with markup, a hashtag or a sign inside a word are read a second time.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain, groupby

import numpy as np
from ahocorasick_rs import BytesAhoCorasick, Implementation
from numpy.typing import NDArray

from lexicons.matching.codes import EDGE, END, LETTER_FOR, OTHER_SYMBOLS, SPACE, Codes, encode, key_codes, symbol_code
from lexicons.matching.markup import MARKUP_SIGNS, shown

_Places = NDArray[np.intp]
_Pairs = Iterator[tuple[int, int]]


def _table(signs: Iterable[str]) -> NDArray[np.bool_]:
    return np.isin(np.arange(256), [symbol_code(sign) for sign in signs])


# Signs that are letters in one place and punctuation in another.
_SIGNS = "!|@$¥€£"
_IS_SIGN, _IS_MARKUP, _NEEDS_LEFT, _NEEDS_RIGHT = _table(_SIGNS), _table(MARKUP_SIGNS), _table("!|@"), _table("!|")
_IS_NO_MARK_ALONE = _table("_~|!")
_AS_LETTER = np.arange(256, dtype=np.uint8)
_AS_LETTER[[symbol_code(sign) for sign in _SIGNS]] = list(key_codes("".join(LETTER_FOR[sign] for sign in _SIGNS)))
_IS_SOLID = _table("'&@$¥€£#") | np.isin(np.arange(256), [*OTHER_SYMBOLS, *range(SPACE + 1, 256)])
_UNDERSCORE, _BACKTICK, _APOSTROPHE, _SPACE = key_codes("_"), key_codes("`"), key_codes("'"), key_codes(" ")
_WORDS_ONLY = bytes(max(code, SPACE) for code in range(256))
_HASHTAG = re.compile(b"[%s%c-\xff]+" % (re.escape(_UNDERSCORE), SPACE + 1))
# Beyond this many keys the fastest automaton takes more memory and time to build than it is worth.
_MOST_KEYS_FOR_DFA = 20_000
_WORDS_REMEMBERED = 20_000
# Where keys have few first bytes, the library jumps from one such byte to the next. With a space for that byte, it
# stops at every word and takes three times as long. These keys, which no text of words holds, keep it from trying.
_DECOYS = [bytes([code]) for code in range(1, 9)]


@dataclass(frozen=True)
class Keys:
    """Every use of a term holds one of these. In `words`, a space at either end asks for a word edge there."""

    words: Sequence[str] = ()
    symbols: Sequence[str] = ()
    is_one_word: bool = False


class _Batch:
    def __init__(self, texts: Sequence[str]) -> None:
        self.texts, (self.codes, self.numbers, self.uneven) = texts, encode(texts)
        self.at = np.flatnonzero(self.codes < SPACE)
        self.symbols = self.codes.take(self.at)
        self.ends = self.at[self.symbols == END]


class Sieve:
    def __init__(self, keys: Sequence[Keys], is_use: Callable[[int, str], bool]) -> None:
        """`is_use` says whether the term with that index is found in a text of just one word."""
        self._keys, self._is_use = keys, is_use
        self._terms_spelt = lru_cache(_WORDS_REMEMBERED)(self._terms_for)
        words = [(key_codes(key).translate(_WORDS_ONLY), n) for n, term in enumerate(keys) for key in term.words]
        symbols = [(key_codes(key).replace(_SPACE, b""), n) for n, term in enumerate(keys) for key in term.symbols]
        # A term with nothing to look for, such as a lone Thai vowel mark, makes a suspect of every text.
        self._without_keys = {n for key, n in words + symbols if not key.strip(_SPACE)}
        words, symbols = ([(key, n) for key, n in some if n not in self._without_keys] for some in (words, symbols))
        self._has_phrases = not all(term.is_one_word for term in keys)
        self._words, self._symbols = _Automaton(words), _Automaton(symbols, stretchable=False)
        self._in_hashtags = _Automaton((key.replace(_SPACE, b""), n) for key, n in words)

    def suspects(self, texts: Sequence[str]) -> list[tuple[int, int]]:
        """Pairs of a text's index and a term's index, in order."""
        batch = _Batch(texts)
        pairs = self._pairs(batch)
        if seen := [
            (n, view.text) for n in _with_markup(batch, every_link=self._has_phrases) if (view := shown(texts[n]))
        ]:
            pairs.update((seen[line][0], term) for line, term in self._pairs(_Batch([text for _, text in seen])))
        pairs.update((n, term) for term in self._without_keys for n in range(len(texts)))
        return sorted(pairs)

    def _pairs(self, batch: _Batch) -> set[tuple[int, int]]:
        found = chain(
            self._among_words(batch),
            self._with_signs_as_letters(batch),
            self._inside_hashtags(batch),
            self._among_symbols(batch),
        )
        return {(batch.numbers[line], term) for line, term in found}

    def _among_words(self, batch: _Batch) -> _Pairs:
        """A term may have the codes of a common word, as `god` has those of "good". Each such word is judged once."""
        keys, starts, ends = self._words.hits(_words_only(batch.codes))
        if not keys.size:
            return
        lines = batch.ends.searchsorted(starts)
        beside_sign = _IS_SIGN[batch.codes[starts - 1]] | _IS_SIGN[batch.codes.take(ends, mode="clip")]
        sizes = (ends - starts) * ~(beside_sign | np.isin(lines, batch.uneven))
        starts = starts - np.append(EDGE, batch.ends + 1)[lines]
        texts, numbers = batch.texts, batch.numbers
        for key, line, start, size in zip(keys.tolist(), lines.tolist(), starts.tolist(), sizes.tolist(), strict=True):
            for term in self._terms_spelt(key, texts[numbers[line]][start : start + size]):
                yield line, term

    def _terms_for(self, key: int, word: str) -> list[int]:
        """What stands around a word can rule a use out, but only a sign can make one."""
        is_plain = word.isascii() and word.isalpha()
        terms = self._words.terms[key]
        return [term for term in terms if not (is_plain and self._keys[term].is_one_word) or self._is_use(term, word)]

    def _with_signs_as_letters(self, batch: _Batch) -> _Pairs:
        """`b!ng`, `y@hoo`, `$kype`."""
        codes, at = batch.codes, batch.at[_IS_SIGN.take(batch.symbols)]
        sign, before, after = codes[at], codes[at - 1], codes[at + 1]
        left = (before > SPACE) | ((before == sign) & (codes[at - 2] > SPACE))
        right = (after > SPACE) | ((after == sign) & (codes[at + 2] > SPACE))
        at = at[(left | right) & (left | ~_NEEDS_LEFT[sign]) & (right | ~_NEEDS_RIGHT[sign])]
        if at.size:
            codes = codes.copy()
            codes[at] = _AS_LETTER[codes[at]]
            lines = list(dict.fromkeys(batch.ends.searchsorted(at).tolist()))
            parts = [codes[batch.ends[line - 1] if line else 0 : batch.ends[line] + 1] for line in lines]
            ends = np.cumsum([len(part) for part in parts]) - 1
            for part, term in self._words.search(_words_only(np.concatenate(parts)), ends):
                yield lines[part], term

    def _inside_hashtags(self, batch: _Batch) -> _Pairs:
        at = batch.at[batch.symbols == symbol_code("#")]
        if at.size:
            tags = [_HASHTAG.match(batch.codes.data, start + 1) for start in at.tolist()]
            bodies = [bytes(tag[0]).replace(_UNDERSCORE, b"") + _SPACE if tag else _SPACE for tag in tags]
            lines, ends = batch.ends.searchsorted(at).tolist(), np.cumsum([len(body) for body in bodies]) - 1
            for tag, term in self._in_hashtags.search(np.frombuffer(b"".join(bodies), np.uint8), ends):
                yield lines[tag], term

    def _among_symbols(self, batch: _Batch) -> _Pairs:
        if self._symbols.terms:
            symbols = np.frombuffer(batch.symbols.tobytes().replace(_BACKTICK, _APOSTROPHE), np.uint8)
            yield from self._symbols.search(symbols, np.flatnonzero(symbols == END))


def _words_only(codes: Codes) -> Codes:
    # Against a number and not an array, numpy takes ten times as long.
    spaces = np.full_like(codes, SPACE)
    return np.maximum(codes, spaces, out=spaces)


def _with_markup(batch: _Batch, *, every_link: bool) -> list[int]:
    """The texts in which markup may hide a term: marks with no space on either side, and backslashes.

    A link between spaces hides no single word, but it may part the words of a phrase.
    """
    codes, at = batch.codes, batch.at[_IS_MARKUP.take(batch.symbols)]
    if not at.size:
        return []
    breaks = np.flatnonzero(np.diff(at) > 1)
    firsts, lasts = at[np.append(0, breaks + 1)], at[np.append(breaks, -1)]
    before, after = codes[firsts - 1], codes[lasts + 1]
    # The second is a mark amid a run of one symbol, as in "(*(*(".
    joins = (_IS_SOLID[before] & _IS_SOLID[after]) | ((before == after) & (before != SPACE) & (before != END))
    joins &= (firsts < lasts) | ~_IS_NO_MARK_ALONE[codes[firsts]]
    closes_tag, opens_link = after == symbol_code("/"), after == symbol_code("(")
    places = [firsts[joins | closes_tag], at[codes[at] == symbol_code("\\")]]
    lines = set(batch.ends.searchsorted(np.concatenate(places)).tolist())
    if linked := set(batch.ends.searchsorted(firsts[opens_link]).tolist()):
        shut = batch.at[batch.symbols == symbol_code(")")]
        goes_on = batch.ends.searchsorted(shut[(_IS_SOLID | _IS_MARKUP)[codes[shut + 1]]])
        lines |= linked if every_link else linked.intersection(goes_on.tolist())
    return [batch.numbers[line] for line in lines]


class _Automaton:
    """Where keys are `stretchable`, it searches with each run of one code cut to a single code."""

    def __init__(self, keys: Iterable[tuple[bytes, int]], *, stretchable: bool = True) -> None:
        terms: dict[bytes, set[int]] = {}
        fewest: dict[bytes, int] = {}
        for whole, term in keys:
            key = bytes(code for code, _ in groupby(whole)) if stretchable else whole
            terms.setdefault(key, set()).add(term)
            fewest[key] = min(fewest.get(key, len(whole)), len(whole.replace(_SPACE, b"")))
        self.terms, self._stretchable = list(terms.values()), stretchable
        self._shapes = np.array([(key[:1] == _SPACE, key[-1:] == _SPACE, fewest[key]) for key in terms], np.intp)
        kind = Implementation.DFA if len(terms) <= _MOST_KEYS_FOR_DFA else Implementation.ContiguousNFA
        self._automaton = BytesAhoCorasick([*terms, *_DECOYS * stretchable], implementation=kind)

    def search(self, codes: Codes, line_ends: _Places) -> _Pairs:
        """Pairs of a line's index and the index of a term that has a key in it."""
        keys, starts, _ = self.hits(codes)
        lines = line_ends.searchsorted(starts).tolist()
        return ((line, term) for line, key in set(zip(lines, keys.tolist(), strict=True)) for term in self.terms[key])

    def hits(self, codes: Codes) -> tuple[_Places, _Places, _Places]:
        """Each one's key, and its start and end without the key's outer spaces."""
        is_new = np.ones(len(codes), bool)
        if self._stretchable:
            np.not_equal(codes[1:], codes[:-1], out=is_new[1:])
        hits = self._automaton.find_matches_as_indexes(codes[is_new].tobytes(), overlapping=True)
        keys, starts, ends = np.fromiter(chain.from_iterable(hits), np.intp).reshape(-1, 3).T
        if hits and self._stretchable:
            # For each code that was cut, how many were kept before it. That leads from a hit back to `codes`.
            cut = np.flatnonzero(~is_new)
            kept = cut - np.arange(len(cut))
            opens, closes, fewest = self._shapes[keys].T
            starts, ends = (at + kept.searchsorted(at, "right") for at in (starts + opens, ends - closes))
            # A letter may be stretched but not dropped, or the term `inn` would make a suspect of every "in".
            is_whole = ends - starts >= fewest
            return keys[is_whole], starts[is_whole], ends[is_whole]
        return keys, starts, ends
