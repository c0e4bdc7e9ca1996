"""The flags that say where the models run."""

import functools
from collections.abc import Callable
from typing import Any

import click

device_option = click.option(
    "--device",
    type=click.Choice(["cpu", "cuda", "mps", "auto"]),
    default="cpu",
    show_default=True,
    help="Where the model runs; auto takes a GPU if there is one.",
)


def worker_options(command: Callable[..., Any]) -> Callable[..., Any]:
    """Add `--workers` and `--scheduler` to a command, which receives `workers` and `scheduler`."""

    @click.option("--workers", type=click.IntRange(min=1), metavar="N", help="Start N Dask workers on this machine.")
    @click.option("--scheduler", metavar="ADDRESS", help="Run on this Dask cluster, as in tcp://HOST:8786.")
    @functools.wraps(command)
    def with_workers(*args: Any, **given: Any) -> Any:
        if given["workers"] is not None and given["scheduler"] is not None:
            raise click.UsageError("--workers starts a cluster and --scheduler joins one. Give only one of them.")
        return command(*args, **given)

    return with_workers
