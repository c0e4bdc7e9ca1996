"""Weights by maximum likelihood."""

from collections.abc import Collection, Mapping, Sequence

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, logsumexp

from discovery.index.arrays import Doubles
from discovery.ranking.weights import BASE, DISGUISE, Weights, overall, weighted
from scripts.discovery_weights.examples import Named, Ranked

# On weights of signals that are scaled to a spread of 1.
_SHRINKAGE, _NAME_SHRINKAGE = 2.0, 0.5
# One seed cannot show what this is worth. At 1, a target's odds go by the root of its share of the seeds.
FIXED = {"share_of_seeds": 1.0}
_DIGITS = 3


def fit_questions(
    examples: Sequence[Ranked], start: Weights, free: Sequence[str], without: Collection[str] = ()
) -> dict[str, Mapping[str, float]]:
    """The examples must pose the same questions. All but the `free` ones keep their weights."""
    wanted, weight = (np.concatenate([getattr(one, name) for one in examples]) for name in ("wanted", "weight"))
    answers = [_answers(one, start) for one in examples]
    chances = {question: np.concatenate([one[question] for one in answers]) for question in answers[0]}
    names = {
        question: [name for name in examples[0].questions[question] if name not in (*without, *FIXED)]
        for question in free
    }
    inputs, means, spreads, first = {}, {}, {}, []
    for question, own in names.items():
        values = np.vstack([np.column_stack([one.questions[question][name] for name in own]) for one in examples])
        means[question], spreads[question] = values.mean(axis=0), values.std(axis=0) + 1e-3
        inputs[question] = np.column_stack([(values - means[question]) / spreads[question], np.ones(len(values))])
        given = np.array([start[question].get(name, 0.0) for name in own])
        first.append(np.append(given * spreads[question], start[question][BASE] + given @ means[question]))
    ends = np.cumsum(list(map(len, first)))[:-1]

    def loss(flat: Doubles) -> tuple[float, Doubles]:
        weights = dict(zip(free, np.split(flat, ends), strict=True))
        chances.update({question: expit(inputs[question] @ own) for question, own in weights.items()})
        chance = overall(chances).clip(1e-12, 1 - 1e-9)
        pull = weight * np.where(wanted, -1 / chance, 1 / (1 - chance))
        cost, slopes = -weight @ np.log(np.where(wanted, chance, 1 - chance)), []
        for question, own in weights.items():
            shrunk, answer = np.append(own[:-1], 0), chances[question]
            change = (
                (1 - chance) * answer if question == DISGUISE else (chance - chances.get(DISGUISE, 0)) * (1 - answer)
            )
            slopes.append((pull * change) @ inputs[question] + 2 * _SHRINKAGE * shrunk)
            cost += _SHRINKAGE * shrunk @ shrunk
        return cost, np.concatenate(slopes)

    found = minimize(loss, np.concatenate(first), jac=True, method="L-BFGS-B", options={"ftol": 1e-7}).x
    fitted = dict(start)
    for question, scaled in zip(free, np.split(found, ends), strict=True):
        plain = scaled[:-1] / spreads[question]
        fixed = {name: one for name, one in FIXED.items() if name in examples[0].questions[question]}
        fitted[question] = _rounded([BASE, *names[question]], [scaled[-1] - plain @ means[question], *plain]) | fixed
    return fitted


def fit_naming(examples: Sequence[Named]) -> dict[str, float]:
    names = list(examples[0].signals)
    tables = [np.column_stack([one.signals[name] for name in names]) for one in examples]
    spread = np.vstack(tables).std(axis=0) + 1e-3

    def loss(scaled: Doubles) -> tuple[float, Doubles]:
        """Any right name will do."""
        cost, slope = _NAME_SHRINKAGE * scaled @ scaled, 2 * _NAME_SHRINKAGE * scaled
        for table, one in zip(tables, examples, strict=True):
            for sign, rows in ((1, table), (-1, table[one.right])):
                scores = rows @ (scaled / spread)
                cost += sign * (total := logsumexp(scores))
                slope += sign * np.exp(scores - total) @ rows / spread
        return float(cost), slope

    return _rounded(names, minimize(loss, np.zeros(len(names)), jac=True, method="L-BFGS-B").x / spread)


def figures(example: Ranked, weights: Weights) -> Mapping[str, float]:
    chance = overall(_answers(example, weights)).clip(1e-12, 1 - 1e-9)
    top = np.argsort(-chance, kind="stable")[:20]
    return {
        "hits": float(example.wanted[top].sum()),
        "disguised": float(example.disguised[top].sum()),
        "loss": float(-example.weight @ np.log(np.where(example.wanted, chance, 1 - chance))),
    }


def _answers(example: Ranked, weights: Weights) -> dict[str, Doubles]:
    return {question: expit(weighted(signals, weights[question])) for question, signals in example.questions.items()}


def _rounded(names: Sequence[str], values: Sequence[float] | Doubles) -> dict[str, float]:
    return {name: round(float(value), _DIGITS) for name, value in zip(names, values, strict=True)}
