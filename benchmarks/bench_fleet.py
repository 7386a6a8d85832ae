"""A model per machine: `fit_each` beside a loop over `fit`, and beside joblib with peers."""

import os
import subprocess
import tempfile
import time
from pathlib import Path

import joblib
import numpy as np
import pandas as pd
from sklearn.linear_model import HuberRegressor

import robsid
from timing import best_time, duration, print_header, print_row

SIZES = [(2_000, 3, 1, 300), (200, 10, 3, 5_000)]
HUBER_SHARE = 20  # Huber's regression is timed on one machine in so many.


def fleet(machines, n, m, steps):
    system = robsid.paper_system(n, m)
    logs = [robsid.simulate(system, steps, noise=1, seed=seed) for seed in range(machines)]
    return [log.x for log in logs], [log.u for log in logs]


def huber(x, u):
    z = np.c_[x, u][:-1]
    return [HuberRegressor().fit(z, y).coef_ for y in x[1:].T]


def huber_of_file(path):
    frame = pd.read_csv(path)
    return huber(frame.filter(like="x").to_numpy(), frame.filter(like="u").to_numpy())


def robust_a(x, u):
    return robsid.fit(x, u=u).A


def with_joblib(function, *columns, share=1):
    """The seconds for the whole fleet, in worker processes that are already running."""
    calls = [joblib.delayed(function)(*entry) for entry in zip(*columns, strict=True)][::share]
    return share * best_time(lambda: joblib.Parallel(n_jobs=-1)(calls), least=2)


def print_arrays(size, xs, us):
    each = best_time(lambda: robsid.fit_each(xs, u=us))
    loop = best_time(lambda: [robsid.fit(x, u=u) for x, u in zip(xs, us, strict=True)], least=2)
    others = with_joblib(robust_a, xs, us), with_joblib(huber, xs, us, share=HUBER_SHARE)
    print_row(*size, "arrays", *map(duration, (each, loop, *others)))


def command_seconds(*words):
    start = time.perf_counter()
    subprocess.run(words, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, check=True)
    return time.perf_counter() - start


def print_files(size, xs, us, folder):
    paths = [Path(folder, f"{k}.csv") for k in range(len(xs))]
    names = [f"x{k}" for k in range(size[1])] + [f"u{k}" for k in range(size[2])]
    for path, x, u in zip(paths, xs, us, strict=True):
        np.savetxt(path, np.c_[x, u], "%.8g", ",", header=",".join(names), comments="")
    each = min(command_seconds("robsid", "fit", "--each", *paths) for _ in range(3))
    loop = 10 * sum(command_seconds("robsid", "fit", path) for path in paths[::10])
    peer = with_joblib(huber_of_file, paths, share=HUBER_SHARE)
    print_row(*size, "CSV files", duration(each), duration(loop), "", duration(peer))


def main():
    os.environ["PYTHONWARNINGS"] = "ignore"  # Huber's regression often stops at its limit.
    titles = ["each", "a loop over `fit`", "joblib, `fit`", "joblib, Huber"]
    print_header("machines", "states", "inputs", "steps", "from", *titles)
    for size in SIZES:
        xs, us = fleet(*size)
        print_arrays(size, xs, us)
        with tempfile.TemporaryDirectory() as folder:
            print_files(size, xs, us, folder)


if __name__ == "__main__":
    main()
