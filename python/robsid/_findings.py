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


class Shift(NamedTuple):
    """A stretch in which a state stays at another level, and the inputs do not explain it.

    Attributes
    ----------
    start, end : int
        Roughly its first and last row, counted within its run if the log was a list of runs.
    channel : str
        The state.
    usual, level : float
        The state's mean over the rest of the run, and over the stretch.
    strength : float
        The change in units of its standard error.
    run : int
        Which of the runs it lies in.
    """

    start: int
    end: int
    channel: str
    usual: float
    level: float
    strength: float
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


def _given_rows(stretch: _core.Event | _core.Shift, dataset: Dataset) -> tuple[int, int, int]:
    """Return the first row, the last row and the run, as the log was given."""
    (run, first), (_, last) = dataset._given_row(stretch.start), dataset._given_row(stretch.end)
    return min(first, last), max(first, last), run  # a log may have its newest row first


def as_events(events: Iterable[_core.Event], dataset: Dataset) -> list[Event]:
    """Return the library's events as plain values, with rows as the log was given."""
    found = []
    for event in events:
        start, end, run = _given_rows(event, dataset)
        found.append(Event(start, end, event.peak, event.channels, event.kind, run))
    return found


def as_shifts(shifts: Iterable[_core.Shift], dataset: Dataset) -> list[Shift]:
    """Return the library's shifts as plain values, with rows as the log was given."""
    found = []
    for one in shifts:
        start, end, run = _given_rows(one, dataset)
        found.append(Shift(start, end, one.channel, one.usual, one.level, one.strength, run))
    return found


def as_standard_errors(errors: Floats, model: Model) -> StandardErrors:
    """Split the errors of ``[A B D offset]``, where the last two may be absent."""
    a, b, rest = np.split(
        read_only(errors), np.cumsum([model.A.shape[1], model.B.shape[1]]), axis=1
    )
    return StandardErrors(a, b, rest[:, -1] if model._core.structure.offset else np.zeros(len(a)))
