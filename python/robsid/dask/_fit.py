"""From a log on a cluster to a model."""

from __future__ import annotations

import os
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal

import distributed

from .. import _core, _fit
from .._arrays import either_name
from .._constraints import Constraints, as_constraints
from .._dataset import Notice, as_notices
from .._errors import InputError
from .._estimate import Count, Delay, Estimate, Switch, fit_options
from .._log import Columns
from ._spread_log import SpreadLog, Traffic

__all__ = ["Fit", "Traffic", "fit"]


class Fit(Estimate):
    """The result of `robsid.dask.fit`: a model, and lazy scores and flags.

    The workers keep the log for as long as the fit or one of its collections lives. For a method
    other than auto, the first use of `model`, `notices` or the flags takes more passes there.
    """

    def __init__(self, cluster: _core.ClusterFit, log: SpreadLog) -> None:
        self._cluster = cluster
        self._log = log
        self._core = cluster.result

    @cached_property
    def _assessed(self) -> _core.Fit:
        self._cluster.assess()
        return self._cluster.result

    @property
    def notices(self) -> list[Notice]:
        """What to know about the log and the fit, such as a constant or collinear column."""
        return as_notices(self._assessed.notices) + self._log.notices

    @cached_property
    def scores(self) -> Any:
        """As `robsid.Fit.scores`: a lazy array, or a Series with the frame's partitions."""
        return self._log.layout.scores(self._score_chunks)

    @cached_property
    def _score_chunks(self) -> list[Any]:
        self._cluster.assess()
        return self._log.scores(self._cluster.history())

    @cached_property
    def flagged(self) -> Any:
        """Whether each row ends a step that was hit, as a lazy collection like `scores`."""
        return self._log.layout.flags(self._score_chunks)

    def annotate(self) -> Any:
        """Return the DataFrame that was fitted, lazily, with the columns "score" and "flagged".

        Unlike ``frame.assign(hit=fit.flagged)``, this needs no unique index and no shuffle.
        """
        return self._log.layout.annotated(self._score_chunks)

    @property
    def traffic(self) -> Traffic:
        """The passes and the bytes that the fit has taken so far."""
        return self._log.traffic

    if not TYPE_CHECKING:

        def __getattr__(self, name: str) -> Any:
            reason = (
                "needs the log in one process: use robsid.fit, or the model, on a part of it"
                if hasattr(_fit.Fit, name)
                else "is no attribute of a fit"
            )
            raise AttributeError(f"{name} {reason}")

    def __reduce__(self) -> Any:
        raise TypeError("a fit on a cluster cannot be pickled, but its model can")


def fit(
    x: Any,
    *,
    u: Any = None,
    outputs: Columns = None,
    states: Columns = None,
    inputs: Columns = None,
    time: Columns = None,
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
    client: Any = None,
) -> Fit:
    """Find the model that `robsid.fit` would, while the rows stay on the workers.

    Parameters
    ----------
    x, u : Dask array or DataFrame
        As for `robsid.fit`, in partitions of any size. Each run's rows must follow each other,
        oldest first.
    outputs, states, inputs, time, run, ignore, dt : optional
        As for `robsid.fit`; `time` names a column.
    every : int
        Must be 1.
    method, lags, input_lags, order, delay, direct, stable, offset : optional
        As for `robsid.fit`.
    false_alarm_rate, tolerance, max_iterations : optional
        As for `robsid.fit`.
    constraints : Constraints or path, optional
        Known entries, for the method auto. Other constraints are refused.
    client : distributed.Client, optional
        By default the current one. Its workers need the same version of robsid.

    Returns
    -------
    Fit

    Raises
    ------
    InputError
        If the data or an option cannot be used, or not on a cluster.
    ConvergenceError
        If the method stopped short of its answer.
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
        threads=None,
    )
    states = either_name(states, outputs)
    refused = {"every": every != 1, "a stamp per row as time": hasattr(time, "ndim")}
    for name in ("trusted", "max_norm"):
        refused[f"the constraint {name}"] = getattr(constraints, name, None) is not None
    for name, is_given in refused.items():
        if is_given:
            raise InputError(f"{name} does not work on a cluster")
    if constraints is not None and method != "auto":
        raise InputError(f"constraints with the method {method} do not work on a cluster")

    roles = {"states": states, "inputs": inputs, "time": time, "run": run, "ignore": ignore}
    log = SpreadLog(client or _current_client(), x, u, {**roles, "dt": dt}, options)
    if constraints is not None:
        options.constraints = as_constraints(constraints, log.sample, options)
    result = Fit(_core.ClusterFit(log.sample._core, log.places[0], options, log.exchange), log)
    result._require_converged()
    return result


def _current_client() -> Any:
    try:
        return distributed.get_client()
    except ValueError:
        raise InputError("there is no cluster; start a dask.distributed.Client first") from None
