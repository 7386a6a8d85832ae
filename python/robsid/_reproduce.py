"""The experiments of the paper's Section VIII."""

import os
from pathlib import Path
from typing import NamedTuple

from . import _core
from ._arrays import Floats, as_count, as_record, as_seed, as_threads, read_only


class ErrorCurves(NamedTuple):
    """The Frobenius error of A against time.

    Attributes
    ----------
    sum_of_norms, least_squares : ndarray
        A row per log length: the 10th percentile, the median and the 90th over the seeds.
    """

    sum_of_norms: Floats
    least_squares: Floats


class Reproduction:
    """The result of `reproduce`."""

    def __init__(self, core: _core.Reproduction) -> None:
        self._core = core

    @property
    def steps(self) -> list[int]:
        """The log lengths of the curves."""
        return self._core.steps

    @property
    def noiseless(self) -> ErrorCurves:
        """Figure 1."""
        return as_record(ErrorCurves, self._core.noiseless)

    @property
    def noisy(self) -> ErrorCurves:
        """Figure 2."""
        return as_record(ErrorCurves, self._core.noisy)

    @property
    def map_shares(self) -> list[float]:
        """The attack shares of the rows of `recovery_rate`."""
        return self._core.map_shares

    @property
    def map_steps(self) -> list[int]:
        """The log lengths of its columns."""
        return self._core.map_steps

    @property
    def recovery_rate(self) -> Floats:
        """How often problem (1) is exact without noise."""
        return read_only(self._core.recovery_rate)

    def save(self, folder: str | os.PathLike[str]) -> list[Path]:
        """Write the figures as SVG and CSV, and return their paths.

        Parameters
        ----------
        folder : str or path
            It is made if need be.
        """
        return self._core.save_figures(folder)


def reproduce(seeds: int = 100, *, seed: int = 0, threads: int | None = None) -> Reproduction:
    """Rerun the paper's Figures 1 and 2, and map recovery over attack share and log length.

    Parameters
    ----------
    seeds : int
        How many plants and logs.
    seed : int
        The first seed.
    threads : int, optional
        By default all cores. The result does not depend on it.
    """
    count = as_count(seeds, "seeds")
    return Reproduction(_core.reproduce(count, as_seed(seed), as_threads(threads)))
