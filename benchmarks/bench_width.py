"""Every feature through each interface that has it, beside its fastest peer or its floor."""

import argparse
import contextlib
import re
import tempfile

from timing import duration, print_header, print_row
from width import fits, growth, peers, uses
from width.logs import Log


def print_times(row):
    log = Log(*row.log)
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        (peer, theirs), *ours = row.measure(log)
    ratio = theirs / (ours[0] or ours[1])
    cells = [duration(seconds) if seconds else "" for seconds in ours]
    floor = duration(peers.floor(log, row.lags)) if row.lags else ""
    print_row(
        row.job, log.name, *cells, peer, duration(theirs), f"{float(f'{ratio:.2g}'):,g}", floor
    )


def print_growth(job):
    (time, memory), (long_time, long_memory) = growth.costs(job)
    print_row(
        job,
        duration(long_time),
        f"{long_time / time:.1f}",
        f"{long_memory:.0f} MB",
        f"{long_memory / memory:.1f}",
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", default="", help='a pattern, such as "auto 10, 3" or "growth l1"')
    pattern = parser.parse_args().only

    def is_wanted(name, log=()):
        return re.search(pattern, f"{name} {', '.join(map(str, log))}".replace("`", ""))

    if rows := [row for row in fits.ROWS + uses.ROWS if is_wanted(row.job, row.log)]:
        print(f"\nThe machine reads {peers.memory_speed() / 1e9:.0f} GB a second,", end=" ")
        print(f"and does {peers.peak_multiply_adds() / 1e9:.0f} billion multiply-adds.")
        print_header(
            "job", "n, m, T", "Python", "command", "C++", "peer", "its time", "ratio", "floor"
        )
        for row in rows:
            print_times(row)
    if jobs := [job for job in growth.JOBS if is_wanted(f"growth {job}")]:
        print_header("job", "time", "growth", "memory", "growth")
        for job in jobs:
            print_growth(job)


if __name__ == "__main__":
    main()
