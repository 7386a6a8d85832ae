"""The default method's model: exact without noise, near the oracle with it, and invariant."""

import numpy as np
import pytest
from scipy.signal import lfilter

import robsid
from faulty_logs import FAULTS, Plant


def coefficients(fit):
    return np.c_[fit.A, fit.B, fit.offset]


def error(coef, truth):
    return np.linalg.norm(coef - truth) / np.linalg.norm(truth)


def kinds(fit):
    return {notice.kind: notice.columns for notice in fit.notices}


@pytest.mark.parametrize("fault", FAULTS)
def test_exact_without_noise(fault):
    for seed in range(3):
        log = FAULTS[fault](Plant(seed, noise=0))
        fit = robsid.fit(log.x, u=log.u)
        assert error(coefficients(fit), log.truth) < 1e-9
        assert fit.flagged[log.spoiled].all()
        assert fit.flagged[~log.spoiled].sum() <= 1  # a held extreme takes its first reading along


@pytest.mark.parametrize("fault", FAULTS)
def test_near_the_oracle_with_noise(fault):
    ratios, mistakes = [], []
    for seed in range(9):
        log = FAULTS[fault](Plant(seed))
        fit = robsid.fit(log.x, u=log.u)
        ratios.append(error(coefficients(fit), log.truth) / error(log.oracle(), log.truth))
        mistakes.append(np.mean(fit.flagged != log.spoiled))
    assert np.median(ratios) < 1.15
    assert np.median(mistakes) < 0.02


@pytest.mark.parametrize("lags", [1, 2])
@pytest.mark.parametrize("fault", FAULTS)
def test_units_zero_points_and_order_change_only_the_algebra(fault, lags):
    log, rng = FAULTS[fault](Plant(7)), np.random.default_rng(lags)

    def change(values):
        width = values.shape[1]
        units = rng.choice([-1, 1], width) * 10 ** rng.uniform(-5, 5, width)
        to_new = (np.eye(width) * units)[:, rng.permutation(width)]
        return (values + 100 * rng.standard_normal(width)) @ to_new, to_new

    (x, of_x), (u, of_u) = change(log.x), change(log.u)
    plain, changed = robsid.fit(log.x, u=log.u, lags=lags), robsid.fit(x, u=u, lags=lags)
    back = np.linalg.inv(of_x)
    assert np.array_equal(changed.flagged, plain.flagged)
    assert back.T @ changed.A @ np.kron(np.eye(lags), of_x.T) == pytest.approx(plain.A, abs=1e-8)
    assert back.T @ changed.B @ np.kron(np.eye(lags), of_u.T) == pytest.approx(plain.B, abs=1e-8)
    assert (changed.disturbances @ back)[lags:] == pytest.approx(
        plain.disturbances[lags:], abs=1e-6
    )


def test_exact_wherever_the_sum_of_norms_is():
    recovered = 0
    for seed in range(40):
        plant = Plant(seed, noise=0, n=1 + seed % 5, m=1, rows=40 + 5 * seed)
        log = plant.pushed(plant.at_random(0.1 + seed % 6 / 10), plant.gaussian() + seed % 2)
        convex = robsid.fit(log.x, u=log.u, method="sum-of-norms")
        if error(coefficients(convex), log.truth) < 1e-7:
            recovered += 1
            assert error(coefficients(robsid.fit(log.x, u=log.u)), log.truth) < 1e-9
    assert recovered >= 20


def test_is_least_squares_on_the_unflagged_steps():
    log = FAULTS["pushes, 30%"](Plant(0))
    fit = robsid.fit(log.x, u=log.u)
    z, y = (part[~fit.flagged[1:]] for part in log.regression())
    expected, squares, *_ = np.linalg.lstsq(z, y, rcond=None)
    assert coefficients(fit) == pytest.approx(expected.T, abs=1e-11)
    assert fit.objective == pytest.approx(squares.sum())


def test_a_healthy_plant_that_switches_gets_the_least_squares_model():
    rng = np.random.default_rng(0)
    u, x = rng.standard_normal(3000), np.zeros(3000)
    for t in range(2999):
        relief = 0.7 * (u[t] > 1.8)
        x[t + 1] = 0.8 * x[t] + u[t] - relief + 0.1 * rng.standard_normal()
    fit, plain = robsid.fit(x, u=u, lags=1), robsid.fit(x, u=u, method="least-squares")
    assert coefficients(fit) == pytest.approx(coefficients(plain), abs=1e-3)
    assert "nonlinear" in kinds(fit)


def test_a_quiet_operating_range_is_not_the_whole_plant():
    plant = Plant(0, rows=600)
    plant.u[200:400, 0] += 4
    plant.noise[:200, 0] *= 0.01
    plant.noise[400:, 0] *= 0.01
    log = plant.run()
    assert robsid.fit(log.x, u=log.u).flagged.mean() < 0.03


def test_a_long_mild_fault_is_an_episode():
    plant = Plant(1, n=8, rows=1200)
    hit = np.arange(1200) >= 950
    log = plant.pushed(hit, 0.6 * plant.direction())
    flagged = robsid.fit(log.x, u=log.u).flagged
    assert flagged[hit].mean() > 0.95
    assert flagged[~hit].mean() < 0.02


def test_a_quantised_slow_plant_keeps_its_dynamics():
    rng = np.random.default_rng(0)
    u = np.repeat(rng.uniform(0, 100, 10), 200)
    level = lfilter([0, 0.004], [1, -0.99], u) + 0.03 * rng.standard_normal(2000)
    fit = robsid.fit(np.round(level / 0.32) * 0.32, u=u)
    assert fit.model.gains.item() == pytest.approx(0.4, rel=0.05)
    assert not fit.flagged.any()
    assert kinds(fit)["quantised"] == ["x1"]


def test_a_hidden_staircase_is_not_taken_for_more_pushes():
    rng = np.random.default_rng(0)
    u = 50 + 50 * np.sin(np.arange(1500) / 100)
    levels = np.c_[lfilter([0, 0.004], [1, -0.99], u), lfilter([0, 0.0005], [1, -0.995], u)]
    hit = rng.random(1500) < 0.3
    pushes = hit[:, None] * (1.5 + 0.4 * rng.standard_normal((1500, 2)))
    pushed = np.c_[lfilter([1], [1, -0.99], pushes[:, 0]), lfilter([1], [1, -0.995], pushes[:, 1])]
    coarse = np.round((levels + 0.03 * rng.standard_normal((1500, 2))) / 0.32) * 0.32
    fit = robsid.fit(coarse + pushed + 0.02 * rng.standard_normal((1500, 2)), u=u, lags=2)
    assert np.mean(fit.flagged != hit) < 0.02


def test_a_frozen_slow_plant_is_flagged_although_its_steps_look_calm():
    rng = np.random.default_rng(0)
    u = rng.standard_normal(1000)
    x = lfilter([0, 0.01], [1, -0.99], u + rng.standard_normal(1000))
    x[400:700] = x[399]
    fit = robsid.fit(x, u=u)
    assert fit.flagged[400:701].all()
    assert fit.B.item() == pytest.approx(0.01, rel=0.15)
    assert kinds(fit)["frozen"] == ["x1"]


def test_a_plant_at_rest_is_not_frozen():
    u = np.r_[np.zeros(30), np.ones(400)]
    fit = robsid.fit(lfilter([0, 0.5], [1, -0.8], u), u=u)
    assert coefficients(fit)[0] == pytest.approx([0.8, 0.5, 0], abs=1e-9)
    assert not fit.flagged.any()


@pytest.mark.parametrize("store", [np.float32, np.vectorize(lambda value: float(f"{value:.6g}"))])
def test_rounding_is_not_flagged(store):
    plant = Plant(0, noise=0)
    log = plant.pushed(
        plant.at_random(0.05), plant.gaussian() * 10 ** plant.rng.uniform(0, 4, (500, 1))
    )
    assert np.array_equal(robsid.fit(store(log.x), u=store(log.u)).flagged, log.spoiled)


@pytest.mark.parametrize("placeholder", [-999, 9.9e37, -1.7e308])
def test_a_placeholder_of_any_size_does_no_harm(placeholder):
    log = Plant(0).run()
    log.x[[50, 300]], log.u[400, 0] = placeholder, placeholder
    fit = robsid.fit(log.x, u=log.u)
    assert error(coefficients(fit), log.truth) < 0.02
    assert {50, 51, 300, 301} <= set(np.flatnonzero(fit.flagged))


def test_a_long_log_gives_one_result_on_any_number_of_threads():
    plant = Plant(0, rows=30_000)
    plant.u[:, 1] = (np.arange(30_000) // 20 == 3) * 1.0  # moves outside the search's sample
    log = plant.pushed(plant.at_random(0.2) | plant.stretch(0.1), 5 + plant.gaussian())
    one, three = (robsid.fit(log.x, u=log.u, threads=threads) for threads in (1, 3))
    assert np.array_equal(coefficients(one), coefficients(three))
    assert np.array_equal(one.scores, three.scores, equal_nan=True)
    assert error(coefficients(one), log.truth) < 1.3 * error(log.oracle(), log.truth)
    assert np.mean(one.flagged != log.spoiled) < 1e-3


@pytest.mark.parametrize("rows", range(5, 12))
def test_the_shortest_logs_are_fitted(rows):
    log = Plant(rows, noise=0, n=1, m=1, rows=rows).run()
    assert error(coefficients(robsid.fit(log.x, u=log.u)), log.truth) < 1e-9


@pytest.mark.parametrize("offset", [True, False])
@pytest.mark.parametrize("value", [0.0, 3.0])
def test_a_log_that_never_moves_is_fitted(value, offset):
    # The default keeps a pole at 1 a hair inside the circle.
    for lags, tolerance in [(1, 1e-12), (None, 1e-10)]:
        fit = robsid.fit(np.full((300, 2), value), offset=offset, lags=lags)
        assert fit.disturbances[1:] == pytest.approx(0, abs=tolerance)
        assert not fit.flagged.any()


@pytest.mark.parametrize("noise", [0, 0.1])
def test_known_entries_are_kept_and_the_rest_is_least_squares(noise):
    plant = Plant(0, noise=noise)
    plant.u[:, 1] = 3  # only a known B tells its effect from the offset
    log = FAULTS["pushes, 30%"](plant)
    known = np.where(plant.rng.random(log.truth.shape) < 0.4, log.truth, np.nan)
    known[:2, 5:] = np.c_[log.truth[:2, 5], [np.nan] * 2]
    known[2:, 5:] = np.c_[[np.nan] * 2, log.truth[2:, 6]]
    beliefs = robsid.Constraints(A=known[:, :4], B=known[:, 4:6], offset=known[:, 6])
    fit = robsid.fit(log.x, u=log.u, constraints=beliefs)
    z, y = (part[~fit.flagged[1:]] for part in log.regression())
    for state, found in enumerate(coefficients(fit)):
        free, expected = np.isnan(known[state]), np.nan_to_num(known[state])
        expected[free] = np.linalg.lstsq(z[:, free], y[:, state] - z @ expected, rcond=None)[0]
        assert np.array_equal(found[~free], known[state, ~free])
        assert found == pytest.approx(expected, abs=1e-9)
    assert np.mean(fit.flagged != log.spoiled) < 0.01
    with pytest.raises(ValueError, match="fix the lags"):
        robsid.fit(log.x, u=log.u, constraints=beliefs, lags="auto")


@pytest.mark.parametrize("rows", [1000, 20_000])
def test_trusted_rows_outvote_a_takeover(rows):
    plant = Plant(0, rows=rows)
    taken = np.arange(rows) >= 0.3 * rows
    log = plant.run(taken, lambda row, _: -plant.b @ plant.u[row - 1] + 2)
    trusted = np.arange(rows) < 60
    fit = robsid.fit(log.x, u=log.u, constraints=robsid.Constraints(trusted=trusted))
    assert error(coefficients(fit), log.truth) < 1.5 * error(log.oracle(), log.truth)
    assert fit.flagged[taken].mean() > 0.99
    log.x[30] += 1
    assert (
        not robsid.fit(log.x, u=log.u, constraints=robsid.Constraints(trusted=trusted))
        .flagged[:60]
        .any()
    )


def slow_plant(seed, reading_noise=0.0, process_noise=0.0):
    rng = np.random.default_rng(seed)
    u, pushes, errors = rng.standard_normal((3, 5000))
    x = lfilter([0, 0.03], [1, -0.97], u + process_noise * pushes)
    return x + reading_noise * x.std() * errors, u


@pytest.mark.parametrize("noise", [0.1, 0.3])
def test_instruments_undo_the_bias_of_noisy_readings(noise):
    x, u = slow_plant(0, reading_noise=noise)
    x[[1000, 3000]] = -999
    fit = robsid.fit(x, u=u, lags=1)
    for model in (fit.model, robsid.fit(x, u=u).model):
        assert model.gains.item() == pytest.approx(1, abs=0.07)
    assert "noisy-readings" in kinds(fit)
    assert np.isnan(fit.standard_errors.A).all()
    assert fit.flagged.sum() < 10


def test_process_noise_needs_no_instruments():
    x, u = slow_plant(0, process_noise=1)
    assert "noisy-readings" not in kinds(robsid.fit(x, u=u))


@pytest.mark.parametrize(
    ("numerator", "denominator", "lags"),
    [([0, 1], [1, -0.7], 1), ([0, 1], [1, -1.2, 0.5], 2), ([0, 0, 0, 0, 1], [1, -0.7], 4)],
)
@pytest.mark.parametrize("noise", [0, 0.1])
def test_lags_are_chosen_under_attack(numerator, denominator, lags, noise):
    rng = np.random.default_rng(lags)
    u, small, large = rng.standard_normal((3, 1500))
    pushes = noise * small + 20 * large * (rng.random(1500) < 0.15)
    x = lfilter(numerator, denominator, u) + lfilter([1], denominator, pushes)
    assert robsid.fit(x, u=u, lags="auto").model.lags == lags


def test_every_thins_a_log_and_keeps_its_rows():
    u = np.repeat(np.random.default_rng(0).standard_normal(300), 5)
    x = lfilter([0, 0.1], [1, -0.9], u)
    x[700] += 5
    fit = robsid.fit(x, u=u, dt=0.1, every=5)
    assert coefficients(fit)[0] == pytest.approx([0.9**5, 1 - 0.9**5, 0], abs=1e-10)
    assert fit.model.sample_time == pytest.approx(0.5)
    assert list(np.flatnonzero(fit.flagged)) == [700, 705]
    assert [event[:2] for event in fit.events] == [(700, 705)]
    model = robsid.Model.from_json(fit.model.to_json())
    assert np.flatnonzero(model.score(x, u=u).alarms)[0] == 700


def test_every_averages_the_inputs():
    u = np.random.default_rng(0).standard_normal(20_000)
    fit = robsid.fit(lfilter([0, 0.01], [1, -0.99], u), u=u, every=10)
    assert fit.model.gains.item() == pytest.approx(1, rel=0.02)


@pytest.mark.parametrize(("states", "rows"), [(4, 500), (4, 2_000), (6, 2_000)])
def test_pushes_on_one_state_do_not_pass_for_the_plants_own_noise(states, rows):
    for seed in range(20):
        log = FAULTS["pushes on one state, 30%"](Plant(seed, n=states, rows=rows))
        assert robsid.fit(log.x, u=log.u).flagged[log.spoiled].all()
