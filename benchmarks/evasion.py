"""What matching disguised spellings adds on ordinary posts: `python -m benchmarks.evasion DATA_FOLDER`.

Hardly anyone disguises a word there, so the added matches are an upper bound on the false ones.
"""

from collections import Counter
from pathlib import Path

import click

from codewords.reading import read_posts, read_table
from lexicons.matching import Matcher

_LABELLED = ("signals-train", "signals-val", "operation-google")


@click.command(help=__doc__)
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
def main(data: Path) -> None:
    rows = (row for name in _LABELLED for row in read_table(data / f"detection/{name}.jsonl.gz", required=("word",)))
    terms = sorted({row["word"].lower() for row in rows})
    texts = [post.text for post in read_posts(data / "training/ordinary-posts.jsonl.gz")]
    plain, evasive = (Matcher(terms, evasive=evasive).find_all(texts) for evasive in (False, True))
    added: Counter[tuple[str, str]] = Counter()
    for index, uses in evasive.items():
        known = {(use.term, use.start) for use in plain.get(index, ())}
        added.update((use.term, use.form) for use in uses if (use.term, use.start) not in known)
    for (term, form), count in added.most_common():
        click.echo(f"{count:5}  {term:24} {form!r}")
    click.echo(
        f"{len(terms):,} terms in {len(texts):,} posts: {sum(map(len, plain.values())):,} plain matches, and "
        f"{added.total():,} more in disguise ({added.total() / len(texts) * 10_000:.1f} for each 10,000 posts)."
    )


if __name__ == "__main__":
    main()
