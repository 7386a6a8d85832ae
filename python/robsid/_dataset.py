"""Logs in the form that the library works on."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np

from . import _core
from ._arrays import Array, Bools, as_mask, as_names, as_table
from ._errors import InputError


class Notice(NamedTuple):
    """Something to know about a log or a fit.

    Attributes
    ----------
    kind : str
        A fixed word for programs, such as "collinear".
    message : str
        One plain sentence for people.
    columns : list of str
        The columns that it speaks of.
    """

    kind: str
    message: str
    columns: list[str]


def as_notices(notices: Iterable[_core.Notice]) -> list[Notice]:
    """Return the library's notices as plain values."""
    return [Notice(notice.kind, notice.message, notice.columns) for notice in notices]


class Dataset:
    """An unchangeable copy of a log."""

    def __init__(self, core: _core.Dataset, listed: bool) -> None:
        self._core = core
        self._listed = listed

    def _row_mask(self, values: Any, name: str) -> Bools:
        """Join a mask that is laid out as `_per_run` lays out results."""
        if not self._listed:
            return as_mask(values, name)
        masks = [as_mask(run, name) for run in values]
        if [len(mask) for mask in masks] != [run.end - run.begin for run in self._core.runs]:
            raise InputError(f"{name} must be a list with an entry per row of each run")
        return np.concatenate(masks)

    def _per_run(self, values: Array) -> Array | list[Array]:
        """Split a result with an entry per row in the way that the log was given."""
        if not self._listed:
            return values
        return [values[run.begin : run.end] for run in self._core.runs]  # type: ignore[misc]


def as_dataset(
    x: Any,
    u: Any = None,
    states: str | Sequence[str] | None = None,
    inputs: str | Sequence[str] | None = None,
    threads: int = 0,
) -> Dataset:
    """Copy an array, or a list of runs, into a dataset."""
    listed = isinstance(x, list | tuple) and len(x) > 0 and np.ndim(x[0]) == 2
    if not listed:
        pairs = [(x, u)]
    elif u is None:
        pairs = [(run, None) for run in x]
    elif isinstance(u, list | tuple) and len(u) == len(x):
        pairs = list(zip(x, u, strict=True))
    else:
        raise InputError(f"x is a list of {len(x)} runs, so u must be a list of as many")
    runs = [(as_table(x, "x"), None if u is None else as_table(u, "u")) for x, u in pairs]
    return Dataset(_core.make_dataset(runs, as_names(states), as_names(inputs), threads), listed)
