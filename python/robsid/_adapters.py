"""Turns whatever users hold a log in into a dataset."""

from __future__ import annotations

import os
from typing import Any

import numpy as np

from . import _core
from ._arrays import Floats, as_count, as_rows, as_table
from ._dataset import Dataset
from ._errors import InputError
from ._frames import (
    Column,
    Table,
    as_cells,
    frame_columns,
    is_frame,
    padded,
    require_same_index,
    signal_columns,
)
from ._log import Columns, as_selectors, keywords_for_flags, log_options, read_files
from ._responses import is_response, response_parts


def as_dataset(
    x: Any,
    u: Any = None,
    states: Columns = None,
    inputs: Columns = None,
    threads: int = 0,
    *,
    time: Any = None,
    run: Columns = None,
    ignore: Columns = None,
    dt: float | None = None,
    model: _core.Model | None = None,
) -> Dataset:
    """Copy a log into a dataset. With `model`, named columns are matched to the model's."""
    unnamed = states is inputs is time is run is ignore is None and model is None
    if unnamed and _is_plain(x) and _is_plain(u):
        # The tests below would add a tenth to the time of a small fit.
        return Dataset(_core.make_dataset([_arrays(x, u)], [], [], dt, threads), False)
    roles = {"states": states, "inputs": inputs, "time": time, "run": run, "ignore": ignore}
    if isinstance(x, Dataset):
        refuse_given("a Dataset has its roles", u=u, dt=dt, **roles)
        return x
    if is_response(x):
        refuse_given("a response has its own", u=u, time=time)
        x, u, time, labels = response_parts(x)
        states, inputs = states or labels[0], inputs or labels[1]
    listed = _is_list_of_runs(x)
    runs = list(x) if listed else [x]
    if isinstance(runs[0], str | os.PathLike):
        refuse_given("a file has its own columns", u=u)
        return read_files(runs, log_options(states, inputs, time, run, ignore, dt, threads), model)

    names = as_selectors(states), as_selectors(inputs)
    pairs = list(zip(runs, _for_each_run(u, "u", runs, listed), strict=True))
    if time is None and not any(map(is_frame, pairs[0])):
        refuse_given("an array has no named columns", run=run, ignore=ignore)
        arrays = [_arrays(*pair) for pair in pairs]
        if model is not None and not any(names) and arrays[0][0].shape[1] == len(model.states):
            names = model.states, [] if u is None else model.inputs
        return Dataset(_core.make_dataset(arrays, *names, dt, threads), listed)

    column, stamps = (time, None) if _names_a_column(time) else (None, time)
    options = log_options(states, inputs, column, run, ignore, dt, threads)
    tables = [
        Table(f"run {k + 1}" if listed else "x", _columns(*pairs[k], part, names, options, model))
        for k, part in enumerate(_for_each_run(stamps, "time", runs, listed))
    ]
    with keywords_for_flags():
        core, _ = _core.read_tables(tables, options, model, "")
    indexes = [run.index for run in runs] if all(hasattr(run, "iloc") for run in runs) else []
    return Dataset(core, listed, [len(table.columns[0].cells) for table in tables], indexes)


def as_part(
    x: Any,
    u: Any,
    sample: _core.Dataset | None,
    name: str,
    *,
    states: Columns,
    inputs: Columns,
    time: Columns,
    run: Columns,
    ignore: Columns,
    dt: float | None,
) -> _core.Dataset:
    """Copy some rows of a larger log: a part like `sample`, or else the sample itself."""
    options = log_options(states, inputs, time, run, ignore, dt, 1)
    names = as_selectors(states), as_selectors(inputs)
    table = Table(name, _columns(x, u, None, names, options, None))
    with keywords_for_flags():
        return _core.read_part(table, sample, options)


def as_start(
    model: _core.Model, x: Any, u: Any, rows: int | None
) -> tuple[Floats, Floats | None] | None:
    """Return the inputs of a free run and any first readings; None if `x` is a whole log."""
    if rows is not None:
        if model.inputs:
            raise InputError("rows does not apply, since the model has inputs; give them as u")
        refuse_given("the model has no inputs", u=u)
        if as_count(rows, "rows") < 1:
            raise InputError(f"rows is {rows}, but must be at least 1")
        inputs = np.empty((rows, 0))
    elif u is None or not model.inputs:
        if x is None:
            raise InputError(
                f"give a log as x, or {'u' if model.inputs else 'rows'} for a free run"
            )
        return None
    elif x is None or _is_shorter(x, u, len(model.states)):
        inputs = as_rows(u, model.inputs, "u")
    else:
        return None
    first = None if x is None else as_rows(x, model.states, "x")
    if first is not None and not 0 < len(first) <= len(inputs):
        raise InputError(f"x has {len(first)} rows, but must have from 1 to {len(inputs)}")
    return inputs, first


def _is_shorter(x: Any, u: Any, outputs: int) -> bool:
    """Tell whether `x` is one run with fewer rows than `u`. A flat `x` of all outputs is a row."""
    if isinstance(x, str | os.PathLike | Dataset) or is_response(x) or _is_list_of_runs(x):
        return False
    x_shape, u_shape = np.shape(x), np.shape(u)
    if not u_shape or (not x_shape and is_frame(x)):
        return False
    return not x_shape or x_shape == (outputs,) or x_shape[0] < u_shape[0]


def _names_a_column(time: Any) -> bool:
    """Tell a name, or the names of a date and its time of day, from a stamp per row."""
    if isinstance(time, list | tuple):
        return len(time) <= 2 and all(isinstance(name, str) for name in time)
    return time is None or isinstance(time, str | int)


def _is_plain(values: Any) -> bool:
    """Tell whether `values` is nothing, or one run without named columns."""
    return values is None or (
        type(values) is np.ndarray and values.ndim < 3 and not values.dtype.names
    )


def _arrays(x: Any, u: Any) -> tuple[Floats, Floats | None]:
    return as_table(x, "x"), None if u is None else as_table(u, "u")


def refuse_given(reason: str, **arguments: object) -> None:
    """Raise if one of the `arguments` is not None."""
    for name, value in arguments.items():
        if value is not None:
            raise InputError(f"{name} does not apply, since {reason}")


def _is_list_of_runs(x: Any) -> bool:
    """Tell runs from rows: a list of flat arrays is rows unless their lengths differ."""
    if not isinstance(x, list | tuple):
        return not is_frame(x) and getattr(x, "ndim", 0) == 3
    if not x or isinstance(x[0], str | os.PathLike) or is_frame(x[0]):
        return bool(x)
    depth = np.ndim(x[0])
    return depth == 2 or (
        depth == 1 and isinstance(x[0], np.ndarray) and len(set(map(np.size, x))) > 1
    )


def _for_each_run(values: Any, name: str, runs: list[Any], listed: bool) -> list[Any]:
    if values is None or not listed:
        return [values] * len(runs)
    is_stack = isinstance(values, np.ndarray) and values.ndim > 1
    if not (is_stack or isinstance(values, list | tuple)) or len(values) != len(runs):
        raise InputError(f"x is a list of {len(runs)} runs, so {name} must be a list of as many")
    return list(values)


def _columns(
    x: Any,
    u: Any,
    stamps: Any,
    names: tuple[list[str], list[str]],
    options: _core.LogOptions,
    model: _core.Model | None,
) -> list[Column]:
    """Put one run's parts side by side, and give `options` the roles that the parts imply."""
    if is_frame(x):
        columns = frame_columns(x)
    else:
        columns = signal_columns(x, "states", names[0] or (model.states if model else []), "x")
        options.states = [column.name for column in columns]
        options.no_inputs = u is None
        if is_frame(u):
            columns += [
                column for column in frame_columns(u) if column.is_index and len(u) == len(x)
            ]
    if not columns:
        raise InputError("x has no columns; at least one state is needed")
    rows = len(columns[0].cells)
    if u is not None:
        require_same_index(x, u)
        given = names[1] or (model.inputs if model and not is_frame(u) else [])
        extra = [padded(column, rows) for column in signal_columns(u, "inputs", given, "u")]
        taken = [column.name for column in extra]
        if model is None or given:
            options.inputs = taken
        columns = [column for column in columns if column.name not in taken] + extra
    if stamps is not None:
        if len(stamps) != rows:
            raise InputError(f"time has {len(stamps)} stamps, but x has {rows} rows")
        columns.append(Column("time", as_cells(stamps, "time")))
        options.time = str(len(columns))
    return columns
