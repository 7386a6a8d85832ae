"""What the benchmarks share."""

import ctypes
import math
import re
import subprocess
import time
from pathlib import Path


def best_time(call, budget=0.5, least=3, limit=math.inf):
    """The least seconds of the calls in `budget` seconds: of `least` calls, if `limit` allows."""
    time.sleep(0.15)  # lets the threads of whatever ran before go idle
    times, start = [], time.perf_counter()
    while time.perf_counter() - start < (limit if len(times) < least else budget):
        before = time.perf_counter()
        call()
        times.append(time.perf_counter() - before)
    return min(times)


def command_time(*words, statuses=(0,), **effort):
    """The best time of the `robsid` command, with its output discarded."""

    def run():
        done = subprocess.run(
            ["robsid", *map(str, words)], stdout=subprocess.DEVNULL, stderr=subprocess.PIPE
        )
        if done.returncode not in statuses:
            raise RuntimeError(done.stderr.decode())

    return best_time(run, **effort)


def added_megabytes(call):
    """The peak memory that a call adds to this process."""

    def megabytes(field):
        return int(re.search(rf"{field}:\s*(\d+)", Path("/proc/self/status").read_text())[1]) / 1024

    ctypes.CDLL(None).malloc_trim(0)  # Freed memory would hide the call's needs.
    Path("/proc/self/clear_refs").write_text("5")  # forgets the peak so far
    before = megabytes("VmRSS")
    call()
    return megabytes("VmHWM") - before


def duration(seconds):
    """Such as "1.25 ms"."""
    for unit, size in [("s", 1), ("ms", 1e-3)]:
        if seconds >= 0.9995 * size:
            return f"{seconds / size:.3g} {unit}"
    return f"{seconds / 1e-6:.3g} us"


def print_header(*titles):
    """Starts a Markdown table, as docs/benchmarks.md shows it."""
    print()
    print_row(*titles)
    print("|---" * len(titles) + "|")


def print_row(*cells):
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)
