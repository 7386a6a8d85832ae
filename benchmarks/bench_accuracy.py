"""Each method's error in [A B offset], over that of least squares told the spoiled steps."""

import warnings

import numpy as np
from sklearn.linear_model import HuberRegressor, LinearRegression, RANSACRegressor

import robsid
from faulty_logs import FAULTS, Plant
from timing import print_header, print_row

LOGS = 20


def ours(method):
    def estimate(log):
        fit = robsid.fit(log.x, u=log.u, method=method)
        return np.c_[fit.A, fit.B, fit.offset]

    return estimate


def huber(log):
    z, y = log.regression()
    return np.array([HuberRegressor(fit_intercept=False).fit(z, state).coef_ for state in y.T])


def ransac(log):
    peer = RANSACRegressor(LinearRegression(fit_intercept=False), random_state=0)
    return peer.fit(*log.regression()).estimator_.coef_


METHODS = {
    "auto": ours("auto"),
    "least squares": ours("least-squares"),
    "sum of norms": ours("sum-of-norms"),
    "Huber": huber,
    "RANSAC": ransac,
}
# Where the default is no better: the fault, and how the plant differs from the usual.
HARD = {
    "1 state: inputs cut at random, 30%": (FAULTS["inputs cut at random, 30%"], {"n": 1, "m": 1}),
    "15 states: lasting push, 40%": (
        lambda plant: plant.pushed(plant.stretch(0.4), 5 * plant.direction()),
        {"n": 15, "rows": 800},
    ),
    "pushes no larger than the noise, 10%": (FAULTS["small pushes, 10%"], {"noise": 1}),
}


def print_errors(name, logs):
    least = [np.linalg.norm(log.oracle() - log.truth) for log in logs]
    ratios = [
        np.median([np.linalg.norm(estimate(log) - log.truth) for log in logs] / np.array(least))
        for estimate in METHODS.values()
    ]
    print_row(name, *(f"{ratio:.2f}" if ratio < 10 else f"{ratio:.0f}" for ratio in ratios))


def main():
    warnings.simplefilter("ignore")  # scikit-learn's, of iterations that ran out
    print_header("log", *METHODS)
    usual = {name: (fault, {}) for name, fault in FAULTS.items()}
    for name, (fault, plant) in (usual | HARD).items():
        print_errors(name, [fault(Plant(seed, **plant)) for seed in range(LOGS)])


if __name__ == "__main__":
    main()
