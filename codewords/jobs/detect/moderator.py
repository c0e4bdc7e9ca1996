"""Judging posts as they come, for as long as a program runs, while people go on changing the watchlist."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from threading import Lock

from codewords.corpus.sources import report_counts
from codewords.jobs.detect.detector import Detector, parts_of, terms_for
from codewords.jobs.detect.rulings import Ruling, ruling
from codewords.jobs.detect.scanning import scan_of
from codewords.jobs.judge import Judge
from codewords.jobs.model_choice import judge_for, other_languages
from codewords.reading import Counts, ReadOptions, Source
from codewords.reading.as_sent import Cleaned, Sent
from codewords.reading.live import Unread, sent_posts
from codewords.reading.options import DEFAULTS
from codewords.watchlists.terms import Words, each_of
from codewords.workspace.workspace import Workspace, files_behind, memory_of, watched_in
from lexicons import progress
from lexicons.errors import CodewordsError
from lexicons.types import Post, Term

# A second's work or so, after which a stream's rulings go out.
_POSTS_AT_A_TIME = 64

_Stamps = dict[Path, tuple[int, ...] | None]


class Moderator:
    """Gives every post a `Ruling`, with the scores of `detector`. It is made warm, and threads may share it.

    It watches `words`, or else the terms of `workspace`, or else the lexicon, and follows the changes to their files.
    The posts' `language` is by default that of the workspace's last run, or English. Without `markup`, each post
    shows its own.
    """

    problem: str = ""
    """Why the latest change to the watchlist is not in force, if it is not."""

    def __init__(
        self,
        words: Words = (),
        *,
        workspace: Workspace | None = None,
        detector: Detector | None = None,
        language: str | None = None,
        markup: str | None = None,
    ) -> None:
        judge, documented = parts_of(detector or Detector())
        self._words, self._workspace, self._markup = each_of(words), workspace, ReadOptions(markup=markup).markup
        last = memory_of(workspace).last if workspace else None
        self._judge, _ = judge_for(judge, language or (last.language if last else None), ())
        self._stamps, self._had_watchlist = _stamps_of(self._files()), False
        self._documented = documented or self._has_no_terms()
        self._watch = _Watch(self._judge, self._read_terms())
        self._refreshing, self._judging = Lock(), Lock()

    @property
    def terms(self) -> tuple[str, ...]:
        """Those in force."""
        return tuple(self._watch.scan.terms)

    def judge(self, posts: Iterable[str | Sent]) -> list[Ruling]:
        """A ruling for each post, in order."""
        if isinstance(posts, str):
            raise CodewordsError("Give a list of posts, even of one.")
        self.refresh()
        sent = [post if isinstance(post, Sent) else Sent(post) for post in posts]
        cleaned = [Cleaned(post.text, self._markup) for post in sent]
        with self._judging:
            watch = self._watch
            matched = watch.matcher.find_all([one.text for one in cleaned])
            hits = [(at, Post(cleaned[at].text, row=at), uses) for at, uses in matched.items()]
            try:
                found = {uses[0].post.row: uses for uses in watch.scan.run_sifted([(len(sent), hits)], watch.judge)}
            except BaseException:
                watch.scan.forget()
                raise
        return [ruling(post, cleaned[at], found.get(at, ()), self._judge.language) for at, post in enumerate(sent)]

    def follow(self, source: Source, reading: ReadOptions = DEFAULTS) -> Iterator[Ruling | Unread]:
        """A ruling for each post as soon as it has come. A record that is no post gives an `error` in its place."""
        counts = Counts()
        for arrived in sent_posts(source, reading, counts):
            self.refresh()
            for start in range(0, len(arrived), _POSTS_AT_A_TIME):
                records = arrived[start : start + _POSTS_AT_A_TIME]
                rulings = iter(self.judge(one for one in records if isinstance(one, Sent)))
                yield from (next(rulings) if isinstance(one, Sent) else one for one in records)
        report_counts(counts)
        for warning in other_languages(counts.sample, self._judge.language, self._judge):
            progress.warn(warning)

    def refresh(self) -> None:
        """Take in any change to the files, as `judge` does too. Meanwhile, other threads judge by the old terms."""
        if _stamps_of(self._stamps) == self._stamps or not self._refreshing.acquire(blocking=False):
            return
        try:
            self._stamps = _stamps_of(self._stamps)
            self._stamps = _stamps_of(self._files()) | self._stamps
            if (terms := self._read_terms()) != self._watch.terms:
                self._watch = _Watch(self._judge, terms)
                progress.note(f"Terms watched now: {len(terms):,}.")
            self.problem = ""
        except (CodewordsError, OSError) as error:
            self.problem = str(error)
            progress.warn(f"{error} The last good terms stay in force.")
        finally:
            self._refreshing.release()

    def _files(self) -> list[Path]:
        lists = [word for word in self._words if isinstance(word, Path)]
        return lists + (files_behind(self._workspace) if self._workspace else [])

    def _has_no_terms(self) -> bool:
        return not (self._words or (self._workspace and watched_in(self._workspace).watched))

    def _read_terms(self) -> Sequence[Term]:
        if self._workspace:
            path = self._workspace.watchlist.path
            if self._had_watchlist and not path.exists():
                raise CodewordsError(f"{path} is gone. Put it back.")
            self._had_watchlist = path.exists()
        if self._has_no_terms() and not self._documented:
            return ()
        terms, more = terms_for(self._judge, self._words, self._workspace, documented=self._documented)
        return more(self._judge.documented) if more else terms


def clear_at_a_glance(moderator: Moderator, posts: Sequence[Sent]) -> list[Ruling] | None:
    """The rulings, if no post has a term. It never waits for the model."""
    cleaned = [Cleaned(post.text, moderator._markup) for post in posts]
    if moderator._watch.matcher.find_all([one.text for one in cleaned]):
        return None
    return [ruling(post, one, (), moderator._judge.language) for post, one in zip(posts, cleaned, strict=True)]


class _Watch:
    """All that is built from the terms. It is replaced whole, so that no batch meets two watchlists."""

    def __init__(self, judge: Judge, terms: Sequence[Term]) -> None:
        self.terms, self.scan, self.judge = terms, scan_of(judge, terms), judge.on(terms=terms)
        self.matcher = self.scan.finder.matcher
        self.scan.warm_up(judge)


def _stamps_of(files: Iterable[Path]) -> _Stamps:
    return {path: _stamp(path) for path in files}


def _stamp(path: Path) -> tuple[int, ...] | None:
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns
