"""The default fit finds the structure of random plants, which SciPy simulates."""

import numpy as np
import pytest
from scipy.signal import lfilter

import robsid
from plants import attacked_log

ROWS = 1200
HORIZON = 150
CASES = 20


def lag(values, *constants):
    """Passes a signal through first-order lags of unit gain. The first takes a step to act."""
    values = delayed(values, 1)
    for pole in np.exp(-1 / np.array(constants)):
        values = lfilter([1 - pole], [1, -pole], values)
    return values


def delayed(values, steps):
    return np.r_[np.zeros(steps), values[: len(values) - steps]]


def steps(rng, rows=ROWS, inputs=1):
    """Inputs that rest at first, and then hold random levels for about 15 rows."""
    levels = np.r_[np.zeros((1, inputs)), rng.standard_normal((rows, inputs))]
    return np.take_along_axis(levels, np.cumsum(rng.random((rows, inputs)) < 1 / 15, axis=0), 0)


# A plant is drawn as a function from inputs to outputs, both with a row per step, from rest.


def dead_time(rng, least=2, most=20):
    gain, constant, late = rng.uniform(0.5, 2), rng.uniform(3, 25), rng.integers(least, most)
    return lambda u: np.c_[gain * lag(delayed(u[:, 0], late), constant)]


def hidden_lags(rng):
    constants = rng.uniform(2, 15, 3)
    return lambda u: np.c_[lag(u[:, 0], *constants)]


def resonance(rng):
    poles = np.poly(rng.uniform(0.85, 0.96) * np.exp(np.array([1j, -1j]) * rng.uniform(0.2, 0.8)))
    return lambda u: np.c_[lfilter([0, poles.sum()], poles, u[:, 0])]


def direct_term(rng):
    direct, constant = rng.choice([-1, 1]) * rng.uniform(0.3, 0.7), rng.uniform(5, 20)
    return lambda u: np.c_[direct * u[:, 0] + lag(u[:, 0], constant)]


def integrator(rng):
    constant = rng.uniform(2, 8)
    return lambda u: np.c_[0.01 * np.cumsum(lag(u[:, 0], constant))]


def two_delays(rng):
    first, second = dead_time(rng, 0, 4), dead_time(rng, 10, 25)
    return lambda u: first(u) - second(u[:, 1:])


def two_sensors(rng):
    near, far = dead_time(rng, 3, 4), rng.uniform(4, 12)
    return lambda u: np.c_[near(u), lag(near(u)[:, 0], far)]


def read(rng, clean, noise=0.05):
    return 20 + clean + noise * clean.std(axis=0) * rng.standard_normal(clean.shape)


def experiment(seed, family=dead_time, rows=ROWS, noise=0.05):
    """Returns a plant, its readings and its inputs."""
    rng = np.random.default_rng(seed)
    plant, u = family(rng), steps(rng, rows, 2 if family is two_delays else 1)
    return plant, read(rng, plant(u), noise), u


def step_error(model, plant, horizon=HORIZON):
    """The error of the model's step responses, relative to their size, at the worst input."""
    system, errors = model.state_space(), []
    for unit in np.eye(len(model.inputs)):
        state, response = np.zeros(len(system.A)), []
        for _ in range(horizon):
            response.append(system.C @ state + system.D @ unit)
            state = system.A @ state + system.B @ unit
        truth = plant(np.tile(unit, (horizon, 1)))
        errors.append(np.linalg.norm(response - truth) / np.linalg.norm(truth))
    return max(errors)


def assert_mostly_below(errors, limit):
    """One case in twenty may miss the limit, and none by much."""
    errors = np.sort(errors)
    assert np.sum(errors > limit) <= len(errors) // 20, errors
    assert errors[-1] < 4 * limit, errors


def radius(model):
    return np.abs(model.poles).max()


def shape(model):
    return model.kind, model.order, model.delay, model.direct


FAMILIES = [dead_time, hidden_lags, resonance, direct_term, integrator, two_delays, two_sensors]


@pytest.mark.parametrize("family", FAMILIES)
def test_the_step_response_is_recovered(family):
    cases = [experiment(seed, family) for seed in range(CASES)]
    errors = [step_error(robsid.fit(y, u=u).model, plant) for plant, y, u in cases]
    assert_mostly_below(errors, 0.03)


@pytest.mark.parametrize("family", FAMILIES)
def test_a_plant_without_noise_is_recovered_exactly(family):
    cases = [experiment(seed, family, noise=0) for seed in range(5)]
    errors = [step_error(robsid.fit(y, u=u).model, plant) for plant, y, u in cases]
    assert_mostly_below(errors, 1e-6)


def test_a_long_dead_time_is_found_under_a_white_input():
    errors = []
    for rng in map(np.random.default_rng, range(CASES)):
        plant, u = dead_time(rng, 40, 120), rng.standard_normal((2000, 1))
        errors.append(step_error(robsid.fit(read(rng, plant(u)), u=u).model, plant, 250))
    assert_mostly_below(errors, 0.03)


def test_a_pulse_in_a_measured_input_is_no_placeholder():
    errors = []
    for rng in map(np.random.default_rng, range(CASES)):
        plant, u = dead_time(rng), 0.002 * rng.standard_normal((600, 1))
        u[100 : rng.integers(101, 120)] += 1
        errors.append(step_error(robsid.fit(read(rng, plant(u)), u=u).model, plant))
    assert_mostly_below(errors, 0.05)


@pytest.mark.parametrize("cause", ["ramp", "level of each run"])
def test_a_drift_is_not_taken_for_a_slow_effect_of_the_input(cause):
    errors = []
    for rng in map(np.random.default_rng, range(CASES)):
        plant, inputs = dead_time(rng), [steps(rng) for _ in range(1 if cause == "ramp" else 3)]
        slope = np.c_[np.linspace(0, cause == "ramp", ROWS)]
        outputs = [read(rng, plant(u)) + slope + rng.uniform(-0.5, 0.5) for u in inputs]
        gain = robsid.fit(outputs, u=inputs).model.gains[0, 0]
        errors.append(abs(gain / plant(np.ones((ROWS, 1)))[-1, 0] - 1))
    assert_mostly_below(errors, 0.03)


def test_an_integrator_under_a_wandering_load_is_predicted_better_than_by_its_last_reading():
    ratios = []
    for rng in map(np.random.default_rng, range(CASES)):
        plant, u = integrator(rng), steps(rng)
        load = lfilter([0.02], [1, -0.98], rng.standard_normal(u.shape), axis=0)
        y = plant(u + load) + 1e-4 * rng.standard_normal(u.shape)
        model = robsid.fit(y, u=u, order=2).model
        ratios.append(np.sqrt(model.noise_covariance[0, 0]) / np.diff(y[:, 0]).std())
    assert_mostly_below(ratios, 0.5)


def test_many_short_runs_of_one_lag_need_no_search():
    rng = np.random.default_rng(0)
    inputs = rng.standard_normal((500, 20, 1))
    pushes = np.roll(inputs, 1, axis=1) + 0.1 * rng.standard_normal(inputs.shape)
    fit = robsid.fit(list(lfilter([1], [1, -0.8], pushes, axis=1)), u=list(inputs))
    assert fit.model.kind == "lags"
    assert not fit.selection.candidates


def test_steps_between_the_parts_of_a_long_log_are_sampled():
    rng = np.random.default_rng(0)
    u = np.c_[np.arange(2**18) // 2**15 % 2].astype(float)
    y = np.c_[lag(u[:, 0], 300, 200)] + 0.01 * rng.standard_normal(u.shape)
    assert robsid.fit(y, u=u, order=2).model.gains[0, 0] == pytest.approx(1, abs=0.02)


def test_a_state_space_fit_says_that_an_input_barely_moves():
    rng = np.random.default_rng(0)
    u = np.c_[np.arange(600) >= 100].astype(float)
    fit = robsid.fit(read(rng, hidden_lags(rng)(u)), u=u)
    assert fit.model.kind == "state-space"
    assert "barely-excited" in [notice.kind for notice in fit.notices]


def closed_loop(rng, pole, gain, late, proportional, integral):
    """A first-order plant under PI control of its noisy reading, with a drifting load."""
    target, noise = steps(rng)[:, 0], 0.02 * rng.standard_normal(ROWS)
    load = lfilter([0.005], [1, -0.9], rng.standard_normal(ROWS))
    y, u, state, total = np.zeros(ROWS), np.zeros(ROWS), 0, 0
    for t in range(ROWS):
        y[t] = state + noise[t]
        total += target[t] - y[t]
        u[t] = proportional * (target[t] - y[t]) + integral * total
        state = pole * state + gain * (u[t - late] + load[t])
    return lambda v: np.c_[lfilter([0, gain], [1, -pole], delayed(v[:, 0], late))], y, u


def test_a_plant_under_pi_control_is_recovered():
    errors = []
    for rng in map(np.random.default_rng, range(CASES)):
        constant, late = rng.uniform(5, 25), rng.integers(6)
        pole, strength = np.exp(-1 / constant), 0.4 / (late + 2)
        plant, y, u = closed_loop(rng, pole, 1 - pole, late, strength * constant, strength)
        errors.append(step_error(robsid.fit(y, u=u).model, plant))
    assert_mostly_below(errors, 0.05)


def test_an_unstable_plant_under_control_stays_unstable_unless_that_is_forbidden():
    errors = []
    for rng in map(np.random.default_rng, range(CASES)):
        plant, y, u = closed_loop(rng, rng.uniform(1.02, 1.1), 0.1, rng.integers(2), 3, 0.1)
        model = robsid.fit(y, u=u).model
        assert radius(model) > 1
        errors.append(step_error(model, plant, 15))
    assert_mostly_below(errors, 0.05)
    for options in [{}, {"order": 2}, {"lags": 2}]:
        assert radius(robsid.fit(y, u=u, stable=True, **options).model) <= 1
        assert radius(robsid.fit(y, u=u, stable=False, **options).model) > 1
        assert radius(robsid.fit(y, u=u, stable="auto", **options).model) > 1


def spikes(rng, y, u):
    return y + (rng.random(y.shape) < 0.03) * rng.uniform(2, 10, y.shape), u


def missing_cells(rng, y, u):
    y_lost, u_lost = rng.random(y.shape) < 0.2, rng.random(u.shape) < 0.01
    return np.where(y_lost, np.nan, y), np.where(u_lost, np.nan, u)


def slow_sensor(rng, y, u):
    return np.where(np.c_[: len(y)] % rng.integers(3, 7), np.nan, y), u


def several_runs(rng, y, u):
    order = rng.permutation(4)
    return ([np.split(values, 4)[run] for run in order] for values in (y, u))


def wild_reading(rng, y, u):
    y[rng.choice([0, 300])] = rng.choice([-9999, 1e300])
    return y, u


def wild_input(rng, y, u):
    u[300 : rng.integers(301, 310)] = rng.choice([-9999, 1e300])
    return y, u


def lost_input(rng, y, u):
    first = rng.integers(ROWS - 200)
    u[first : first + 200] = np.nan
    return y, u


@pytest.mark.parametrize(
    "spoil",
    [spikes, missing_cells, slow_sensor, several_runs, wild_reading, wild_input, lost_input],
)
def test_a_spoilt_log_gives_the_plant_too(spoil):
    errors = []
    for seed in range(CASES):
        plant, y, u = experiment(seed, [dead_time, hidden_lags][seed % 2])
        y, u = spoil(np.random.default_rng(CASES + seed), y, u)
        errors.append(step_error(robsid.fit(y, u=u).model, plant))
    assert_mostly_below(errors, 0.04)


@pytest.mark.parametrize("family", [hidden_lags, direct_term, two_delays, two_sensors])
def test_units_zero_points_signs_and_threads_change_nothing(family):
    for seed in range(4):
        _, y, u = experiment(seed, family)
        model = robsid.fit(y, u=u, threads=1).model
        assert robsid.fit(y, u=u, threads=3).model.to_json() == model.to_json()
        y_unit, u_unit = np.array([-1e5, 1e-3])[: y.shape[1]], np.array([1e-4, -30])[: u.shape[1]]
        other = robsid.fit((y + 273) * y_unit, u=(u - 50) * u_unit).model
        assert shape(other) == shape(model)
        np.testing.assert_allclose(other.gains * u_unit / np.c_[y_unit], model.gains, rtol=1e-4)


@pytest.mark.parametrize("options", [{}, {"lags": "auto"}, {"order": "auto"}], ids=str)
def test_a_short_and_noisy_log_of_a_stable_plant_hardly_ever_gives_an_unstable_model(options):
    radii = []
    for rng in map(np.random.default_rng, range(2 * CASES)):
        u = steps(rng, 150)
        y = read(rng, lag(u[:, 0], *rng.uniform(10, 80, 2)), rng.uniform(0.01, 0.3))
        radii.append(radius(robsid.fit(y, u=u, **options).model))
    # A log that is hardly longer than the plant's lags can look like growth, once in a hundred.
    assert np.sum(np.array(radii) > 1) <= 1


@pytest.mark.parametrize(("n", "m"), [(1, 1), (3, 1), (4, 0), (24, 2)])
def test_a_plant_with_one_lag_keeps_it(n, m):
    kept = 0
    for seed in range(CASES):
        x, u, _, _ = attacked_log(seed, n, m, steps=600, share=0.1 * (seed % 2), noise=0.1)
        models = {robsid.fit(x, u=u, lags=lags).model.to_json() for lags in (None, "auto", 1)}
        kept += len(models) == 1
    assert kept >= CASES - 1


def test_many_sensors_share_a_few_hidden_states():
    def field(rng):
        plant, mix = two_sensors(rng), rng.standard_normal((2, 24))
        return lambda u: plant(u) @ mix

    for plant, y, u in (experiment(seed, field) for seed in range(3)):
        model = robsid.fit(y, u=u).model
        assert model.order <= 6
        assert step_error(model, plant) < 0.03


def test_a_resonance_is_found_without_inputs():
    errors = []
    for rng in map(np.random.default_rng, range(CASES)):
        pole = 0.97 * np.exp(1j * rng.uniform(0.3, 1))
        y = lfilter([1], np.poly([pole, pole.conjugate()]), rng.standard_normal(ROWS))
        errors.append(np.abs(robsid.fit(read(rng, y, 0.1)).model.poles - pole).min())
    assert_mostly_below(errors, 0.03)


def test_a_log_that_no_model_predicts_says_so_first():
    def warns(y, u):
        return [notice.kind for notice in robsid.fit(y, u=u).notices[:1]] == ["poor-fit"]

    cases = [experiment(seed, hidden_lags)[1:] for seed in range(CASES + 1)]
    assert not any(warns(y, u) for y, u in cases)
    assert sum(warns(cases[k][0], cases[k + 1][1]) for k in range(CASES)) >= CASES - 1


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({"order": 1}, {"kind": "state-space", "order": 1, "delay": [6], "direct": False}),
        ({"order": 5}, {"kind": "state-space", "order": 5}),
        ({"order": "auto"}, {"kind": "state-space", "order": 1, "delay": [6]}),
        ({"order": 2, "delay": 5, "direct": True}, {"order": 2, "delay": [5], "direct": True}),
        ({"lags": "auto"}, {"kind": "lags", "delay": [0], "direct": False}),
        ({"lags": "auto", "delay": "auto"}, {"kind": "lags"}),
        ({"lags": 8, "delay": 6, "direct": "auto"}, {"lags": 8, "delay": [6], "direct": False}),
        ({"delay": 4}, {"delay": [4]}),
        ({"delay": "auto", "direct": "auto", "stable": "auto"}, {"order": 1, "delay": [6]}),
        ({"direct": True}, {"direct": True}),
        ({"direct": False, "stable": False}, {"direct": False, "delay": [6]}),
        ({"stable": True}, {"order": 1, "delay": [6]}),
    ],
    ids=str,
)
def test_what_is_given_is_kept_and_the_rest_is_chosen(options, expected):
    plant, y, u = experiment(0, lambda rng: dead_time(rng, 6, 7), noise=0.02)
    model = robsid.fit(y, u=u, **options).model
    assert {name: getattr(model, name) for name in expected} == expected
    assert step_error(model, plant) < 0.05


@pytest.mark.parametrize("options", [{}, {"order": 1}, {"lags": 1, "direct": "auto"}], ids=str)
def test_a_direct_term_is_taken_unless_it_is_forbidden(options):
    _, y, u = experiment(0, direct_term)
    assert robsid.fit(y, u=u, **options).model.direct
    assert not robsid.fit(y, u=u, **options | {"direct": False}).D.any()


AWKWARD = {
    "a constant output": lambda y, u: (np.c_[y, np.ones(len(y))], u),
    "an output twice": lambda y, u: (np.c_[y, y], u),
    "an input among the outputs": lambda y, u: (np.c_[y, u], u),
    "a constant input": lambda y, u: (y, np.ones(len(u))),
    "collinear inputs": lambda y, u: (y, np.c_[u, 2 * u + 1]),
    "ten rows": lambda y, u: (y[50:60], u[50:60]),
    "forty rows": lambda y, u: (y[50:90], u[50:90]),
    "runs of six rows": lambda y, u: (np.split(y, 100), np.split(u, 100)),
}


@pytest.mark.parametrize("options", [{}, {"order": 2}, {"lags": "auto"}], ids=str)
@pytest.mark.parametrize("name", AWKWARD)
def test_an_awkward_log_gives_a_finite_model(name, options):
    y, u = AWKWARD[name](*experiment(0, hidden_lags, rows=600)[1:])
    model = robsid.fit(y, u=u, **options).model
    for part in (model.A, model.B, model.C, model.D, model.K, model.offset, model.noise_covariance):
        assert np.isfinite(part).all()


@pytest.mark.parametrize("unit", [1e-300, 1e160])
def test_units_whose_square_no_double_holds_are_refused_by_name(unit):
    _, y, u = experiment(0, hidden_lags)
    with pytest.raises(robsid.InputError, match="rescale them, or give lags"):
        robsid.fit(y * unit, u=u)


def test_the_free_run_has_the_level_of_the_readings():
    for plant, y, u in (experiment(0, family) for family in (hidden_lags, two_sensors)):
        system = robsid.fit(y, u=u + 50).model.state_space()
        rest = np.linalg.solve(
            np.eye(len(system.A)) - system.A, 50 * system.B[:, 0] + system.offset
        )
        level = system.C @ rest + 50 * system.D[:, 0] + system.output_offset
        assert level == pytest.approx(20 + plant(u)[0], abs=0.01)


def test_a_model_without_offsets_rests_at_zero():
    plant, y, u = experiment(0, hidden_lags)
    model = robsid.fit(y - 20, u=u, offset=False).model
    assert not np.r_[model.offset, model.output_offset].any()
    assert step_error(model, plant) < 0.03


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"order": 2, "method": "l1"}, "method l1 cannot fit"),
        ({"order": "auto", "lags": 2}, "either order or lags"),
        ({"order": 2, "input_lags": 2}, "either order or lags"),
        ({"order": 2, "constraints": robsid.Constraints(A=[[0.9]])}, "lags in place of order"),
        ({"order": 0}, "must be from 1 to"),
        ({"order": 1000}, "must be from 1 to"),
        ({"order": 30}, "lower order"),
        ({"stable": True, "method": "least-squares"}, "needs the method auto"),
    ],
    ids=str,
)
def test_what_cannot_be_fitted_is_refused_by_name(options, words):
    _, y, u = experiment(0, rows=40)
    with pytest.raises(robsid.InputError, match=words):
        robsid.fit(y, u=u, **options)


def test_lags_cannot_be_chosen_where_one_has_no_step():
    _, y, u = experiment(0)
    y[::2] = np.nan
    with pytest.raises(robsid.InputError, match=r"with lags = 1 need .* missing values"):
        robsid.fit(y, u=u, lags="auto")
