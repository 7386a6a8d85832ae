"""python-control's time responses as logs. Their arrays have time along the last axis."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np

from ._arrays import Floats
from ._errors import InputError

Labels = tuple[list[str], list[str]]


class _Trace(NamedTuple):
    x: Floats
    u: Floats | None
    time: Floats
    labels: Labels


def is_response(value: Any) -> bool:
    """Tell whether `value` is a TimeResponseData, or a list of them."""
    first = value[0] if isinstance(value, list | tuple) and value else value
    return hasattr(first, "ntraces") and hasattr(first, "state_labels")


def response_parts(value: Any) -> tuple[Any, Any, Any, Labels]:
    """Return x, u, the time and the labels. Several traces give lists, with a run each."""
    listed = isinstance(value, list | tuple)
    traces = [trace for response in (value if listed else [value]) for trace in _traces(response)]
    if not listed and not value.ntraces:
        return traces[0]
    x, u, time, labels = map(list, zip(*traces, strict=True))
    if other := next((pair for pair in labels if pair != labels[0]), None):
        raise InputError(f"the responses have different signals: {labels[0]} and {other}")
    return x, None if u[0] is None else u, time, labels[0]


def _traces(response: Any) -> list[_Trace]:
    """Take the states if the response has any, or else its outputs."""
    count = max(response.ntraces, 1)

    def per_trace(signals: Any) -> Any:
        # With several traces, a single signal may lack its axis.
        return np.moveaxis(np.reshape(signals, (-1, count, len(response.t))), 0, -1)

    x = per_trace(response.x if response.nstates else response.y)
    u = per_trace(response.u) if response.ninputs else [None] * count
    states = response.state_labels if response.nstates else response.output_labels
    inputs = response.input_labels if response.ninputs else None
    return [
        _Trace(xs, us, response.t, (states or [], inputs or []))
        for xs, us in zip(x, u, strict=True)
    ]
