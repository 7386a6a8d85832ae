"""A row of the table: one job on one log."""

import subprocess
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import timing

# The rows are many, so each timing is short.
best_time = partial(timing.best_time, budget=0.25, limit=1)
command_time = partial(timing.command_time, budget=0.25, limit=1)


class Times(NamedTuple):
    """Seconds, or None for an interface that lacks the job."""

    peer: tuple[str, float]
    python: float | None = None
    command: float | None = None
    library: float | None = None


class Row(NamedTuple):
    job: str
    log: tuple  # the arguments of Log
    measure: Callable[..., Times]  # takes the Log
    lags: int | None = 1  # for the floor; None if the job reads no log


def library_time(*words):
    """The best time of a job of timer.cpp."""
    return float(subprocess.check_output(["robsid_timer", *map(str, words)]))
