"""What comes after a fit: simulating, predicting, validating, monitoring and reporting."""

import subprocess
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from scipy import signal

import robsid
from timing import best_time, command_time, duration, print_header, print_row

ROWS = 1_000_000
PEER_ROWS = 50_000  # scipy.signal.dlsim is linear in the rows, and too slow for all of them


def row(job, ours, peer="", theirs=None):
    ratio = [duration(theirs), f"{theirs / ours:.1f}x"] if theirs else ["", ""]
    print_row(job, duration(ours), f"{ROWS / ours / 1e6:.1f}", peer, *ratio)


def monitor_with_pandas(path, model):
    """Only the residuals' norms, in chunks: less than `robsid monitor` does."""
    gains = np.hstack([model.A, model.B])
    for chunk in pd.read_csv(path, chunksize=20_000):
        table = chunk.to_numpy()
        np.linalg.norm(table[1:, : len(gains)] - table[:-1] @ gains.T - model.offset, axis=1)


def main(folder):
    plant = robsid.paper_system(10, 3)
    log = robsid.simulate(plant, ROWS, share=0.001, noise=1)
    fit = robsid.fit(log.x, u=log.u)
    model, system = fit.model, fit.model.to_scipy()
    dlsim = best_time(lambda: signal.dlsim(system, log.u[:PEER_ROWS])) * ROWS / PEER_ROWS
    print_header("job", "robsid", "million rows a second", "peer", "its time", "ratio")
    row(
        "`simulate`",
        best_time(lambda: robsid.simulate(plant, ROWS, noise=1)),
        "SciPy `dlsim`",
        dlsim,
    )
    row(
        "`predict`, free run",
        best_time(lambda: model.predict(log.x, u=log.u)),
        "SciPy `dlsim`",
        dlsim,
    )
    row("`predict`, 10 steps", best_time(lambda: model.predict(log.x, u=log.u, horizon=10)))
    row("`validate`", best_time(lambda: model.validate(log.x, u=log.u)))
    row("`report`", best_time(lambda: fit.report(folder / "report.html")))

    model.save(folder / "model.json")
    # Six digits, as loggers write them.
    header = ",".join(model.states + model.inputs)
    np.savetxt(folder / "log.csv", np.c_[log.x, log.u], "%.6g", ",", header=header, comments="")
    ours = command_time("monitor", folder / "model.json", folder / "log.csv", statuses=(3,))
    peer = best_time(lambda: monitor_with_pandas(folder / "log.csv", model))
    row("`robsid monitor`, a file", ours, "pandas in chunks", peer)
    pipe = "cat log.csv | robsid monitor model.json >/dev/null 2>&1; test $? = 3"
    row(
        "`robsid monitor`, a pipe",
        best_time(lambda: subprocess.run(pipe, shell=True, cwd=folder, check=True)),
    )
    print(f"\nThe report has {(folder / 'report.html').stat().st_size / 1e6:.2f} MB.")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
