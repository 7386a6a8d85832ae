"""The whole default fit beside NumPy's least squares, and the speed of scoring a new log."""

import numpy as np

import robsid
from timing import best_time, duration, print_header, print_row

SIZES = [
    (10, 0, 200),
    (3, 1, 5_000),
    (10, 3, 2_000),
    (10, 3, 100_000),
    (20, 5, 500_000),
    (100, 20, 30_000),
]


def print_times(n, m, steps):
    log = robsid.simulate(robsid.paper_system(n, m), steps, noise=1)
    x, u = log.x, log.u if m else None
    z = np.c_[x, log.u][:-1]
    plain = best_time(lambda: np.linalg.lstsq(z, x[1:], rcond=None))
    fitting = best_time(lambda: robsid.fit(x, u=u))
    model = robsid.fit(x, u=u).model
    scoring = best_time(lambda: model.score(x, u=u))
    rate = f"{steps / scoring / 1e6:.2f}"
    print_row(
        n, m, f"{steps:,}", duration(fitting), duration(plain), f"{fitting / plain:.2f}", rate
    )


def main():
    print_header(
        "states", "inputs", "steps", "auto", "lstsq", "ratio", "million rows scored a second"
    )
    for size in SIZES:
        print_times(*size)


if __name__ == "__main__":
    main()
