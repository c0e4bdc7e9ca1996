"""What `discover` shows in the terminal."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from codewords.cli.console import say, show_table
from codewords.reports.candidates import DOCUMENTED
from codewords.results import Discovery
from codewords.storage.outputs import STDOUT
from discovery.results import Candidate, Network, Target
from lexicons import progress

# One screen. The report holds them all.
SHOWN_ROWS = 20
# Under this share of the first row's score, hardly a row is code.
_WORTH_READING = 0.02
# Unweighted percolation can make a community of thousands.
_SHOWN_WORDS = 30
_SEEDS_SHOWN = 4

_COLUMNS: dict[str, Callable[[Candidate], object]] = {
    "term": lambda each: each.term,
    "coded": lambda each: None if each.coded_share is None else f"{each.coded_share:.0%} of {each.judged}",
    "posts": lambda each: each.posts,
    "authors": lambda each: each.authors,
    "baseline rank": lambda each: None if each.centrality is None else each.baseline_rank,
    "centrality": lambda each: None if each.centrality is None else f"{each.centrality:.3f}",
    "kind": lambda each: each.kind,
    "like the seed": lambda each: each.relation,
    "target": lambda each: each.target,
    "documented": lambda each: DOCUMENTED[each.documented],
    "likely meaning": lambda each: ", ".join(each.likely_meaning[:2]) or None,
}
# In a narrow terminal, in this order. The report has them all.
_SPARE_COLUMNS = ("authors", "likely meaning", "like the seed", "posts")


def show_discovery(discovery: Discovery, outputs: Sequence[Path]) -> None:
    """With `-o -`, standard output holds the JSON lines and nothing else."""
    piped = STDOUT in outputs
    lines = list(_network_lines(discovery.network)) if discovery.network else []
    named = [target for target in discovery.targets if target.names]
    lines += [*discovery.why, *map(_target_line, named)]
    if not all(target.given for target in named):
        lines.append("You can name the target yourself with --about WORD, which changes the list a good deal.")
    if not piped and discovery.candidates:
        rows = discovery.candidates[:SHOWN_ROWS]
        _show_candidates(
            rows if discovery.network else [row for row in rows if row.score >= _WORTH_READING * rows[0].score]
        )
        say("")
    for line in lines:
        (progress.note if piped else say)(line)
    if files := [str(path) for path in outputs if path != STDOUT]:
        progress.note(f"Wrote {len(discovery.candidates):,} candidates to {', '.join(files)}.")
    progress.note("These are leads, and the coded share is a model's estimate. Judge them with `codewords review`.")


def _show_candidates(candidates: Sequence[Candidate]) -> None:
    columns = {name: [cell(each) for each in candidates] for name, cell in _COLUMNS.items()}
    filled = {name: cells for name, cells in columns.items() if any(cell is not None for cell in cells)}
    show_table(["rank", *filled], zip(range(1, len(candidates) + 1), *filled.values(), strict=True), _SPARE_COLUMNS)


def _target_line(target: Target) -> str:
    names, seeds = ", ".join(target.names), ", ".join(target.seeds[:_SEEDS_SHOWN])
    seeds += f" and {len(target.seeds) - _SEEDS_SHOWN:,} more" if len(target.seeds) > _SEEDS_SHOWN else ""
    return f"Target{f' of {seeds}' if seeds else ''}, {'as given' if target.given else 'by a guess'}: {names}."


def _network_lines(network: Network) -> Iterator[str]:
    figures = network.statistics
    sigma = f", small-world sigma {figures['small_world_sigma']:.2f}" if "small_world_sigma" in figures else ""
    yield (
        f"Network: {figures['nodes']:,} words, {figures['edges']:,} edges, mean degree {figures['mean_degree']:.2f}, "
        f"clustering {figures['clustering']:.2f}, mean path length {figures['mean_path_length']:.2f}{sigma}."
    )
    if words := network.best_community:
        more = f" and {len(words) - _SHOWN_WORDS:,} more" if len(words) > _SHOWN_WORDS else ""
        shown = ", ".join(words[:_SHOWN_WORDS])
        yield f"Best community (intensity {figures['intensity_threshold']:g} or more): {shown}{more}."
