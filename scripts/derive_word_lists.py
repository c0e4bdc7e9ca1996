"""Derive the word lists in lexicons/data from NLTK's copies of WordNet 3.0 and the opinion lexicon.

    python -m scripts.derive_word_lists NLTK_DATA_FOLDER

The same input gives the same bytes. lexicons/data/README.md has the credits and licences.
"""

import argparse
import gzip
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from lexicons.wordlists import DATA, Entry

# The digit in a sense key: noun, verb, adjective, adverb, adjective satellite.
PARTS_OF_SPEECH = {"1": "n", "2": "v", "3": "a", "4": "r", "5": "a"}
# WordNet files its most general nouns under Tops. Units and parts of time say as little about a post.
GENERIC_CLASSES = ("Tops", "time")
# Rarer words of those classes (mortal, fortnight) are distinctive enough to keep.
GENERIC_FROM_TAG_COUNT = 10
# Everyday words for anyone or anything, which WordNet files further down.
GENERIC_BY_USE = """
    amount anybody anyone anything area bit boy bunch case child couple dude end everybody everyone everything example
    fact fellow folk girl guy idea item kid kind lady life lot man matter nobody none nothing number one other part
    people piece place point ppl reason rest side somebody someone something sort stuff thing time type way woman world
"""
# Twitter's marks for a repeated, edited or passed-on post. A tagger takes them for nouns.
POSTING_MARKS = ("rt", "mt", "cc")


class Sense(NamedTuple):
    pos: str
    number: int
    tag_count: int
    word_class: str
    is_instance: bool


def lines(path: Path) -> list[str]:
    """The lines of a list or WordNet file, without the notice at its top."""
    return [line for line in path.read_text(encoding="utf-8").splitlines() if line and line[0] not in "; "]


def read_senses(wordnet: Path) -> dict[str, list[Sense]]:
    classes = {int(line.split()[0]): line.split()[1].partition(".")[2] for line in lines(wordnet / "lexnames")}
    instances = {line[:8] for line in lines(wordnet / "data.noun") if " @i " in line.partition("|")[0]}
    senses = defaultdict(list)
    for line in lines(wordnet / "index.sense"):
        key, offset, number, tag_count = line.split()
        lemma, _, rest = key.partition("%")
        pos, word_class = PARTS_OF_SPEECH[rest[0]], classes[int(rest.split(":")[1])]
        sense = Sense(pos, int(number), int(tag_count), word_class, pos == "n" and offset in instances)
        senses[lemma.replace("_", " ")].append(sense)
    return senses


def describe(senses: list[Sense]) -> Entry:
    tagged: Counter[str] = Counter()
    for sense in senses:
        tagged[sense.pos] += sense.tag_count
    pos = "".join(sorted(tagged, key=lambda pos: (-tagged[pos], "nvar".index(pos))))
    nouns = sorted(sense for sense in senses if sense.pos == "n")
    if not nouns:
        return Entry(pos, None, False)
    return Entry(pos, nouns[0].word_class.lower(), all(sense.is_instance for sense in nouns))


def dictionary_lines(senses: dict[str, list[Sense]]) -> Iterator[str]:
    """One line for each distinct entry, with all its words, so that loading makes few objects."""
    groups = defaultdict(list)
    for word in sorted(senses):
        groups[describe(senses[word])].append(word)
    for entry, words in groups.items():
        yield "\t".join([entry.pos, entry.noun_class or "", "name" if entry.is_name else "", *words])


def generic_nouns(senses: dict[str, list[Sense]]) -> Iterator[str]:
    yield from GENERIC_BY_USE.split()
    for word, its_senses in senses.items():
        commonest = min((sense for sense in its_senses if sense.pos == "n"), default=None)
        if commonest and commonest.word_class in GENERIC_CLASSES and commonest.tag_count >= GENERIC_FROM_TAG_COUNT:
            yield word


def write_list(name: str, words: Iterable[str]) -> None:
    (DATA / name).write_bytes("".join(f"{word}\n" for word in sorted(set(words))).encode())


def main() -> None:
    from spacy.lang.en.stop_words import STOP_WORDS

    parser = argparse.ArgumentParser(description="Derive the word lists in lexicons/data.")
    parser.add_argument("nltk_data", type=Path, help="a folder with corpora/wordnet and corpora/opinion_lexicon")
    corpora = parser.parse_args().nltk_data / "corpora"

    senses = read_senses(corpora / "wordnet")
    (DATA / "dictionary.tsv.gz").write_bytes(gzip.compress("\n".join(dictionary_lines(senses)).encode(), mtime=0))
    (DATA / "WORDNET-LICENSE").write_bytes((corpora / "wordnet" / "LICENSE").read_bytes())
    write_list("generic.txt", generic_nouns(senses))
    write_list("negative.txt", lines(corpora / "opinion_lexicon" / "negative-words.txt"))
    write_list("function.txt", [*filter(str.isascii, STOP_WORDS), *POSTING_MARKS])


if __name__ == "__main__":
    main()
