"""Section VII against exact Gramians and simulation, with the counterexamples to its print."""

import numpy as np
import pytest

import robsid


def random_experiment(seed, states=2, norm=0.6):
    rng = np.random.default_rng(seed)
    a, attacked_a = (
        norm * m / np.linalg.norm(m, 2) for m in rng.standard_normal((2, states, states))
    )
    b, q = rng.standard_normal((2, states, 1))
    return rng, robsid.Model(a, b), np.c_[attacked_a - a, q]


def regressors(rng, model, feedback, attacked, trials, noise=1.0, input_size=1.0):
    """[x u] by trial and step, from x[0] = 0."""
    x, rows = np.zeros((trials, len(model.A))), []
    for hit in attacked:
        rows.append(np.c_[x, input_size * rng.standard_normal((trials, model.B.shape[1]))])
        x = rows[-1] @ (np.c_[model.A, model.B] + hit * feedback).T
        x += noise * rng.standard_normal(x.shape)
    return np.stack(rows, 1)


def test_the_corrected_lemma_4_encloses_the_exact_gramians():
    for seed in range(20):
        rng, model, feedback = random_experiment(seed, 3, norm=0.5 + seed / 20)
        noise, size = 10 ** rng.uniform(-1, 1, 2)
        gramian = start = np.diag(rng.random(3) * 9)
        for steps in range(1, 12):
            a, b = np.hsplit(np.c_[model.A, model.B] + (rng.random() < 0.4) * feedback, [3])
            gramian = a @ gramian @ a.T + size**2 * b @ b.T + noise**2 * np.eye(3)
            bounds = robsid.theory(
                model, steps, feedback=feedback, start=start, noise=noise, input_size=size
            )
            values = np.linalg.eigvalsh(gramian)
            assert bounds.gramian_min <= values[0] <= values[-1] <= bounds.gramian_max
            assert values.sum() <= bounds.gramian_trace


def test_lemma_4_does_not_hold_in_the_matrix_order():
    a, start = np.array([[0, 0.9], [0.9, 0]]), np.diag([100.0, 0])
    exact, printed = a @ start @ a.T + np.eye(2), 0.81 * start + np.eye(2)
    assert np.linalg.eigvalsh(exact - printed) == pytest.approx([-81, 81])
    bounds = robsid.theory(robsid.Model(a), 1, start=start)
    assert (bounds.gramian_min, bounds.gramian_max) == pytest.approx(np.linalg.eigvalsh(exact))


def test_lemma_4_lacks_the_input_size():
    bounds = robsid.theory(robsid.Model([[0]], [[1]]), 1, input_size=10)
    assert bounds.gramian_max == 101 > 1 + bounds.beta_max**2


def test_the_sums_of_lemma_4_end_at_the_current_step():
    bounds = robsid.theory(robsid.Model([[0.5]]), 1)
    assert bounds.gramian_min == bounds.gramian_max == 1 < sum(0.25**i for i in range(3))


def test_the_small_ball_chances_of_lemma_5_hold_and_are_reached():
    rng, model, feedback = random_experiment(0)
    bounds, w = robsid.theory(model, 5), np.array([0.96, 0, 0.28])
    z = regressors(rng, model, feedback, [0, 1, 1, 0, 0], 40_000, noise=0.5, input_size=2)
    ball = w**2 @ [0.25, 0.25, 4]
    for level, chance in ((1, bounds.small_ball_chance), (0.5, bounds.half_small_ball_chance)):
        rates = ((z[:, 1:] @ w) ** 2 >= level * ball).mean(0)
        assert rates.min() > chance - 0.01
        assert ((z[:, 1, 2] / 2) ** 2 >= level).mean() == pytest.approx(chance, abs=0.01)


def test_inequality_8_needs_the_input_size():
    model, rng = robsid.Model([[0]], [[10]]), np.random.default_rng(0)
    z = regressors(rng, model, 0, np.zeros(11), 2000, input_size=10)
    assert (np.linalg.norm(z[:, 1:], 2, axis=(1, 2)) > (2010 / 0.1) ** 0.5).mean() > 0.9
    bound = robsid.theory(model, 11, input_size=10, confidence=0.9).singular_max
    assert (np.linalg.norm(z, 2, axis=(1, 2)) > bound).mean() <= 0.1


def test_inequality_9_is_false_with_eta_in_the_numerator():
    z = np.random.default_rng(0).standard_normal((4000, 2, 2))
    chance, eta = 1 / 12, 1e-9
    ball = 2 * chance**2 / 16
    left = (np.linalg.svd(z)[1][:, -1] < ball**0.5).mean()
    right = eta + np.exp(-2 * chance**2 / 10) * (10 / chance) ** 4 * 4 / ball * eta**2
    assert left > 0.02 > 1e-5 > right
    assert robsid.theory(robsid.Model([[0]], [[0]]), 3).singular_min is None


def test_the_clean_steps_and_the_singular_values_hold_in_simulation():
    rng, model, feedback = random_experiment(1)
    options = {"attacks": 5, "feedback": feedback, "input_size": 0.5, "confidence": 0.5}
    steps = int(robsid.theory(model, 5, **options).clean_steps) + 5 + 1
    bounds, attacked = robsid.theory(model, steps, **options), np.arange(steps) >= steps - 5
    for z in regressors(rng, model, feedback, attacked, 20, input_size=0.5):
        assert robsid.null_space_constant(z, attacked).verdict == "certified"
        assert np.linalg.svd(z[~attacked])[1][-1] >= bounds.singular_min
        assert np.linalg.norm(z, 2) <= bounds.singular_max


def test_the_clean_steps_are_linear_in_the_attacks_and_theorem_3_is_quadratic():
    model = robsid.Model(np.eye(10) / 2, np.eye(10, 1))
    one, hundred, thousand = (robsid.theory(model, 1000, count) for count in (1, 100, 1000))
    assert (one.clean_steps, hundred.clean_steps) == (457, 3822)
    assert thousand.clean_steps == pytest.approx(10 * hundred.clean_steps, rel=1e-3)
    assert one.theorem3_clean_steps == pytest.approx(3.8e6, rel=0.01)
    assert hundred.theorem3_clean_steps == pytest.approx(1e4 * one.theorem3_clean_steps)


def test_a_plan_counts_the_recoveries_of_its_simulations():
    model, options = robsid.paper_system(4, 1), {"share": 0.4, "noise": 0.1}
    plan = robsid.plan(model, [30, 300], [0.01, 3], trials=9, seed=5, tolerance=0.02, **options)
    truth, errors = np.c_[model.A, model.B], []
    for seed in range(5, 14):
        log = robsid.simulate(model, 30, input_size=3, seed=seed, **options)
        fit = robsid.fit(log.x, u=log.u, method="sum-of-norms", offset=False)
        errors.append(np.linalg.norm(np.c_[fit.A, fit.B] - truth) / np.linalg.norm(truth))
    assert plan.median_error[0, 1] == pytest.approx(np.median(errors))
    assert plan.recovery_rate[0, 1] == np.mean(np.array(errors) <= 0.02)
    assert plan.recovery_rate[1].tolist() == [0, 1]


def test_a_plan_gives_the_theory_only_where_its_assumptions_hold():
    calm, quick = robsid.Model([[0.5]], [[1]]), {"steps": 50, "trials": 1}
    assert robsid.plan(calm, **quick).unmet == ["a feedback attack", "noise in every step"]
    assert robsid.plan(calm, **quick).theory == []
    met = robsid.plan(calm, attack="feedback", noise=1, **quick)
    assert met.unmet == []
    assert met.theory[1] == robsid.theory(calm, 50, 15, feedback=[[-0.75, -1.5]], start=[[1]])
    assert "unverified constants" in str(met)
    wild = robsid.plan(robsid.paper_system(), attack="feedback", noise=1, **quick)
    assert "spectral norm below 1" in wild.unmet[0]
    assert wild.theory[0].clean_steps is None


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda model: robsid.plan(model, trials=0), "trials"),
        (lambda model: robsid.plan(model, input_sizes=[1]), "no inputs"),
        (lambda model: robsid.plan(model, confidence=1), "confidence"),
        (lambda model: robsid.plan(model, tolerance=0), "tolerance"),
        (lambda model: robsid.theory(model, 10, 11), "attacks is 11"),
        (lambda model: robsid.theory(model, 10, noise=0), "noise"),
        (lambda model: robsid.theory(model, 10, start=[[-1]]), "semidefinite"),
        (lambda model: robsid.theory(robsid.Model([[0.5, 0.1]]), 10), "one lag"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(robsid.InputError, match=message):
        call(robsid.Model([[0.5]]))


def test_the_figures_show_the_papers_findings(tmp_path):
    paper = robsid.reproduce(5)
    assert paper.noiseless.sum_of_norms[-1, 1] < 1e-9 < 0.1 < paper.noiseless.least_squares[-1, 1]
    assert paper.noisy.sum_of_norms[-1, 1] < paper.noisy.least_squares[-1, 1] / 2
    assert (paper.recovery_rate[0, -1], paper.recovery_rate[-1, 0]) == (1, 0)
    assert len(paper.save(tmp_path / "new")) == 6
    table = np.loadtxt(tmp_path / "new" / "figure2.csv", delimiter=",", skiprows=1)
    assert table == pytest.approx(np.column_stack([paper.steps, *paper.noisy]), rel=1e-5)
