"""Reading logs from files."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager

from . import _core
from ._arrays import as_names, as_threads, either_name
from ._dataset import Dataset
from ._errors import InputError

Columns = str | int | Iterable[str | int] | None
FilePath = str | os.PathLike[str]

# A flag and its value, unless the sentence just goes on.
_FLAG = re.compile(
    r"(?<![\w\"-])--([a-z]+(?:-format)?)"
    r"(?: (?!(?:and|or|is|picks|tells)\b)('[^']*'|\S*[^\s,]|,))?"
)


@contextmanager
def keywords_for_flags() -> Iterator[None]:
    """Respell the library's advice, such as `--ignore a,b`, as `ignore="a,b"`."""

    def keyword(flag: re.Match[str]) -> str:
        value = "" if flag[2] is None else '"{}"'.format(flag[2].strip("'"))
        return f"{flag[1].replace('-', '_')}={value}"

    try:
        yield
    except InputError as error:
        raise InputError(_FLAG.sub(keyword, str(error))) from None


def as_selectors(columns: Columns) -> list[str]:
    """Return none, one or several names, globs or numbers as a list."""
    return as_names(columns if columns is None or isinstance(columns, Iterable) else [columns])


def log_options(
    states: Columns,
    inputs: Columns,
    time: Columns,
    run: Columns,
    ignore: Columns,
    dt: float | None,
    threads: int,
) -> _core.LogOptions:
    """Return the options that files and frames share."""
    options = _core.LogOptions()
    options.states = as_selectors(states)
    options.inputs = as_selectors(inputs)
    options.no_inputs = inputs is not None and not options.inputs
    options.ignore = as_selectors(ignore)
    options.time = ",".join(as_selectors(time))
    options.run = ",".join(as_selectors(run))
    options.dt = None if dt is None else float(dt)
    options.threads = threads
    return options


def read_files(
    paths: list[FilePath], options: _core.LogOptions, model: _core.Model | None = None
) -> Dataset:
    """Read files; with `model`, its columns."""
    with keywords_for_flags():
        core, _ = _core.read_files(paths, options, model, "")
    return Dataset(core, listed=len(core.runs) > 1)


def read_log(
    path: FilePath | Sequence[FilePath],
    *,
    outputs: Columns = None,
    states: Columns = None,
    inputs: Columns = None,
    time: Columns = None,
    run: Columns = None,
    ignore: Columns = None,
    transpose: bool = False,
    missing: str | float | Iterable[str | float] | None = None,
    time_format: str | None = None,
    dt: float | None = None,
    encoding: str | None = None,
    separator: str | None = None,
    decimal: str | None = None,
    memory: str | int | None = None,
    threads: int | None = None,
) -> Dataset:
    r"""Read a log as the command line does: delimited text, npy, npz, xlsx, Parquet or MAT.

    Columns are picked by name, by glob ("L_T*"), by number from 1 or by range ("2-5").

    Parameters
    ----------
    path : path or list of paths
        Each file is a run. Later files are matched to the first by column name.
    outputs, states : str, int or list, optional
        The measured columns, under either name; by default the numbers that have no other role.
    inputs : str, int or list, optional
        By default those named u, u1, u_flow and the like; ``[]`` for none.
    time : str or int, optional
        By default a column of dates, or one that is named like time and is mostly monotone.
    run : str or int, optional
        A column whose value tells which run a row belongs to.
    ignore : str, int or list, optional
        Columns to leave out.
    transpose : bool
        Whether time runs along the columns.
    missing : str, float or list, optional
        More cells that stand for no value, such as ``[-999, "Bad"]``.
    time_format : str, optional
        A pattern such as "%d/%m/%Y %H:%M", "number", or "epoch-s", "-ms", "-us" or "-ns".
    dt : float, optional
        The sample time; by default the median step.
    encoding : str, optional
        Such as "windows-1252"; by default UTF-8.
    separator : str, optional
        One character, "tab" or "blanks"; by default found from the file.
    decimal : {".", ","}, optional
        By default found from the file.
    memory : str or int, optional
        A size such as "4G", or bytes. A log whose fit needs more is kept in temporary files.
        `fit` takes it as any other, but whatever needs its rows in memory raises `InputError`.
    threads : int, optional
        By default all cores. The result does not depend on it.

    Returns
    -------
    Dataset
        Its `notices` tell what was skipped or assumed.

    Raises
    ------
    InputError
        For what is wrong or ambiguous, with the file, line and column.
    OSError
        If a file cannot be opened.

    Examples
    --------
    >>> import pathlib, tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     path = pathlib.Path(folder, "tank.csv")
    ...     _ = path.write_text("time;level;u\n0;1,5;0\n2;1,25;1\n4;2,0;1\n")
    ...     log = robsid.read_log(path)
    >>> log.states, log.inputs, log.sample_time, log.x.ravel()
    (['level'], ['u'], 2.0, array([1.5 , 1.25, 2.  ]))
    """
    states = either_name(states, outputs)
    options = log_options(states, inputs, time, run, ignore, dt, as_threads(threads))
    options.transpose = bool(transpose)
    options.missing = as_selectors(missing)  # type: ignore[arg-type]
    options.time_format = time_format or ""
    options.encoding = encoding or ""
    options.separator = separator or ""
    options.decimal = decimal or ""
    if memory is not None:
        options.limit_memory(str(memory))
    return read_files([path] if isinstance(path, str | os.PathLike) else list(path), options)
