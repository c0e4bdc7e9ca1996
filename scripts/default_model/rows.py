"""The shipped model's labelled uses: substituted words, and natural dog whistles."""

from dataclasses import dataclass
from pathlib import Path

from lexicons.matching import Matcher
from lexicons.types import LabelledUse
from scripts.default_model.sources import is_held_out, read_rows, sentences
from scripts.default_model.substitution import Substitution, split
from scripts.default_model.vocabulary import Vocabulary


@dataclass(frozen=True)
class Rows:
    training: list[LabelledUse]
    held_out: list[LabelledUse]


def build_rows(data: Path) -> dict[str, Rows]:
    """`hard` is a second draw of substitutions, with the negatives that a model trained on `plain` gets wrong."""
    signals = read_rows(data / "detection/signals-train.jsonl.gz")
    ordinary = [row["text"] for row in read_rows(data / "training/ordinary-posts.jsonl.gz")]
    forums = read_rows(data / "training/hate-posts.jsonl.gz")
    hateful, other = ([row["text"] for row in forums if row["hateful"] == label] for label in (1, 0))
    political = [row["text"] for row in signals if not is_held_out(row["root"])]

    vocabulary = Vocabulary.from_posts(ordinary)
    first, second = (Substitution(vocabulary, seed) for seed in (0, 1))
    plain = [
        *first.swapped(hateful, 2600),
        *first.swapped(other, 1200),
        *first.swapped(political, 1000),
        *first.swapped(ordinary, 500),
        *first.named_groups(hateful + other, 400),
        *first.named_groups(ordinary, 300),
        *first.literal(ordinary, 4000),
        *first.literal(hateful, 700, hostile=True),
        *first.literal(other, 400, hostile=True),
        *first.mentions(200),
    ]
    swapped = [
        *second.swapped(hateful, 1700),
        *second.swapped(other, 1000),
        *second.swapped(political, 900),
        *second.swapped(ordinary, 500),
    ]
    literal = [*second.literal(ordinary, 3600), *second.literal_plurals(ordinary, 1000)]
    about_groups = [one for text in ordinary + political + other for one in sentences(text) if second.names_group(one)]
    hard = [
        *swapped,
        *literal[-2000:],
        *second.joined(literal, hateful, 1000),
        *second.joined(literal, about_groups, 800),
        *second.joined(swapped, ordinary[::10], 700),
        *second.named_groups(hateful + other, 300),
        *second.named_groups(ordinary, 300),
        *second.literal(hateful, 400, hostile=True),
        *second.literal(about_groups, 500, hostile=True),
        *second.mentions(450),
    ]
    natural = Rows([], [])
    matchers = {word: Matcher([word], evasive=False) for word in {row["word"] for row in signals}}
    for row in signals:
        side = natural.held_out if is_held_out(row["root"]) else natural.training
        side += [LabelledUse(use, bool(row["label"])) for use in matchers[row["word"]].find(row["text"])[:1]]
    return {"plain": Rows(*split(plain)), "hard": Rows(*split(hard)), "natural": natural}
