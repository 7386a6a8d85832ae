"""Reading large CSV files, beside pandas, pyarrow and Polars on the same cores."""

import argparse
import multiprocessing
import resource
import tempfile
import time
from pathlib import Path

from timing import duration, print_header, print_row

BLOCK_ROWS = 50_000
SHAPES = {
    "time and 12 signals, 17 digits": {"columns": 12, "decimals": None, "dates": False},
    "ISO stamps and 8 signals, 4 decimals": {"columns": 8, "decimals": 4, "dates": True},
}


def write_log(path, size, columns, decimals, dates):
    import numpy as np
    import polars as pl

    values = np.random.default_rng(0).normal(0, 20, (BLOCK_ROWS, columns))
    signals = pl.DataFrame(values, [f"x{k + 1}" for k in range(columns)])
    with path.open("wb") as file:
        rows = np.arange(BLOCK_ROWS)
        while file.tell() < size:
            stamps = np.datetime64("2024-01-01", "ms") + 10 * rows if dates else rows / 100
            block = pl.DataFrame({"time": stamps}).hstack(signals)
            file.write(
                block.write_csv(include_header=rows[0] == 0, float_precision=decimals).encode()
            )
            rows += BLOCK_ROWS


def reader(name, dates):
    """Each converts the stamps, as a fit needs them."""
    if name == "robsid":
        import robsid

        return robsid.read_log
    if name == "pandas":
        import pandas as pd

        def read(path):
            frame = pd.read_csv(path)
            return (
                frame.assign(time=pd.to_datetime(frame["time"], format="ISO8601"))
                if dates
                else frame
            )

        return read
    if name == "pyarrow":
        import pyarrow.csv

        return pyarrow.csv.read_csv
    import polars as pl

    return lambda path: pl.read_csv(path, schema_overrides={"time": pl.Datetime} if dates else {})


def measure(name, path, dates):
    """The best seconds, and the growth of the peak resident memory in the first read."""
    read, times, peaks = reader(name, dates), [], []
    before = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    for _ in range(3):
        start = time.perf_counter()
        table = read(path)
        times.append(time.perf_counter() - start)
        peaks.append(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss)
        del table
    return min(times), (peaks[0] - before) * 1024


def in_new_process(function, *arguments, **keywords):
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        return pool.apply(function, arguments, keywords)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--gigabytes", type=float, default=1)
    parser.add_argument("--only", default="", help="the logs whose name contains this")
    arguments = parser.parse_args()
    print_header("log", "reader", "time", "MB/s", "peak memory", "robsid is faster by")
    for shape in (shape for shape in SHAPES if arguments.only in shape):
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder) / "log.csv"
            in_new_process(write_log, path, arguments.gigabytes * 1e9, **SHAPES[shape])
            own = None
            for name in ("robsid", "Polars", "pyarrow", "pandas"):
                seconds, memory = in_new_process(measure, name, path, SHAPES[shape]["dates"])
                own = own or seconds
                speed = path.stat().st_size / seconds / 1e6
                print_row(
                    shape,
                    name,
                    duration(seconds),
                    f"{speed:.0f}",
                    f"{memory / 1e6:.0f} MB",
                    f"{seconds / own:.1f}x",
                )


if __name__ == "__main__":
    main()
