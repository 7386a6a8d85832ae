"""The tracker's average update, refits included, beside one refit of its window."""

import robsid
from timing import best_time, duration, print_header, print_row

WINDOW, ROWS = 2_000, 10_000


def compare(states, inputs, share):
    log = robsid.simulate(robsid.paper_system(states, inputs), WINDOW + ROWS, share=share, noise=1)
    refit = best_time(lambda: robsid.fit(log.x[-WINDOW:], u=log.u[-WINDOW:]))
    tracker = robsid.Tracker(states, inputs, window=WINDOW)
    tracker.update(log.x[:WINDOW], log.u[:WINDOW])
    x, u = log.x[WINDOW:], log.u[WINDOW:]
    together = best_time(lambda: tracker.update(x, u), least=1) / len(x)
    singly = best_time(lambda: list(map(tracker.update, x, u)), least=1) / len(x)
    cells = map(duration, (refit, together, singly))
    print_row(f"{states}, {inputs}", f"{share:.0%}", *cells, f"{refit / together:.0f}")


if __name__ == "__main__":
    print_header("n, m", "attacked", "refit", "update", "one row per call", "refit / update")
    for size in [(2, 1), (10, 3), (40, 5)]:
        for share in (0, 0.3):
            compare(*size, share)
