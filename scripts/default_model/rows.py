"""The shipped model's labelled uses: substituted words, and natural dog whistles."""

from dataclasses import dataclass
from pathlib import Path

from lexicons.matching import Matcher
from lexicons.types import LabelledUse
from scripts.default_model.sources import is_held_out, read_rows
from scripts.default_model.substitution import Substitution, split
from scripts.default_model.vocabulary import Vocabulary


@dataclass(frozen=True)
class Rows:
    training: list[LabelledUse]
    held_out: list[LabelledUse]


def build_rows(data: Path) -> dict[str, Rows]:
    signals = read_rows(data / "detection/signals-train.jsonl.gz")
    ordinary = [row["text"] for row in read_rows(data / "training/ordinary-posts.jsonl.gz")]
    forums = read_rows(data / "training/hate-posts.jsonl.gz")
    hateful, other = ([row["text"] for row in forums if row["hateful"] == label] for label in (1, 0))
    political = [row["text"] for row in signals if not is_held_out(row["root"])]

    make = Substitution(Vocabulary.from_posts(ordinary))
    posts = [
        *make.swapped(hateful, 2600),
        *make.swapped(other, 1200),
        *make.swapped(political, 1000),
        *make.swapped(ordinary, 500),
        *make.named_groups(hateful + other, 400),
        *make.named_groups(ordinary, 300),
        *make.literal(ordinary, 4000),
        *make.literal(hateful, 700, hostile=True),
        *make.literal(other, 400, hostile=True),
        *make.reports(200),
    ]
    natural = Rows([], [])
    matchers = {word: Matcher([word], evasive=False) for word in {row["word"] for row in signals}}
    for row in signals:
        side = natural.held_out if is_held_out(row["root"]) else natural.training
        side += [LabelledUse(use, bool(row["label"])) for use in matchers[row["word"]].find(row["text"])[:1]]
    return {"substituted": Rows(*split(posts)), "natural": natural}
