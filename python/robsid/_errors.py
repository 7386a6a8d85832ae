"""What the package raises. The compiled module looks these classes up by name."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from ._fit import Fit


class InputError(ValueError):
    """Data or options that cannot be used. The message names the cause."""

    __module__ = "robsid"


class InfeasibleError(InputError):
    """The log contradicts the constraints. The message names the steps most in conflict.

    Attributes
    ----------
    rows : list
        The rows at which those steps end, the worst first; (run, row) for a list of runs.
    certificate : ndarray or list of ndarray
        The proof, T by n, with row norms that add up to 1. The sum of ``certificate * d`` is the
        same for every model with the known entries, and exceeds what the constraints allow.
    margin : float
        By how much. Every model breaks some step's constraints by at least this.
    """

    __module__ = "robsid"

    def __init__(
        self, message: str, rows: Any = (), certificate: Any = None, margin: float = 0.0
    ) -> None:
        super().__init__(message)
        self.rows = list(rows)
        self.certificate = certificate
        self.margin = margin


class ConvergenceError(RuntimeError):
    """A fit stopped before it reached its answer.

    Attributes
    ----------
    fit : Fit
        The last iterate, for diagnosis. It is not a result.
    """

    __module__ = "robsid"
    fit: Fit


class ConvergenceWarning(RuntimeWarning):
    """`regress` stopped before it could prove its answer."""

    __module__ = "robsid"
