"""What a fit says about its own log."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from . import _core
from ._arrays import Floats, read_only
from ._dataset import Dataset
from ._model import Model


class Event(NamedTuple):
    """A stretch of flagged steps.

    Attributes
    ----------
    start, end : int
        Its first and last row, counted within its run if the log was a list of runs.
    peak : float
        Its largest score.
    channels : list of str
        Up to five states, the most involved first.
    kind : {"disturbance", "reading", "unknown"}
        Whether the state was pushed or only its reading was off, where the log can tell.
    run : int
        Which of the runs it lies in.
    """

    start: int
    end: int
    peak: float
    channels: list[str]
    kind: str
    run: int


class StandardErrors(NamedTuple):
    """Approximate standard errors, as for least squares with white noise on the fitted steps.

    They are NaN for a state whose residuals are far from white, and for a coefficient that the log
    cannot show.

    Attributes
    ----------
    A, B, offset : ndarray
        Shaped as in the model.
    """

    A: Floats
    B: Floats
    offset: Floats


def as_events(events: Iterable[_core.Event], dataset: Dataset) -> list[Event]:
    """Return the library's events as plain values, with rows as the log was given."""
    found = []
    for event in events:
        (run, first), (_, last) = dataset._given_row(event.start), dataset._given_row(event.end)
        rows = min(first, last), max(first, last)  # a log may have its newest row first
        found.append(Event(*rows, event.peak, event.channels, event.kind, run))
    return found


def as_standard_errors(errors: Floats, model: Model) -> StandardErrors:
    """Split the errors of ``[A B offset]``."""
    a, b, rest = np.split(
        read_only(errors), np.cumsum([model.A.shape[1], model.B.shape[1]]), axis=1
    )
    return StandardErrors(a, b, rest[:, 0] if rest.size else np.zeros(len(a)))
