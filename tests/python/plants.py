"""Attacked logs and their regressions, made with NumPy alone so that tests have an outside view."""

import numpy as np


def attacked_log(seed, n=3, m=1, steps=120, share=0.3, noise=0.0, reach=None):
    """Returns x, u, [A B] and d. The columns of `reach` span the attacks."""
    rng = np.random.default_rng(seed)
    a = rng.standard_normal((n, n))
    truth = np.c_[0.8 * a / np.abs(np.linalg.eigvals(a)).max(), rng.standard_normal((n, m))]
    reach = np.eye(n) if reach is None else reach
    d = 10 * rng.standard_normal((steps, reach.shape[1])) @ reach.T
    d = d * (rng.random((steps, 1)) < share) + noise * rng.standard_normal((steps, n))
    x, u = rng.standard_normal((steps + 1, n)), rng.standard_normal((steps + 1, m))
    for t in range(steps):
        x[t + 1] = truth @ np.r_[x[t], u[t]] + d[t]
    return x, u, truth, d


def regression(x, u, lags=1, offset=False):
    """The regressors and the targets of the steps that end at rows `lags` onwards."""
    blocks = [
        signal[lags - back : len(x) - back] for signal in (x, u) for back in range(1, lags + 1)
    ]
    return np.hstack([*blocks, np.ones((len(x) - lags, int(offset)))]), x[lags:]


def coefficients(fit, offset=False):
    return np.hstack([fit.A, fit.B, fit.offset[:, None][:, : int(offset)]])


def sizes(residuals, loss):
    return np.linalg.norm(residuals, axis=1) if loss == "sum-of-norms" else np.abs(residuals)
