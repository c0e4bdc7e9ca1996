"""The model folder: `model.json` and `weights.safetensors`, holding all that a score depends on."""

import hashlib
import json
import re
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
from safetensors import SafetensorError
from safetensors.numpy import load, save

from codewords.storage.files import whole_folder
from detection.encoders.base import Vectors, Weights
from detection.layers import CodeModel, Layer, Network
from detection.marks import MarkWeights
from detection.meanings import MeaningLayer
from detection.naming import Namer
from detection.shortcut import Exit
from lexicons.errors import CodewordsError

FORMAT = 4
SHIPPED = Path(__file__).parent / "default"
MULTILINGUAL = SHIPPED.with_name("multilingual")
_SETTINGS, _WEIGHTS = "model.json", "weights.safetensors"
_NETWORK_PARTS = ("hidden_weight", "hidden_bias", "output_weight", "output_bias")
_LAYER_PARTS = (*_NETWORK_PARTS, "anchors")
_MEANING_PARTS = ("centres", "weights", "passage_weights")
_ENCODER_KEYS = ("kind", "name", "sha256")


@dataclass(frozen=True)
class StoredModel:
    code: CodeModel
    encoder: Mapping[str, Any]
    """The encoder's `description`."""
    adapters: Weights = field(default_factory=dict)
    about: Mapping[str, Any] = field(default_factory=dict)
    """How it was trained, and under what licence."""
    identity: str = ""
    targets: Namer | None = None
    mark_weights: MarkWeights | None = None
    """A folder of format 1 has none, so marks leave its scores as they were."""
    meanings: MeaningLayer | None = None
    """A folder of format 1 or 2 has none, and none of what follows."""
    stances: Namer | None = None
    exits: tuple[Exit, ...] = ()

    @property
    def encoders(self) -> list[Mapping[str, Any]]:
        """The descriptions of all the pretrained models that it needs."""
        return [self.encoder, *([self.meanings.encoder] if self.meanings else [])]


def check_destination(folder: Path) -> None:
    """Saving replaces the whole folder, so refuse one that holds anything but a model."""
    if folder.exists() and (not folder.is_dir() or {path.name for path in folder.iterdir()} - {_SETTINGS, _WEIGHTS}):
        raise CodewordsError(f"{folder} holds other things than a model. Name a new or empty folder.")


def save_model(model: StoredModel, folder: Path) -> None:
    check_destination(folder)
    code = model.code
    layers = {"general": code.general} | {f"specific.{at}": layer for at, layer in enumerate(code.specific.values())}
    tensors: dict[str, Any] = {"centre": code.centre, "spread": code.spread}
    tensors |= {f"{name}.{part}": getattr(layer, part) for name, layer in layers.items() for part in _LAYER_PARTS}
    tensors |= {f"adapters.{name}": values.astype(np.float16) for name, values in model.adapters.items()}
    for at, one in enumerate(model.exits):
        tensors |= {f"exits.{at}.{part}": getattr(one.guess, part).astype(np.float16) for part in _NETWORK_PARTS}
    if meanings := model.meanings:
        tensors |= {f"meanings.{part}": getattr(meanings, part) for part in _MEANING_PARTS}
        if meanings.pointing is not None:
            tensors["meanings.pointing"] = meanings.pointing.astype(np.float16)
    namers = {"targets": model.targets, "stances": model.stances, "kinds": meanings.kinds if meanings else None}
    for name, namer in namers.items():
        tensors |= {f"{name}.weight": namer.weight, f"{name}.bias": namer.bias} if namer else {}
    weights = save({name: np.ascontiguousarray(values) for name, values in tensors.items()})
    settings = {
        "format": FORMAT,
        "encoder": dict(model.encoder),
        "calibration": code.general.calibration,
        "specific": [{"word": word, "calibration": layer.calibration} for word, layer in code.specific.items()],
        **{name: list(namer.names) if namer else [] for name, namer in namers.items()},
        "sure": {name: namer.sure for name, namer in namers.items() if namer},
        "meanings": {"encoder": dict(meanings.encoder), "doubt": meanings.doubt} if meanings else None,
        "exits": [{"depth": one.depth, "bar": one.bar, "told_bar": one.told_bar} for one in model.exits],
        "marks": asdict(model.mark_weights) if model.mark_weights else None,
        "weights_sha256": hashlib.sha256(weights).hexdigest(),
        "about": dict(model.about),
    }
    with whole_folder(folder) as scratch:
        (scratch / _WEIGHTS).write_bytes(weights)
        (scratch / _SETTINGS).write_text(json.dumps(settings, indent=2, ensure_ascii=False) + "\n", encoding="utf-8")


def model_folder(given: Path) -> Path:
    """`default` and `multilingual` name the shipped models, unless a model of that name lies here."""
    shipped = {Path(one.name): one for one in (SHIPPED, MULTILINGUAL)}
    return given if (given / _SETTINGS).exists() else shipped.get(given, given)


def read_model(folder: Path | None = None) -> StoredModel:
    """The model in `folder`, or the shipped one."""
    folder = model_folder(folder or SHIPPED)
    if not (folder / _SETTINGS).is_file():
        raise CodewordsError(f"{folder} is not a model folder: it has no {_SETTINGS}. `codewords train` makes one.")
    try:
        return _parse(folder)
    except (OSError, ValueError, KeyError, TypeError, SafetensorError) as error:
        cause = f"{error} is missing" if isinstance(error, KeyError) else error
        raise CodewordsError(
            f"The model in {folder} is damaged: {cause}. Restore a copy, or train it again."
        ) from error


def _parse(folder: Path) -> StoredModel:
    written = (folder / _SETTINGS).read_bytes()
    settings = json.loads(written)
    if settings["format"] > FORMAT:
        raise CodewordsError(
            f"The model in {folder} has format {settings['format']}, and this version reads up to {FORMAT}. "
            "Upgrade codewords-toolkit."
        )
    weights = (folder / _WEIGHTS).read_bytes()
    if hashlib.sha256(weights).hexdigest() != settings["weights_sha256"]:
        raise ValueError(f"{_WEIGHTS} does not match its checksum")
    tensors: dict[str, Vectors] = {name: values.astype(np.float32) for name, values in load(weights).items()}

    def layer(name: str, calibration: float) -> Layer:
        if not 0 < calibration < float("inf"):
            raise ValueError(f"the calibration {calibration} is not a positive number")
        return Layer(**{part: tensors[f"{name}.{part}"] for part in _LAYER_PARTS}, calibration=calibration)

    specific = {one["word"]: layer(f"specific.{at}", one["calibration"]) for at, one in enumerate(settings["specific"])}
    marks, width = settings.get("marks"), len(tensors["centre"])
    if marks and not all(0 <= weight < float("inf") for weight in dict(marks).values()):
        raise ValueError(f"the weights of marks, {marks}, are not numbers from 0 up")
    return StoredModel(
        code=CodeModel(tensors["centre"], tensors["spread"], layer("general", settings["calibration"]), specific),
        encoder=_description(settings["encoder"]),
        adapters={name.removeprefix("adapters."): one for name, one in tensors.items() if name.startswith("adapters.")},
        about=settings["about"],
        identity=hashlib.sha256(written).hexdigest()[:16],
        targets=_namer("targets", width, settings, tensors) if settings.get("targets") else None,
        mark_weights=MarkWeights(**marks) if marks else None,
        meanings=_meanings(settings, tensors) if settings.get("meanings") else None,
        stances=_namer("stances", width, settings, tensors) if settings.get("stances") else None,
        exits=_exits(settings, tensors),
    )


def _description(encoder: dict[str, Any]) -> dict[str, Any]:
    revision = dict(encoder).get("revision")
    if revision is not None and not re.fullmatch("[0-9a-f]{40}", revision):
        raise ValueError(f"the encoder's revision, {revision}, is not a whole commit hash")
    return encoder | {key: str(encoder[key]) for key in _ENCODER_KEYS}


def _namer(name: str, width: int, settings: dict[str, Any], tensors: Weights) -> Namer:
    names = tuple(map(str, settings[name]))
    if tensors[f"{name}.weight"].shape != (len(names), width):
        raise ValueError(f"its {name} do not match its weights")
    sure = float(dict(settings.get("sure", {})).get(name, Namer.sure))
    return Namer(names, tensors[f"{name}.weight"], tensors[f"{name}.bias"], sure)


def _meanings(settings: dict[str, Any], tensors: Weights) -> MeaningLayer:
    return MeaningLayer(
        encoder=_description(settings["meanings"]["encoder"]),
        doubt=float(settings["meanings"]["doubt"]),
        kinds=_namer("kinds", tensors["meanings.centres"].shape[1], settings, tensors),
        pointing=tensors.get("meanings.pointing"),
        **{part: tensors[f"meanings.{part}"] for part in _MEANING_PARTS},
    )


def _exits(settings: dict[str, Any], tensors: Weights) -> tuple[Exit, ...]:
    exits = tuple(
        Exit(
            int(one["depth"]),
            Network(*(tensors[f"exits.{at}.{part}"] for part in _NETWORK_PARTS)),
            float(one["bar"]),
            float(one.get("told_bar", one["bar"])),
        )
        for at, one in enumerate(settings.get("exits", ()))
    )
    if any(earlier >= later for earlier, later in pairwise([0, *(one.depth for one in exits)])):
        raise ValueError("the depths of its exits do not rise")
    return exits
