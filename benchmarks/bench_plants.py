"""The default fit beside N4SID: its free run on held-out rows, and its time.

Give --logs a folder of CSV files whose inputs are named u* and whose outputs y*. Without one, the
logs are simulated. The first two thirds of each are fitted. The error is |y - yhat| / |y - mean y|
on the rest, averaged over the outputs and at most 2.
"""

import argparse
import math
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.linalg import expm
from scipy.signal import lfilter
from scipy.stats import gmean

import robsid
import subspace_peers
from timing import added_megabytes, best_time, duration, print_header, print_row

LONG_PLANTS = 12


def ours(y, u, **options):
    system = robsid.fit(y, u=u, **options).model.state_space()
    return system.A, np.c_[system.B, system.offset], system.C, np.c_[system.D, system.output_offset]


METHODS = {"robsid": ours, "SIPPY": subspace_peers.sippy, "SLICOT": subspace_peers.slicot}


def states(a, drive):
    """Of s[t+1] = a s[t] + drive[t] from zero, mode by mode."""
    poles, modes = np.linalg.eig(a)
    pushes = np.linalg.solve(modes, drive.T)
    paths = [lfilter([0, 1], [1, -pole], push) for pole, push in zip(poles, pushes, strict=True)]
    return (modes @ paths).real.T


def held_out_error(system, y, u, cut):
    """The free run starts from the state that suits the fitted rows."""
    a, b, c, d = system
    v = np.c_[u, np.ones(len(u))]
    state, paths = np.eye(len(a), len(a) + 1), np.empty((len(u), len(c), len(a) + 1))
    for t, push in enumerate(v @ b.T):
        paths[t] = c @ state
        state = np.clip(a @ state, -1e50, 1e50)
        state[:, -1] += push
    spread = y[:cut].std(0)
    modes, misses = paths[..., :-1] / spread[:, None], (y - paths[..., -1] - v @ d.T) / spread
    fitted = modes[:cut].reshape(-1, len(a))
    scale = np.maximum(np.linalg.norm(fitted, axis=0), 1e-300)
    misses -= modes @ (np.linalg.lstsq(fitted / scale, misses[:cut].ravel(), rcond=1e-6)[0] / scale)
    errors = np.sqrt(np.mean(misses[cut:] ** 2, axis=0)) * spread / y[cut:].std(0)
    return min(np.nan_to_num(errors.mean(), nan=2), 2)


def random_plant(rng, order, inputs, outputs, slow):
    a = rng.standard_normal((order, order))
    a *= 0.95 / abs(np.linalg.eigvals(a)).max()
    if slow:
        a = expm(0.2 * (a - np.eye(order)))
    return a, rng.standard_normal((order, inputs)), rng.standard_normal((outputs, order))


def readings(rng, plant, u, process_noise):
    """With noise of a tenth of their spread."""
    a, b, c = plant
    y = states(a, u @ b.T + process_noise * rng.standard_normal((len(u), len(a)))) @ c.T
    return y + 0.1 * y.std(0) * rng.standard_normal(y.shape)


def simulated_logs():
    for seed, size in enumerate([(2, 1, 1), (4, 1, 1), (3, 2, 1), (4, 2, 2), (6, 3, 3)]):
        rng = np.random.default_rng(seed)
        u = np.repeat(rng.standard_normal((300, size[1])), 10, axis=0)
        y = readings(rng, random_plant(rng, *size, slow=True), np.roll(u, 4 * seed, axis=0), 0.1)
        yield f"order {size[0]}, delay {4 * seed}", y, u


def folder_logs(folder):
    for path in sorted(folder.glob("*.csv")):
        log = pd.read_csv(path)
        yield path.stem, *(log.filter(regex=f"^{letter}").to_numpy(float) for letter in "yu")


def trial(method, y, u):
    """A method that fails has the largest error, and no time."""
    cut = len(y) * 2 // 3
    call = partial(method, y[:cut], u[:cut])
    try:
        return held_out_error(call(), y, u, cut), best_time(call, budget=0.3, limit=2)
    except (RuntimeError, ValueError, np.linalg.LinAlgError):
        return 2, math.nan


def print_logs(logs):
    print_header("log", "rows", "outputs, inputs", *METHODS, *(f"{name} time" for name in METHODS))
    table = []
    for name, y, u in logs:
        errors, times = zip(*(trial(method, y, u) for method in METHODS.values()), strict=True)
        table.append((errors, times))
        size = f"{y.shape[1]}, {u.shape[1]}"
        print_row(name, len(y), size, *(f"{e:.3f}" for e in errors), *map(duration, times))
    errors, times = (np.array(part) for part in zip(*table, strict=True))
    times = gmean(times[np.isfinite(times).all(axis=1)])
    print_row("geometric mean", "", "", *(f"{e:.3f}" for e in gmean(errors)), *map(duration, times))
    print(f"\nrobsid is {times[1] / times[0]:.1f} times as fast as SIPPY.")


def long_log(seed, rows):
    rng = np.random.default_rng([1, seed])
    plant, u = random_plant(rng, 8, 4, 4, slow=seed % 3 == 2), rng.standard_normal((rows, 4))
    return plant, readings(rng, plant, u, 0.3 * (seed % 2)), u


def impulse_error(system, plant):
    def response(a, b, c, d):
        return np.array(
            [d[:, :4], *(c @ np.linalg.matrix_power(a, k) @ b[:, :4] for k in range(300))]
        )

    truth = response(*plant, np.zeros((4, 4)))
    return np.linalg.norm(response(*system) - truth) / np.linalg.norm(truth)


def print_given_order():
    print_header("100,000 rows, order 8", "robsid", "SLICOT", "robsid time", "SLICOT time")
    table = []
    for seed in range(LONG_PLANTS):
        plant, y, u = long_log(seed, 100_000)
        calls = [partial(method, y, u, order=8) for method in (ours, subspace_peers.slicot)]
        table.append([impulse_error(call(), plant) for call in calls] + [*map(best_time, calls)])
    table = np.array(table)
    worst = table[np.argmax(table[:, 0] / table[:, 1])]
    for name, row in [(f"geometric mean of {LONG_PLANTS}", gmean(table)), ("worst error", worst)]:
        print_row(name, f"{row[0]:.5f}", f"{row[1]:.5f}", *map(duration, row[2:]))


def print_growth():
    print_header("rows", "order 8", "added memory", "default")
    for rows in (100_000, 400_000, 1_600_000):
        _, y, u = long_log(1, rows)
        given, chosen = (partial(robsid.fit, y, u=u, order=order) for order in (8, None))
        memory = f"{added_megabytes(given):.0f} MB"
        print_row(f"{rows:,}", duration(best_time(given)), memory, duration(best_time(chosen)))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--logs", type=Path, help="a folder of CSV files")
    folder = parser.parse_known_args()[0].logs
    print_logs(folder_logs(folder) if folder else simulated_logs())
    if not folder:
        print_given_order()
        print_growth()


if __name__ == "__main__":
    main()
