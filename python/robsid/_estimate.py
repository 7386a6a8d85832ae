"""What every fit has and takes, wherever its log is."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from typing import Literal

from . import _core as core
from ._arrays import Floats, as_count, as_counts, as_threads
from ._errors import ConvergenceError
from ._findings import StandardErrors, as_standard_errors
from ._model import Model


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
        """``[A1 .. Ak]``, n by n times the lags, newest first."""
        return self._bare_model.A

    @property
    def B(self) -> Floats:
        """``[B1 .. Bk]``, n by m times the input lags, newest first; n by 0 without inputs."""
        return self._bare_model.B

    @property
    def offset(self) -> Floats:
        """The constant per state; zero if none was fitted."""
        return self._bare_model.offset

    @property
    def states(self) -> list[str]:
        """The names of the states."""
        return self._bare_model.states

    @property
    def inputs(self) -> list[str]:
        """The names of the inputs."""
        return self._bare_model.inputs

    @property
    def method(self) -> str:
        """The method that made the fit."""
        return self._core.method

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
        """Approximate standard errors of `A`, `B` and `offset`; None unless the method is auto."""
        if self.method != "auto":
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


def fit_options(
    method: str,
    lags: int | Literal["auto"],
    input_lags: int | None,
    delay: int | Sequence[int] | None,
    offset: bool,
    false_alarm_rate: float,
    tolerance: float,
    max_iterations: int,
    threads: int | None,
) -> core.FitOptions:
    """Return the arguments of `robsid.fit` that do not depend on the log, in the library's form."""
    return core.FitOptions(
        method,
        None if lags == "auto" else as_count(lags, "lags"),
        None if input_lags is None else as_count(input_lags, "input_lags"),
        as_counts(delay, "delay"),
        bool(offset),
        false_alarm_rate,
        tolerance,
        as_count(max_iterations, "max_iterations"),
        as_threads(threads),
    )
