"""What every fit has and takes, wherever its log is."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from typing import Any, Literal

import numpy as np

from . import _core as core
from ._arrays import Floats, as_count, as_counts, as_threads
from ._errors import ConvergenceError, InputError
from ._findings import StandardErrors, as_standard_errors
from ._model import Model
from ._selection import Selection, as_selection


class Estimate:
    """A model, and how its method ended."""

    _core: core.Fit

    @cached_property
    def _assessed(self) -> core.Fit:
        """The fit with its findings, which only the default method has from the start."""
        raise NotImplementedError

    @cached_property
    def model(self) -> Model:
        """The model, without the log; it can `Model.score` a new one."""
        return Model._wrap(self._assessed.model)

    @cached_property
    def _bare_model(self) -> Model:
        return Model._wrap(self._core.model)

    @property
    def _findings(self) -> core.Findings:
        findings = self._assessed.findings
        assert findings is not None
        return findings

    @property
    def A(self) -> Floats:
        """As `Model.A`."""
        return self._bare_model.A

    @property
    def B(self) -> Floats:
        """As `Model.B`."""
        return self._bare_model.B

    @property
    def C(self) -> Floats:
        """As `Model.C`."""
        return self._bare_model.C

    @property
    def D(self) -> Floats:
        """As `Model.D`."""
        return self._bare_model.D

    @property
    def offset(self) -> Floats:
        """The constant per state; zero if none was fitted."""
        return self._bare_model.offset

    @property
    def states(self) -> list[str]:
        """The same as `outputs`."""
        return self.outputs

    @property
    def outputs(self) -> list[str]:
        """The names of the measured columns."""
        return self._bare_model.outputs

    @property
    def inputs(self) -> list[str]:
        """The names of the inputs."""
        return self._bare_model.inputs

    @property
    def method(self) -> str:
        """The method that made the fit."""
        return self._core.method

    @property
    def selection(self) -> Selection | None:
        """How the structure was chosen; None if the options fixed all of it."""
        selection = self._core.selection
        return None if selection is None else as_selection(selection)

    @property
    def status(self) -> str:
        """Either "optimal" (proven) or "converged", unless the fit is a `ConvergenceError`'s."""
        return self._core.status

    @property
    def objective(self) -> float:
        """The method's loss."""
        return self._core.objective

    @property
    def lower_bound(self) -> float:
        """No model of this structure has a smaller loss than this."""
        return self._core.lower_bound

    @property
    def iterations(self) -> int:
        """How many iterations the method took."""
        return self._core.iterations

    @property
    def steps(self) -> int:
        """How many steps cross no missing value, gap in time or seam between runs."""
        return self._core.steps

    @property
    def missing_steps(self) -> int:
        """How many steps a missing value made unusable."""
        return self._core.missing_steps

    @property
    def flagged_steps(self) -> int:
        """How many steps were hit."""
        return self._findings.flagged_steps

    @property
    def standard_errors(self) -> StandardErrors | None:
        """Approximate standard errors of `A`, `B` and `offset`, for the method auto with lags."""
        if self.method != "auto" or not self._findings.standard_errors.size:
            return None
        return as_standard_errors(self._findings.standard_errors, self._bare_model)

    def _require_converged(self) -> None:
        if not self._core.converged:
            error = ConvergenceError(
                f"the fit did not converge ({self.status} after {self.iterations} iterations): its "
                f"loss is {self.objective:.9g}, and the least may be {self.lower_bound:.9g}"
            )
            error.fit = self  # type: ignore[assignment]
            raise error

    def __repr__(self) -> str:
        return (
            f"Fit(method={self.method!r}, status={self.status!r}, steps={self.steps}, "
            f"model={self._bare_model})"
        )


Count = int | Literal["auto"] | None
Delay = int | Sequence[int] | Literal["auto"] | None
Switch = bool | Literal["auto"] | None


def _is_auto(value: object) -> bool:
    return isinstance(value, str) and value == "auto"


def _fixed_count(value: Any, name: str) -> int | None:
    return None if value is None or _is_auto(value) else as_count(value, name)


def _as_choice(value: Switch, name: str) -> core.Choice:
    if value is None:
        return core.Choice.DEFAULT
    if _is_auto(value):
        return core.Choice.AUTO
    if not isinstance(value, bool | np.bool_):
        raise InputError(f'{name} is {value!r}, but must be True, False or "auto"')
    return core.Choice.YES if value else core.Choice.NO


def fit_options(
    *,
    method: str,
    lags: Count,
    input_lags: int | None,
    order: Count,
    delay: Delay,
    direct: Switch,
    stable: Switch,
    offset: bool,
    false_alarm_rate: float,
    tolerance: float,
    max_iterations: int,
    threads: int | None,
) -> core.FitOptions:
    """Return the arguments of `robsid.fit` that do not depend on the log, in the library's form."""
    options = core.FitOptions(
        method,
        bool(offset),
        false_alarm_rate,
        tolerance,
        as_count(max_iterations, "max_iterations"),
        as_threads(threads),
    )
    options.lags, options.choose_lags = _fixed_count(lags, "lags"), _is_auto(lags)
    options.order, options.choose_order = _fixed_count(order, "order"), _is_auto(order)
    options.input_lags = None if input_lags is None else as_count(input_lags, "input_lags")
    options.choose_delay = _is_auto(delay)
    if not isinstance(delay, str):
        options.delay = as_counts(delay, "delay")
    elif not options.choose_delay:
        raise InputError(f'delay is {delay!r}, but must be whole numbers or "auto"')
    options.direct, options.stable = _as_choice(direct, "direct"), _as_choice(stable, "stable")
    return options
