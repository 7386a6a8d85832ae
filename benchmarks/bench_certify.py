"""The certificates' times, beside one HiGHS program per step for the amplitude."""

import time
from collections import Counter

import numpy as np
from scipy.optimize import linprog

import robsid
from timing import best_time, duration, print_header, print_row


def highs_amplitude(z, steps):
    """The largest amplitude of the given steps: the most of z[t] that a g in the box rebuilds."""
    cost, box = np.r_[np.zeros(len(z) - 1), -1], [(-1, 1)] * (len(z) - 1) + [(0, None)]
    equalities = (np.c_[np.delete(z, t, 0).T, -z[t]] for t in steps)
    return max(-1 / linprog(cost, A_eq=a, b_eq=0 * z[0], bounds=box).fun for a in equalities)


def amplitude_row(name, z, sample=100):
    """HiGHS is timed on a sample of the steps, which includes those of highest leverage."""
    order = np.argsort(-np.linalg.norm(np.linalg.qr(z)[0], axis=1))
    steps = np.r_[order[: sample // 2], order[sample // 2 :: 2 * len(z) // sample]]
    start = time.perf_counter()
    expected = highs_amplitude(z, steps)
    peer = (time.perf_counter() - start) * len(z) / len(steps)
    np.testing.assert_allclose(robsid.self_decomposable_amplitude(z, 1).upper, expected, rtol=1e-5)
    own = best_time(lambda: robsid.self_decomposable_amplitude(z, 1, threads=1))
    print_row(name, duration(own), duration(peer), f"{peer / own:.0f}")


def certify_row(name, log, noise_bound):
    fit, attacks = robsid.fit(log.x, u=log.u), int(log.attacked.sum())
    z = np.c_[log.x, log.u][:-1]
    calls = [
        fit.certify,
        lambda: fit.certify(attacks, noise_bound),
        lambda: robsid.null_space_constant(z, log.attacked[1:]),
    ]
    times = [duration(best_time(call, least=1)) for call in calls]
    print_row(name, *times, f"{fit.certify(attacks, noise_bound).radius:.1e}")


paper, driven = robsid.paper_system(10, seed=1), robsid.paper_system(7, 3, seed=1)

print_header("amplitude, T = 2,000, p = 10", "robsid, one thread", "HiGHS per step", "ratio")
amplitude_row("Gaussian rows", np.random.default_rng(0).standard_normal((2000, 10)))
amplitude_row("the paper's log", robsid.simulate(paper, 1999).x)

print_header("log", "`certify`", "with a radius", "`null_space_constant`", "the radius")
certify_row("the paper's: n = 10, T = 200, 30% attacked", robsid.simulate(paper, seed=1), 0)
certify_row("n = 7, m = 3, T = 10,000, 2%", robsid.simulate(driven, 10**4, share=0.02), 0)
certify_row("the same, T = 1,000,000, 1%", robsid.simulate(driven, 10**6, share=0.01), 0)
noisy = robsid.simulate(driven, 10**6, share=0.01, noise=0.01)
certify_row("the same, with noise 0.01", noisy, 0.07)

print_header("call", "time")
print_row("`plan`, the paper's plant", duration(best_time(lambda: robsid.plan(paper), least=1)))
print_row("`reproduce`", duration(best_time(robsid.reproduce, least=1)))

proved = Counter()
for seed in range(200):
    log = robsid.simulate(robsid.paper_system(seed=seed), seed=seed)
    fit, z, attacked = robsid.fit(log.x), log.x[:-1], log.attacked[1:]
    proved[f"null space property {robsid.null_space_constant(z, attacked).verdict}"] += 1
    proved["certified by Lemma 1, 2 or 3"] += min(robsid.paper_bounds(z, attacked)[:3]) < 1
    for spare in (0, 10, 20):
        radius = fit.certify(attacked.sum() + spare, 0).radius
        proved[f"radius below 1e-6, allowing {spare} attacks more than there were"] += radius < 1e-6
print_header("of 200 of the paper's logs", "count")
for outcome, count in sorted(proved.items()):
    print_row(outcome, count)
