"""Logs larger than memory: time against length on disk, and Dask beside a fit in memory.

`disk` or `dask` as an argument runs that table alone. It needs 20 GB in TMPDIR and 12 GB of memory.
"""

import json
import os
import resource
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

import dask.array as da
import numpy as np
from distributed import Client, LocalCluster, wait

import robsid
from timing import best_time, duration, print_header, print_row

METHODS = ["auto", "sum-of-norms", "least-squares"]
CAP = 128 * 2**20


def stretch(states, inputs, rows, seed=0):
    """Rows of one plant, with noise and a tenth of the steps pushed; the inputs come last. They
    repeat every 100,000 rows at another scale, since simulating takes longer than fitting."""
    own = min(rows, 100_000)
    plant = robsid.paper_system(states, inputs)
    log = robsid.simulate(plant, steps=own, attacks=own // 10, noise=0.1, seed=seed)
    scales = np.random.default_rng(seed).uniform(0.99, 1.01, (rows // own, 1, 1))
    return (scales * np.ascontiguousarray(np.c_[log.x[:own], log.u[:own]])).reshape(rows, -1)


def write_log(path, rows):
    piece = min(rows, 1_000_000)
    with path.open("wb") as file:
        header = {"descr": "<f8", "fortran_order": False, "shape": (rows, 5)}
        np.lib.format.write_array_header_1_0(file, header)
        for seed in range(rows // piece):
            stretch(4, 1, piece, seed).tofile(file)


def run_command(path, method, cap=None):
    """The seconds, the peak memory in MB and the result of `robsid fit`."""
    words = ["robsid", "fit", path, "--inputs", "5", "--method", method, "--json"]
    limit = cap and (lambda: resource.setrlimit(resource.RLIMIT_AS, (cap, cap)))
    start = time.perf_counter()
    # GNU time is a small parent: a child's peak would otherwise start at this process's size.
    done = subprocess.run(
        ["time", "-f%M", *words], capture_output=True, check=True, preexec_fn=limit
    )
    seconds = time.perf_counter() - start
    return seconds, int(done.stderr.split()[-1]) / 1024, json.loads(done.stdout)


def disk_table(sizes):
    print_header(
        "steps", "file", "method", "in memory", "under the cap", "per step", "peak", "difference"
    )
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "log.npy")
        for rows in sizes:
            write_log(path, rows)
            os.sync()
            for method in METHODS[:2]:
                free, capped = (
                    min(
                        (run_command(path, method, cap) for _ in range(1 + 2 * (rows < 1e8))),
                        key=lambda run: run[0],
                    )
                    for cap in (None, CAP)
                )
                apart = np.abs(np.subtract(free[2]["model"]["A"], capped[2]["model"]["A"])).max()
                print_row(
                    f"{rows:.0e}",
                    f"{path.stat().st_size / 1e6:,.0f} MB",
                    method,
                    f"{duration(free[0])}, {free[1]:,.0f} MB",
                    duration(capped[0]),
                    f"{1e9 * capped[0] / rows:.0f} ns",
                    f"{capped[1]:.0f} MB",
                    f"{apart:.0e}",
                )


def times_on_cluster(workers, rows, piece, states, inputs):
    """The seconds and the traffic of each method, from partitions that the workers hold."""
    options = {"host": "127.0.0.1", "dashboard_address": None, "memory_limit": 0}
    with (
        LocalCluster(n_workers=workers, threads_per_worker=1, **options) as cluster,
        Client(cluster) as client,
    ):
        pieces = [
            client.submit(stretch, states, inputs, piece, seed) for seed in range(rows // piece)
        ]
        log = da.concatenate(
            [da.from_delayed(own, (piece, states + inputs), float) for own in pieces]
        )
        wait(pieces)
        x, u = log[:, :states], log[:, states:]
        traffic = {}

        def fit(method):
            traffic[method] = robsid.dask.fit(x, u=u, method=method).traffic

        return {
            method: (best_time(partial(fit, method), least=2), traffic[method])
            for method in METHODS
        }


def dask_table(rows=20_000_000, piece=2_500_000, states=20, inputs=4):
    log = np.empty((rows, states + inputs))
    for seed in range(rows // piece):
        log[seed * piece : (seed + 1) * piece] = stretch(states, inputs, piece, seed)
    x, u = log[:, :states], log[:, states:]
    local = {
        method: best_time(partial(robsid.fit, x, u=u, method=method, threads=2), least=2)
        for method in METHODS
    }
    del log, x, u
    one, two = (times_on_cluster(workers, rows, piece, states, inputs) for workers in (1, 2))
    print_header(
        "method",
        "in memory",
        "1 worker",
        "2 workers",
        "gain",
        "over in memory",
        "passes",
        "sent",
        "received",
    )
    for method in METHODS:
        seconds, (passes, sent, received) = two[method]
        print_row(
            method,
            *map(duration, (local[method], one[method][0], seconds)),
            f"{one[method][0] / seconds:.2f}",
            f"{seconds / local[method]:.2f}",
            passes,
            *(f"{size / 1e3:,.0f} kB" for size in (sent, received)),
        )


if __name__ == "__main__":
    if "dask" not in sys.argv:
        disk_table([10**power for power in range(5, 9)])
    if "disk" not in sys.argv:
        dask_table()
