import json
import math
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import robsid

METHODS = ["auto", "sum-of-norms", "l1", "least-squares"]
CHECKER = Path(__file__).parents[2] / "examples" / "check_evidence.py"


def simulated(states=3, inputs=1, seed=0, **options):
    return robsid.simulate(robsid.paper_system(states, inputs, seed=seed), seed=seed, **options)


def convex_fit(log, **options):
    return robsid.fit(log.x, u=log.u, **{"method": "sum-of-norms", **options})


def gains(model):
    return np.c_[model.A, model.B, model.offset]


def assert_covers(certificate, fit, truth):
    assert math.hypot(*(gains(fit) - truth).flat) <= certificate.radius
    fitted = truth[:, : len(certificate.regressors)]
    assert (certificate.lower <= fitted).all()
    assert (fitted <= certificate.upper).all()


def check_evidence(path):
    return subprocess.run([sys.executable, CHECKER, path], capture_output=True, text=True)


def test_the_papers_example_is_proved_to_be_the_truth_given_a_budget():
    for seed in range(10):
        log = simulated(10, 0, seed)
        fit = convex_fit(log, offset=False)
        certificate = fit.certify(max_attacks=log.attacked.sum(), noise_bound=0)
        assert_covers(certificate, fit, gains(log.truth))
        assert certificate.radius < 1e-7
        assert certificate.claims["minimiser"].verdict == "certified"
        survival = certificate.claims["survival"]
        assert survival.verdict == "not applicable"
        assert 0 < survival.figures["attacks"] < survival.figures["inexact_steps"]


@pytest.mark.parametrize("attack", ["gaussian", "one-sided", "feedback", "burst"])
def test_a_true_assumption_is_never_contradicted_and_its_radius_covers_the_truth(attack):
    finite = 0
    for seed in range(48):
        rng = np.random.default_rng(seed)
        noise, method = [0, 0.05][seed % 2], rng.choice(METHODS)
        size, share = 10 ** rng.uniform(-1.5, 3), rng.uniform(0, 0.35)
        states = rng.integers(1, 6)
        log = simulated(states, 1, seed, attack=attack, share=share, size=size, noise=noise)
        clean = log.disturbances[1:][~log.attacked[1:]]
        bound = np.abs(clean).max(0) if seed % 4 > 1 else np.linalg.norm(clean, axis=1).max()
        fit = convex_fit(log, method=method, lags=1, offset=seed % 5 > 0)
        certificate = fit.certify(log.attacked.sum() + rng.integers(3), bound)
        assert certificate.claims["radius"].verdict != "not applicable"
        assert_covers(certificate, fit, gains(log.truth))
        finite += certificate.radius < np.inf
    assert finite >= 12


@pytest.mark.parametrize("rank", [1, 2, 4])
def test_the_radius_covers_a_second_system_that_explains_the_log_as_well(rank):
    """Runs of one step each: the fitted system makes most, and the other agrees on some."""
    for seed in range(20):
        rng = np.random.default_rng(seed)
        first = rng.standard_normal((4, 4))
        change = rng.standard_normal((4, rank)) @ rng.standard_normal((rank, 4))
        second, z = first + change, rng.standard_normal((120, 4))
        own, shared = rng.integers(1, 30), rng.integers(40, 90) * (rank < 4)
        z[-shared or 120 :] @= np.eye(4) - np.linalg.pinv(change, 1e-9) @ change
        y = np.where(np.arange(120)[:, None] < own, z @ second.T, z @ first.T)
        y[own : own + 5] += rng.standard_normal((5, 4))
        fit = robsid.fit(list(np.stack([z, y], 1)), method="sum-of-norms", offset=False)
        certificate = fit.certify(120 - own - shared, 1e-12)
        for truth in [second] + [first] * int(own + 5 <= 120 - own - shared):
            assert_covers(certificate, fit, np.c_[truth, np.zeros(4)])


def test_bounds_per_channel_give_intervals_in_each_channels_units():
    log = simulated(noise=0.01, share=0.1)
    bounds, units = np.abs(log.disturbances[1:][~log.attacked[1:]]).max(0), np.array([1, 1, 1e3])
    fit = robsid.fit(log.x * units, u=log.u, method="l1")
    certificate = fit.certify(log.attacked.sum(), bounds * units)
    truth = gains(log.truth) * units[:, None] / np.r_[units, 1, 1]
    assert_covers(certificate, fit, truth)
    widths = certificate.upper - certificate.lower
    assert widths[0, 0] < 0.05 < widths[2, 0]


@pytest.mark.parametrize(("attacks", "bound"), [(5, 0.05), (30, 0.003), (30, 0), (0, 0.05)])
def test_a_budget_that_the_log_breaks_is_not_applicable(attacks, bound):
    certificate = convex_fit(simulated(steps=400, noise=0.01, attacks=20)).certify(attacks, bound)
    assert certificate.claims["radius"].verdict == "not applicable"
    assert certificate.radius == np.inf


def test_too_large_a_budget_and_collinear_columns_are_undecided():
    log = simulated(attacks=5)
    constant_input = robsid.fit(log.x, u=np.c_[log.u, np.ones(201)], method="sum-of-norms")
    for certificate in (
        convex_fit(log).certify(150, 0),
        convex_fit(log).certify(500, 0),
        constant_input.certify(5, 0),
    ):
        assert certificate.claims["radius"].verdict == "undecided"
        assert (certificate.lower == -np.inf).all()
    assert all("collinear" in claim.sentence for claim in certificate.claims.values())


def test_claims_about_exact_steps_do_not_apply_to_a_noisy_log():
    claims = convex_fit(simulated(noise=0.01, attacks=2)).certify().claims
    assert [claim.verdict for claim in claims.values()] == ["not applicable"] * 2


def test_survival_speaks_of_problem_1_whatever_the_fit():
    log = simulated(attacks=2, size=1)
    for method in METHODS:
        claims = convex_fit(log, method=method).certify().claims
        assert claims["survival"].verdict == "certified"
        assert "the minimiser of problem (1) is the true system" in claims["survival"].sentence
        assert (claims["minimiser"].verdict == "certified") == (method != "least-squares")


def test_a_wrong_minimiser_is_not_called_the_truth():
    fit = robsid.fit([1, 2, 4, 8, 0], method="sum-of-norms", offset=False)  # A is 2
    certificate = fit.certify(1, 0)
    assert "does not make it the true system" in certificate.claims["minimiser"].sentence
    assert certificate.claims["survival"].verdict != "certified"
    assert certificate.radius >= 2


def test_a_fit_under_false_constraints_gets_no_false_claim():
    x, beliefs = [1, 1, 1, 1, 3], robsid.Constraints(max_norm=1.5)  # A is 1, and the attack is 2
    fit = robsid.fit(x, method="sum-of-norms", offset=False, constraints=beliefs)
    certificate = fit.certify(1, 0, attacked=np.arange(5) == 4)
    assert pytest.approx(1.5) == fit.A
    assert_covers(certificate, fit, np.array([[1, 0]]))
    assert certificate.claims["minimiser"].verdict != "certified"
    for name in ("survival", "null_space"):
        assert certificate.claims[name].verdict == "certified"
        assert certificate.claims[name].sentence.endswith("meet the constraints.")


def test_a_refuted_property_does_not_read_as_failed_recovery():
    fit = robsid.fit([2, 1, 1.5, -0.25], method="sum-of-norms", offset=False)
    claims = fit.certify(attacked=[False, False, True, True]).claims
    assert (claims["null_space"].verdict, claims["minimiser"].verdict) == ("refuted", "certified")
    assert "need not have" in claims["null_space"].sentence


def test_given_steps_need_a_noise_bound_on_a_noisy_log_and_then_give_theorem_2():
    log = simulated(noise=0.01, attacks=10)
    fit = convex_fit(log)
    assert fit.certify(attacked=log.attacked).claims["null_space"].verdict == "not applicable"
    claim = fit.certify(noise_bound=0.05, attacked=log.attacked).claims["null_space"]
    assert claim.verdict == "certified"
    assert np.linalg.norm(gains(fit) - gains(log.truth)) < claim.figures["theorem2_sharper"]


def test_lags_delays_runs_and_missing_values_reach_the_certificate():
    truth = robsid.Model([[0.5, 0.2]], [[1.0, -0.4]], [3.0], delay=2)
    logs = [robsid.simulate(truth, 150, attacks=3, seed=seed) for seed in (1, 2)]
    logs[0].x[40] = np.nan
    fit = robsid.fit([log.x for log in logs], u=[log.u for log in logs], lags=2, delay=2)
    certificate = fit.certify(6, 0, attacked=[log.attacked for log in logs])
    assert_covers(certificate, fit, gains(truth))
    assert certificate.radius < 1e-9
    assert certificate.claims["null_space"].verdict == "certified"


@pytest.mark.parametrize("size", [1e6, 1e12, 1e100, 1e200])
def test_an_enormous_reading_never_gives_a_false_claim(size):
    log = simulated(attacks=3)
    log.x[50, 1] = size
    for method in METHODS:
        fit = convex_fit(log, method=method)
        certificate = fit.certify(5, 0)
        assert_covers(certificate, fit, gains(log.truth))
        assert certificate.claims["survival"].verdict != "certified"
        assert certificate.claims["radius"].verdict != "not applicable"


@pytest.mark.parametrize(
    ("log", "method", "bound", "effort", "claims"),
    [
        (simulated(10, 0, 1), "sum-of-norms", 0, 1, 3),
        (simulated(attacks=4, size=2), "l1", 0, 1, 4),
        (simulated(steps=2000, attacks=30, size=2), "sum-of-norms", 0, 1e-3, 4),
        (simulated(attacks=12, noise=0.01), "sum-of-norms", [0.04, 0.05, 0.04], 0, 2),
    ],
)
def test_the_evidence_checks_without_the_product(tmp_path, log, method, bound, effort, claims):
    fit, path = convex_fit(log, method=method), tmp_path / "evidence.json"
    fit.certify(log.attacked.sum(), bound, attacked=log.attacked, effort=effort).save(path)
    done = check_evidence(path)
    assert (done.returncode, done.stdout.count("holds")) == (0, claims), done.stdout + done.stderr

    file = json.loads(path.read_text())
    file["minimiser"]["kkt_constant"] = 1e-3
    file["survival"]["attacks"] += 1
    file["radius"]["max_attacks"] += 100
    file["radius"]["radius"] /= 1e3
    file["null_space"]["upper"] *= 0.99
    path.write_text(json.dumps(file))
    done = check_evidence(path)
    assert (done.returncode, done.stdout.count("FAILS")) == (1, claims), done.stdout + done.stderr


def test_given_steps_are_refused_for_a_thinned_log():
    log = simulated(attacks=3)
    with pytest.raises(robsid.InputError, match="cannot go with every"):
        convex_fit(log, every=2).certify(attacked=log.attacked)


def test_printed_numbers_are_rounded_outwards():
    for noise in (0, 0.01):
        certificate = convex_fit(simulated(noise=noise, attacks=9)).certify(9, 5 * noise)
        printed = certificate.claims["radius"].sentence.split("within ")[1].split()[0]
        assert certificate.radius <= float(printed) < 1.02 * certificate.radius
        lines = str(certificate).splitlines()[-certificate.lower.size :]
        ends = np.array([line.split()[-2:] for line in lines], dtype=float)
        assert (ends[:, 0] <= certificate.lower.ravel()).all()
        assert (ends[:, 1] >= certificate.upper.ravel()).all()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"max_attacks": 3}, "needs a noise_bound"),
        ({"noise_bound": 3}, "needs max_attacks"),
        ({"max_attacks": -1, "noise_bound": 0}, "max_attacks is -1"),
        ({"max_attacks": 1, "noise_bound": np.nan}, "noise_bound is nan"),
        ({"max_attacks": 1, "noise_bound": [1, 2]}, "each of the 3 states"),
        ({"attacked": np.zeros(200, bool)}, "entry per row of the log"),
    ],
)
def test_bad_options_are_named(options, message):
    with pytest.raises(robsid.InputError, match=message):
        convex_fit(simulated()).certify(**options)
