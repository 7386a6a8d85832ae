"""Robust regression: the layer below `fit`."""

import warnings
from functools import cached_property
from typing import Literal

from numpy.typing import ArrayLike

from . import _core
from ._arrays import Floats, as_count, as_table, as_threads, as_vector, read_only
from ._errors import ConvergenceWarning, InputError


class Regression:
    """The result of `regress`, with the proof of how good it is."""

    def __init__(self, core: _core.Regression) -> None:
        self._core = core

    @property
    def coef(self) -> Floats:
        """The n by p coefficients of ``y ~ z @ coef.T``."""
        return read_only(self._core.coef)

    @property
    def objective(self) -> float:
        """The loss at `coef`."""
        return self._core.objective

    @property
    def lower_bound(self) -> float:
        """No coefficients have a smaller loss than this."""
        return self._core.lower_bound

    @property
    def status(self) -> str:
        """Either "optimal", with a proven gap, or "iteration-limit" or "stalled"."""
        return self._core.status

    @property
    def iterations(self) -> int:
        """How many iterations the solver took."""
        return self._core.iterations

    @property
    def redundant(self) -> dict[int, list[int]]:
        """The columns of z that add nothing, each with the columns that it combines."""
        return {entry.column: entry.combines for entry in self._core.redundant}

    @cached_property
    def dual(self) -> Floats:
        """The T by n dual point behind `lower_bound`, computed on first use.

        ``z.T @ dual`` is zero, it is signed as the residuals, and row t has norm (for l1, entries)
        at most ``weights[t]``.
        """
        return read_only(self._core.dual())

    def __repr__(self) -> str:
        return (
            f"Regression(status={self.status!r}, objective={self.objective:.9g}, "
            f"lower_bound={self.lower_bound:.9g})"
        )


def regress(
    z: ArrayLike,
    y: ArrayLike,
    loss: Literal["sum-of-norms", "l1"] = "sum-of-norms",
    weights: ArrayLike | None = None,
    *,
    tolerance: float = _core.TOLERANCE,
    max_iterations: int = _core.MAX_ITERATIONS,
    threads: int | None = None,
) -> Regression:
    """Minimise the sum over t of ``weights[t] * |y[t] - coef @ z[t]|``.

    Parameters
    ----------
    z : array_like
        The regressors, T by p. Add a column of ones for an intercept.
    y : array_like
        The targets, T by n.
    loss : {"sum-of-norms", "l1"}
        Whether a residual counts by its Euclidean norm or by its absolute entries.
    weights : array_like, optional
        One per row, finite and not negative.
    tolerance : float
        The duality gap to prove, as a share of the objective.
    max_iterations : int
        When to give up.
    threads : int, optional
        By default all cores. The result does not depend on it.

    Returns
    -------
    Regression
        Unless its status is "optimal", a `ConvergenceWarning` comes with it.

    Raises
    ------
    InputError
        If the sizes disagree or a value is not finite.

    Examples
    --------
    >>> robsid.regress([1, 2, 3, 4, 5], [2, 4, 600, 8, 10]).coef.round(6)
    array([[2.]])
    """
    return solve(z, y, loss, weights, tolerance, max_iterations, threads, ConvergenceWarning)


def solve(
    z: ArrayLike,
    y: ArrayLike,
    loss: str,
    weights: ArrayLike | None,
    tolerance: float,
    max_iterations: int,
    threads: int | None,
    warning: type[ConvergenceWarning],
) -> Regression:
    """Do the work of `regress`, with the caller's kind of warning."""
    weight_vector = None if weights is None else as_vector(weights, "weights")
    if weight_vector is not None and not weight_vector.any():
        raise InputError("the weights are all zero, so there is nothing to fit")
    core = _core.regress(
        as_table(z, "z"),
        as_table(y, "y"),
        loss,
        weight_vector,
        tolerance,
        as_count(max_iterations, "max_iterations"),
        as_threads(threads),
    )
    result = Regression(core)
    if not core.converged:
        warnings.warn(f"regress did not converge: {result}", warning, stacklevel=3)
    return result
