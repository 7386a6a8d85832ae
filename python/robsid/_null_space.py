"""Verified bounds on a plain regression. S is the set of attacked rows of z, and C the rest."""

from typing import Literal, NamedTuple

from numpy.typing import ArrayLike

from . import _core
from ._arrays import Floats, as_count, as_mask, as_record, as_table, as_threads


class NullSpaceConstant(NamedTuple):
    """A bracket on c, the largest ``|z[S] @ h|_1 / |z[C] @ h|_1`` over all h.

    Attributes
    ----------
    lower, upper : float
        The verified bounds.
    witness : ndarray
        An h that shows `lower`.
    verdict : {"certified", "refuted", "undecided"}
        On whether c < 1. Refuted means that some attack at these steps would defeat problem (1),
        not that the attack in the data did.
    bound : {"exact", "gamma", "moment", "lewis", "none"}
        What `upper` is; "none" if the clean rows fail the rank test.
    """

    lower: float
    upper: float
    witness: Floats
    verdict: str
    bound: str


class PaperBounds(NamedTuple):
    """The paper's upper bounds on the null space constant; inf where a lemma says nothing.

    Attributes
    ----------
    lemma1, lemma2, lemma3 : float
        Lemma 1 after whitening, Lemma 2 for these steps only, and Lemma 3 as printed.
    lemma3_sharp : float
        Lemma 3's proof, with each step's own amplitude.
    remark2 : int
        The most attacks that Remark 2 allows.
    exact : bool
        Otherwise cheaper, larger amplitudes stand in for some linear programs.
    """

    lemma1: float
    lemma2: float
    lemma3: float
    lemma3_sharp: float
    remark2: int
    exact: bool


class Amplitude(NamedTuple):
    """A bracket on the amplitude of Definition 2.

    Attributes
    ----------
    lower, upper : float
        The bounds.
    exact : bool
        They met to 1e-6, and both are now the upper one.
    """

    lower: float
    upper: float
    exact: bool


class NoiseErrorBound(NamedTuple):
    """Bounds on the Frobenius error of the coefficients; inf unless c < 1.

    Attributes
    ----------
    theorem2, sharper : float
        Theorem 2, and the best that its proof gives.
    """

    theorem2: float
    sharper: float


class KktConstant(NamedTuple):
    """What is proved about given coefficients as a minimiser.

    Attributes
    ----------
    upper : float
        Bounds the KKT constant. Below 1, the loss rises in every direction.
    distance : float
        Every minimiser lies this near to the coefficients; inf if that is unproven.
    """

    upper: float
    distance: float


def bound_options(effort: float, threads: int | None) -> _core.BoundOptions:
    """Return the options that every bound takes."""
    return _core.BoundOptions(effort, as_threads(threads))


def null_space_constant(
    z: ArrayLike, attacked: ArrayLike, *, effort: float = 1.0, threads: int | None = None
) -> NullSpaceConstant:
    """Bracket the null space constant of the attacked steps.

    Below 1, problem (1) recovers a noiseless system whatever the attacks at those steps are.

    Parameters
    ----------
    z : array_like
        The regressors, T by p.
    attacked : array_like of bool
        One entry per row.
    effort : float
        Scales the work that may be spent, about a second at 1. Past it, a cheaper bound is used.
    threads : int, optional
        By default all cores. The result does not depend on it.

    Examples
    --------
    >>> c = robsid.null_space_constant([1, 1, 1, 1], [False, False, False, True])
    >>> c.verdict, round(c.upper, 6)
    ('certified', 0.333333)
    """
    mask, options = as_mask(attacked, "attacked"), bound_options(effort, threads)
    return as_record(NullSpaceConstant, _core.null_space_constant(as_table(z, "z"), mask, options))


def paper_bounds(
    z: ArrayLike, attacked: ArrayLike, *, effort: float = 1.0, threads: int | None = None
) -> PaperBounds:
    """Evaluate the paper's Lemmas 1 to 3 and Remark 2.

    Parameters
    ----------
    z, attacked, effort, threads : as for `null_space_constant`
    """
    mask, options = as_mask(attacked, "attacked"), bound_options(effort, threads)
    return as_record(PaperBounds, _core.paper_bounds(as_table(z, "z"), mask, options))


def self_decomposable_amplitude(
    z: ArrayLike, s: int, *, effort: float = 1.0, threads: int | None = None
) -> Amplitude:
    """Bracket the s-self-decomposable amplitude of the paper's Definition 2.

    Parameters
    ----------
    s : int
        The size of the subsets.
    z, effort, threads : as for `null_space_constant`
    """
    size, options = as_count(s, "s"), bound_options(effort, threads)
    return as_record(Amplitude, _core.self_decomposable_amplitude(as_table(z, "z"), size, options))


def survivable_attacks(z: ArrayLike, *, effort: float = 1.0, threads: int | None = None) -> int:
    """Return the largest k for which every set of k steps is proved to have a constant below 1.

    It speaks of the recorded z: another attack would have changed z.

    Parameters
    ----------
    z, effort, threads : as for `null_space_constant`

    Examples
    --------
    >>> robsid.survivable_attacks(np.ones(9))
    4
    """
    return _core.survivable_attacks(as_table(z, "z"), bound_options(effort, threads))


def noise_error_bound(
    z: ArrayLike, attacked: ArrayLike, constant: float, noise_sum: float, gap: float = 0.0
) -> NoiseErrorBound:
    """Evaluate the paper's Theorem 2 and its sharper form.

    Parameters
    ----------
    z, attacked : as for `null_space_constant`
    constant : float
        An upper bound on their null space constant.
    noise_sum : float
        Bounds the sum of the norms of the other steps' disturbances.
    gap : float
        How far the loss of the coefficients may be above the minimum of problem (1).
    """
    mask = as_mask(attacked, "attacked")
    core = _core.noise_error_bound(as_table(z, "z"), mask, constant, noise_sum, gap)
    return as_record(NoiseErrorBound, core)


def kkt_constant(
    z: ArrayLike,
    y: ArrayLike,
    coef: ArrayLike,
    loss: Literal["sum-of-norms", "l1"] = "sum-of-norms",
    *,
    effort: float = 1.0,
    threads: int | None = None,
) -> KktConstant:
    """Test whether `coef` is the only minimiser. That never makes it the true system.

    Parameters
    ----------
    z, y, loss : as for `regress`
    coef : array_like
        n by p. It must fit at least p steps exactly.
    effort, threads : as for `null_space_constant`
    """
    tables = as_table(z, "z"), as_table(y, "y"), as_table(coef, "coef")
    return as_record(KktConstant, _core.kkt_constant(*tables, loss, bound_options(effort, threads)))
