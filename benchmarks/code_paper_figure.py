"""The paper's figure 2: t-SNE of the test uses, before and after CODE's layers."""

from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from numpy.typing import NDArray
from sklearn.manifold import TSNE

from benchmarks.code_paper_data import Experiment
from detection.encoders.base import Vectors
from detection.layers import CodeModel

_MARKERS = "v^<>"
_COLOURS = {"regular": "#222222", "coded": "#d62728"}


def draw_figure(experiment: Experiment, vectors: Vectors, model: CodeModel, path: Path) -> None:
    coded, first = np.array([row.coded for row in experiment.rows]), experiment.observed[0]
    every, one = np.isin(experiment.words, experiment.observed), experiment.words == first

    def with_prototypes(rows: NDArray[np.bool_]) -> Vectors:
        means = [vectors[rows & experiment.training & (coded == label)].mean(axis=0) for label in (False, True)]
        return np.vstack([vectors[rows & experiment.test], *means])

    specific = model.specific[first].transform(model.general_points(with_prototypes(one)))
    panels = [
        ("(a) All observed words, before", every, with_prototypes(every)),
        ("(b) After the general layer", every, model.general_points(with_prototypes(every))),
        (f'(c) "{first}", before', one, with_prototypes(one)),
        ("(d) After both layers", one, specific),
    ]
    figure = Figure(figsize=(11, 3.2), layout="constrained")
    for axes, (title, rows, points) in zip(figure.subplots(1, 4), panels, strict=True):
        shown = rows & experiment.test
        axes.set(title=title, xticks=[], yticks=[])
        _scatter(axes, points, coded[shown], [experiment.observed.index(word) for word in experiment.words[shown]])
    keys = [(name, "s", colour) for name, colour in _COLOURS.items()] + [("prototype", "*", "grey")]
    keys += [(word, marker, "grey") for word, marker in zip(experiment.observed, _MARKERS, strict=False)]
    handles = [Line2D([], [], label=name, marker=marker, color=colour, linestyle="") for name, marker, colour in keys]
    figure.legend(handles=handles, loc="outside lower center", ncols=len(handles), frameon=False)
    path.parent.mkdir(parents=True, exist_ok=True)
    figure.savefig(path, dpi=80)


def _scatter(axes: Axes, points: Vectors, coded: NDArray[np.bool_], words: list[int]) -> None:
    """The last two `points` are the regular and the coded prototype."""
    flat = TSNE(perplexity=min(30, len(points) // 3), random_state=0).fit_transform(points)
    for label, colour in enumerate(_COLOURS.values()):
        for word in sorted(set(words)):
            rows = (coded == label) & (np.array(words) == word)
            x, y = flat[:-2][rows].T
            axes.scatter(x, y, marker=_MARKERS[word], color=colour, s=14, alpha=0.7, linewidths=0)
        x, y = flat[label - 2]
        axes.scatter(x, y, marker="*", color=colour, s=260, edgecolors="white", zorder=3)
