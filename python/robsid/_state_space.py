"""Models in the form that control design tools take."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from . import _core
from ._arrays import Floats
from ._extras import extra

if TYPE_CHECKING:
    from ._model import Model


class PathResponse(NamedTuple):
    """The path from an input to an output, as a first-order plant with dead time.

    It matches the times at which the step response reaches 28.3% and 63.2% of its final value.

    Attributes
    ----------
    output, input : str
        The two ends.
    shape : {"settles", "overshoots", "oscillates", "integrates", "unstable"}
        What the output does after a step. It settles if it overshoots by a tenth at most.
    gain : float
        NaN if the response has no final value.
    time_constant, dead_time : float
        In the unit of the sample time, or else in steps. NaN unless the response moves and settles.
    """

    output: str
    input: str
    shape: str
    gain: float
    time_constant: float
    dead_time: float


@dataclass(frozen=True, eq=False)
class StateSpace:
    """A model without lags or delays; in continuous time the first line gives ``ds/dt``.

    ::

        s[t+1] = A s[t] + B u[t] + offset + K e[t]
        x[t]   = C s[t] + D u[t] + output_offset + e[t]

    Attributes
    ----------
    A, B, C, D, offset, output_offset, K : ndarray
        The matrices.
    noise_covariance : ndarray
        That of the innovation e.
    states, inputs, outputs : list of str
        The names of s, u and x.
    sample_time : float or None
        0 in continuous time, and None if it is unknown.
    """

    A: Floats
    B: Floats
    C: Floats
    offset: Floats
    states: list[str]
    inputs: list[str]
    outputs: list[str]
    sample_time: float | None
    D: Floats
    output_offset: Floats
    K: Floats
    noise_covariance: Floats

    def to_control(self) -> Any:
        """Return a ``control.StateSpace``, with ``dt=True`` if the sample time is unknown.

        It has no offset, so it describes deviations from an equilibrium. A "." in a name becomes
        "_", since python-control refuses it. It also refuses one output or one state without any
        input, so such a system gets an input "none" that has no effect.
        """
        a, b, c, d = self._matrices()
        inputs = self.inputs
        if not inputs and 1 in (len(a), len(c)):
            b, d, inputs = np.zeros((len(a), 1)), np.zeros((len(c), 1)), ["none"]
        return extra("control").ss(
            a,
            b,
            c,
            d,
            dt=True if self.sample_time is None else self.sample_time,
            states=_without_dots(self.states),
            inputs=_without_dots(inputs),
            outputs=_without_dots(self.outputs),
            remove_useless_states=False,  # whatever the user's defaults say
        )

    def to_scipy(self) -> Any:
        """Return a ``scipy.signal.StateSpace``, with ``dt=True`` if the sample time is unknown.

        It has no offset, so it describes deviations from an equilibrium.
        """
        timing = {} if self.sample_time == 0 else {"dt": self.sample_time or True}
        return extra("scipy.signal").StateSpace(*self._matrices(), **timing)

    def _matrices(self) -> tuple[Floats, Floats, Floats, Floats]:
        return self.A, self.B, self.C, self.D


def _without_dots(names: list[str]) -> list[str]:
    plain: list[str] = []
    for name in names:
        new = name.replace(".", "_")
        while new != name and (new in names or new in plain):
            new += "_"
        plain.append(new)
    return plain


def as_state_space(core: _core.StateSpace, model: Model, sample_time: float | None) -> StateSpace:
    """Return the library's system with the names of `model`."""
    return StateSpace(
        A=core.A,
        B=core.B,
        C=core.C,
        D=core.D,
        offset=core.offset,
        output_offset=core.output_offset,
        K=core.K,
        noise_covariance=core.noise_covariance,
        states=core.states,
        inputs=model.inputs,
        outputs=model.outputs,
        sample_time=sample_time,
    )


def as_path_response(core: _core.PathResponse, model: Model) -> PathResponse:
    """Return the library's path with the names of `model`."""
    ends = model.outputs[core.output], model.inputs[core.input]
    return PathResponse(*ends, core.shape, core.gain, core.time_constant, core.dead_time)
