"""Posts and seeds in, ranked candidates out: the steps that every method shares."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import asdict, replace
from importlib.metadata import version
from pathlib import Path
from typing import TypeVar

from codewords.jobs.evidence import find_uses
from codewords.jobs.graph_method import GraphOptions, graph_method
from codewords.jobs.request import Request
from codewords.reading import Counts, ReadOptions, Source, read_posts
from codewords.reading.options import DEFAULTS
from codewords.reports.glossary import apply_glossary, load_glossary
from codewords.reports.results import Discovery
from codewords.storage.watchlists import load_watchlist
from lexicons.errors import CodewordsError
from lexicons.matching import Matcher
from lexicons.progress import LOGGED, Progress
from lexicons.suggestions import not_found_message
from lexicons.terms import normalise
from lexicons.types import Post, Use
from lexicons.watchlist import Watchlist

T = TypeVar("T")

# About as many leads as a person reviews in one sitting.
TOP = 100
# Looking for near spellings takes a pass over the corpus for each missing seed.
_SEEDS_WITH_SUGGESTIONS = 3
_VERSIONED = ("codewords-toolkit", "spacy", "gensim", "onnxruntime")


def discover(
    source: Source,
    seeds: str | Iterable[str] = (),
    *,
    method: str = "graph",
    top: int = TOP,
    model: Path | str | None = None,
    device: str = "cpu",
    watchlist: Watchlist | Path | str | None = None,
    glossary: Path | str | None = None,
    graph: GraphOptions | None = None,
    reading: ReadOptions = DEFAULTS,
    progress: Progress = LOGGED,
) -> Discovery:
    """Rank the words in `source` that may be code words like `seeds`. No report is written.

    Terms accepted in `watchlist` are seeds too, and no term decided there is listed. `glossary` marks the candidates
    that it documents. `model` is a trained detector's folder, to use in place of the shipped one.
    """
    methods: dict[str, Callable[[Request], Discovery]] = {
        "graph": lambda request: graph_method(request, graph or GraphOptions()),
    }
    if method not in methods:
        raise CodewordsError(f'There is no method "{method}". Choose from: {", ".join(methods)}.')
    if top < 1:
        raise CodewordsError(f"top must be 1 or more, not {top}.")
    if glossary:
        load_glossary(Path(glossary))
    if not isinstance(watchlist, Watchlist):
        watchlist = load_watchlist(Path(watchlist)) if watchlist else Watchlist()
    given = (seeds,) if isinstance(seeds, str) else tuple(seeds)
    wanted = tuple({normalise(seed): seed.strip() for seed in (*given, *watchlist.seeds)}.values())
    if "" in wanted:
        raise CodewordsError("A seed is empty. Give a word or a phrase.")

    recorded = _RecordedWarnings(progress)
    posts = _read(source, reading, recorded)
    found, seed_uses = _find_seeds(wanted, posts, watchlist, recorded)
    request = Request(
        posts=posts,
        seeds=found,
        seed_uses=seed_uses,
        watchlist=watchlist,
        top=top,
        model=Path(model) if model else None,
        device=device,
        progress=recorded,
    )
    discovery = methods[method](request)

    read_as = {name: str(value) for name, value in asdict(reading).items() if value}
    run = replace(
        discovery.run,
        inputs=tuple(dict.fromkeys(post.source for post in posts if post.source)),
        terms=found,
        options={"method": method, "top": str(top), **read_as, **discovery.run.options},
        versions={name: version(name) for name in _VERSIONED},
        notes=(*recorded.warnings, *discovery.run.notes),
    )
    discovery = replace(discovery, run=run)
    return apply_glossary(discovery, Path(glossary)) if glossary else discovery


def _read(source: Source, reading: ReadOptions, progress: Progress) -> list[Post]:
    counts = Counts()
    posts = list(progress.track(read_posts(source, reading, counts), "Reading posts"))
    for line in counts.lines():
        progress.note(line)
    for warning in counts.warnings():
        progress.warn(warning)
    if not posts:
        raise CodewordsError("There are no posts to search. `codewords inspect FILE` shows how a file is read.")
    return posts


def _find_seeds(
    seeds: Sequence[str], posts: Sequence[Post], watchlist: Watchlist, progress: Progress
) -> tuple[tuple[str, ...], dict[int, list[Use]]]:
    """The seeds that occur, and their uses by post. It is an error if seeds are given and none occurs."""
    if not seeds:
        return (), {}
    seed_uses = dict(find_uses(Matcher(seeds, exceptions=watchlist.exceptions), posts, "Finding the seeds", progress))
    occurring = {use.term for uses in seed_uses.values() for use in uses}
    missing = [seed for seed in seeds if seed not in occurring]
    messages = [not_found_message(seed, (post.text for post in posts)) for seed in missing[:_SEEDS_WITH_SUGGESTIONS]]
    if others := missing[_SEEDS_WITH_SUGGESTIONS:]:
        messages.append(f"These seeds do not occur either: {', '.join(others)}.")
    if not occurring:
        raise CodewordsError(" ".join([*messages, "Give a seed that these posts use."]))
    for message in messages:
        progress.warn(message)
    return tuple(seed for seed in seeds if seed in occurring), seed_uses


class _RecordedWarnings:
    """Passes everything on, and keeps the warnings for the report."""

    def __init__(self, progress: Progress) -> None:
        self._progress = progress
        self.warnings: list[str] = []

    def track(self, items: Iterable[T], description: str, total: int | None = None) -> Iterator[T]:
        return self._progress.track(items, description, total)

    def note(self, message: str) -> None:
        self._progress.note(message)

    def warn(self, message: str) -> None:
        self.warnings.append(message)
        self._progress.warn(message)
