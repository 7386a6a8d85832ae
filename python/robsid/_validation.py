"""How well a model does on a log."""

from __future__ import annotations

import json
import math
from typing import Any, NamedTuple

from . import _core
from ._arrays import Floats, read_only
from ._extras import extra


class PredictionFit(NamedTuple):
    """How well one kind of prediction follows each state.

    Attributes
    ----------
    horizon : int or None
        The steps from the last reading that it uses; None for a free run.
    unflagged : bool
        Whether the predictions cross no flagged step. A free run then starts again after each.
    rows : int
        How many were predicted.
    fit : ndarray
        ``100 (1 - |y - yhat| / |y - mean y|)`` per state; NaN for one that does not move.
    hold : ndarray
        The same figure for holding that last reading.
    rmse : ndarray
        The root mean square error, in the states' units.
    """

    horizon: int | None
    unflagged: bool
    rows: int
    fit: Floats
    hold: Floats
    rmse: Floats


class Detection(NamedTuple):
    """The model's alarms against the labels. A ratio of nothing is NaN.

    Attributes
    ----------
    hits, false_alarms, misses, quiet : int
        The rows with an alarm that are faulty, and healthy; then those without one.
    precision, recall, f1, false_alarm_rate : float
        By rows.
    faults, faults_found : int
        The stretches of faulty rows, and those with an alarm.
    mean_delay : float
        The steps from their start to that alarm.
    """

    hits: int
    false_alarms: int
    misses: int
    quiet: int
    precision: float
    recall: float
    f1: float
    false_alarm_rate: float
    faults: int
    faults_found: int
    mean_delay: float


class Validation:
    """The result of `Model.validate`. Print it to read its tables."""

    def __init__(self, core: _core.Validation) -> None:
        self._core = core

    @property
    def fits(self) -> list[PredictionFit]:
        """One step, k steps and a free run; then, if the model can flag, over unflagged steps."""
        return [
            PredictionFit(f.horizon, f.unflagged, f.rows, *map(read_only, (f.fit, f.hold, f.rmse)))
            for f in self._core.fits
        ]

    @property
    def flagged(self) -> int | None:
        """How many rows raise an alarm; None if the model did not come from a fit."""
        return self._core.flagged

    @property
    def detection(self) -> Detection | None:
        """The alarms against the labels, if those were given."""
        figures = json.loads(self._core.to_json())["detection"]
        if figures is None:
            return None
        return Detection._make(
            math.nan if figures[name] is None else figures[name] for name in Detection._fields
        )

    def to_pandas(self) -> Any:
        """Return a DataFrame with a row per state, and columns by steps, horizon and figure."""
        columns = {
            ("unflagged" if part.unflagged else "all", part.name(), figure): getattr(part, figure)
            for part in self._core.fits
            for figure in ("fit", "hold", "rmse")
        }
        frame = extra("pandas").DataFrame(columns, index=self._core.states)
        return frame.rename_axis(columns=["steps", "horizon", "figure"])

    def __repr__(self) -> str:
        return self._core.summary().rstrip()
