"""From a model folder to a detector that is ready to judge."""

from functools import lru_cache
from pathlib import Path
from typing import Literal

from codewords.models.folder import SHIPPED, StoredModel, read_model
from codewords.models.hub import load_checkpoint
from detection.detector import Detector
from detection.encoders.base import Encoder
from detection.encoders.checkpoint import WINDOW
from lexicons.errors import CodewordsError
from lexicons.progress import LOGGED, Progress

Precision = Literal["int8", "fp32"]


def load_detector(
    model: Path | None = None,
    *,
    device: str = "cpu",
    precision: Precision = "int8",
    threads: int | None = None,
    progress: Progress = LOGGED,
) -> Detector:
    """The detector of a model folder, or the shipped one. A process loads each only once."""
    stored = read_model(model)
    device = choose_device(device)
    precision = precision if device == "cpu" else "fp32"
    identity = f"{stored.identity}-{precision}"
    loaded = _loaded(identity, device, threads)
    if not loaded:
        encoder = load_encoder(stored, device=device, precision=precision, threads=threads, progress=progress)
        if encoder.description["sha256"] != stored.encoder["sha256"]:
            raise CodewordsError(
                f"The model in {model or SHIPPED} was trained on other weights of {stored.encoder['name']} than the "
                "ones here, so its scores would be wrong. Restore those weights, or train the model again."
            )
        loaded.append(Detector(encoder, stored.code, identity))
    return loaded[0]


def load_encoder(
    stored: StoredModel, *, device: str, precision: Precision, threads: int | None = None, progress: Progress = LOGGED
) -> Encoder:
    kind, window = stored.encoder["kind"], stored.encoder.get("window", WINDOW)
    if kind != "transformer":
        raise CodewordsError(f"This version does not know the model's encoder, {kind}. Upgrade codewords-toolkit.")
    checkpoint = load_checkpoint(stored.encoder["name"], progress)
    if precision == "int8":
        from detection.encoders.quantised import QuantisedTransformer

        return QuantisedTransformer(checkpoint, stored.adapters, window=window, threads=threads)
    from detection.encoders.adapted import AdaptedTransformer

    return AdaptedTransformer(checkpoint, stored.adapters, window=window, device=device)


def choose_device(device: str) -> str:
    """Settle `auto`, and refuse a device that is not there."""
    if device == "cpu":
        return device
    import torch

    present = ["cuda"] * torch.cuda.is_available() + ["mps"] * torch.backends.mps.is_available() + ["cpu"]
    if device == "auto":
        return present[0]
    if device.partition(":")[0] not in present:
        raise CodewordsError(f"torch finds no {device} device here. Choose --device {' or '.join(present)}.")
    return device


@lru_cache(maxsize=3)
def _loaded(identity: str, device: str, threads: int | None) -> list[Detector]:
    """A slot for each of the last few detectors, which are hundreds of megabytes each."""
    return []
