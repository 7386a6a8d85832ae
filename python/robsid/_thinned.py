"""Fitting an oversampled log at a coarser step."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, cast

import numpy as np

from . import _core
from ._arrays import Array, read_only
from ._dataset import Dataset
from ._errors import InputError


class ThinnedDataset(Dataset):
    """Every so many rows of a log. Whatever has an entry per row keeps all the log's rows."""

    def __init__(self, full: Dataset, every: int, threads: int) -> None:
        core, rows = _core.thin(full._core, every, threads)
        if not rows:
            raise InputError("every needs the log in memory; the command's --every does not")
        super().__init__(core, full._listed, indexes=full._indexes)
        self._full = full
        self._rows = np.array(rows)

    def _from_per_run(self, values: Any, name: str, convert: Callable[[Any, str], Array]) -> Array:
        return cast(Array, self._full._from_per_run(values, name, convert)[self._rows])

    def _per_run(self, values: Array) -> Array | list[Array]:
        shape = (self._full._core.rows, *values.shape[1:])
        spread = np.full_like(values, False if values.dtype == bool else np.nan, shape=shape)
        spread[self._rows] = values
        return self._full._per_run(cast(Array, read_only(spread)))

    def _given_row(self, row: int) -> tuple[int, int]:
        return self._full._given_row(int(self._rows[row]))
