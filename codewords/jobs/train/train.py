"""Train a CODE model on labelled uses, a watchlist's marked examples, or seeds in unlabelled posts."""

import os
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from functools import partial
from itertools import compress
from pathlib import Path
from typing import Any

import numpy as np

from codewords.corpus.corpus import Corpus, as_corpus, named_language
from codewords.corpus.languages import choose_language
from codewords.jobs.judge import Judge, JudgingOptions
from codewords.jobs.model_choice import warn_of_model
from codewords.jobs.train.adapting import adapt_reader, announce_time, open_reader
from codewords.jobs.train.evaluate import scores_of
from codewords.jobs.train.examples import (
    distinct_examples,
    open_watchlist,
    read_examples,
    separate_watchlists,
)
from codewords.jobs.train.plan import Plan, TrainingOptions, WordOutcome, check_output_folder, plan_training
from codewords.jobs.train.trial import Comparison, Trial, plan_trial
from codewords.models.embeddings import embed
from codewords.models.folder import StoredModel, read_model, save_model
from codewords.models.hub import DEFAULT_ENCODER, installed_folder
from codewords.models.libraries import require
from codewords.models.loading import choose_device, is_elmo
from codewords.reading import ReadOptions, Source
from codewords.reading.options import DEFAULTS
from detection.layers import layer_key
from detection.meanings import MeaningLayer
from detection.metrics import Figures, Floats, Scored, measure
from detection.model import THRESHOLD
from detection.splits import post_numbers, validation_mask
from lexicons.errors import CodewordsError, parameter
from lexicons.languages import Language
from lexicons.progress import Progress, note, reporting_to, warn
from lexicons.types import LabelledUse

# Adapters on a few thousand rows gain little after this many. They stop sooner if validation does not improve.
EPOCHS = 3
# Weights that derive from another model's stay under its terms.
_INHERITED = ("licence", "credits")


@dataclass(frozen=True, kw_only=True)
class Training:
    """What `train` did."""

    folder: Path
    words: tuple[WordOutcome, ...]
    general_retrained: bool
    adapted: bool
    training_rows: int
    validation: Figures
    """On the rows that stopped the training and calibrated it, so somewhat flattering."""
    comparison: Comparison | None = None
    """With the starting model. None if the rows are too few to hold some out."""


def train(
    source: Source | None,
    output: str | Path,
    *,
    seeds: str | Sequence[str] = (),
    watchlist: str | os.PathLike[str] | None = None,
    model: str | Path | None = None,
    from_scratch: bool = False,
    encoder: str | Path | None = None,
    general: bool | None = None,
    adapt: bool | None = None,
    epochs: int = EPOCHS,
    squared_weight: float = 1.0,
    specific_weight: float = 1.0,
    device: str = "auto",
    reading: ReadOptions = DEFAULTS,
    progress: Progress | None = None,
) -> Training:
    """Write a model to the folder `output`. `source` holds labelled uses or, with `seeds`, unlabelled posts.

    Training starts from `model` (by default the shipped one for the language), or from nothing with `from_scratch`
    or an `encoder`.
    `general` retrains the general layer and `adapt` tunes the encoder; by default each happens when the rows suffice.
    `squared_weight` and `specific_weight` are the paper's λ and λ′.
    """
    options = TrainingOptions(
        seeds=[seeds] if isinstance(seeds, str) else list(seeds),
        model=Path(model) if model else None,
        fresh=from_scratch or encoder is not None,
        encoder=str(encoder or DEFAULT_ENCODER),
        general=general,
        adapt=adapt,
        epochs=epochs,
        squared_weight=squared_weight,
        specific_weight=specific_weight,
        device=device,
    )
    with reporting_to(progress):
        return _train(source, Path(watchlist) if watchlist else None, Path(output), options, reading)


def _train(
    source: Source | None, watchlist: Path | None, output: Path, options: TrainingOptions, reading: ReadOptions
) -> Training:
    require("torch", "Training")
    check_output_folder(output)
    seeds = options.seeds
    _check_encoder(options.encoder if options.fresh else read_model(options.model).encoder["name"], options)

    source, paths = separate_watchlists(source)
    watchlists = [open_watchlist(path) for path in [*paths, *([watchlist] if watchlist else [])]]
    labelled = distinct_examples(read_examples(None if seeds else source, watchlists, reading))
    source = as_corpus(source, reading) if seeds and source is not None else source
    texts = [post.text for post in source] if isinstance(source, Corpus) and seeds else [r.use.text for r in labelled]
    language = choose_language(named_language(source, reading), texts, seeds)
    options = _in_language(options, language)
    start = None if options.fresh else read_model(options.model)
    name = start.encoder["name"] if start else options.encoder
    guessed = _guess_labels(source, options, labelled) if seeds else []
    if not (rows := [*labelled, *guessed]):
        raise CodewordsError("There are no examples to train on. Give a labelled file, or mark some in `review`.")
    held_out = validation_mask(rows)
    watched = [term.name for one in watchlists for term in one.watched if not term.always_coded]
    plan = plan_training(
        labelled,
        guessed,
        watched=watched,
        start=start.code if start else None,
        encoder=name,
        general=options.general,
        adapt=options.adapt,
    )
    if start and plan.general and (lost := sorted(start.code.specific.keys() - set(plan.layer_words))):
        warn(f"The general layer changes, so these words lose their specific layers: {', '.join(lost)}.")
    training, validation = (list(compress(rows, side)) for side in (~held_out, held_out))
    device = choose_device(options.device)
    note(f"Training on {len(training):,} uses and validating on {len(validation):,}, on the {device}.")

    from detection.training import Embedded, Settings, fit_code

    trial = plan_trial(rows, general=plan.general)
    reader, adapters = open_reader(start, name, device, "fp32" if plan.adapt else "int8")
    announce_time(reader, rows, options.epochs if plan.adapt else 0)
    if plan.adapt:
        # Adapters take too long to tune twice, so they never see the trial's rows.
        sides = (trial.training, trial.validation) if trial else (~held_out, held_out)
        taught, checked = (list(compress(rows, side)) for side in sides)
        reader, adapters = adapt_reader(reader, taught, checked, options.epochs, device)
    embedded = Embedded.of(rows, embed([row.use for row in rows], reader, adapters))
    settings = Settings(
        squared_weight=options.squared_weight, specific_weight=options.specific_weight, keep_general=not plan.general
    )
    # New adapters give new vectors, which the old layers and the names of targets cannot read.
    kept = None if plan.adapt else start
    fit = partial(fit_code, settings=settings, start=kept.code if kept else None, words=plan.layer_words, device=device)
    comparison = None
    if trial:
        tried, tested = fit(embedded[trial.training], embedded[trial.validation]), embedded[trial.test]
        comparison = _compare(trial, rows, tried.scores(tested.vectors, tested.words), options, device)
    code = fit(embedded[~held_out], embedded[held_out])
    learnt = {layer_key(row.use.term) for row in rows} if plan.general else set(plan.layer_words)
    record = {"rows": len(rows), "seeds": seeds, "adapted": plan.adapt, **asdict(settings)}
    stored = StoredModel(
        code,
        reader.description,
        adapters,
        _about(start, learnt, record),
        targets=kept.targets if kept else None,
        mark_weights=(start.mark_weights if start else None) or read_model().mark_weights,
        meanings=_meanings(start, plan, language),
        stances=kept.stances if kept else None,
        exits=start.exits if start and not plan.general else (),
    )
    save_model(stored, output)

    check = embedded[held_out]
    scored = Scored(code.scores(check.vectors, check.words), check.coded, post_numbers(validation))
    return Training(
        folder=output,
        words=plan.outcomes(code.specific),
        general_retrained=plan.general,
        adapted=plan.adapt,
        training_rows=len(training),
        validation=measure(scored, THRESHOLD),
        comparison=comparison,
    )


def _meanings(start: StoredModel | None, plan: Plan, language: Language) -> MeaningLayer | None:
    if start and not plan.general:
        return start.meanings
    layer = (start and start.meanings) or Judge().for_language(language).stored.meanings
    return layer and layer.for_new_layer()


def _in_language(options: TrainingOptions, language: Language) -> TrainingOptions:
    """What the user has left to the default must be able to read the language."""
    if language.is_english:
        return options
    judge = Judge(JudgingOptions(model=options.model)).for_language(language)
    if options.fresh:
        encoder = judge.stored.encoder["name"] if options.encoder == DEFAULT_ENCODER else options.encoder
        note(f"Language: {language.name}. The encoder is {encoder}.")
        return replace(options, encoder=encoder)
    note(f"Language: {language.name}. Training starts from the model {judge.options.model_name or 'default'}.")
    warn_of_model(judge, language)
    return replace(options, model=judge.options.model)


def _check_encoder(name: str, options: TrainingOptions) -> None:
    if is_elmo(name):
        if options.adapt:
            raise CodewordsError(
                f"Only a transformer takes adapters. Leave out {parameter('adapt', True)}, or choose another encoder."
            )
    elif options.fresh:
        installed_folder(name)
    if options.device != "auto":
        choose_device(options.device)


def _guess_labels(source: Source | None, options: TrainingOptions, known: Sequence[LabelledUse]) -> list[LabelledUse]:
    if source is None:
        raise CodewordsError("Seeds are learnt from posts, and none were given. Name a file of posts.")
    from codewords.jobs.discover.context_method import weak_labels

    marked = {row.use.text for row in known}
    return [row for row in weak_labels(as_corpus(source), options.seeds, options.model) if row.use.text not in marked]


def _compare(
    trial: Trial, rows: Sequence[LabelledUse], scores: Floats, options: TrainingOptions, device: str
) -> Comparison:
    """`scores` are a new model's, for the trial's test rows."""
    tested = list(compress(rows, trial.test))
    coded, posts = np.array([row.coded for row in tested]), post_numbers(tested)
    before = scores_of(tested, Judge(JudgingOptions(model=options.model, device=device)))
    return trial.compare(Scored(before, coded, posts), Scored(scores, coded, posts))


def _about(start: StoredModel | None, words: set[str], record: dict[str, Any]) -> dict[str, Any]:
    earlier = start.about if start else {}
    return {key: earlier[key] for key in _INHERITED if key in earlier} | {
        "training": record | {"started_from": start.identity if start else None},
        "words": sorted(words.union(earlier.get("words", ()))),
    }
