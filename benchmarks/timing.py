"""What the benchmarks share."""

import subprocess
import time


def best_time(call, budget=0.5, least=3):
    """The least seconds of at least `least` calls, repeated until `budget` seconds have passed."""
    time.sleep(0.15)  # lets the threads of whatever ran before go idle
    times, start = [], time.perf_counter()
    while len(times) < least or time.perf_counter() - start < budget:
        before = time.perf_counter()
        call()
        times.append(time.perf_counter() - before)
    return min(times)


def command_time(*words, statuses=(0,)):
    """The best time of the `robsid` command, with its output discarded."""

    def run():
        done = subprocess.run(
            ["robsid", *map(str, words)], stdout=subprocess.DEVNULL, stderr=subprocess.PIPE
        )
        if done.returncode not in statuses:
            raise RuntimeError(done.stderr.decode())

    return best_time(run)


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
