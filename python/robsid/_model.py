"""The identified model and its file."""

from __future__ import annotations

import os
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._adapters import as_dataset
from ._arrays import (
    Bools,
    Floats,
    as_count,
    as_counts,
    as_floats,
    as_names,
    as_table,
    as_threads,
    as_vector,
    read_only,
)
from ._extras import extra
from ._state_space import StateSpace, as_state_space
from ._validation import Validation


class Scores(NamedTuple):
    """What `Model.score` says of each row, for the step that ends there; lists for several runs.

    Attributes
    ----------
    scores : ndarray
        A multiple of the limit; NaN where no usable step ends.
    alarms : ndarray of bool
        The scores above 1.
    """

    scores: Floats | list[Floats]
    alarms: Bools | list[Bools]


class Model:
    """The system ``x[t+1] = A x[t] + B u[t] + offset + d[t]``, in the log's units.

    A model comes from `fit`, from `load` or from known matrices. It is unchangeable and holds no
    part of a log.

    Parameters
    ----------
    A : array_like
        n by n or, with k lags, ``[A1 .. Ak]``, newest first.
    B : array_like, optional
        n by m, or ``[B1 .. Bk]``.
    offset : array_like, optional
        A constant per state.
    states, inputs : sequence of str, optional
        Names; by default x1, x2, ... and u1, u2, ...
    input_lags : int, optional
        The blocks of `B`; by default what `inputs` implies, or else the lags of `A`.
    delay : int or sequence of int, optional
        Steps of dead time, for all inputs or for each.
    sample_time : float, optional
        The time between two rows.

    Examples
    --------
    >>> robsid.Model([[0.9]], [[0.5]], states=["level"], inputs=["pump"])
    Model(states=['level'], inputs=['pump'], lags=1)
    """

    def __init__(
        self,
        A: ArrayLike,
        B: ArrayLike | None = None,
        offset: ArrayLike | None = None,
        *,
        states: Sequence[str] | None = None,
        inputs: Sequence[str] | None = None,
        input_lags: int | None = None,
        delay: int | Sequence[int] | None = None,
        sample_time: float | None = None,
    ) -> None:
        self._core = _core.make_model(
            as_table(np.atleast_2d(as_floats(A, "A")), "A"),
            np.empty((0, 0)) if B is None else as_table(np.atleast_1d(as_floats(B, "B")), "B"),
            np.empty(0) if offset is None else as_vector(np.atleast_1d(offset), "offset"),
            as_names(states),
            as_names(inputs),
            None if input_lags is None else as_count(input_lags, "input_lags"),
            as_counts(delay, "delay"),
            sample_time,
        )

    @classmethod
    def _wrap(cls, core: _core.Model) -> Model:
        model = cls.__new__(cls)
        model._core = core
        return model

    @property
    def A(self) -> Floats:
        """``[A1 .. Ak]``, n by n times `lags`, newest first."""
        return read_only(self._core.A)

    @property
    def B(self) -> Floats:
        """``[B1 .. Bk]``, n by m times `input_lags`, newest first; n by 0 without inputs."""
        return read_only(self._core.B)

    @property
    def offset(self) -> Floats:
        """The constant per state; zero if none was fitted."""
        return read_only(self._core.offset)

    @property
    def states(self) -> list[str]:
        """The names of the states."""
        return self._core.states

    @property
    def inputs(self) -> list[str]:
        """The names of the inputs."""
        return self._core.inputs

    @property
    def lags(self) -> int:
        """How many past states predict the next."""
        return self._core.structure.lags

    @property
    def input_lags(self) -> int:
        """How many past inputs predict the next state."""
        return self._core.structure.input_lags

    @property
    def delay(self) -> list[int]:
        """The dead time of each input, in steps."""
        return self._core.structure.delay

    @property
    def sample_time(self) -> float | None:
        """The time between two rows, or None if the log had no time column."""
        return self._core.sample_time

    @property
    def poles(self) -> NDArray[np.complex128]:
        """The poles, the largest first. The model is stable if all lie inside the unit circle."""
        return np.array(_core.poles(self._core), dtype=np.complex128)

    @property
    def time_constants(self) -> Floats:
        """Per pole, the time to fall to 1/e: in steps without a `sample_time`, inf if never."""
        return _core.time_constants(self._core)

    @property
    def gains(self) -> Floats:
        """How far each state settles per unit of each input, n by m; NaN unless it is stable."""
        return _core.steady_state_gains(self._core)

    def state_space(self) -> StateSpace:
        """Return the companion form, whose state holds the older states and past inputs too."""
        return as_state_space(_core.state_space(self._core), self, self.sample_time)

    def to_continuous(self, sample_time: float | None = None) -> StateSpace:
        """Return the continuous-time system that gives this model, with the inputs held.

        Parameters
        ----------
        sample_time : float, optional
            By default the model's own.

        Raises
        ------
        InputError
            If there is none: a pole is zero or negative, or the model needs past inputs.

        Examples
        --------
        >>> robsid.Model([[np.exp(-0.3)]], sample_time=0.1).to_continuous().A.round(9)
        array([[-3.]])
        """
        return as_state_space(_core.to_continuous(self._core, sample_time), self, 0)

    def to_control(self) -> Any:
        """Return `state_space` as a ``control.StateSpace``; see `StateSpace.to_control`."""
        return self.state_space().to_control()

    def to_scipy(self) -> Any:
        """Return `state_space` as a ``scipy.signal.StateSpace``; see `StateSpace.to_scipy`."""
        return self.state_space().to_scipy()

    def to_pandas(self) -> Any:
        """Return ``[A B offset]`` as a DataFrame, a row per state and a column per regressor."""
        names = self._core.regressor_names()
        values = np.column_stack([self.A, self.B, self.offset])[:, : len(names)]
        return extra("pandas").DataFrame(values, index=self.states, columns=names)

    def score(
        self,
        x: Any,
        *,
        u: Any = None,
        time: Any = None,
        run: str | None = None,
        false_alarm_rate: float | None = None,
        threads: int | None = None,
    ) -> Scores:
        """Flag a new log causally: a row's score depends on no later row.

        A score is the larger of two tests, for a spike and for a small lasting fault, as a multiple
        of its limit. A column that was constant in the fitted log and moves now is an alarm.

        Parameters
        ----------
        x : array_like, DataFrame, Dataset, path, or a list of runs
            The log, as for `fit`. Named columns are matched to the model's by name.
        u : array_like or list of array_like, optional
            The inputs.
        time : str or array_like, optional
            The time column, or a stamp per row. A gap restarts the lags.
        run : str, optional
            The column that tells which run a row belongs to.
        false_alarm_rate : float, optional
            The share of healthy steps that may raise an alarm; by default as it was fitted.
        threads : int, optional
            By default all cores. The result does not depend on it.

        Returns
        -------
        Scores

        Raises
        ------
        InputError
            If the columns are not the model's, or the model did not come from a fit.

        Examples
        --------
        >>> noise = np.random.default_rng(0).standard_normal((1000, 2))
        >>> model = robsid.fit(noise[:900]).model
        >>> noise[950, 0] += 20
        >>> np.flatnonzero(model.score(noise[900:]).alarms)
        array([50])
        """
        count = as_threads(threads)
        dataset = as_dataset(x, u, threads=count, time=time, run=run, model=self._core)
        found = _core.score(self._core, dataset._core, false_alarm_rate, count)
        return Scores(
            dataset._per_run(read_only(found.scores)), dataset._per_run(read_only(found.alarms))
        )

    def predict(
        self,
        x: Any,
        *,
        u: Any = None,
        time: Any = None,
        run: str | None = None,
        horizon: int | None = None,
        threads: int | None = None,
    ) -> Floats | list[Floats]:
        """Return the states that the model predicts for each row of a log, with d = 0.

        Parameters
        ----------
        x, u, time, run : array_like
            A log, as for `fit`. Named columns are matched to the model's. A free run needs only
            the first states, so the others may be NaN.
        horizon : int, optional
            Predicts each row from the states read this many steps before. By default the model
            runs free from the log's first states.
        threads : int, optional
            By default all cores.

        Returns
        -------
        ndarray
            T by n; NaN where the rows before do not suffice.

        Examples
        --------
        >>> robsid.Model([[0.5]], [[1]]).predict([8, np.nan, np.nan], u=[0, 1]).ravel()
        array([nan,  4.,  3.])
        """
        thread_count = as_threads(threads)
        dataset = as_dataset(x, u, threads=thread_count, time=time, run=run, model=self._core)
        steps = None if horizon is None else as_count(horizon, "horizon")
        return dataset._per_run(
            _core.predict(self._core, dataset._core, steps, thread_count).signals
        )

    def validate(
        self,
        x: Any,
        *,
        u: Any = None,
        time: Any = None,
        run: str | None = None,
        horizon: int = _core.HORIZON,
        labels: Any = None,
        threads: int | None = None,
    ) -> Validation:
        """Test the one-step, k-step and free-run predictions on a log, and the alarms.

        Parameters
        ----------
        x, u, time, run : array_like
            A log, as for `fit`. Named columns are matched to the model's.
        horizon : int
            The k of the k-step prediction.
        labels : array_like or list of array_like, optional
            Per row: 0 or False where the plant was healthy, and NaN where that is unknown.
        threads : int, optional
            By default all cores.

        Raises
        ------
        InputError
            If the log's columns or sample time are not the model's.
        """
        thread_count = as_threads(threads)
        dataset = as_dataset(x, u, threads=thread_count, time=time, run=run, model=self._core)
        known = None if labels is None else dataset._from_per_run(labels, "labels", as_vector)
        steps = as_count(horizon, "horizon")
        return Validation(_core.validate(self._core, dataset._core, steps, known, thread_count))

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the model file. It appears whole or not at all.

        Parameters
        ----------
        path : str or path
            Where to write; an existing file is replaced.
        """
        self._core.save(path)

    def to_json(self) -> str:
        """Return the text of the model file."""
        return self._core.to_json()

    @classmethod
    def from_json(cls, text: str) -> Model:
        """Read the text of a model file.

        Parameters
        ----------
        text : str
            What `to_json` returned.
        """
        return cls._wrap(_core.model_from_json(text))

    def __reduce__(self) -> tuple[Callable[[str], Model], tuple[str]]:
        return Model.from_json, (self.to_json(),)

    def __repr__(self) -> str:
        return f"Model(states={self.states}, inputs={self.inputs}, lags={self.lags})"


def load(path: str | os.PathLike[str]) -> Model:
    """Read a model file.

    Parameters
    ----------
    path : str or path
        A file from `Model.save` or ``robsid fit -o``.

    Raises
    ------
    InputError
        If the file is damaged or comes from a newer robsid.
    OSError
        If it cannot be opened.
    """
    return Model._wrap(_core.load_model(path))
