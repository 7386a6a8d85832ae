"""The peak memory that a fit adds to its process, beside the size of the log."""

import multiprocessing

import numpy as np

import robsid
from timing import added_megabytes, print_header, print_row

# states, inputs, steps, lags
SIZES = [(1, 1, 4_000_000, 1), (2, 1, 2_000_000, 10), (10, 3, 1_000_000, 1), (10, 3, 300_000, 20)]
SIZES += [(100, 20, 30_000, 3)]
METHODS = ["auto", "sum-of-norms", "l1", "least-squares"]


def fit_megabytes(states, inputs, steps, lags, method):
    log = robsid.simulate(robsid.paper_system(states, inputs), steps=steps, noise=1)
    x, u = np.array(log.x), np.array(log.u)
    del log
    return added_megabytes(lambda: robsid.fit(x, u=u, lags=lags, method=method))


if __name__ == "__main__":
    print_header("n, m, T, lags", "log (MB)", *METHODS)
    # A process per fit, since freed memory would hide the next fit's needs.
    with multiprocessing.get_context("spawn").Pool(1, maxtasksperchild=1) as pool:
        for size in SIZES:
            # The l1 loss is a regression per state, which takes minutes on the widest logs.
            skipped = ["l1"] if size[0] * size[3] > 100 else []
            peaks = [
                "" if method in skipped else f"{pool.apply(fit_megabytes, (*size, method)):.0f}"
                for method in METHODS
            ]
            own = (size[0] + size[1]) * size[2] * 8 / 2**20
            print_row(", ".join(f"{value:,}" for value in size), f"{own:.0f}", *peaks)
