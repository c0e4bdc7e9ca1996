"""Training the adapters in stages. Each finished stage is kept in a work folder, so a stopped run goes on."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import torch
from safetensors.numpy import load_file, save_file

from codewords.models.hub import load_checkpoint
from detection.encoders.adapted import AdaptedTransformer
from detection.tuning import Tuner


@dataclass(frozen=True)
class Design:
    encoder: str
    sentences: str
    """The encoder of meanings."""
    depth: int
    frozen_layers: int
    """Those below the adapters, which training computes once."""
    window: int = 48


# A probe of a frozen encoder does best on the ninth layer. Adapting the first four would cost a third more time.
ENGLISH = Design("FacebookAI/roberta-base", "sentence-transformers/all-MiniLM-L6-v2", depth=9, frozen_layers=4)
MULTILINGUAL = Design(
    "FacebookAI/xlm-roberta-base",
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
    depth=9,
    frozen_layers=4,
)
# Longer than nearly every cropped lesson, so that the uses of one text share a pass.
TRAINING_WINDOW = 64
TARGETS = {
    "jews": "Jews",
    "black": "Black people",
    "southasian": "South Asians",
    "eastasian": "East Asians",
    "muslim": "Muslims or Arabs",
    "latino": "Latinos",
    "white": "white people",
    "immigrants": "immigrants",
    "lgbt": "gay people",
    "trans": "trans people",
    "women": "women",
    "men": "men",
    "nationality": "a nationality",
    "political": "a political camp",
    "authorities": "police or spies",
    "person": "one person",
    "idea": "an extremist idea",
    "people": "",
    "cannabis": "cannabis",
    "stimulant": "stimulants",
    "opioid": "opioids",
    "psychedelic": "psychedelics",
    "mdma": "MDMA",
    "sedative": "sedatives",
    "drug": "drugs",
}
TASKS = 2
# The last stage asks more questions. Is a sense slang or a figure of speech? Of a word that is known to have a coded
# sense, is this a use of it? Is a term only talked about?
VEILED_TASK, CONTRAST_TASK, MENTIONED_TASK = 1, 2, 3
_HEADS = "heads"


def new_tuner(design: Design, device: str) -> Tuner:
    checkpoint = replace(load_checkpoint(design.encoder), depth=design.depth)
    adapted = design.depth - design.frozen_layers
    encoder = AdaptedTransformer(checkpoint, adapted_layers=adapted, window=TRAINING_WINDOW, device=device)
    return Tuner(encoder, tasks=TASKS, targets=len(TARGETS))


def run_stage(tuner: Tuner, kept: Path, teach: Callable[[], None]) -> None:
    if not kept.exists():
        teach()
        save_file(tuner.encoder.adapters() | {_HEADS: tuner.heads.detach().cpu().numpy()}, kept)
    load_mean(tuner, [kept])


def load_mean(tuner: Tuner, kept: Sequence[Path]) -> None:
    stages = [load_file(path) for path in kept]
    weights = {name: np.mean([stage[name] for stage in stages], axis=0) for name in stages[0]}
    tuner.heads.data = torch.tensor(weights.pop(_HEADS), device=tuner.encoder.device)
    tuner.encoder.load_adapters(weights)
