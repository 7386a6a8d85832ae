"""Logs whose truth is known."""

from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from . import _core
from ._arrays import Bools, Floats, as_count, as_seed, as_table
from ._model import Model


class Simulation(NamedTuple):
    """A log and its truth. Row t stands for the step that ends at row t.

    Attributes
    ----------
    x, u : ndarray
        The readings of the states, and the inputs (with no columns if there are none).
    truth : Model
        The plant.
    attacked : ndarray of bool
        Whether a row's step, or for a sensor attack its reading, was hit.
    disturbances : ndarray
        The true d per row, noise included; NaN where no step ends.
    """

    x: Floats
    u: Floats
    truth: Model
    attacked: Bools
    disturbances: Floats


def paper_system(states: int = 10, inputs: int = 0, *, seed: int = 0) -> Model:
    """Draw the plant of Section VIII of Feng, Yalcin and Lavaei's paper.

    A has Gaussian eigenvectors and eigenvalues uniform between 0 and 1, and B is Gaussian.

    Parameters
    ----------
    states, inputs : int
        How many of each.
    seed : int
        It gives the same plant on any platform.
    """
    return Model._wrap(
        _core.paper_system(as_count(states, "states"), as_count(inputs, "inputs"), as_seed(seed))
    )


def simulate(
    model: Model,
    steps: int = 200,
    *,
    attack: Literal["gaussian", "one-sided", "feedback", "burst", "sensor"] = "gaussian",
    share: float = 0.3,
    attacks: int | None = None,
    size: float = 10.0,
    burst_length: int | None = None,
    feedback: ArrayLike | None = None,
    noise: float = 0.0,
    input_size: float = 1.0,
    seed: int = 0,
) -> Simulation:
    """Run a plant from Gaussian first states under Gaussian inputs, noise and attacks.

    Parameters
    ----------
    model : Model
        The plant, such as a `paper_system`.
    steps : int
        The log has this many rows after those that start the lags.
    attack : {"gaussian", "one-sided", "feedback", "burst", "sensor"}
        An attacked step gets a Gaussian push; its absolute value; ``P x + Q u``; a push that is
        held over consecutive steps; or a false reading of one state.
    share : float
        The chance of an attack at each step; for bursts, the share of the steps.
    attacks : int, optional
        An exact number of attacked steps, in place of `share`.
    size : float
        The standard deviation of an attack.
    burst_length : int, optional
        The steps of each burst; by default there is one.
    feedback : array_like, optional
        ``[P Q]``, shaped as ``[A B]``; by default ``-1.5 [A B]``.
    noise : float
        The standard deviation of the Gaussian noise in every step.
    input_size : float
        The standard deviation of the inputs.
    seed : int
        It gives the same log on any platform.

    Raises
    ------
    InputError
        If an option is out of range or the states overflow.

    Examples
    --------
    >>> log = robsid.simulate(robsid.paper_system(3, 1), 500, attacks=40)
    >>> log.x.shape, log.u.shape, int(log.attacked.sum())
    ((501, 3), (501, 1), 40)
    """
    core = _core.simulate(
        model._core,
        as_count(steps, "steps"),
        attack,
        share,
        None if attacks is None else as_count(attacks, "attacks"),
        size,
        None if burst_length is None else as_count(burst_length, "burst_length"),
        None if feedback is None else as_table(feedback, "feedback"),
        noise,
        input_size,
        as_seed(seed),
    )
    # Copies, so that the caller may spoil the log further.
    x, u = (part.copy("F") for part in np.hsplit(core.dataset.signals, [len(model.states)]))
    return Simulation(x, u, Model._wrap(core.truth), core.attacked, core.disturbances)
