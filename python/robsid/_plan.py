"""Designing an experiment, by simulation and by the paper's Section VII."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from . import _core
from ._arrays import (
    Floats,
    as_count,
    as_counts,
    as_numbers,
    as_record,
    as_seed,
    as_table,
    as_threads,
    read_only,
)
from ._model import Model


class Theory(NamedTuple):
    """Section VII's bounds, corrected. The last three are None unless `alpha_max` is below 1.

    Attributes
    ----------
    alpha_min, alpha_max, beta_max : float
        The extreme singular values of A and A + P, and the largest of B and B + Q.
    gramian_min, gramian_max, gramian_trace : float
        Lemma 4: bounds on the eigenvalues and the trace of ``E x x'`` after the last step.
    small_ball_chance, half_small_ball_chance : float
        Lemma 5, at Gamma and at Gamma / 2.
    singular_max : float
        Proposition 1: with the confidence, no singular value of the regressors is larger.
    singular_min : float or None
        With the confidence, none of the clean regressors' is smaller; None if they are too few.
    clean_steps : float or None
        With the confidence, so many clean steps after the first give a constant below 1.
    theorem3_clean_steps : float or None
        Theorem 3's own figure, which rests on unverified constants.
    """

    alpha_min: float
    alpha_max: float
    beta_max: float
    gramian_min: float
    gramian_max: float
    gramian_trace: float
    small_ball_chance: float
    half_small_ball_chance: float
    singular_max: float
    singular_min: float | None
    clean_steps: float | None
    theorem3_clean_steps: float | None


class Plan:
    """The result of `plan`. Print it to read its tables."""

    def __init__(self, core: _core.Plan) -> None:
        self._core = core

    @property
    def steps(self) -> list[int]:
        """The log lengths."""
        return self._core.steps

    @property
    def input_sizes(self) -> list[float]:
        """The standard deviations of the inputs."""
        return self._core.input_sizes

    @property
    def recovery_rate(self) -> Floats:
        """The share of trials that recovered the model, by log length and input size."""
        return read_only(self._core.recovery_rate)

    @property
    def median_error(self) -> Floats:
        """The median relative error of ``[A B]``, by log length and input size."""
        return read_only(self._core.median_error)

    @property
    def theory(self) -> list[Theory]:
        """The bounds for the longest log, per input size; empty if they do not apply."""
        return [as_record(Theory, bounds) for bounds in self._core.theory]

    @property
    def unmet(self) -> list[str]:
        """The assumptions of the theory that do not hold."""
        return self._core.unmet

    def to_json(self) -> str:
        """Return what ``robsid plan --json`` prints."""
        return self._core.to_json()

    def __repr__(self) -> str:
        return self._core.to_text()


def _table_or_empty(values: ArrayLike | None, name: str) -> Floats:
    return np.empty((0, 0)) if values is None else as_table(values, name)


def plan(
    model: Model,
    steps: int | Sequence[int] | None = None,
    input_sizes: ArrayLike | None = None,
    *,
    attack: Literal["gaussian", "one-sided", "feedback", "burst", "sensor"] = "gaussian",
    share: float = 0.3,
    attacks: int | None = None,
    size: float = 10.0,
    feedback: ArrayLike | None = None,
    noise: float = 0.0,
    method: str = "sum-of-norms",
    trials: int = 50,
    tolerance: float | None = None,
    confidence: float = 0.95,
    seed: int = 0,
    threads: int | None = None,
) -> Plan:
    """Find by simulation how long a log, and how large an input, recovery needs.

    Parameters
    ----------
    model : Model
        A guess at the plant.
    steps : int or sequence of int, optional
        The log lengths; by default six that suit the model.
    input_sizes : array_like, optional
        The standard deviations of the inputs; by default 0.1, 1 and 10.
    attack, share, attacks, size, feedback, noise, seed : as for `simulate`
        The theory needs a feedback attack and noise.
    method : str
        As for `fit`. The theory always speaks of "sum-of-norms".
    trials : int
        Simulated logs per length and input size.
    tolerance : float, optional
        The relative error of ``[A B]`` that counts as recovery; by default 1e-6, or 0.05 with
        noise.
    confidence : float
        Of the theory.
    threads : int, optional
        By default all cores. The result does not depend on it.

    Examples
    --------
    >>> robsid.plan(robsid.paper_system(3), 200, trials=10).recovery_rate
    array([[1.]])
    """
    return Plan(
        _core.plan(
            model._core,
            as_counts(steps, "steps"),
            as_numbers(input_sizes, "input_sizes"),
            attack,
            share,
            None if attacks is None else as_count(attacks, "attacks"),
            size,
            _table_or_empty(feedback, "feedback"),
            noise,
            method,
            as_count(trials, "trials"),
            tolerance,
            confidence,
            as_seed(seed),
            as_threads(threads),
        )
    )


def theory(
    model: Model,
    steps: int,
    attacks: int = 0,
    *,
    feedback: ArrayLike | None = None,
    start: ArrayLike | None = None,
    noise: float = 1.0,
    input_size: float = 1.0,
    confidence: float = 0.95,
) -> Theory:
    """Evaluate Section VII: Gaussian inputs and noise, and feedback attacks at fixed steps.

    Parameters
    ----------
    model : Model
        The plant, with one lag, no delay and no offset.
    steps, attacks : int
        The length of the log, and how many of its steps are attacked.
    feedback : array_like, optional
        ``[P Q]``, shaped as ``[A B]``; by default zero.
    start : array_like, optional
        The second moment of a fixed or Gaussian first state; by default zero.
    noise, input_size : float
        The standard deviations of the noise and of the inputs.
    confidence : float
        The chance with which each probabilistic bound holds.

    Examples
    --------
    >>> robsid.theory(robsid.Model(np.eye(2) / 2, [[1], [0]]), 500, attacks=10).clean_steps
    216.0
    """
    core = _core.theory(
        model._core,
        _table_or_empty(feedback, "feedback"),
        _table_or_empty(start, "start"),
        noise,
        input_size,
        as_count(steps, "steps"),
        as_count(attacks, "attacks"),
        confidence,
    )
    return as_record(Theory, core)
