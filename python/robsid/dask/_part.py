"""What runs on the workers."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

from .. import _core
from .._adapters import as_part
from .._arrays import Floats, as_table
from .._dataset import Notice, as_notices
from ._partitions import joined


class Outline(NamedTuple):
    """What the client needs to know of a part's own rows."""

    runs: list[str]
    in_order: bool
    gaps: int
    first_row: _core.Dataset  # for its clock
    notices: list[Notice]


class Part:
    """Some rows of the log in the library's form. When Dask moves it, the fit catches it up."""

    def __init__(self, window: _core.Dataset, place: _core.PartPlace) -> None:
        self._window = window
        self._place = place
        self.core = _core.LogPart(window, place)

    def __reduce__(self) -> tuple[Any, ...]:
        return Part, (self._window, self._place)

    def __sizeof__(self) -> int:
        # By this Dask sends tasks to the part, and not the part to a task.
        return int(self._window.signals.nbytes)


def part_of_arrays(
    x: Sequence[Any], u: Sequence[Any] | None, sample: _core.Dataset, place: _core.PartPlace
) -> Part:
    """Copy pieces that follow each other, without joining them first."""
    runs = [
        (as_table(piece, "x"), None if u is None else as_table(u[k], "u"))
        for k, piece in enumerate(x)
    ]
    window = _core.make_dataset(runs, sample.states, sample.inputs, sample.sample_time, 1)
    return Part(window.as_one_run(), place)


def part_of_frames(
    x: Sequence[Any],
    u: Sequence[Any] | None,
    sample: _core.Dataset,
    place: _core.PartPlace,
    roles: dict[str, Any],
) -> Part:
    """Read pieces with the columns and the clock of the log's sample."""
    name = f"x, counting from its row {place.window.begin + 1:,}"
    return Part(as_part(joined(x), None if u is None else joined(u), sample, name, **roles), place)


def retimed(part: Part, like: _core.Dataset) -> Part:
    """Return the part with the clock of another."""
    return Part(_core.retimed(part._window, like), part._place)


def outline(part: Part) -> Outline:
    """Describe the runs and gaps of a part."""
    window, place = part._window, part._place
    begin, end = place.rows.begin - place.window.begin, place.rows.end - place.window.begin
    named = zip(window.run_names, window.runs, strict=False)
    return Outline(
        [name for name, rows in named if rows.end > begin and rows.begin < end],
        len(window.source_rows) == 0,
        int(((window.gaps >= begin) & (window.gaps < end)).sum()),
        window.slice(0, 1),
        as_notices(window.notices),
    )


def replies(request: bytes, *parts: Part) -> list[bytes]:
    """Run one pass over each part."""
    return [part.core.reply(request) for part in parts]


def scores(part: Part, history: bytes) -> Floats:
    """Return the scores of a part's own rows."""
    return part.core.scores(history)
