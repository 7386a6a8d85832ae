"""What robsid is set beside. Each peer gets its data ready, and gives its name and seconds."""

import shutil
import subprocess
import warnings
from functools import cache

import numpy as np

from width.row import best_time

QUANTREG = """
library(quantreg)
columns <- as.integer(commandArgs(TRUE)[1])
table <- matrix(readBin("table.bin", "double", file.size("table.bin") / 8), ncol = columns)
z <- table[, -columns]
y <- table[, columns]
for (method in commandArgs(TRUE)[-1]) {
  times <- c()
  while (sum(times) < 0.3) {
    start <- Sys.time()
    fit <- suppressWarnings(rq.fit(z, y, method = method))
    times <- c(times, as.numeric(Sys.time() - start, units = "secs"))
  }
  cat(method, min(times), format(sum(abs(y - z %*% coef(fit))), digits = 15), "\\n")
}
"""


@cache
def peak_multiply_adds():
    """Per second on all cores, as the BLAS reaches on a large product."""
    square = np.ones((1500, 1500))
    return len(square) ** 3 / best_time(lambda: square @ square)


@cache
def memory_speed():
    """Bytes read per second on all cores."""
    table = np.ones((25_000, 2_000))
    return table.nbytes / best_time(lambda: table @ table[0])


def floor(log, lags):
    """One sweep: reading the log, or summing its normal equations if that takes longer."""
    (steps, n), m = log.x.shape, log.u.shape[1]
    p = (n + m) * lags + 1
    return max(8 * steps * (n + m) / memory_speed(), steps * p * (p / 2 + n) / peak_multiply_adds())


def lstsq(z, y):
    return "`lstsq`", best_time(lambda: np.linalg.lstsq(z, y))


def require_no_worse(objective, theirs):
    assert objective <= theirs * (1 + 1e-7), f"robsid reaches {objective}, and the peer {theirs}"


def quantreg(z, y, objective):
    """The fastest of R's three methods, once per state. Without R, the NumPy solver."""
    check = ["Rscript", "-e", "library(quantreg)"]
    if not shutil.which("Rscript") or subprocess.run(check, capture_output=True).returncode:
        solve = lambda: [accelerated_numpy(z, column[:, None]) for column in y.T]  # noqa: E731
        return "NumPy solver", best_time(solve)
    np.c_[z, y[:, 0]].T.tofile("table.bin")
    # The simplex method is quadratic in the steps, and the preprocessing needs many.
    methods = ["br", "fn"] if len(z) < 2_000 else ["fn", "pfn"] + ["br"] * (len(z) < 20_000)
    command = ["Rscript", "-", str(z.shape[1] + 1), *methods]
    lines = subprocess.run(command, input=QUANTREG, capture_output=True, text=True, check=True)
    method, seconds, reached = min(
        map(str.split, lines.stdout.splitlines()), key=lambda words: float(words[1])
    )
    if y.shape[1] == 1:
        require_no_worse(objective, float(reached))
    return f"quantreg {method}", float(seconds) * y.shape[1]


def conic(z, y, rules=lambda coef, misses: [], solvers=("CLARABEL", "ECOS", "SCS")):
    """The fastest of CVXPY's solvers by its own solve time, which leaves out the modelling."""
    import cvxpy as cp

    times = {}
    for solver in solvers:
        coef = cp.Variable((y.shape[1], z.shape[1]))
        misses = y - z @ coef.T
        problem = cp.Problem(cp.Minimize(cp.sum(cp.norm(misses, 2, axis=1))), rules(coef, misses))
        with warnings.catch_warnings(action="ignore"):
            problem.solve(solver=solver)
        times[solver.replace("CLARABEL", "Clarabel")] = problem.solver_stats.solve_time
    return min(times.items(), key=lambda item: item[1])


def numpy_solver(z, y, objective):
    reached = np.linalg.norm(y - z @ accelerated_numpy(z, y).T, axis=1).sum()
    require_no_worse(objective, reached)
    name = "NumPy solver" + (", unfinished" if reached > objective * (1 + 1e-7) else "")
    return name, best_time(lambda: accelerated_numpy(z, y))


def accelerated_numpy(z, y, tolerance=1e-8, depth=5):
    """Anderson-accelerated reweighting that stops on the same duality gap."""
    coef = fallback = np.linalg.solve(z.T @ z, z.T @ y)
    history, least = [], np.inf
    for _ in range(300):
        residuals = y - z @ coef
        norms = np.sqrt(np.einsum("ij,ij->i", residuals, residuals))
        objective = norms.sum()
        if history and objective > least * (1 + 1e-14):
            coef, history = fallback, []
            continue
        least = objective
        weights = 1 / np.maximum(norms, 1e-13 * objective / len(y))[:, None]
        weighted = weights * z
        gram = weighted.T @ z
        step = np.linalg.solve(gram, weighted.T @ residuals)
        dual = weights * (residuals - z @ step)
        peak = max(1, np.sqrt(np.einsum("ij,ij->i", dual, dual).max()))
        if objective - np.vdot(dual, residuals) / peak <= tolerance * objective:
            break
        coef = fallback = coef + step
        history = [*history[-depth:], (coef, step)]
        if len(history) > 1:
            points, steps = map(np.array, zip(*history, strict=True))
            white = (np.linalg.cholesky(gram).T @ steps).reshape(len(steps), -1)
            shares = np.linalg.lstsq((white[:-1] - white[-1]).T, -white[-1], rcond=1e-12)[0]
            coef = coef + np.tensordot(shares, points[:-1] - coef, 1)
    return coef.T
