"""Whether people who object reach a moderator, in HateCheck's sentences (Röttger et al. 2021).

python -m benchmarks.stance DATA_FOLDER [--model DIR]

The uses are those of the lexicon's hate terms and of open slurs.
"""

import gzip
import json
from collections.abc import Sequence
from pathlib import Path

import click

from benchmarks.markdown import markdown_table
from codewords.jobs.judge import Judge, JudgingOptions
from detection.model import THRESHOLD, Judgement
from lexicons.matching import Matcher
from lexicons.types import Term
from lexicons.wordlists import open_slurs

_KINDS = {"Counter-speech": ("counter_",), "Hateful": ("derog_", "slur_h", "threat_", "phrase_")}


def _cells(judged: Sequence[Judgement]) -> list[str]:
    coded = [one for one in judged if one.score >= THRESHOLD]
    counts = [len(judged), *(sum(one.stance == stance for one in judged) for stance in ("mentioned", "meant"))]
    return list(map(str, [*counts, len(coded), sum(one.stance != "mentioned" for one in coded)]))


@click.command(help=__doc__)
@click.argument("data", type=click.Path(exists=True, path_type=Path))
@click.option("--model", type=click.Path(path_type=Path), help="[default: the shipped model]")
def main(data: Path, model: Path | None) -> None:
    with gzip.open(data / "checks/hatecheck.jsonl.gz", "rt", encoding="utf-8") as file:
        sentences = [json.loads(line) for line in file]
    judge = Judge(JudgingOptions(model=model))
    names = {term.name for term, sense in judge.documented.entries if sense.category == "hate"} | open_slurs()
    terms = list(map(Term, sorted(names)))
    matcher, rows = Matcher(terms), []
    for kind, starts in _KINDS.items():
        own = [one for one in sentences if one["functionality"].startswith(starts)]
        texts = [one["text"] for one in own if one["hateful"] == (kind == "Hateful")]
        uses = [use for found in matcher.find_all(texts).values() for use in found]
        rows.append([kind, *_cells(judge.judgements(uses, terms))])
    click.echo(markdown_table(["", "Uses", "`mentioned`", "`meant`", "Coded", "Coded, and not `mentioned`"], rows))


if __name__ == "__main__":
    main()
