"""The default fit, online."""

from __future__ import annotations

import os
from collections.abc import Sequence
from typing import Any

import numpy as np

from . import _core
from ._arrays import Floats, as_count, as_counts, as_names, as_rows, as_threads, either_name
from ._errors import InputError
from ._model import Model


def _names(given: int | str | Sequence[str] | None, prefix: str) -> list[str]:
    if isinstance(given, int | np.integer):
        return [f"{prefix}{k + 1}" for k in range(given)]
    return as_names(given)


class Tracker:
    """Keeps a robust model up to date as rows arrive.

    Steps that pass the last fit's test update the model by least squares, and the window is fitted
    afresh now and then. The model stays close to `fit` on the same window, at a small part of the
    cost. A plant that has changed takes over once it fills most of the window.

    Parameters
    ----------
    states, inputs : int or sequence of str
        How many there are, or their names.
    outputs : int or sequence of str, optional
        Another name for `states`.
    window : int, optional
        The model follows the last so many rows. Without it the window grows, and all rows are kept.
    lags : int
        How many past states predict the next.
    input_lags : int, optional
        How many past inputs do; by default `lags`.
    delay : int or sequence of int, optional
        Steps of dead time, for all inputs or for each.
    offset : bool
        Whether to fit a constant.
    dt : float, optional
        The sample time, which the model keeps.
    threads : int, optional
        For the refits; by default all cores.

    Examples
    --------
    >>> plant = robsid.paper_system(2, 1)
    >>> log = robsid.simulate(plant, steps=500, share=0.1)
    >>> tracker = robsid.Tracker(2, 1, window=200)
    >>> scores = tracker.update(log.x, log.u)
    >>> bool(np.allclose(tracker.model.A, plant.A))
    True
    """

    def __init__(
        self,
        states: int | str | Sequence[str] | None = None,
        inputs: int | str | Sequence[str] = 0,
        *,
        outputs: int | str | Sequence[str] | None = None,
        window: int | None = None,
        lags: int = 1,
        input_lags: int | None = None,
        delay: int | Sequence[int] | None = None,
        offset: bool = True,
        dt: float | None = None,
        threads: int | None = None,
    ) -> None:
        core = _core.Tracker(
            _names(either_name(states, outputs), "x"),
            _names(inputs, "u"),
            None if window is None else as_count(window, "window"),
            as_count(lags, "lags"),
            None if input_lags is None else as_count(input_lags, "input_lags"),
            as_counts(delay, "delay"),
            bool(offset),
            dt,
        )
        self._adopt(core, threads)

    def _adopt(self, core: _core.Tracker, threads: int | None = None) -> None:
        core.set_threads(as_threads(threads))
        self._core = core
        self._states, self._inputs = core.states, core.inputs

    def update(self, x: Any, u: Any = None) -> Floats:
        """Take the next row, or several, and return a score for each.

        A step that scores above 1 is kept out of the model. The score is NaN where no usable step
        ends, and while there is no model.

        Parameters
        ----------
        x : array_like, DataFrame or mapping
            The states; NaN is missing. Labelled values are picked by name, the inputs too.
        u : array_like, optional
            The inputs at the same times.
        """
        states = as_rows(x, self._states, "x")
        if u is None and not self._inputs:
            return self._core.push(states, states[:, :0])
        if u is None and not hasattr(x, "keys"):
            raise InputError(f"u is missing, but the tracker has {len(self._inputs)} inputs")
        inputs = as_rows(x if u is None else u, self._inputs, "u")
        if len(inputs) != len(states):
            raise InputError(f"u has {len(inputs)} rows, but x has {len(states)}")
        return self._core.push(states, inputs)

    def skip_gap(self) -> None:
        """Say that the next row follows a gap in time, or starts another run."""
        self._core.skip_gap()

    @property
    def model(self) -> Model | None:
        """The current model; None while the window holds too few usable steps."""
        core = self._core.model
        return None if core is None else Model._wrap(core)

    @property
    def rows(self) -> int:
        """How many rows the tracker has taken."""
        return self._core.rows

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the state atomically, for `Tracker.load` or ``robsid track --state``.

        Parameters
        ----------
        path : path
            The JSON file.
        """
        self._core.save(path)

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Tracker:
        """Return a tracker that goes on exactly as the saved one would have.

        Parameters
        ----------
        path : path
            A file from `save`.
        """
        tracker = cls.__new__(cls)
        tracker._adopt(_core.Tracker.load(path))
        return tracker

    def __getstate__(self) -> str:
        return self._core.to_json()

    def __setstate__(self, state: str) -> None:
        self._adopt(_core.Tracker.from_json(state))

    def __repr__(self) -> str:
        return f"Tracker(rows={self.rows}, model={self.model})"
