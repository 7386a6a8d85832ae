"""How time and memory grow with ten times the rows."""

import multiprocessing
import tempfile
from contextlib import chdir

import robsid
from timing import added_megabytes
from width.logs import Log
from width.row import best_time

STEPS = 200_000


def fitting(method):
    return lambda log: robsid.fit(log.x, u=log.u, method=method)


JOBS = {
    **{method: fitting(method) for method in ("auto", "sum-of-norms", "l1", "least-squares")},
    "`read_log`": lambda log: robsid.read_log(log.csv),
    "`certify`": lambda log: log.fit.certify(),
    "`score`": lambda log: log.fit.model.score(log.x, u=log.u),
    "`validate`": lambda log: log.fit.model.validate(log.x, u=log.u),
    "`simulate`": lambda log: robsid.simulate(log.plant, len(log.x), noise=1),
    "report": lambda log: log.fit.report("report.html"),
    "tracker": lambda log: robsid.Tracker(3, 1, window=20_000).update(log.x, log.u),
}


def cost(job, steps):
    """The seconds and the megabytes of a job."""
    log = Log(3, 1, steps, "healthy")
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        _ = log.csv if job == "`read_log`" else log.fit
        memory = added_megabytes(lambda: JOBS[job](log))
        return best_time(lambda: JOBS[job](log), budget=0.1, limit=0.5), memory


def costs(job):
    """For the shorter and the longer log, each in a new process."""
    with multiprocessing.get_context("spawn").Pool(1, maxtasksperchild=1) as pool:
        return [pool.apply(cost, (job, steps)) for steps in (STEPS, 10 * STEPS)]
