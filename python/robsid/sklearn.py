"""The robust regression as a scikit-learn estimator, for pipelines with nonlinear features."""

from __future__ import annotations

import numbers
from typing import Any, Literal, Self

import numpy as np
from numpy.typing import ArrayLike

from . import _core
from ._arrays import Floats
from ._errors import ConvergenceWarning
from ._extras import extra
from ._regress import solve

_base = extra("sklearn.base")
_exceptions = extra("sklearn.exceptions")
_validation = extra("sklearn.utils.validation")

__all__ = ["SumOfNormsRegressor"]


class RegressorConvergenceWarning(ConvergenceWarning, _exceptions.ConvergenceWarning):  # type: ignore[misc,name-defined]
    """A filter for either library's warning catches this one."""


class SumOfNormsRegressor(_base.RegressorMixin, _base.BaseEstimator):  # type: ignore[misc,name-defined]
    """Linear regression that minimises the sum of the norms of the residuals.

    A minority of samples with arbitrary targets does not move it. Outliers in the features do.

    Parameters
    ----------
    loss : {"sum-of-norms", "l1"}
        Whether a residual counts by its Euclidean norm or by its absolute entries.
    fit_intercept : bool
        Whether to fit a constant.
    tol : float
        The duality gap to prove, as a share of the objective.
    max_iter : int
        When to give up, with a warning that is both robsid's and scikit-learn's
        `ConvergenceWarning`.
    threads : int, optional
        By default all cores.

    Attributes
    ----------
    coef_ : ndarray
        Targets by features; flat for a flat y.
    intercept_ : ndarray or float
        A constant per target.
    n_iter_ : int
        The solver's iterations.
    """

    def __init__(
        self,
        *,
        loss: Literal["sum-of-norms", "l1"] = "sum-of-norms",
        fit_intercept: bool = True,
        tol: float = _core.TOLERANCE,
        max_iter: int = _core.MAX_ITERATIONS,
        threads: int | None = None,
    ) -> None:
        self.loss = loss
        self.fit_intercept = fit_intercept
        self.tol = tol
        self.max_iter = max_iter
        self.threads = threads

    def fit(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        """Find the coefficients.

        Parameters
        ----------
        X : array_like
            Samples by features.
        y : array_like
            Samples by targets, or flat.
        sample_weight : float or array_like, optional
            One for all samples or one per sample, not negative.
        """
        features, targets = _validation.validate_data(self, X, y, multi_output=True, y_numeric=True)
        ones = np.ones((len(features), int(self.fit_intercept)))
        if isinstance(sample_weight, numbers.Real):
            sample_weight = np.full(len(features), sample_weight)
        result = solve(
            np.hstack([ones, features]),
            targets,
            self.loss,
            sample_weight,
            self.tol,
            self.max_iter,
            self.threads,
            RegressorConvergenceWarning,
        )
        coef = result.coef[0] if targets.ndim == 1 else result.coef
        self.coef_ = coef[..., ones.shape[1] :].copy()
        self.intercept_ = coef[..., : ones.shape[1]].sum(axis=-1)
        self.n_iter_ = max(result.iterations, 1)  # scikit-learn counts the starting solve
        return self

    def predict(self, X: ArrayLike) -> Floats:
        """Return the targets that the features predict.

        Parameters
        ----------
        X : array_like
            Samples by features.
        """
        _validation.check_is_fitted(self)
        features = _validation.validate_data(self, X, reset=False)
        return np.asarray(features @ self.coef_.T + self.intercept_)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.target_tags.multi_output = True
        return tags
