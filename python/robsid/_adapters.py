"""Turns whatever users hold a log in into a dataset."""

from __future__ import annotations

import os
from typing import Any

import numpy as np

from . import _core
from ._arrays import as_table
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
from ._log import Columns, as_selectors, keywords_for_flags, log_options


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
    if isinstance(x, Dataset):
        _refuse(
            "a Dataset has its roles",
            u=u,
            states=states,
            inputs=inputs,
            time=time,
            run=run,
            ignore=ignore,
            dt=dt,
        )
        return x
    if hasattr(x, "ntraces") and hasattr(x, "state_labels"):
        _refuse("a response has its own", u=u, time=time)
        x, u, time, labels = _response_parts(x)
        states, inputs = states or labels[0], inputs or labels[1]
    listed = _is_list_of_runs(x)
    runs = list(x) if listed else [x]
    if isinstance(runs[0], str | os.PathLike):
        _refuse("a file has its own columns", u=u)
        with keywords_for_flags():
            options = log_options(states, inputs, time, run, ignore, dt, threads)
            core, _ = _core.read_files(runs, options, model, "")
        return Dataset(core, listed=len(core.runs) > 1)

    pairs = list(zip(runs, _per_run(u, len(runs), "u") if listed else [u], strict=True))
    if time is None and not is_frame(runs[0]) and not is_frame(pairs[0][1]):
        _refuse("an array has no named columns", run=run, ignore=ignore)
        arrays = [(as_table(x, "x"), None if u is None else as_table(u, "u")) for x, u in pairs]
        core = _core.make_dataset(arrays, as_selectors(states), as_selectors(inputs), dt, threads)
        return Dataset(core, listed)

    is_named = (
        time is None
        or isinstance(time, str | int)
        or isinstance(next(iter(time), 0), str)
        and len(time) <= 2
    )
    options = log_options(states, inputs, time if is_named else None, run, ignore, dt, threads)
    stamps = (
        [None] * len(runs) if is_named else _per_run(time, len(runs), "time") if listed else [time]
    )
    names = as_selectors(states), as_selectors(inputs)
    tables = [
        Table(
            f"run {k + 1}" if listed else "x", _columns(*pairs[k], stamps[k], names, options, model)
        )
        for k in range(len(runs))
    ]
    with keywords_for_flags():
        core, _ = _core.read_tables(tables, options, model, "")
    return Dataset(core, listed, [len(table.columns[0].cells) for table in tables])


def _refuse(reason: str, **arguments: object) -> None:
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


def _per_run(values: Any, count: int, name: str) -> list[Any]:
    if values is None:
        return [None] * count
    is_listed = isinstance(values, list | tuple) or (
        isinstance(values, np.ndarray) and values.ndim > 1
    )
    if not is_listed or len(values) != count:
        raise InputError(f"x is a list of {count} runs, so {name} must be a list of as many")
    return list(values)


def _response_parts(response: Any) -> tuple[Any, Any, Any, tuple[list[str], list[str]]]:
    """Take apart python-control's TimeResponseData, whose time is its last axis."""
    has_states = response.x is not None and response.x.size > 0
    x = response.x if has_states else response.y
    labels = (
        response.state_labels if has_states else response.output_labels,
        response.input_labels,
    )
    has_inputs = response.u is not None and response.u.size > 0
    x, u = (np.moveaxis(part, 0, -1) for part in (x, response.u if has_inputs else x))
    time = [response.t] * len(x) if x.ndim == 3 else response.t
    return x, u if has_inputs else None, time, (labels[0] or [], (has_inputs and labels[1]) or [])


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
