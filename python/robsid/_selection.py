"""How a fit came by its structure."""

from __future__ import annotations

from typing import NamedTuple

from . import _core
from ._arrays import Floats, read_only


class Candidate(NamedTuple):
    """A structure that was compared with others.

    Attributes
    ----------
    kind : {"lags", "state-space"}
        The kind of model.
    order : int
        Its states in state space, and 0 with lags.
    lags, input_lags : int
        As in `Model`.
    delay : list of int
        The dead time of each input, in steps.
    direct : bool
        Whether it has a direct term.
    error : float
        Its prediction error as a share of the outputs' spread, with the price of its coefficients.
    chosen : bool
        Whether the fit took it.
    """

    kind: str
    order: int
    lags: int
    input_lags: int
    delay: list[int]
    direct: bool
    error: float
    chosen: bool


class Selection(NamedTuple):
    """How a fit came by its structure.

    Attributes
    ----------
    candidates : list of Candidate
        Empty if one lag was plainly adequate.
    free_run : bool
        Whether they were judged by their free run, or else one step ahead.
    feedback : list of str
        The inputs that answer the outputs, as in a control loop.
    held_out_fit : ndarray
        Per output, how well the chosen structure predicts held-out rows: 100 is perfect, and 0 is
        no better than the mean. Empty without candidates.
    """

    candidates: list[Candidate]
    free_run: bool
    feedback: list[str]
    held_out_fit: Floats


def _as_candidate(core: _core.Candidate) -> Candidate:
    form = core.structure
    return Candidate(
        form.kind,
        form.order,
        form.lags,
        form.input_lags,
        form.delay,
        form.direct,
        core.error,
        core.chosen,
    )


def as_selection(core: _core.Selection) -> Selection:
    """Return the library's selection as plain values."""
    candidates = [_as_candidate(candidate) for candidate in core.candidates]
    return Selection(candidates, core.free_run, core.feedback, read_only(core.held_out_fit))
