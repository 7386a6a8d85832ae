"""The rows that come before and after a fit."""

import json
import subprocess
import sys

import numpy as np
import polars as pl

import robsid
from width import peers
from width.row import Row, Times, best_time, command_time, library_time


def program_time(*words):
    return best_time(lambda: subprocess.run(words, stdout=subprocess.DEVNULL, check=True))


def starting(_log):
    python = [sys.executable, "-c"]
    return Times(
        ("`import numpy`", program_time(*python, "import numpy")),
        program_time(*python, "from robsid import fit"),
        command_time("--version"),
    )


def reading(log):
    return Times(
        ("Polars", best_time(lambda: pl.read_csv(log.csv))),
        best_time(lambda: robsid.read_log(log.csv)),
        library=library_time("read", log.csv),
    )


def certifying(log):
    return Times(
        peers.lstsq(*log.regression()),
        best_time(log.fit.certify),
        command_time("certify", log.npy),
        library_time("certify", log.npy),
    )


def scores_in_numpy(model, table):
    """Whitened residuals and leverages: the spike test, without the drift test."""
    n, p = len(model.A), table.shape[1]
    misses = (table[1:, :n] - table[:-1] @ np.c_[model.A, model.B].T) @ np.tri(n)
    pulls = table[:-1] @ np.tri(p)
    return np.einsum("ij,ij->i", misses, misses) / (1 + np.einsum("ij,ij->i", pulls, pulls))


def scoring(log):
    model, table = log.fit.model, np.c_[log.x, log.u]
    return Times(
        ("NumPy, one test", best_time(lambda: scores_in_numpy(model, table))),
        best_time(lambda: model.score(log.x, u=log.u)),
        library=library_time("score", log.npy),
    )


def monitoring(log):
    import pandas as pd

    def peer():
        for chunk in pd.read_csv(log.csv, chunksize=20_000):
            scores_in_numpy(log.fit.model, chunk.to_numpy())

    ours = command_time("monitor", log.model_file, log.csv, statuses=(0, 3))
    return Times(("pandas, one test", best_time(peer)), command=ours)


def dlsim(log, rows=20_000):
    """It is linear in the rows, and too slow for all of them."""
    from scipy import signal

    system = log.plant.to_scipy()
    return "SciPy `dlsim`", best_time(lambda: signal.dlsim(system, log.u[:rows])) * len(
        log.u
    ) / rows


def predicting(log):
    return Times(
        dlsim(log),
        best_time(lambda: log.fit.model.predict(log.x, u=log.u)),
        command_time("predict", log.model_file, log.npy),
        library_time("predict", log.npy),
    )


def validating(log):
    """The peer makes only one of the three predictions."""
    return Times(
        dlsim(log),
        best_time(lambda: log.fit.model.validate(log.x, u=log.u)),
        command_time("validate", log.model_file, log.npy),
        library_time("validate", log.npy),
    )


def simulating(log):
    steps = len(log.x) - 1
    return Times(
        dlsim(log),
        best_time(lambda: robsid.simulate(log.plant, steps, noise=1)),
        command_time("simulate", "--model", log.model_file, "--steps", steps, "--noise", 1),
        library_time("simulate", log.npy),
    )


def tracking(log, window=2_000):
    """The peer is plain recursive least squares, which neither screens nor forgets."""
    z, y = (part[:window] for part in log.regression())

    def recursive():
        coef, inverse = np.zeros((y.shape[1], z.shape[1])), 1e6 * np.eye(z.shape[1])
        for regressors, targets in zip(z, y, strict=True):
            pull = inverse @ regressors
            gain = pull / (1 + regressors @ pull)
            coef += np.outer(targets - coef @ regressors, gain)
            inverse -= np.outer(gain, pull)

    def track():
        robsid.Tracker(log.x.shape[1], log.u.shape[1], window=window).update(log.x, log.u)

    return Times(
        ("NumPy RLS", best_time(recursive) * len(log.x) / window),
        best_time(track),
        command_time("track", log.npy, "--window", window),
        library_time("track", log.npy),
    )


def reporting(log):
    """The peer only draws the states."""
    from matplotlib.figure import Figure

    def draw():
        figure = Figure()
        for axes, state in zip(figure.subplots(log.x.shape[1]), log.x.T, strict=True):
            axes.plot(state)
        figure.savefig("states.svg")

    return Times(
        ("Matplotlib", best_time(draw)),
        best_time(lambda: log.fit.report("report.html")),
        command_time("fit", log.npy, "--report", "report.html"),
        library_time("report", log.npy),
    )


def writing_steps(log):
    """The peer only writes the table; the command also reads the log and fits it."""
    steps = pl.DataFrame(np.c_[log.fit.scores, log.fit.disturbances])
    return Times(
        ("Polars", best_time(lambda: steps.write_csv("steps.csv"))),
        command=command_time("fit", log.npy, "--steps", "steps.csv"),
    )


def saving(log):
    content = json.loads(log.model_file.read_text())
    return Times(
        ("`json`", best_time(lambda: log.model_file.write_text(json.dumps(content)))),
        best_time(lambda: log.fit.model.save(log.model_file)),
        library=library_time("save", log.npy),
    )


def loading(log):
    return Times(
        ("`json`", best_time(lambda: json.loads(log.model_file.read_text()))),
        best_time(lambda: robsid.load(log.model_file)),
        library=library_time("load", log.npy),
    )


LONG, WIDE = (10, 3, 500_000, "healthy"), (100, 20, 5_000, "healthy")
ROWS = [
    Row("start-up", (1, 1, 50), starting, None),
    *(Row("`read_log`", (10, 3, steps), reading) for steps in (500, 30_000)),
    *(Row("`certify`", log, certifying) for log in [(10, 0, 200, "exact"), LONG]),
    *(Row("`score`", log, scoring) for log in (LONG, WIDE)),
    Row("`monitor`", LONG, monitoring),
    Row("`validate`", LONG, validating),
    Row("`predict`", LONG, predicting),
    Row("`simulate`", LONG, simulating),
    *(Row("tracker", log, tracking) for log in [(2, 1, 20_000), (10, 3, 20_000)]),
    *(Row("report", log, reporting) for log in [(4, 2, 2_000), LONG]),
    Row("`--steps`", LONG, writing_steps),
    Row("model `save`", WIDE, saving, None),
    Row("model `load`", WIDE, loading, None),
]
