"""The identified model and its file."""

from __future__ import annotations

import os
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._adapters import as_dataset, as_start, refuse_given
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
    either_name,
    read_only,
)
from ._errors import InputError
from ._extras import extra
from ._state_space import PathResponse, StateSpace, as_path_response, as_state_space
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


def _as_matrix(values: ArrayLike | None, name: str, *, flat_is_row: bool = False) -> Floats:
    if values is None:
        return np.empty((0, 0))
    floats = as_floats(values, name)
    return as_table(np.atleast_2d(floats) if flat_is_row else np.atleast_1d(floats), name)


def _as_constants(values: ArrayLike | None, name: str) -> Floats:
    return np.empty(0) if values is None else np.array(as_vector(np.atleast_1d(values), name))


class Model:
    """A linear system with n outputs x and m inputs u, in the log's units.

    With ``v[t]`` for the inputs as they were `delay` rows before t, its `kind` is either "lags"::

        x[t+1] = A x[t] + B v[t] + D v[t+1] + offset + d[t]

    or "state-space", with hidden states s and an innovation e::

        s[t+1] = A s[t] + B v[t] + offset + K e[t]
        x[t]   = C s[t] + D v[t] + output_offset + e[t]

    A model comes from `fit`, from `load` or from known matrices. It is unchangeable and holds no
    part of a log.

    Parameters
    ----------
    A : array_like
        Square or, with k lags, ``[A1 .. Ak]``, newest first.
    B : array_like, optional
        A column per input, or ``[B1 .. Bk]``.
    offset : array_like, optional
        A constant per row of `A`.
    C : array_like, optional
        Outputs by states. It makes a state-space model.
    D : array_like, optional
        The direct term, n by m.
    output_offset, K, noise_covariance : array_like, optional
        With `C` only. By default zero, zero and the identity.
    outputs, inputs : sequence of str, optional
        Names; by default x1, x2, ... and u1, u2, ...
    states : sequence of str, optional
        Another name for `outputs`.
    input_lags : int, optional
        The blocks of `B`; by default what `inputs` or `D` implies, or else the lags of `A`.
    delay : int or sequence of int, optional
        Steps of dead time, for all inputs or for each.
    sample_time : float, optional
        The time between two rows.

    Examples
    --------
    >>> robsid.Model([[0.9]], [[0.5]], states=["level"], inputs=["pump"])
    Model(states=['level'], inputs=['pump'], lags=1)
    >>> robsid.Model([[0.9, 0.1], [0, 0.5]], [0, 1], C=[1, 0], outputs="T", inputs="Q", delay=4)
    Model(outputs=['T'], inputs=['Q'], order=2, delay=[4])
    """

    def __init__(
        self,
        A: ArrayLike,
        B: ArrayLike | None = None,
        offset: ArrayLike | None = None,
        *,
        C: ArrayLike | None = None,
        D: ArrayLike | None = None,
        output_offset: ArrayLike | None = None,
        K: ArrayLike | None = None,
        noise_covariance: ArrayLike | None = None,
        outputs: Sequence[str] | None = None,
        states: Sequence[str] | None = None,
        inputs: Sequence[str] | None = None,
        input_lags: int | None = None,
        delay: int | Sequence[int] | None = None,
        sample_time: float | None = None,
    ) -> None:
        self._core = _core.make_model(
            _as_matrix(A, "A", flat_is_row=True),
            _as_matrix(B, "B"),
            _as_constants(offset, "offset"),
            as_names(either_name(states, outputs)),
            as_names(inputs),
            None if input_lags is None else as_count(input_lags, "input_lags"),
            as_counts(delay, "delay"),
            sample_time,
            _as_matrix(C, "C", flat_is_row=True),
            _as_matrix(D, "D"),
            _as_constants(output_offset, "output_offset"),
            _as_matrix(K, "K"),
            _as_matrix(noise_covariance, "noise_covariance"),
        )

    @classmethod
    def _wrap(cls, core: _core.Model) -> Model:
        model = cls.__new__(cls)
        model._core = core
        return model

    @property
    def kind(self) -> str:
        """Either "lags" or "state-space"."""
        return self._core.structure.kind

    @property
    def A(self) -> Floats:
        """With lags ``[A1 .. Ak]``, n by n times `lags`, newest first; in state space, square."""
        return read_only(self._core.A)

    @property
    def B(self) -> Floats:
        """``[B1 .. Bk]``, a row per row of `A` and m times `input_lags` columns, newest first."""
        return read_only(self._core.B)

    @property
    def C(self) -> Floats:
        """What the outputs read of the states, n by `order`; with lags it is ``[I 0]``."""
        return read_only(self._core.C())

    @property
    def D(self) -> Floats:
        """The direct term, n by m; zero unless `direct`."""
        return read_only(self._core.D())

    @property
    def K(self) -> Floats:
        """The Kalman gain in predictor form, `order` by n; with lags, the companion form's."""
        return read_only(self._core.K())

    @property
    def offset(self) -> Floats:
        """The constant per row of `A`; zero if none was fitted."""
        return read_only(self._core.offset)

    @property
    def output_offset(self) -> Floats:
        """The constant per output; zero with lags."""
        return read_only(self._core.output_offset())

    @property
    def noise_covariance(self) -> Floats:
        """The covariance of the one-step error, n by n; the identity if it is unknown."""
        return read_only(self._core.noise_covariance())

    @property
    def outputs(self) -> list[str]:
        """The names of the measured columns."""
        return self._core.states

    @property
    def states(self) -> list[str]:
        """The same as `outputs`. `state_space` names the hidden states."""
        return self.outputs

    @property
    def inputs(self) -> list[str]:
        """The names of the inputs."""
        return self._core.inputs

    @property
    def order(self) -> int:
        """The columns of `A`, and so the poles: the hidden states, or n times `lags`."""
        return int(self.A.shape[1])

    @property
    def direct(self) -> bool:
        """Whether the model has a direct term."""
        return self._core.structure.direct

    @property
    def lags(self) -> int:
        """How many past outputs predict the next; 1 in state space."""
        return self._core.structure.lags

    @property
    def input_lags(self) -> int:
        """How many past inputs predict the next outputs; 1 in state space."""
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
        """How far each output settles per unit of each input, n by m; NaN unless it is stable."""
        return _core.steady_state_gains(self._core)

    def responses(self) -> dict[tuple[str, str], PathResponse]:
        """Return the gain, time constant and dead time of each path, by output and input.

        Examples
        --------
        >>> model = robsid.Model([[np.exp(-0.1)]], [[0.2]], delay=3, sample_time=2)
        >>> path = model.responses()["x1", "u1"]
        >>> round(path.gain, 2), round(path.time_constant, 9), round(path.dead_time, 9)
        (2.1, 20.0, 6.0)
        """
        paths = (as_path_response(path, self) for path in _core.path_responses(self._core))
        return {(path.output, path.input): path for path in paths}

    def state_space(self) -> StateSpace:
        """Return the model with its lags and delays spelt out as states."""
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
        """Return ``[A B offset]`` as a DataFrame, a row per state and a column per regressor.

        With lags, a direct term has columns of its own. In state space, the rows of
        ``[C D output_offset]`` follow, each named "output" and then as its output.
        """
        names, rows = self._core.regressor_names(), self._core.state_names()
        if self.kind == "lags":
            values = np.column_stack([self.A, self.B, *[self.D] * self.direct, self.offset])
        else:
            values = np.block(
                [
                    [self.A, self.B, self.offset[:, None]],
                    [self.C, self.D, self.output_offset[:, None]],
                ]
            )
            rows += [f"output {name}" for name in self.outputs]
        return extra("pandas").DataFrame(values[:, : len(names)], index=rows, columns=names)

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
        x: Any = None,
        *,
        u: Any = None,
        time: Any = None,
        run: str | None = None,
        horizon: int | None = None,
        state: ArrayLike | None = None,
        inputs_before: ArrayLike | None = None,
        rows: int | None = None,
        threads: int | None = None,
    ) -> Floats | list[Floats]:
        """Return the outputs that the model predicts for each row, without noise or disturbance.

        It starts from a log's first rows, from one row of outputs, from `state`, or else from rest.
        For the last three a row is one step of the model, also if that was fitted with `every`.

        Parameters
        ----------
        x : array_like, DataFrame, Dataset, path, or a list of runs, optional
            A log, as for `fit`, whose named columns are matched to the model's. Or fewer rows than
            `u` has: the first readings. One row is taken for a plant that has been there a while.
        u, time, run : array_like, optional
            As for `fit`.
        horizon : int, optional
            Predicts each row from the readings this many steps before. By default the model runs
            free.
        state : array_like, optional
            In place of `x`: s at the first row, or with lags the outputs there and, if wanted,
            those of the rows before, newest first.
        inputs_before : array_like, optional
            For a start from rest, from `state` or from one row: the inputs before the first row.
            By default that row's own, so give zeros for a step that comes at once.
        rows : int, optional
            In place of `u`, for a model without inputs: how many rows to return.
        threads : int, optional
            By default all cores.

        Returns
        -------
        ndarray
            T by n. From a log, it is NaN where the rows before do not suffice.

        Examples
        --------
        >>> model = robsid.Model([[0.5]], [[1]])
        >>> model.predict([8, np.nan, np.nan], u=[0, 1]).ravel()
        array([nan,  4.,  3.])
        >>> model.predict([8], u=[0, 1, 1]).ravel()
        array([8., 4., 3.])
        >>> model.predict(u=[1, 1, 1], inputs_before=0).ravel()
        array([0. , 1. , 1.5])
        """
        thread_count = as_threads(threads)
        start = as_start(self._core, x, u, rows)
        if start is not None:
            inputs, first = start
            if first is None or len(first) == 1:
                refuse_given("there is no log", time=time, run=run, horizon=horizon)
                before = _as_constants(inputs_before, "inputs_before")
                if first is None:
                    return _core.respond(self._core, inputs, _as_constants(state, "state"), before)
                refuse_given("x says where to start", state=state)
                place = _core.state_reading(self._core, first[0].copy(), inputs[0].copy(), before)
                return _core.respond(self._core, inputs, place, before)
            x = np.vstack([first, np.full((len(inputs) - len(first), first.shape[1]), np.nan)])
            u = inputs if self.inputs else None
        refuse_given("x says where to start", state=state, inputs_before=inputs_before)
        dataset = as_dataset(x, u, threads=thread_count, time=time, run=run, model=self._core)
        steps = None if horizon is None else as_count(horizon, "horizon")
        predicted = _core.predict(self._core, dataset._core, steps, thread_count).signals
        if start is not None and np.isnan(predicted).all():
            raise InputError(
                "the first readings do not span the model's lags and delays; give more, or one row"
            )
        return dataset._per_run(predicted)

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
        if self.kind == "lags":
            parts = f"states={self.states}, inputs={self.inputs}, lags={self.lags}"
        else:
            parts = f"outputs={self.outputs}, inputs={self.inputs}, order={self.order}"
        delay = f", delay={self.delay}" if any(self.delay) else ""
        return f"Model({parts}{delay}{', direct=True' if self.direct else ''})"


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
