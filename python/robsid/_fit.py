"""From a log to a model."""

from __future__ import annotations

import os
from collections.abc import Sequence
from functools import cached_property
from typing import Any, Literal

from numpy.typing import ArrayLike

from . import _core
from ._adapters import as_dataset
from ._arrays import Bools, Floats, as_count, as_numbers, either_name, read_only
from ._certificate import Certificate
from ._constraints import Constraints, as_constraints
from ._dataset import Dataset, Notice, as_notices
from ._errors import InfeasibleError
from ._estimate import Count, Delay, Estimate, Switch, fit_options
from ._findings import Event, Shift, as_events, as_shifts
from ._log import Columns
from ._null_space import bound_options
from ._thinned import ThinnedDataset
from ._views import fit_frames, plot_fit


class Fit(Estimate):
    """The result of `fit`: a model, and what it says about each step of the log.

    Whatever is reported per step has one entry per row of the log, for the step that ends at that
    row, and is a list if the log was a list of runs. A fit keeps its own copy of the log.
    """

    def __init__(self, core: _core.Fit, dataset: Dataset, options: _core.FitOptions) -> None:
        self._core = core
        self._dataset = dataset
        self._options = options

    @cached_property
    def _assessed(self) -> _core.Fit:
        if self._core.findings is not None:
            return self._core
        return _core.assess(self._core, self._options)

    @cached_property
    def _scores(self) -> Floats:
        scores = self._findings.scores
        return scores if len(scores) else self._findings.read_scores()

    @property
    def notices(self) -> list[Notice]:
        """What to know about the log and the fit, such as a constant or collinear column."""
        return as_notices(self._assessed.notices) + self._dataset.notices

    @cached_property
    def scores(self) -> Floats | list[Floats]:
        """How unusual each step is, as a multiple of the limit; NaN where no usable step ends."""
        return self._dataset._per_run(read_only(self._scores))

    @cached_property
    def flagged(self) -> Bools | list[Bools]:
        """Whether each row ends a step that was hit: its score is above 1."""
        flags = self._findings.flagged
        return self._dataset._per_run(read_only(flags if len(flags) else self._scores > 1))

    @cached_property
    def events(self) -> list[Event]:
        """The stretches of flagged steps, in the order of time."""
        return as_events(_core.events(self._assessed, self._options.threads), self._dataset)

    @cached_property
    def shifts(self) -> list[Shift]:
        """The lasting changes of level, flagged or not, the strongest first."""
        return as_shifts(_core.shifts(self._core, self._options.threads), self._dataset)

    @cached_property
    def disturbances(self) -> Floats | list[Floats]:
        """The estimated d per row, T by n; NaN where no usable step ends."""
        values = _core.disturbances(self._core, self._options.threads)
        return self._dataset._per_run(read_only(values))

    def certify(
        self,
        max_attacks: int | None = None,
        noise_bound: ArrayLike | None = None,
        *,
        attacked: Any = None,
        effort: float = 1.0,
    ) -> Certificate:
        """Prove what can be proved about this fit.

        It needs a model with lags and no direct term, as ``lags=1`` gives.

        Parameters
        ----------
        max_attacks : int, optional
            Assume that at most this many steps exceed `noise_bound`. The certificate then has a
            radius, and an interval per entry, that contain the true system.
        noise_bound : float or array_like, optional
            Bounds a clean step's disturbance: its norm, or its entry for each state. 0 allows for
            the rounding of doubles only.
        attacked : array_like of bool, optional
            Per row, whether its step may have been attacked. The certificate then has the null
            space property of these steps. The fit's own flags cannot vouch for this assumption.
        effort : float
            Scales the work that may be spent. Past it, a cheaper bound is used.

        Examples
        --------
        >>> log = robsid.simulate(robsid.paper_system(10), 200, attacks=60)
        >>> robsid.fit(log.x).certify(max_attacks=65, noise_bound=0).radius < 1e-8
        True
        """
        core = _core.certify(
            self._core,
            None if max_attacks is None else as_count(max_attacks, "max_attacks"),
            as_numbers(noise_bound, "noise_bound"),
            None if attacked is None else self._dataset._row_mask(attacked, "attacked"),
            bound_options(effort, self._options.threads),
        )
        return Certificate(core)

    def report(
        self,
        path: str | os.PathLike[str],
        *,
        title: str | None = None,
        certificate: Certificate | None = None,
    ) -> None:
        """Write the finding and its evidence as one HTML file that needs no network.

        Parameters
        ----------
        path : str or path
            Where to write; an existing file is replaced.
        title : str, optional
            The page's heading.
        certificate : Certificate, optional
            From this fit's `certify`; by default what can be proved without further assumptions.
        """
        proof = None if certificate is None else certificate._core
        _core.save_report(self._assessed, path, title, proof, self._options.threads)

    def plot(self, columns: str | Sequence[str] | None = None) -> Any:
        """Return a Matplotlib figure of the signals, with the flagged rows marked, and the score.

        Parameters
        ----------
        columns : sequence of str, optional
            The states and inputs to draw; by default up to six, the most involved first.
        """
        return plot_fit(self, columns)

    def to_pandas(self) -> Any:
        """Return a DataFrame with each row's "score", "flagged" and disturbances ("d_" and a name).

        It has the index of the frame that was fitted, or else the log's time if it has one.
        Several runs give a list.
        """
        return fit_frames(self)

    def _repr_html_(self) -> str | None:
        can_show = self._core.converged and self._dataset._core.in_memory
        return _core.html_summary(self._assessed) if can_show else None

    def __getstate__(self) -> tuple[Any, ...]:
        # The log is inside the core, and all else can be computed again.
        layout = {name: value for name, value in vars(self._dataset).items() if name != "_core"}
        return self._core, self._options, type(self._dataset), layout

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        self._core, self._options, kind, layout = state
        self._dataset = kind.__new__(kind)
        vars(self._dataset).update(layout, _core=self._core.dataset)


def fit(
    x: Any,
    *,
    u: Any = None,
    outputs: Columns = None,
    states: Columns = None,
    inputs: Columns = None,
    time: Any = None,
    run: Columns = None,
    ignore: Columns = None,
    dt: float | None = None,
    every: int = 1,
    method: Literal["auto", "sum-of-norms", "l1", "least-squares"] = "auto",
    lags: Count = None,
    input_lags: int | None = None,
    order: Count = None,
    delay: Delay = None,
    direct: Switch = None,
    stable: Switch = None,
    offset: bool = True,
    constraints: Constraints | str | os.PathLike[str] | None = None,
    false_alarm_rate: float = _core.FALSE_ALARM_RATE,
    tolerance: float = _core.TOLERANCE,
    max_iterations: int = _core.MAX_ITERATIONS,
    threads: int | None = None,
) -> Fit:
    """Identify a linear model of a log, although some steps were hit.

    The default method chooses the structure: ``x[t+1] = A x[t] + B u[t] + offset + d[t]`` wherever
    that is adequate, and otherwise more lags, dead times, a direct term or hidden states. See
    `Model` for the equations, and `Fit.selection` for the choice.

    Parameters
    ----------
    x : array_like, DataFrame, Dataset, path, or a list of runs
        The outputs, T by n with time along the rows; NaN is missing. Runs come as a list or as a
        (runs, T, n) array. A data frame or a file may hold the inputs and the time too, and a
        ``control.TimeResponseData`` does.
    u : array_like or list of array_like, optional
        The inputs, with T or T - 1 rows; flat for a single input.
    outputs, inputs : str or list, optional
        For arrays, the names of the columns. For a frame or a file, which columns they are, as in
        `read_log`.
    states : str or list, optional
        Another name for `outputs`.
    time : str or array_like, optional
        The time column, or a stamp per row; by default a `DatetimeIndex`, or as in `read_log`.
        No step crosses a gap in it.
    run : str, optional
        The column that tells which run a row belongs to.
    ignore : str or list, optional
        Columns to leave out.
    dt : float, optional
        The sample time; by default the median step.
    every : int
        Use only every so many rows of an oversampled log, with the inputs averaged between them.
        The model then steps that far at a time.
    method : {"auto", "sum-of-norms", "l1", "least-squares"}
        By default, least squares on the steps that are found healthy. The others minimise the
        norms of all disturbances, their absolute entries, or their squares.
    lags : int or "auto", optional
        Asks for a model in which so many past outputs predict the next; "auto" chooses from 1 to
        20. The methods other than auto take 1 by default.
    input_lags : int, optional
        How many past inputs do; by default `lags`.
    order : int or "auto", optional
        Asks for a state-space model with so many states.
    delay : int, sequence of int or "auto", optional
        Steps of dead time, for all inputs or for each.
    direct : bool or "auto", optional
        Whether the inputs also act at once, through D.
    stable : bool or "auto", optional
        Whether the poles are held inside the unit circle. By default the log decides this,
        `direct` and `delay`, unless `lags` or `input_lags` is a number: then all three are off.
    offset : bool
        Whether to fit a constant.
    constraints : Constraints or path, optional
        What is known of the model and the disturbances, or a JSON file that states it.
    false_alarm_rate : float
        The share of healthy steps at which `Model.score` may raise an alarm.
    tolerance : float
        The duality gap that the convex methods prove, as a share of the objective.
    max_iterations : int
        When they give up.
    threads : int, optional
        By default all cores. The result does not depend on it.

    Returns
    -------
    Fit

    Raises
    ------
    InputError
        If the data or an option cannot be used.
    InfeasibleError
        If the log contradicts the constraints.
    ConvergenceError
        If the method stopped short of its answer.

    Examples
    --------
    >>> x = [64.0, 32, 16, 8, 4, 52, 26, 13]  # halves at each step but one
    >>> fit = robsid.fit(x, offset=False)
    >>> fit.A.round(6), np.flatnonzero(fit.flagged)
    (array([[0.5]]), array([5]))
    """
    options = fit_options(
        method=method,
        lags=lags,
        input_lags=input_lags,
        order=order,
        delay=delay,
        direct=direct,
        stable=stable,
        offset=offset,
        false_alarm_rate=false_alarm_rate,
        tolerance=tolerance,
        max_iterations=max_iterations,
        threads=threads,
    )
    states = either_name(states, outputs)
    thread_count = options.threads
    dataset = as_dataset(
        x, u, states, inputs, thread_count, time=time, run=run, ignore=ignore, dt=dt
    )
    if every != 1:
        dataset = ThinnedDataset(dataset, as_count(every, "every"), thread_count)
    if constraints is not None:
        options.constraints = as_constraints(constraints, dataset, options)
    try:
        result = Fit(_core.fit(dataset._core, options), dataset, options)
    except InfeasibleError as conflict:
        places = map(dataset._given_row, conflict.rows)
        conflict.rows = [place if dataset._listed else place[1] for place in places]
        conflict.certificate = dataset._per_run(conflict.certificate)
        raise
    result._require_converged()
    return result
