"""Models in the form that control design tools take."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from . import _core
from ._arrays import Floats
from ._extras import extra

if TYPE_CHECKING:
    from ._model import Model


@dataclass(frozen=True, eq=False)
class StateSpace:
    """``s[t+1] = A s[t] + B u[t] + offset`` or, in continuous time, ``ds/dt``; and ``x = C s``.

    Attributes
    ----------
    A, B, C, offset : ndarray
        The matrices.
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

    def to_control(self) -> Any:
        """Return a ``control.StateSpace``, with ``dt=True`` if the sample time is unknown.

        It has no offset, so it describes deviations from an equilibrium. A "." in a name becomes
        "_", since python-control refuses it.
        """
        return extra("control").ss(
            *self._matrices(),
            dt=True if self.sample_time is None else self.sample_time,
            states=_without_dots(self.states),
            inputs=_without_dots(self.inputs),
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
        return self.A, self.B, self.C, np.zeros((len(self.outputs), len(self.inputs)))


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
        core.A, core.B, core.C, core.offset, core.states, model.inputs, model.states, sample_time
    )
