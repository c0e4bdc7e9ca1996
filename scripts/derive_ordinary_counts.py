"""Rebuild lexicons/data/ordinary-counts.tsv.gz: how often words and phrases occur in ordinary posts.

python -m scripts.derive_ordinary_counts DATA_FOLDER/training/ordinary-posts.jsonl.gz
"""

import gzip
import sys
from collections import defaultdict
from pathlib import Path

import numpy as np

from codewords.reading import read_posts
from discovery.context.corpus import Corpus
from discovery.context.terms import independent, phrase_spans, spell
from discovery.context.tokens import tokenise
from lexicons.ordinary import COUNTS_FILE

# A phrase seen in fewer posts says little, and could point to one person's post.
_FEWEST_POSTS = 3


def main(source: Path) -> None:
    posts = list(read_posts(source))
    corpus = Corpus.without_copies(posts, tokenise([post.text for post in posts]))
    by_count: dict[int, list[str]] = defaultdict(list)
    for spans in phrase_spans(corpus, _FEWEST_POSTS):
        spans = independent(corpus, spans)
        counts, firsts = np.bincount(spans.owner), spans[spans.first(1)]
        for name, count in zip(spell(corpus, firsts), counts[firsts.owner].tolist(), strict=True):
            if count >= _FEWEST_POSTS:
                by_count[count].append(name)
    lines = [str(len(corpus.tokens))]
    lines += ["\t".join([str(count), *sorted(names)]) for count, names in sorted(by_count.items())]
    COUNTS_FILE.write_bytes(gzip.compress("\n".join(lines).encode(), mtime=0))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
