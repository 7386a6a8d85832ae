"""A log whose parts are on a cluster."""

from __future__ import annotations

from collections import defaultdict
from itertools import groupby
from typing import Any, NamedTuple

import dask

from .. import _core
from .._adapters import as_dataset
from .._dataset import Dataset, Notice
from .._errors import InputError
from . import _part
from ._partitions import Log, joined
from ._row_layout import RowLayout

_SAMPLE_STRETCHES = 32
_STRETCH_ROWS = 256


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
        self._threads: dict[str, int] = client.nthreads()
        self.traffic = Traffic(0, 0, 0)
        log = Log(client, x, u)
        self.places = _core.plan_parts(log.x.sizes, options)
        self.layout = RowLayout(client, log.x)
        self.sample = self._read_sample(log, roles)
        self.notices = [notice for notice in self.sample.notices if notice.kind != "gaps"]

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
        self._check(client.gather(client.map(_part.outline, self._parts)), roles["run"])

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
        shared = dask.delayed(history)
        parts = [dask.delayed(_part.scores)(part, shared) for part in self._parts]
        borders = [0, *(place.rows.end for place in self.places)]
        return self.layout.rechunk(parts, borders)

    def _groups(self) -> list[list[int]]:
        """Deal out each worker's parts to its threads, since a task costs more than a reply."""
        if self._client.status != "running":
            raise RuntimeError("the log is on a cluster, and its client has been closed")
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
        """Read some stretches of the log here, to settle its columns and its clock."""
        count = _SAMPLE_STRETCHES if log.has_frames else 1
        spare = log.rows - count * _STRETCH_ROWS
        starts = [k * _STRETCH_ROWS + k * spare // max(count - 1, 1) for k in range(count)]
        stretches = [(start, start + _STRETCH_ROWS) for start in starts]
        states, inputs = self._client.gather(
            list(log.pieces(*(stretches if spare > 0 else [(0, log.rows)])))
        )
        sample = as_dataset(joined(states), None if inputs is None else joined(inputs), **roles)
        if len(sample._core.source_rows):
            raise _out_of_order(roles["run"])
        return sample

    def _check(self, outlines: list[_part.Outline], run: Any) -> None:
        runs = [name for name, _ in groupby(name for part in outlines for name in part.runs)]
        if len(set(runs)) < len(runs) or not all(part.in_order for part in outlines):
            raise _out_of_order(run)
        if gaps := sum(part.gaps for part in outlines):
            message = f"{gaps:,} gap{'s' * (gaps > 1)} in time, which no step crosses"
            self.notices.append(Notice("gaps", message, [self.sample._core.time_column]))


def _out_of_order(run: Any) -> InputError:
    by = "the time" if run is None else f"{run!r} and then the time"
    return InputError(
        f"on a cluster each run's rows must follow each other, oldest first; sort the log by {by}"
    )
