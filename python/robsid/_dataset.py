"""Logs in the form that the library works on."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from typing import Any, NamedTuple, cast

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._arrays import Array, Bools, Floats, as_mask, read_only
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
    """An unchangeable copy of a log, as `read_log` gives it and `fit` takes it.

    Its rows are in time order. Whatever has an entry per row is a list if there are several runs.
    """

    def __init__(
        self,
        core: _core.Dataset,
        listed: bool,
        frame_rows: Sequence[int] | None = None,
        indexes: Sequence[Any] = (),
    ) -> None:
        # `frame_rows` has the length of each frame if results are to follow the frames' own rows.
        self._core = core
        self._listed = listed
        self._frame_rows = frame_rows
        self._indexes = indexes  # of pandas frames, to label results alike

    @property
    def x(self) -> Floats | list[Floats]:
        """The states, T by n; NaN where missing."""
        return self._per_run(self._core.signals[:, : len(self.states)])

    @property
    def u(self) -> Floats | list[Floats]:
        """The inputs, T by m."""
        return self._per_run(self._core.signals[:, len(self.states) :])

    @property
    def states(self) -> list[str]:
        """The names of the states."""
        return self._core.states

    @property
    def outputs(self) -> list[str]:
        """The same as `states`: the names of the measured columns."""
        return self.states

    @property
    def inputs(self) -> list[str]:
        """The names of the inputs."""
        return self._core.inputs

    @property
    def ignored(self) -> list[str]:
        """The names of the columns that have no role."""
        return self._core.ignored

    @property
    def run_names(self) -> list[str]:
        """The file or label of each run, if there are several."""
        return self._core.run_names

    @cached_property
    def time(self) -> NDArray[Any] | list[NDArray[Any]] | None:
        """The stamps: numbers, `datetime64` in UTC, or `timedelta64` for clock times."""
        if not self._core.stamps.size:
            return None
        stamps: NDArray[Any] = self._core.stamps[:, 0]
        written = self._core.time_format
        if written != "number":
            # Nanoseconds reach only from 1678 to 2262.
            is_fine = self._core.stamp_decimals > 6 or written in ("epoch-ns", "epoch-us")
            stamps = np.round(stamps * (1e9 if is_fine else 1e6)).astype(
                "m8[ns]" if is_fine else "m8[us]"
            )
            stamps = stamps + np.timedelta64(self._core.origin, "s")
            if any(part in written for part in ("epoch", "%Y", "%y", "%F")):
                stamps = stamps + np.datetime64(0, "s")
        return self._per_run(read_only(stamps))

    @property
    def sample_time(self) -> float | None:
        """The median step: in seconds, or in the stamps' unit if they are plain numbers."""
        return self._core.sample_time

    @cached_property
    def gaps(self) -> NDArray[np.bool_] | list[NDArray[np.bool_]]:
        """Whether each row follows a gap in time."""
        follows = np.zeros(self._core.rows, bool)
        follows[self._core.gaps] = True
        return self._per_run(read_only(follows))

    @property
    def notices(self) -> list[Notice]:
        """What reading the log skipped or assumed."""
        return as_notices(self._core.notices)

    def __repr__(self) -> str:
        return self._core.summary().rstrip()

    @cached_property
    def _order(self) -> NDArray[np.intp] | None:
        """Where each of the library's rows stands among the rows as given, if not in its place."""
        rows = self._core.source_rows if self._frame_rows is not None else ()
        return np.asarray(rows) if len(rows) else None

    @cached_property
    def _starts(self) -> NDArray[np.intp]:
        """The first row of each run or frame as it was given."""
        if self._frame_rows is None:
            return np.array([run.begin for run in self._core.runs])
        return np.cumsum([0, *self._frame_rows[:-1]])

    def _from_per_run(self, values: Any, name: str, convert: Callable[[Any, str], Array]) -> Array:
        """Join a value per row that is laid out as `_per_run` lays out results."""
        parts = [convert(part, name) for part in (values if self._listed else [values])]
        sizes = np.diff([*(self._starts if self._listed else [0]), self._core.rows])
        if [len(part) for part in parts] != sizes.tolist():
            where = "each run, in a list" if self._listed else f"the log, which has {sizes[0]}"
            raise InputError(f"{name} must have an entry per row of {where}")
        return self._in_own_order(cast(Array, np.concatenate(parts)))

    def _row_mask(self, values: Any, name: str) -> Bools:
        return self._from_per_run(values, name, as_mask)

    def _per_run(self, values: Array) -> Array | list[Array]:
        """Arrange a result with an entry per row in the way that the log was given."""
        if self._order is not None:
            given = np.empty_like(values)
            given[self._order] = values
            values = read_only(given)
        return np.split(values, self._starts[1:]) if self._listed else values  # type: ignore[return-value]

    def _given_row(self, row: int) -> tuple[int, int]:
        """Return the place in the list, or 0, and the row there, of one of the library's rows."""
        row = row if self._order is None else int(self._order[row])
        part = int(np.searchsorted(self._starts, row, "right")) - 1 if self._listed else 0
        return part, row - int(self._starts[part])

    def _in_own_order(self, values: Array) -> Array:
        """Reorder an entry per given row, with any runs joined, to the library's rows."""
        return values if self._order is None else values[self._order]  # type: ignore[return-value]
