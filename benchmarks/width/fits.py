"""The rows that find a model."""

import contextlib
from functools import partial

import numpy as np

import robsid
from width import peers
from width.row import Row, Times, best_time, command_time, library_time


def fitting(log, method="auto", lags=1, peer=None):
    def fit():
        return robsid.fit(log.x, u=log.u, method=method, lags=lags)

    # Choosing from 20 lags is set beside one plain fit with 20.
    z, y = log.regression(20 if lags == "auto" else lags)
    return Times(
        peer(z, y, fit().objective) if peer else peers.lstsq(z, y),
        best_time(fit),
        command_time("fit", log.npy, "--method", method, "--lags", lags),
        library_time("fit", log.npy, method, lags),
    )


def short_runs(log, length=20):
    """The log as one experiment of many runs."""
    x, u = (list(table[1:].reshape(-1, length, table.shape[1])) for table in (log.x, log.u))
    log.frame[1:].with_columns(run=np.arange(len(log.x) - 1) // length).write_csv("runs.csv")
    return Times(
        peers.lstsq(*log.regression()),
        best_time(lambda: robsid.fit(x, u=u)),
        command_time("fit", "runs.csv", "--run", "run"),
    )


def regressing(log, loss, peer):
    z, y = log.regression()
    objective = robsid.regress(z, y, loss).objective
    return Times(peer(z, y, objective), best_time(lambda: robsid.regress(z, y, loss)))


def constrained(log, feasible=True):
    """B known and a bound on the disturbances, which the true plant just meets or nothing does."""
    import cvxpy as cp

    largest = np.linalg.norm(log.disturbances, axis=1).max() if feasible else 1.0
    beliefs = robsid.Constraints(B=log.plant.B, max_norm=largest)

    def fit():
        with contextlib.suppress(robsid.InfeasibleError):
            robsid.fit(log.x, u=log.u, method="sum-of-norms", constraints=beliefs)

    def rules(coef, misses):
        return [coef[:, log.x.shape[1] : -1] == log.plant.B, cp.norm(misses, 2, axis=1) <= largest]

    return Times(peers.conic(*log.regression(), rules, ["CLARABEL"]), best_time(fit))


def rows_of(job, logs, measure=fitting, **options):
    lags = options.get("lags", 1)
    return [
        Row(job, log, partial(measure, **options), 1 if lags == "auto" else lags) for log in logs
    ]


def fastest_conic(z, y, _objective):
    return peers.conic(z, y)


NORMS = {"method": "sum-of-norms", "peer": peers.numpy_solver}
ROWS = [
    *rows_of("auto", [(2, 1, 50), (10, 0, 200), (10, 3, 2_000), (3, 1, 5_000), (10, 3, 100_000)]),
    *rows_of("auto", [(6, 2, 20_000, kind) for kind in ("quantised", "collinear")]),
    *rows_of("auto", [(6, 2, 1_000, "unstable"), (20, 5, 500_000), (1, 1, 10_000_000)]),
    *rows_of("auto", [(100, 20, 30_000), (300, 0, 10_000)]),
    *rows_of("auto, 20 lags", [(4, 2, 50_000)], lags=20),
    *rows_of("auto, `lags=auto`", [(4, 2, 50_000)], lags="auto"),
    *rows_of("auto, 5,000 runs", [(4, 2, 100_000)], short_runs),
    *rows_of("least-squares", [(10, 3, 200), (10, 3, 1_000_000)], method="least-squares"),
    *rows_of(
        "sum-of-norms",
        [(10, 0, 200), (10, 3, 2_000), (30, 5, 50)],
        method="sum-of-norms",
        peer=fastest_conic,
    ),
    *rows_of("sum-of-norms", [(10, 3, 100_000), (10, 3, 100_000, "exact")], **NORMS),
    *rows_of("sum-of-norms", [(6, 2, 20_000, "quantised"), (6, 2, 1_000, "unstable")], **NORMS),
    *rows_of("sum-of-norms", [(300, 0, 10_000)], **NORMS),
    *rows_of("sum-of-norms", [(100, 20, 135)], method="sum-of-norms"),
    *rows_of(
        "l1", [(1, 1, 200), (1, 4, 5_000), (1, 4, 1_000_000)], method="l1", peer=peers.quantreg
    ),
    *rows_of("l1", [(10, 3, 50_000, "quantised")], method="l1", peer=peers.quantreg),
    *rows_of("l1, 20 lags", [(1, 1, 20_000)], method="l1", lags=20, peer=peers.quantreg),
    *rows_of(
        "`regress`", [(4, 30, 100_000)], regressing, loss="sum-of-norms", peer=peers.numpy_solver
    ),
    *rows_of("constraints", [(6, 2, 400), (6, 2, 10_000)], constrained),
    *rows_of("constraints, infeasible", [(6, 2, 400)], constrained, feasible=False),
]
