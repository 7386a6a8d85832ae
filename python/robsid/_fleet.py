"""One model per machine of a fleet."""

from __future__ import annotations

import inspect
import math
import os
from collections.abc import Hashable, Mapping
from typing import Any

import numpy as np

from . import _core
from ._arrays import as_threads, either_name
from ._dataset import Dataset
from ._errors import InputError
from ._fit import Fit, fit
from ._frames import frame_columns, is_frame, refuse_dask_frame
from ._log import keywords_for_flags, log_options

_ROLES = ("states", "inputs", "time", "run", "ignore", "dt")


def fit_each(logs: Any, *, threads: int | None = None, **options: Any) -> Any:
    """Fit a model to each machine of a fleet, in parallel. A bad log does not stop the rest.

    Parameters
    ----------
    logs : list, dict, groupby, DataFrame or path
        A list or a dict with an entry per machine, each anything that `fit` takes; a
        (machines, T, n) array; or a pandas or Polars groupby. With ``run="machine"``, a frame or a
        file, or a list of them, holds a machine per value of that column.
    threads : int, optional
        By default all cores. The results do not depend on it.
    options : optional
        As for `fit`, and the same for every machine. But `u`, and `time` if it is stamps, have an
        entry per machine, laid out as `logs` is; and so may `constraints`.

    Returns
    -------
    list or dict
        Each machine's `Fit`, the same to the bit as from `fit`, or in its place the exception that
        `fit` raised. It is a list for a list, and otherwise a dict by the machines' names.

    Examples
    --------
    >>> fits = robsid.fit_each({"a": [16.0, 8, 4, 2, 1], "b": [1.0]}, offset=False)
    >>> fits["a"].A.round(6), isinstance(fits["b"], robsid.InputError)
    (array([[0.5]]), True)
    """
    inspect.signature(fit).bind(logs, **options)
    _core.check_method(options.get("method", "auto"))
    options["states"] = either_name(options.get("states"), options.pop("outputs", None))
    thread_count = as_threads(threads)
    machines = _machines(logs, options, thread_count)
    names = list(machines) if isinstance(machines, Mapping) else None
    entries = list(machines.values() if isinstance(machines, Mapping) else machines)
    own = {
        key: _per_machine(value, key, names, len(entries))
        for key, value in options.items()
        if _is_per_machine(key, value)
    }
    results: list[Fit | Exception | None] = [None] * len(entries)

    def work(index: int, share: int) -> None:
        given = options | {key: values[index] for key, values in own.items()}
        try:
            results[index] = result = fit(_loaded(entries[index], share), threads=share, **given)
            result._options.threads = thread_count  # for what the fit computes later
        except Exception as error:
            results[index] = error

    _core.for_each_machine(list(map(_bytes, entries)), work, thread_count)
    return results if names is None else dict(zip(names, results, strict=True))


def _machines(logs: Any, options: dict[str, Any], threads: int) -> Any:
    """Return a list or a dict of logs, and take out of `options` what splitting them has used."""
    refuse_dask_frame(logs)
    if "GroupBy" in type(logs).__name__:
        return _groups(logs)
    run = options.get("run")
    if isinstance(logs, Mapping) and not (isinstance(run, str) and run in logs):
        return logs
    is_one_log = isinstance(logs, str | os.PathLike | Dataset) or is_frame(logs)
    if run is None:
        if is_one_log or (isinstance(logs, np.ndarray) and logs.dtype != object and logs.ndim < 3):
            raise InputError(
                "logs is a single log, but must have an entry per machine, or come with run= to "
                "name the column that tells the machines apart"
            )
        return list(logs)
    parts = [logs] if is_one_log else list(logs)
    if not all(isinstance(part, str | os.PathLike) for part in parts):
        return _split_frames(parts, str(run))
    states, inputs, time, run, ignore, dt = (options.pop(key, None) for key in _ROLES)
    with keywords_for_flags():
        fleet = _core.read_fleet(parts, log_options(states, inputs, time, run, ignore, dt, threads))
    return {machine.name: machine for machine in fleet}


def _groups(grouped: Any) -> dict[Hashable, Any]:
    """Return the groups of pandas or Polars, without the columns that they were grouped by."""
    is_pandas = hasattr(grouped, "keys")
    keys = grouped.keys if is_pandas else grouped.by
    keys = list(keys) if isinstance(keys, list | tuple) else [keys]
    labels = [key if isinstance(key, str | int) else getattr(key, "key", None) for key in keys]
    groups = {}
    for name, part in grouped:
        used = [label for label in labels if label in getattr(part, "columns", ())]
        plain = name[0] if isinstance(name, tuple) and len(name) == 1 else name
        groups[plain] = part.drop(columns=used) if is_pandas and used else part
        if used and not is_pandas:
            groups[plain] = part.drop(used)
    return groups


def _split_frames(frames: list[Any], run: str) -> dict[Hashable, Any]:
    """Return each label's rows, in the order of first rows; of several frames, a list of runs."""
    machines: dict[Hashable, list[Any]] = {}
    for frame in frames:
        if not is_frame(frame):
            raise InputError("run does not apply, since this log has no named columns")
        columns = {column.name: column for column in frame_columns(frame)}
        if run not in columns:
            raise InputError(f"run is {run!r}, but the columns are {', '.join(columns)}")
        cells = {name: np.asarray(column.cells) for name, column in columns.items()}
        labels, first, codes = np.unique(cells[run], return_index=True, return_inverse=True)
        rows = np.split(np.argsort(codes, kind="stable"), np.cumsum(np.bincount(codes))[:-1])
        for label in np.argsort(first):
            own = rows[label]
            part = (
                frame.iloc[own] if hasattr(frame, "iloc") else {k: v[own] for k, v in cells.items()}
            )
            machines.setdefault(labels[label].item(), []).append(part)
    return {name: parts if len(frames) > 1 else parts[0] for name, parts in machines.items()}


def _is_per_machine(key: str, value: Any) -> bool:
    if key == "constraints":
        return isinstance(value, Mapping | list | tuple)
    if key == "time" and isinstance(value, list | tuple):
        return not all(isinstance(name, str) for name in value)
    return key in ("u", "time") and not (value is None or isinstance(value, str | int))


def _per_machine(values: Any, key: str, names: list[Hashable] | None, count: int) -> list[Any]:
    if names is None:
        if isinstance(values, list | tuple | np.ndarray) and len(values) == count:
            return list(values)
        raise InputError(f"logs is a list of {count} machines, so {key} must be a list of as many")
    if isinstance(values, Mapping) and all(name in values for name in names):
        return [values[name] for name in names]
    raise InputError(f"the machines have names, so {key} must be a dict with an entry for each")


def _loaded(log: Any, threads: int) -> Any:
    if not isinstance(log, _core.Machine):
        return log
    with keywords_for_flags():
        core = log.read(threads)
    return Dataset(core, listed=len(core.runs) > 1)


def _bytes(log: Any) -> int:
    """Return about how large a log is."""
    if isinstance(log, _core.Machine):
        return log.bytes
    if isinstance(log, str | os.PathLike):
        return os.path.getsize(log) if os.path.isfile(log) else 0
    if isinstance(log, Dataset):
        return 8 * log._core.rows * len(log.states + log.inputs)
    if isinstance(log, list | tuple | Mapping):
        parts = list(log.values()) if isinstance(log, Mapping) else log
        return len(parts) * _bytes(parts[0]) if parts else 0
    return 8 * math.prod(getattr(log, "shape", ()))
