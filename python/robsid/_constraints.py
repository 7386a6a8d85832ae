"""What the user knows of the plant and of its disturbances."""

from __future__ import annotations

import os
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from . import _core
from ._arrays import Floats, as_floats, as_names, as_table, as_vector
from ._dataset import Dataset
from ._errors import InputError


@dataclass(frozen=True, eq=False, kw_only=True)
class Constraints:
    """Beliefs for `fit`: known entries of the model, and the set in which disturbances lie.

    "sum-of-norms" and "l1" honour all of them, "auto" the known entries and `trusted`, and
    "least-squares" the known entries. A method refuses what it cannot honour. Whatever is given per
    row speaks of the step that ends at that row, and is a list if the log is a list of runs.

    Parameters
    ----------
    A, B, D, offset : array_like, optional
        The known entries, in the model's shapes; NaN where free. `D` needs ``direct=True``.
    trusted : array_like of bool, optional
        The rows known to be healthy, though noisy. They anchor the default fit and are never
        flagged. The convex methods hold their ``|d|`` within `noise_bound`.
    max_norm : float or array_like, optional
        Bounds ``|d|``, overall or per row: 0 for an exact step and inf for no bound.
    lower, upper : float or array_like, optional
        Bound each channel of d: one number, or one per state.
    directions : array_like, optional
        Its columns span the possible attacks; d lies within `noise_bound` of that span.
    channels : sequence of str, optional
        The states that attacks can reach. Each adds its own direction to `directions`.
    noise_bound : float, optional
        The largest ``|d|`` that noise alone causes. With directions it is zero by default.

    Examples
    --------
    >>> x = [1.0, 2, 4, 8, 0]  # doubles, and is then reset
    >>> first = robsid.Constraints(max_norm=[np.inf, 0, np.inf, np.inf, np.inf])
    >>> robsid.fit(x, method="sum-of-norms", offset=False, constraints=first).A.round(6)
    array([[2.]])
    """

    A: ArrayLike | None = None
    B: ArrayLike | None = None
    D: ArrayLike | None = None
    offset: ArrayLike | None = None
    trusted: ArrayLike | Sequence[ArrayLike] | None = None
    max_norm: ArrayLike | Sequence[ArrayLike] | None = None
    lower: ArrayLike | None = None
    upper: ArrayLike | None = None
    directions: ArrayLike | None = None
    channels: str | Sequence[str] | None = None
    noise_bound: float | None = None


def _one_or_several(values: Any, name: str) -> Floats:
    return as_vector(np.atleast_1d(as_floats(values, name)), name)


def as_constraints(
    given: Constraints | str | os.PathLike[str], dataset: Dataset, options: _core.FitOptions
) -> _core.Constraints:
    """Return beliefs, or those in a JSON file, in the library's form for this log."""
    if isinstance(given, str | os.PathLike):
        return _core.load_constraints(given, dataset._core, options)
    if not isinstance(given, Constraints):
        raise InputError(f"constraints is {given!r}, but must be a Constraints or a file's path")
    core = _core.Constraints()
    for name in ("A", "B", "D", "directions"):
        if (matrix := getattr(given, name)) is not None:
            setattr(core, name, np.array(as_table(np.atleast_1d(matrix), name), order="C"))
    for name in ("offset", "lower", "upper"):
        if (vector := getattr(given, name)) is not None:
            setattr(core, name, np.array(_one_or_several(vector, name)))
    if given.trusted is not None:
        core.trusted = dataset._row_mask(given.trusted, "trusted")
    if given.max_norm is not None:
        overall = (
            not isinstance(given.max_norm, list | tuple) and np.asarray(given.max_norm).ndim == 0
        )
        core.max_norm = np.array(
            _one_or_several(given.max_norm, "max_norm")
            if overall
            else dataset._from_per_run(given.max_norm, "max_norm", as_vector)
        )
    core.channels = as_names(given.channels)
    if given.noise_bound is not None:
        bound = as_floats(given.noise_bound, "noise_bound")
        if bound.ndim > 0:
            raise InputError(f"noise_bound has shape {bound.shape}, but must be one number")
        core.noise_bound = float(bound)
    return core
