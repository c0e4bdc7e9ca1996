"""The words inside a hashtag: `#StopTheSkypes` by its capitals, `#stoptheskypes` by how common each reading is."""

import math
import re
from collections.abc import Collection
from itertools import pairwise

# The platforms' own limits are lower, and the search for a reading is quadratic.
HASHTAG = re.compile(r"[#＃](?<!\w.)(\w{2,140}+)(?!\w)")

# Digits between small letters stay in their word, where they stand for letters.
_CUT = re.compile(r"(?<=[a-z\d])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})|(?<=[A-Za-z])(?=\d++(?![a-z]))|(?<=_)|(?=_)")
_LEADING_NUMBER = re.compile(r"\d{2,}(?=[a-z])")
# Shorter terms turn up by accident at the seams of other words.
_SHORTEST_HIDDEN_TERM = 4
# Frequencies as powers of ten. The term counts as a fairly rare word, so that a real word around it wins: #climbing.
_TERM_FREQUENCY = -6.0
# The word list is full of fragments and initials, so a short word has to be very common.
_RAREST_BY_LENGTH = {1: -1.8, 2: -3.3, 3: -4.5}
_RAREST = -7.0
_LONGEST_WORD = 24
_SUFFIXES = frozenset(["ing", "ers", "ist", "ism", "est", "ish", "less", "ness"])


def word_starts(tag: str, forms: Collection[str]) -> list[int]:
    """Where each word of `tag` (given without its #) starts. `forms` are the lower-case words being looked for."""
    cuts = {0, len(tag), *(cut.start() for cut in _CUT.finditer(tag))}
    if number := _LEADING_NUMBER.match(tag):
        cuts.add(number.end())
    for start, end in pairwise(sorted(cuts)):
        part = tag[start:end].lower()
        hidden = {form for form in forms if len(form) >= _SHORTEST_HIDDEN_TERM and form in part}
        if hidden and part.isascii() and part not in hidden:
            cuts.update(start + cut for cut in _likeliest_cuts(part, hidden))
    return sorted(cuts - {len(tag)})


def _likeliest_cuts(letters: str, forms: Collection[str]) -> tuple[int, ...]:
    """The reading as ordinary words and `forms` whose frequencies have the largest product (Viterbi)."""
    from wordfreq import get_frequency_dict

    frequencies = get_frequency_dict("en", "best")
    if letters in frequencies:
        return ()
    best: dict[int, tuple[float, tuple[int, ...]]] = {0: (0.0, ())}
    for start in range(len(letters)):
        if start not in best:
            continue
        for end in range(start + 1, min(start + _LONGEST_WORD, len(letters)) + 1):
            word = letters[start:end]
            frequency = math.log10(frequencies.get(word, 1e-99))
            if word in forms:
                frequency = max(frequency, _TERM_FREQUENCY)
            elif frequency < _RAREST_BY_LENGTH.get(len(word), _RAREST) or word in _SUFFIXES:
                continue
            reading = (best[start][0] + frequency, (*best[start][1], start))
            best[end] = max(best.get(end, reading), reading)
    return best[len(letters)][1] if len(letters) in best else ()
