"""Results per row, as lazy collections that are partitioned like the log."""

from __future__ import annotations

import operator
from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import dask
import numpy as np

from .._errors import InputError
from .._extras import extra
from ._partitions import Partitions, cut, spans


class RowLayout:
    """How the states were partitioned. It keeps none of their values on the cluster."""

    def __init__(self, client: Any, x: Partitions) -> None:
        self._borders = x.borders
        self._frame = x.collection if x.is_frame else None
        self._delayed = x.delayed
        self._indexes = client.map(operator.attrgetter("index"), x.futures) if x.is_frame else []

    def rechunk(self, parts: Sequence[Any], borders: Sequence[int]) -> list[Any]:
        """Return a delayed array per partition, from delayed arrays that lie between `borders`."""
        return [
            dask.delayed(_join)(
                [dask.delayed(cut)(parts[index], *rows) for index, *rows in spans(borders, *own)]
            )
            for own in pairwise(self._borders)
        ]

    def scores(self, chunks: Sequence[Any]) -> Any:
        """Return an array, or a Series with the frame's index."""
        if self._frame is not None:
            return self._from_frames(_series, chunks, self._indexes, self._frame._meta.index)
        array = extra("dask.array")
        sizes = np.diff(self._borders).tolist()
        blocks = zip(chunks, sizes, strict=True)
        whole = array.concatenate([array.from_delayed(own, (size,), float) for own, size in blocks])
        return whole.rechunk((tuple(sizes),))  # It had lost the empty ones.

    def flags(self, chunks: Sequence[Any]) -> Any:
        """Return whether each score is above 1, in the same form."""
        if self._frame is None:
            return self.scores(chunks) > 1
        # Dask's optimiser turns a filter by a renamed comparison into the comparison itself.
        return self._from_frames(_flags, chunks, self._indexes, self._frame._meta.index)

    def annotated(self, chunks: Sequence[Any]) -> Any:
        """Return the frame with a column of scores and one of flags."""
        if self._frame is None:
            raise InputError("only a DataFrame can be annotated; for an array, use the flags")
        if taken := {"score", "flagged"} & set(getattr(self._frame, "columns", ())):
            raise InputError(f"the frame has a column {min(taken)!r} already; rename it")
        return self._from_frames(_annotate, chunks, self._delayed, self._frame._meta)

    def _from_frames(
        self, make: Any, chunks: Sequence[Any], frames: Sequence[Any], empty: Any
    ) -> Any:
        divisions = getattr(self._frame, "divisions", ())
        return extra("dask.dataframe").from_delayed(
            [dask.delayed(make)(*pair) for pair in zip(chunks, frames, strict=True)],
            meta=make(np.empty(0), empty),
            # Dask may have joined small files when it computed them.
            divisions=divisions if len(divisions) == len(chunks) + 1 else None,
            verify_meta=False,
        )


def _join(pieces: Sequence[Any]) -> Any:
    return np.concatenate([np.empty(0), *pieces])


def _series(scores: Any, index: Any) -> Any:
    return extra("pandas").Series(scores, index, name="score")


def _flags(scores: Any, index: Any) -> Any:
    return extra("pandas").Series(scores > 1, index, name="flagged")


def _annotate(scores: Any, frame: Any) -> Any:
    return extra("pandas").DataFrame(frame).assign(score=scores, flagged=scores > 1)
