"""Opens the files that need pandas or SciPy, for the library's log reader."""

from __future__ import annotations

import csv
import datetime
import io
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._errors import InputError
from ._frames import Column, Table, frame_columns, matrix_columns, padded

Loaded = tuple[Table | str, list[str]]

_EXTRAS = {"xlsx": "excel", "xls": "excel", "parquet": "parquet", "mat": "scipy"}


def load(path: Path, kind: str) -> Loaded:
    """Return a table or delimited text, and notes on what was left out."""
    readers = {"xlsx": _workbook, "xls": _workbook, "parquet": _parquet, "mat": _mat, "npz": _npz}
    try:
        return readers[kind](path)
    except ImportError as error:
        raise InputError(
            f"reading {path} needs `pip install 'robsid[{_EXTRAS[kind]}]'` ({error})"
        ) from None
    except MemoryError:
        raise
    except Exception as error:  # Each library has its own kinds for a damaged file.
        raise InputError(f"{path} cannot be read as {kind}: {error}") from None


def _workbook(path: Path) -> Loaded:
    """Give the largest sheet as text, since sheets have titles and units as text files do."""
    import pandas as pd

    with path.open("rb") as file:
        sheets = pd.read_excel(file, sheet_name=None, header=None, dtype=object, na_filter=False)
    name = max(sheets, key=lambda name: sheets[name].size)
    others = [str(other) for other, sheet in sheets.items() if other != name and sheet.size]
    text = io.StringIO("sep=,\n" if sheets[name].size else "")
    text.seek(0, io.SEEK_END)
    rows = sheets[name].itertuples(index=False, name=None)
    csv.writer(text).writerows(map(_spelled, row) for row in rows)
    note = f'read the sheet "{name}", and not {", ".join(others)}'
    return text.getvalue(), [note] if others else []


def _spelled(cell: object) -> object:
    if isinstance(cell, datetime.datetime) and cell.time() == datetime.time():
        return cell.date()  # Its time of day may be in the next column.
    return cell.total_seconds() if isinstance(cell, datetime.timedelta) else cell


def _parquet(path: Path) -> Loaded:
    import pandas as pd

    return Table(path.name, frame_columns(pd.read_parquet(path))), []


def _mat(path: Path) -> Loaded:
    from scipy.io import loadmat

    try:
        variables = loadmat(path, simplify_cells=True, appendmat=False)
    except NotImplementedError:
        raise ValueError("it has version 7.3; save it with -v7") from None
    return _side_by_side(_flattened(variables))


def _npz(path: Path) -> Loaded:
    with np.load(path, allow_pickle=False) as archive:
        return _side_by_side(dict(archive))


def _flattened(variables: Mapping[str, Any]) -> dict[str, NDArray[Any]]:
    """Take the fields out of structs; they keep their own names where those are free."""
    arrays = {name: value for name, value in variables.items() if isinstance(value, np.ndarray)}
    for name, value in variables.items():
        for field, array in _flattened(value).items() if isinstance(value, Mapping) else ():
            arrays[f"{name}.{field}" if field in arrays else field] = array
    return arrays


def _side_by_side(variables: Mapping[str, NDArray[Any]]) -> Loaded:
    """Make columns of the longest variables: `x` gives x1, x2, ...; a lone matrix has no names."""
    matrices = {
        name: array.reshape(len(array), -1)
        for name, array in variables.items()
        if array.ndim in (1, 2) and array.size > 1 and array.dtype.kind in "biufMmU"
    }
    if not matrices:
        raise ValueError("it holds no vector or matrix of real numbers")
    rows = max(max(matrix.shape) for matrix in matrices.values())
    used = {name: matrix for name, matrix in matrices.items() if max(matrix.shape) >= rows - 1}
    columns: list[Column] = []
    for name, matrix in used.items():
        if len(used) == 1 and matrix.shape[1] > 1:
            columns = matrix_columns(matrix, [""] * matrix.shape[1])
            continue
        tall = matrix if len(matrix) >= rows - 1 else matrix.T
        names = [f"{name}{k + 1}" for k in range(tall.shape[1])] if tall.shape[1] > 1 else [name]
        columns += [padded(column, rows) for column in matrix_columns(tall, names)]
    others = [name for name in variables if name not in used]
    note = f"left out the variables of another size: {', '.join(others)}"
    return Table("", columns), [note] if others else []
