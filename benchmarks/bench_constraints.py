"""Problem (1) under constraints, beside Clarabel's own solve time."""

import contextlib

import cvxpy as cp
import numpy as np

import robsid
from timing import best_time, duration, print_header, print_row

STATES, INPUTS = 6, 2


def make_cases(steps):
    """The log, and per kind of belief its keywords and its rules in CVXPY."""
    plant = robsid.paper_system(STATES, INPUTS, seed=2)
    log = robsid.simulate(plant, steps=steps, noise=1, seed=2)
    z, y = np.hstack([log.x, log.u])[:-1], log.x[1:]
    true = y - z @ np.hstack([plant.A, plant.B]).T
    largest, lower, upper = np.linalg.norm(true, axis=1).max(), true.min(0), true.max(0)
    off_span = np.linalg.norm(true[:, 2:], axis=1).max()

    coef = cp.Variable((STATES, STATES + INPUTS))
    d = y - z @ coef.T
    cases = {
        "B known": ({"B": plant.B}, [coef[:, STATES:] == plant.B]),
        "bounded size": ({"max_norm": largest}, [cp.norm(d, 2, axis=1) <= largest]),
        "bounded channels": (
            {"lower": lower, "upper": upper},
            [d >= lower[None], d <= upper[None]],
        ),
        "two directions": (
            {"directions": np.eye(STATES, 2), "noise_bound": off_span},
            [cp.norm(d[:, 2:], 2, axis=1) <= off_span],
        ),
    }
    cases["all four"] = (
        {name: value for given, _ in cases.values() for name, value in given.items()},
        [rule for _, rules in cases.values() for rule in rules],
    )
    cases["infeasible"] = ({"max_norm": 1.0}, [cp.norm(d, 2, axis=1) <= 1])
    return log, cp.Minimize(cp.sum(cp.norm(d, 2, axis=1))), cases


def fit_time(log, given):
    beliefs = robsid.Constraints(**given)

    def fit():
        with contextlib.suppress(robsid.InfeasibleError):
            robsid.fit(log.x, u=log.u, method="sum-of-norms", offset=False, constraints=beliefs)

    return best_time(fit, least=2)


if __name__ == "__main__":
    print_header("beliefs", "400 steps", "Clarabel / robsid", "10,000 steps", "100,000 steps")
    short, objective, cases = make_cases(400)
    longer = [make_cases(steps) for steps in (10_000, 100_000)]
    for name, (given, rules) in cases.items():
        problem = cp.Problem(objective, rules)
        problem.solve(solver="CLARABEL")
        ours = fit_time(short, given)
        ratio = f"{problem.solver_stats.solve_time / ours:.0f}"
        times = [duration(fit_time(log, own[name][0])) for log, _, own in longer]
        print_row(name, duration(ours), ratio, *times)
