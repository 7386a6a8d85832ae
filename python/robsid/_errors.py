"""What the package raises. The compiled module looks these classes up by name."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ._fit import Fit


class InputError(ValueError):
    """Data or options that cannot be used. The message names the cause."""

    __module__ = "robsid"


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
