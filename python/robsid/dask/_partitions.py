"""Dask arrays and data frames, as rows that can be cut anywhere."""

from __future__ import annotations

import math
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import Any

import dask
import numpy as np

from .._errors import InputError
from .._extras import extra


def cut(partition: Any, begin: int, end: int) -> Any:
    """Return some rows of an array or a frame."""
    return getattr(partition, "iloc", partition)[begin:end]


def joined(pieces: Sequence[Any]) -> Any:
    """Return arrays or frames as one."""
    if len(pieces) == 1:
        return pieces[0]
    return (extra("pandas").concat if hasattr(pieces[0], "iloc") else np.concatenate)(pieces)


def spans(borders: Sequence[int], begin: int, end: int) -> Iterator[tuple[int, int, int]]:
    """Yield the partitions that rows `begin` to `end` lie in, each with its own such rows."""
    for index in range(bisect_right(borders, begin) - 1, len(borders) - 1):
        first, last = borders[index], borders[index + 1]
        if first >= end:
            return
        if last > first:
            yield index, max(begin, first) - first, min(end, last) - first


class Partitions:
    """A collection's partitions, computed once on the cluster and left there."""

    def __init__(self, client: Any, collection: Any, name: str) -> None:
        self.is_frame = hasattr(collection, "divisions")
        if not dask.is_dask_collection(collection) or not hasattr(collection, "ndim"):
            raise InputError(
                f"{name} is a {type(collection).__name__}, but must be one Dask array or DataFrame"
            )
        if collection.ndim not in (1, 2):
            raise InputError(f"{name} has {collection.ndim} dimensions; a log has time by columns")
        if not self.is_frame and collection.ndim == 2 and collection.numblocks[1] > 1:
            collection = collection.rechunk({1: -1})
        self.collection = collection
        self.delayed = list(
            collection.to_delayed() if self.is_frame else collection.to_delayed().flat
        )
        self._client = client
        self.futures = client.compute(self.delayed)
        is_known = not self.is_frame and not math.isnan(collection.shape[0])
        self.sizes: list[int] = (
            list(collection.chunks[0]) if is_known else client.gather(client.map(len, self.futures))
        )
        self.borders = [0, *accumulate(self.sizes)]
        self.rows = self.borders[-1]

    def piece(self, begin: int, end: int) -> Any:
        """Return a future of rows of one partition, cut where they lie so that only they travel."""
        # The input after the last step may be left out.
        index, first, last = next(spans(self.borders, begin, end), (-1, 0, 0))
        if last - first == self.sizes[index]:
            return self.futures[index]
        return self._client.submit(cut, self.futures[index], first, last)


class Log:
    """The states and, if they come apart from those, the inputs."""

    def __init__(self, client: Any, x: Any, u: Any) -> None:
        self.x = Partitions(client, x, "x")
        self.u = None if u is None else Partitions(client, u, "u")
        self.rows = self.x.rows
        if self.u is not None and not 0 <= self.rows - self.u.rows <= 1:
            raise InputError(
                f"u has {self.u.rows} rows, but x has {self.rows}; u needs as many, or one fewer"
            )
        self.has_frames = self.x.is_frame or (self.u is not None and self.u.is_frame)
        self._borders = sorted({*self.x.borders, *(self.u or self.x).borders})

    def pieces(self, *stretches: tuple[int, int]) -> tuple[list[Any], list[Any] | None]:
        """Return futures of the states and the inputs in those rows, cut at the same places."""
        cuts = [
            (self._borders[index] + first, self._borders[index] + last)
            for rows in stretches
            for index, first, last in spans(self._borders, *rows)
        ]
        states = [self.x.piece(*rows) for rows in cuts]
        return states, None if self.u is None else [self.u.piece(*rows) for rows in cuts]
