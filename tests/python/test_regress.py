import cvxpy as cp
import numpy as np
import pytest

import robsid
from plants import attacked_log, regression, sizes

LOSSES = ["sum-of-norms", "l1"]


def steps_of(seed, lags=1, offset=False, **how):
    x, u, _, _ = attacked_log(seed, **how)
    return regression(x, u, lags, offset)


def quantised(seed, n, steps):
    x, u, _, _ = attacked_log(seed, n=n, steps=steps, share=0.02, noise=0.05)
    return regression(np.round(x / 6), np.round(u), offset=True)


def mixed_units(seed, **how):
    z, y = steps_of(seed, noise=1, **how)
    return z * np.logspace(-5, 5, z.shape[1]), y * np.logspace(-3, 3, y.shape[1])


def nearly_collinear(seed):
    z, y = steps_of(seed, noise=1)
    return np.c_[z, z[:, 0] + 1e-7 * np.random.default_rng(seed).standard_normal(len(z))], y


# Between them they reach every stage: reweighting, exact steps, the interior point, the smoothing
# path with either Hessian and without one, and the band.
INSTANCES = {
    "exact": lambda seed: steps_of(seed, n=6, steps=300),
    "noisy": lambda seed: steps_of(seed, n=6, steps=300, noise=1),
    "faint noise": lambda seed: steps_of(seed, noise=1e-7),
    "no attack": lambda seed: steps_of(seed, share=0),
    "few steps": lambda seed: steps_of(seed, n=8, steps=11, noise=1),
    "few steps, many states": lambda seed: steps_of(seed, n=36, m=0, steps=44, noise=1),
    "few steps, very many states": lambda seed: steps_of(seed, n=70, m=0, steps=80, noise=1),
    "fewer steps than regressors": lambda seed: steps_of(seed, n=8, steps=5, noise=1),
    "one state": lambda seed: steps_of(seed, n=1, m=3, noise=1),
    "one state, long": lambda seed: steps_of(seed, n=1, m=3, steps=6000, noise=1, offset=True),
    "two states, long": lambda seed: steps_of(seed, n=2, steps=4000, noise=1, lags=2),
    "ties": lambda seed: quantised(seed, 2, 150),
    "ties, long": lambda seed: quantised(seed, 1, 5000),
    "mixed units": mixed_units,
    "mixed units, long": lambda seed: mixed_units(seed, steps=3000),
    "nearly collinear": nearly_collinear,
    "near the largest double": lambda seed: [part * 1e300 for part in steps_of(seed, noise=1)],
    "near the smallest double": lambda seed: [part * 1e-300 for part in steps_of(seed, noise=1)],
}


@pytest.mark.parametrize("loss", LOSSES)
@pytest.mark.parametrize("name", INSTANCES)
def test_the_dual_point_proves_the_answer(name, loss):
    for seed in range(3):
        z, y = INSTANCES[name](seed)
        result = robsid.regress(z, y, loss=loss)
        unit = np.abs(y).max()
        residuals = (y - z @ result.coef.T) / unit
        rounding = 1e-13 * sizes((np.abs(y) + np.abs(z) @ np.abs(result.coef.T)) / unit, loss).sum()
        objective, bound = sizes(residuals, loss).sum(), np.vdot(result.dual, residuals)

        assert result.status == "optimal"
        assert sizes(result.dual, loss).max() <= 1
        assert np.abs((z / np.abs(z).max(0)).T @ result.dual).max() <= 1e-12 * len(z)
        assert objective - bound <= 1e-8 * objective + rounding
        assert result.objective / unit == pytest.approx(objective, abs=rounding)
        assert result.lower_bound <= result.objective
        assert result.lower_bound / unit <= bound + rounding


@pytest.mark.parametrize("loss", LOSSES)
def test_weighted_objective_agrees_with_clarabel(loss):
    z, y = steps_of(1, noise=0.5)
    weights = np.random.default_rng(1).uniform(0, 5, len(z)) * (np.arange(len(z)) % 7 > 0)
    coef = cp.Variable((y.shape[1], z.shape[1]))
    norms = cp.norm(y - z @ coef.T, 2 if loss == "sum-of-norms" else 1, axis=1)
    wanted = cp.Problem(cp.Minimize(weights @ norms)).solve(solver="CLARABEL")

    result = robsid.regress(z, y, loss=loss, weights=weights)
    assert result.objective == pytest.approx(wanted, rel=1e-7)
    assert (weights >= sizes(result.dual, loss).T).all()
    assert np.abs(z.T @ result.dual).max() < 1e-9


@pytest.mark.parametrize("loss", LOSSES)
@pytest.mark.parametrize(("n", "steps"), [(1, 200), (1, 20_000), (2, 300), (10, 400), (5, 20_000)])
def test_noiseless_systems_come_back_to_rounding_error(n, steps, loss):
    for seed in range(3):
        x, u, truth, _ = attacked_log(seed, n=n, m=2, steps=steps, share=0.15)
        coef = robsid.regress(*regression(x, u), loss=loss).coef
        assert np.abs(coef - truth).max() < 1e-12


@pytest.mark.parametrize("name", ["noisy", "one state, long", "mixed units, long", "ties, long"])
def test_threads_do_not_change_a_bit(name):
    z, y = INSTANCES[name](0)
    results = [robsid.regress(z, y, threads=threads) for threads in (1, 2, 7)]
    assert len({(r.coef.tobytes(), r.lower_bound, r.dual.tobytes()) for r in results}) == 1


def test_redundant_columns_get_zeros_and_change_nothing():
    z, y = steps_of(2, noise=1)
    padded = np.c_[z[:, :2], np.zeros(len(z)), 3 * z[:, 0] - z[:, 1], z[:, 2:]]
    result = robsid.regress(padded, y)
    assert not result.coef[:, 2:4].any()
    np.testing.assert_allclose(
        np.delete(result.coef, [2, 3], 1), robsid.regress(z, y).coef, atol=1e-6
    )


def test_without_regressors_the_objective_is_the_targets_size():
    y = steps_of(3)[1]
    result = robsid.regress(np.zeros((len(y), 2)), y)
    assert result.status == "optimal"
    assert result.objective == pytest.approx(np.linalg.norm(y, axis=1).sum())


def test_running_out_of_iterations_is_not_optimal_and_the_bound_still_holds():
    z, y = steps_of(4, noise=1)
    with pytest.warns(robsid.ConvergenceWarning):
        early = robsid.regress(z, y, max_iterations=3)
    assert early.status == "iteration-limit"
    assert early.lower_bound < robsid.regress(z, y).objective < early.objective


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"y": np.ones((4, 1))}, "z has 5 rows, but y has 4"),
        ({"z": [[1], [2], [np.nan], [4], [5]]}, r"z\[2, 0\] is nan"),
        ({"weights": [1, 1, -1, 1, 1]}, r"weights\[2\] is -1"),
        ({"weights": [1, 1]}, "2 weights"),
        ({"loss": "huber"}, "sum-of-norms or l1"),
        ({"tolerance": -1.0}, "tolerance is -1"),
    ],
)
def test_bad_input_names_its_cause(change, words):
    with pytest.raises(ValueError, match=words):
        robsid.regress(**{"z": np.ones((5, 1)), "y": np.ones((5, 1))} | change)
