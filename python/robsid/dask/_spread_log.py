"""A log whose parts are on a cluster."""

from __future__ import annotations

from collections import defaultdict
from itertools import groupby
from typing import Any, NamedTuple

import dask
import numpy as np

from .. import _core
from .._adapters import as_dataset, as_part
from .._dataset import Dataset, Notice
from .._errors import InputError
from . import _part
from ._partitions import Log, joined
from ._row_layout import RowLayout

_SAMPLE_STRETCHES = 32
_STRETCH_ROWS = 256
_WIDEST_RATIO = 1.12  # of two parts' sample times
_OF_THE_CLOCK = ("coarse-time", "sample-time")


class Traffic(NamedTuple):
    """What a fit has exchanged with the workers, once they had their parts.

    Attributes
    ----------
    passes : int
        The rounds of tasks.
    sent, received : int
        The bytes of all requests, and of all replies.
    """

    passes: int
    sent: int
    received: int


class SpreadLog:
    """Makes the parts of a log on the workers, and carries requests to them."""

    def __init__(
        self, client: Any, x: Any, u: Any, roles: dict[str, Any], options: _core.FitOptions
    ) -> None:
        self._client = client
        self.require_open()
        self._threads: dict[str, int] = client.nthreads()
        self.traffic = Traffic(0, 0, 0)
        log = Log(client, x, u)
        self.places = _core.plan_parts(log.x.sizes, options)
        self.layout = RowLayout(client, log.x)
        self.sample = self._read_sample(log, roles)
        self.notices = self.sample.notices

        make, more = (
            (_part.part_of_frames, [roles]) if log.has_frames else (_part.part_of_arrays, [])
        )
        header = self.sample._core.slice(0, 1)
        self._parts = [
            client.submit(
                make,
                *log.pieces((place.window.begin, place.window.end)),
                header,
                place,
                *more,
                pure=False,
            )
            for place in self.places
        ]
        del log  # Dask frees each partition as soon as its part is made.
        outlines = client.gather(client.map(_part.outline, self._parts))
        _require_order(outlines, roles["run"])
        self._share_clock(outlines, roles["run"] is not None)

    def require_open(self) -> None:
        """Raise if the parts can no longer be reached."""
        if self._client.status != "running":
            raise RuntimeError("the log is on a cluster, and its client has been closed")

    def exchange(self, request: bytes) -> list[bytes]:
        """Return every part's reply. Dask makes a part again if its worker has died."""
        groups = self._groups()
        tasks = [
            self._client.submit(
                _part.replies, request, *(self._parts[k] for k in group), pure=False
            )
            for group in groups
        ]
        replies = [b""] * len(self._parts)
        for group, own in zip(groups, self._client.gather(tasks), strict=True):
            for k, reply in zip(group, own, strict=True):
                replies[k] = reply
        passes, sent, received = self.traffic
        self.traffic = Traffic(
            passes + 1, sent + len(request) * len(tasks), received + sum(map(len, replies))
        )
        return replies

    def scores(self, history: bytes) -> list[Any]:
        """Return the delayed scores of each of the log's own partitions."""
        self.require_open()
        shared = dask.delayed(history)
        parts = [dask.delayed(_part.scores)(part, shared) for part in self._parts]
        borders = [0, *(place.rows.end for place in self.places)]
        return self.layout.rechunk(parts, borders)

    def _groups(self) -> list[list[int]]:
        """Deal out each worker's parts to its threads, since a task costs more than a reply."""
        self.require_open()
        holders = self._client.who_has(self._parts)
        by_worker = defaultdict(list)
        for k, part in enumerate(self._parts):
            by_worker[min(holders.get(part.key) or [part.key])].append(k)
        groups = []
        for worker, own in by_worker.items():
            lanes = min(self._threads.get(worker, 1), len(own))
            groups += [own[lane::lanes] for lane in range(lanes)]
        return groups

    def _read_sample(self, log: Log, roles: dict[str, Any]) -> Dataset:
        """Read some stretches of the log here, to settle its columns."""
        count = _SAMPLE_STRETCHES if log.has_frames else 1
        spare = log.rows - count * _STRETCH_ROWS
        starts = [k * _STRETCH_ROWS + k * spare // max(count - 1, 1) for k in range(count)]
        stretches = [(start, start + _STRETCH_ROWS) for start in starts]
        states, inputs = self._client.gather(
            list(log.pieces(*(stretches if spare > 0 else [(0, log.rows)])))
        )
        x, u = joined(states), None if inputs is None else joined(inputs)
        if log.has_frames:
            return Dataset(as_part(x, u, None, "a sample of x", **roles), listed=False)
        return as_dataset(x, u, **roles)

    def _share_clock(self, outlines: list[_part.Outline], has_runs: bool) -> None:
        """Give all parts the clock of the one whose sample time is the median, by rows."""
        clocks = [(own.first_row.sample_time or 0, own.first_row.step_window) for own in outlines]
        timed = [k for k, clock in enumerate(clocks) if clock[0]] or [0]
        timed.sort(key=clocks.__getitem__)
        rows = np.cumsum([self.places[k].rows.end - self.places[k].rows.begin for k in timed])
        usual = timed[int(np.searchsorted(rows, rows[-1] / 2))]
        shortest, longest = clocks[timed[0]][0], clocks[timed[-1]][0]
        if has_runs and longest > _WIDEST_RATIO * shortest:
            raise InputError(
                f"some runs are sampled every {shortest:g}, but others every {longest:g}; one "
                "model needs one sample time"
            )
        like = outlines[usual].first_row
        self.sample._core = _core.retimed(self.sample._core, like)
        self.notices += [own for own in outlines[usual].notices if own.kind in _OF_THE_CLOCK]
        others = [k for k, clock in enumerate(clocks) if clock != clocks[usual]]
        for k in others:
            self._parts[k] = self._client.submit(_part.retimed, self._parts[k], like, pure=False)
        again = self._client.map(_part.outline, [self._parts[k] for k in others])
        for k, outline in zip(others, self._client.gather(again), strict=True):
            outlines[k] = outline
        if gaps := sum(part.gaps for part in outlines):
            message = f"{gaps:,} gap{'s' * (gaps > 1)} in time, which no step crosses"
            self.notices.append(Notice("gaps", message, [like.time_column]))


def _require_order(outlines: list[_part.Outline], run: Any) -> None:
    runs = [name for name, _ in groupby(name for part in outlines for name in part.runs)]
    if len(set(runs)) < len(runs) or not all(part.in_order for part in outlines):
        by = "the time" if run is None else f"{run!r} and then the time"
        raise InputError(
            f"on a cluster each run's rows must follow each other, oldest first; sort the log by "
            f"{by}, and last by a row number if stamps repeat, since Dask's sort is not stable"
        )
