"""A fit as a Matplotlib figure, and as a pandas frame."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from ._arrays import as_names
from ._dataset import Dataset
from ._errors import InputError
from ._extras import extra

if TYPE_CHECKING:
    from ._fit import Fit

_MOST_BY_DEFAULT = 6


def _chosen(fit: Fit, columns: str | Sequence[str] | None) -> list[str]:
    names = fit.states + fit.inputs
    if columns is not None:
        if unknown := [name for name in as_names(columns) if name not in names]:
            raise InputError(f"there is no column {unknown[0]!r}; the columns are {names}")
        return as_names(columns)
    if len(names) <= _MOST_BY_DEFAULT:
        return names
    strongest = sorted(fit.events, key=lambda event: -event.peak)
    involved = [name for event in strongest for name in event.channels[:1]]
    return list(dict.fromkeys(involved + names))[:_MOST_BY_DEFAULT]


def plot_fit(fit: Fit, columns: str | Sequence[str] | None) -> Any:
    """Draw the signals with the flagged rows marked, above the score."""
    names, log, findings = _chosen(fit, columns), fit._dataset, fit._findings
    stamps = Dataset(log._core, listed=False).time if len(log._core.runs) == 1 else None
    dated = isinstance(stamps, np.ndarray) and stamps.dtype.kind != "m"
    across = np.asarray(stamps) if dated else np.arange(len(findings.scores))
    figure, axes = extra("matplotlib.pyplot").subplots(
        len(names) + 1,
        sharex=True,
        squeeze=False,
        figsize=(9, 1.6 * len(names) + 2),
        layout="constrained",
    )
    *signal_axes, score_axes = axes[:, 0]
    for panel, name in zip(signal_axes, names, strict=True):
        values = log._core.signals[:, (fit.states + fit.inputs).index(name)]
        panel.plot(across, values, linewidth=0.9)
        if name in fit.states:
            panel.plot(across[findings.flagged], values[findings.flagged], ".", color="C3")
        panel.set_title(name, loc="left", fontsize="medium", parse_math=False)
    score_axes.semilogy(across, np.clip(findings.scores, 1e-2, 1e6), linewidth=0.9)
    score_axes.axhline(1, color="C3", linestyle="--")
    score_axes.set_title("score, flagged above 1", loc="left", fontsize="medium")
    score_axes.set_xlabel("time" if dated else "row")
    return figure


def fit_frames(fit: Fit) -> Any:
    """Return the per-row results, labelled as the log was."""
    log = fit._dataset
    parts: list[Any] = [fit.scores, fit.flagged, fit.disturbances, log.time]
    if not log._listed:
        parts = [[part] for part in parts]
    indexes = log._indexes or parts[3] or [None] * len(parts[0])
    frames = [
        extra("pandas").DataFrame(
            {"score": scores, "flagged": flagged}
            | {f"d_{name}": values for name, values in zip(fit.states, d.T, strict=True)},
            index=index,
        )
        for scores, flagged, d, index in zip(*parts[:3], indexes, strict=True)
    ]
    return frames if log._listed else frames[0]
