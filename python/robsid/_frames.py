"""Data frames and their like, as the tables that the library's log reader takes."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ._arrays import as_floats, as_table
from ._errors import InputError


class Column(NamedTuple):
    """A flat array of numbers or times, or a string per row."""

    name: str
    cells: NDArray[Any] | list[str]
    is_index: bool = False


class Table(NamedTuple):
    """Columns of one length, and what messages call them."""

    name: str
    columns: list[Column]


def is_frame(value: object) -> bool:
    """Tell whether `value` has named columns: pandas, Polars, Arrow, a dict or a record array."""
    if isinstance(value, np.ndarray):
        return value.dtype.names is not None
    return isinstance(value, Mapping) or hasattr(value, "columns") or hasattr(value, "to_frame")


def refuse_dask_frame(value: object) -> None:
    """Raise for a Dask DataFrame, Series or groupby, whose rows may not fit in memory."""
    if type(value).__module__.startswith("dask.dataframe"):
        raise InputError("a Dask frame is not in memory: compute() it, or use robsid.dask.fit")


def as_cells(values: Any, name: str) -> NDArray[Any] | list[str]:
    """Return one column as an array that the library can borrow, or else as text."""
    dtype = getattr(values, "dtype", None)
    if hasattr(dtype, "freq"):  # pandas periods
        values = values.array.to_timestamp()
    elif getattr(dtype, "tz", None) is not None:
        values = values.array.tz_convert(None)
    elif not isinstance(dtype, np.dtype) and getattr(dtype, "kind", "O") in "biuf":
        if values.isna().any():  # pandas' nullable numbers
            values = values.to_numpy(float, na_value=np.nan)
    elif np.ma.isMaskedArray(values):
        values = as_floats(values, name)
    array = np.asarray(values)
    if array.ndim != 1:
        raise InputError(f"the column {name!r} has shape {array.shape}, but must be flat")
    if array.dtype.kind == "M" and np.datetime_data(array.dtype)[0] in "YMW":
        return array.astype("M8[D]")
    if array.dtype.kind in "biufMm":
        return array
    # The library knows how None, NaN, NaT and NA are spelled.
    return list(map(str, array.astype(str) if array.dtype.kind == "S" else array))


def matrix_columns(matrix: NDArray[Any], names: Sequence[str]) -> list[Column]:
    """Return views of a matrix's columns."""
    return [
        Column(name, as_cells(cells, name)) for name, cells in zip(names, matrix.T, strict=True)
    ]


def frame_columns(frame: Any) -> list[Column]:
    """Return a frame's columns, and after them the levels of its index that mean something."""
    refuse_dask_frame(frame)
    if hasattr(frame, "to_frame") and not hasattr(frame, "columns"):
        frame = frame.to_frame("" if frame.name is None else frame.name)
    if hasattr(frame, "iloc") and set(frame.dtypes) == {np.dtype(float)}:
        pairs = list(zip(frame.columns, frame.to_numpy().T, strict=True))  # Spares a Series each.
    elif hasattr(frame, "items"):
        pairs = list(frame.items())
    elif isinstance(frame, np.ndarray):
        pairs = [(name, frame[name]) for name in frame.dtype.names or ()]
    else:
        pairs = [(name, frame[name]) for name in getattr(frame, "column_names", frame.columns)]
    names = [
        " ".join(map(str, key)).strip() if isinstance(key, tuple) else str(key) for key, _ in pairs
    ]
    columns = [
        Column(name, as_cells(pair[1], name)) for name, pair in zip(names, pairs, strict=True)
    ]
    for level in range(getattr(getattr(frame, "index", None), "nlevels", 0)):
        index = frame.index.get_level_values(level)
        if (index.name is not None or index.dtype.kind not in "iu") and str(
            index.name
        ) not in names:
            name = "" if index.name is None else str(index.name)
            columns.append(Column(name, as_cells(index, name), is_index=True))
    return columns


def signal_columns(values: Any, role: str, names: Sequence[str], prefix: str) -> list[Column]:
    """Return the states or the inputs of one run, which come as a frame or an array."""
    if is_frame(values):
        columns = [column for column in frame_columns(values) if not column.is_index]
    else:
        matrix = as_table(values, "x" if role == "states" else "u")
        columns = matrix_columns(matrix, [""] * matrix.shape[1])
    if names and len(names) != len(columns):
        raise InputError(
            f"{role} has {len(names)} names, but there are {len(columns)} such columns"
        )
    names = names or [column.name or f"{prefix}{k}" for k, column in enumerate(columns, 1)]
    return [Column(name, column.cells) for name, column in zip(names, columns, strict=True)]


def padded(column: Column, rows: int) -> Column:
    """Return an input with a value per row; the one after the last step may be left out."""
    if len(column.cells) == rows - 1:
        cells = column.cells
        return Column(
            column.name, [*cells, ""] if isinstance(cells, list) else np.r_[cells, np.nan]
        )
    if len(column.cells) != rows:
        raise InputError(
            f"u has {len(column.cells)} rows, but x has {rows}; u needs as many, or one fewer"
        )
    return column


def require_same_index(x: Any, u: Any) -> None:
    """Refuse pandas objects that would be paired by position, though their labels disagree."""
    if not all(hasattr(getattr(part, "index", None), "nlevels") for part in (x, u)):
        return
    only_counts = any(np.array_equal(part.index, np.arange(len(part))) for part in (x, u))
    if not only_counts and not x.index[: len(u)].equals(u.index[: len(x)]):
        raise InputError("x and u have different indexes; align them, or pass u as an array")
