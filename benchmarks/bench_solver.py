"""Problem (1) from Python, beside CVXPY, an accelerated NumPy solver and `lstsq`."""

import warnings

import cvxpy as cp
import numpy as np

import robsid
from timing import best_time, duration, print_header, print_row

# states, inputs, steps
SIZES = [(10, 0, 200), (3, 1, 5_000), (10, 3, 2_000), (1, 4, 50_000), (10, 3, 100_000)]
SIZES += [(20, 5, 500_000), (100, 20, 30_000)]
CONIC_SIZES = [(10, 0, 200), (10, 3, 2_000)]
CONIC_SOLVERS = ["CLARABEL", "ECOS", "SCS"]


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


class Log:
    def __init__(self, states, inputs, steps, noise):
        plant = robsid.paper_system(states, inputs, seed=1)
        log = robsid.simulate(plant, steps=steps, share=0.3, noise=noise, seed=1)
        self.x, self.u = np.array(log.x, order="C"), np.array(log.u, order="C")
        self.z, self.y = np.hstack([self.x, self.u])[:-1], self.x[1:]
        self.name = (f"{states}, {inputs}, {steps:,}", "noisy" if noise else "exact")

    def fit(self):
        return robsid.fit(self.x, u=self.u, method="sum-of-norms", offset=False)

    def time_to_reach(self, coef):
        """The product's time, once it is shown to be no worse than the peer's `coef`."""
        reached = np.linalg.norm(self.y - self.z @ coef.T, axis=1).sum()
        assert self.fit().objective <= reached * (1 + 1e-7)
        return best_time(self.fit)


def against_numpy(log):
    ours = log.time_to_reach(accelerated_numpy(log.z, log.y))
    peer = best_time(lambda: accelerated_numpy(log.z, log.y))
    plain = best_time(lambda: np.linalg.lstsq(log.z, log.y))
    print_row(*log.name, duration(ours), f"{peer / ours:.1f}", f"{plain / ours:.2f}")


def against_cvxpy(log):
    ratios = []
    for solver in CONIC_SOLVERS:
        coef = cp.Variable((log.y.shape[1], log.z.shape[1]))
        problem = cp.Problem(cp.Minimize(cp.sum(cp.norm(log.y - log.z @ coef.T, 2, axis=1))))
        with warnings.catch_warnings(action="ignore"):
            problem.solve(solver=solver)
        ratios.append(problem.solver_stats.solve_time / log.time_to_reach(coef.value))
    print_row(*log.name, *(f"{ratio:,.0f}" for ratio in ratios))


if __name__ == "__main__":
    print_header("n, m, T", "log", "robsid", "NumPy solver / robsid", "lstsq / robsid")
    for size in SIZES:
        for noise in (0, 1):
            against_numpy(Log(*size, noise))
    print_header("n, m, T", "log", "Clarabel / robsid", "ECOS / robsid", "SCS / robsid")
    for size in CONIC_SIZES:
        for noise in (0, 1):
            against_cvxpy(Log(*size, noise))
