"""Turns what users pass into what the compiled module takes."""

import operator
from collections.abc import Iterable
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._errors import InputError

Floats = NDArray[np.float64]
Bools = NDArray[np.bool_]
Array = TypeVar("Array", bound=NDArray[Any])
Named = TypeVar("Named")
Record = TypeVar("Record", bound=NamedTuple)

_DOUBLE = np.dtype(np.float64)
_LARGEST_COUNT = 2**31 - 1


def as_floats(values: ArrayLike, name: str) -> Floats:
    """Return `values` as doubles, copied only if need be. Masked entries become NaN."""
    if type(values) is np.ndarray and values.dtype == _DOUBLE and values.flags.aligned:
        return values
    try:
        array = np.asanyarray(values)
        if array.dtype.kind not in "biufO":
            raise TypeError(f"its type is {array.dtype}")
        floats = np.require(array, _DOUBLE, "A")
    except (TypeError, ValueError) as error:
        raise InputError(f"{name} must be an array of real numbers: {error}") from None
    return np.asarray(floats.filled(np.nan) if hasattr(floats, "filled") else floats)


def as_table(values: ArrayLike, name: str) -> Floats:
    """Return `values` as a two-dimensional array of doubles. A flat array is one column."""
    table = as_floats(values, name)
    if table.ndim == 2:
        return table
    if table.ndim != 1:
        raise InputError(f"{name} has shape {table.shape}, but must have one or two dimensions")
    return table[:, None]


def as_rows(values: Any, names: list[str], role: str) -> Floats:
    """Return one row or several as a table. Labelled values are picked by name."""
    is_labelled = hasattr(values, "keys") or hasattr(values, "columns")
    if is_labelled and all(name in values for name in names):
        values = np.stack([as_floats(values[name], role) for name in names], axis=-1)
    elif hasattr(values, "columns"):
        raise InputError(f"{role} must have the columns {', '.join(names)}")
    table = as_floats(values, role)
    if table.ndim < 2:
        table = table.reshape(-1, 1) if len(names) == 1 else table.reshape(1, -1)
    if table.ndim != 2 or table.shape[1] != len(names):
        raise InputError(f"{role} has shape {np.shape(values)}, but needs {len(names)} columns")
    return table


def as_vector(values: ArrayLike, name: str) -> Floats:
    """Return `values` as a flat array of doubles."""
    vector = as_floats(values, name)
    if vector.ndim != 1:
        raise InputError(f"{name} has shape {vector.shape}, but must be flat")
    return vector


def as_numbers(values: ArrayLike | None, name: str) -> list[float]:
    """Return none, one or several numbers as a list."""
    if values is None:
        return []
    return list(as_vector(np.atleast_1d(as_floats(values, name)), name))


def as_mask(values: ArrayLike, name: str) -> Bools:
    """Return `values` as a flat mask. Numbers could be flags or rows, and so are refused."""
    mask = np.asarray(values)
    if mask.dtype != np.bool_ or mask.ndim != 1:
        raise InputError(
            f"{name} has type {mask.dtype} and shape {mask.shape}, but must be a bool per row"
        )
    return np.array(mask)


def as_count(value: int, name: str) -> int:
    """Return `value` as an int that the library can take; the library checks its range."""
    try:
        count = operator.index(value)
    except TypeError:
        raise InputError(f"{name} is {value!r}, but must be a whole number") from None
    if abs(count) > _LARGEST_COUNT:
        raise InputError(f"{name} is {count}, which is out of range")
    return count


def as_counts(values: int | Iterable[int] | None, name: str) -> list[int]:
    """Return none, one or several whole numbers as a list."""
    if values is None:
        return []
    return [as_count(v, name) for v in (values if isinstance(values, Iterable) else [values])]


def as_names(names: str | Iterable[object] | None) -> list[str]:
    """Return none, one or several names as a list."""
    if names is None:
        return []
    return [names] if isinstance(names, str) else [str(name) for name in names]


def either_name(states: Named | None, outputs: Named | None) -> Named | None:
    """Return the one option that `states` and `outputs` both stand for."""
    if states is not None and outputs is not None:
        raise InputError("states and outputs are the same option; give only one")
    return outputs if states is None else states


def as_threads(threads: int | None) -> int:
    """Return the library's thread count, in which 0 stands for all cores."""
    return 0 if threads is None else as_count(threads, "threads")


def as_seed(seed: int) -> int:
    """Return a seed that the library can take."""
    if not isinstance(seed, int | np.integer) or not 0 <= int(seed) < 2**64:
        raise InputError(f"seed is {seed!r}, but must be a whole number from 0 to 2**64 - 1")
    return int(seed)


def as_record(record: type[Record], core: object) -> Record:
    """Return a result of the compiled module as the named tuple with the same fields."""
    return record._make(getattr(core, field) for field in record._fields)


def read_only(array: Array) -> Array:
    """Protect a result that is computed once and then handed out again."""
    array.flags.writeable = False
    return array
