"""Attacked logs and their regressions, made without robsid so that tests have an outside view."""

import numpy as np
from scipy.signal import lfilter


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


def long_log(seed, rows=60_000, n=3, m=1, share=0.1, noise=0.05):
    """Returns x, u, [A B] and the rows that end an attacked step. A lower triangular A lets SciPy
    filter one state after another."""
    rng = np.random.default_rng(seed)
    a = np.diag(rng.uniform(0.3, 0.9, n)) + np.tril(rng.uniform(-0.5, 0.5, (n, n)) / n, -1)
    b, u = rng.standard_normal((n, m)), rng.standard_normal((rows, m))
    hit = np.r_[False, rng.random(rows - 1) < share]
    d = noise * rng.standard_normal((rows, n))
    d[hit] += 3 + rng.standard_normal((hit.sum(), n))
    x = np.zeros((rows, n))
    for j in range(n):
        d[1:, j] += x[:-1, :j] @ a[j, :j] + u[:-1] @ b[j]
        x[:, j] = lfilter([1], [1, -a[j, j]], d[:, j])
    return x, u, np.c_[a, b], hit


def hidden_log(seed, rows):
    """Returns x and u of two lags behind a dead time of 7 steps, with one noisy sensor."""
    rng = np.random.default_rng(seed)
    u = np.repeat(rng.standard_normal((rows // 10, 1)), 10, axis=0)
    x = lfilter(np.r_[np.zeros(8), 0.02], np.poly([0.9, 0.8]), u, axis=0)
    x += 0.05 * rng.standard_normal(x.shape)
    x[rng.integers(rows, size=100)] = np.nan
    return x, u


def spoil(x, seed):
    """Gives a log of 60,000 rows or more the faults of real sensors, some of them very long."""
    rng = np.random.default_rng(seed)
    x = x.copy()
    x[7_000:16_500, 0] = x[7_000, 0]
    x[30_000:30_040, 0] = x[30_000, 0]
    x[:, 1] = np.minimum(x[:, 1], np.quantile(x[:, 1], 0.98))
    x[:, 2] = np.round(x[:, 2] * 8) / 8
    x[40_000:42_000] += 0.5
    x[rng.integers(len(x), size=200), rng.integers(3, size=200)] = np.nan
    x[50_000:50_300] = np.nan
    return x
