import multiprocessing

import numpy as np
import pytest

import robsid
from plants import attacked_log, coefficients, regression

METHODS = ["sum-of-norms", "l1", "least-squares"]


def usable_steps(runs, inputs, lags, input_lags, delay):
    """The regression written out step by step."""
    steps = []
    for x, u in zip(runs, inputs, strict=True):
        for t in range(max(lags, max(delay) + input_lags), len(x)):
            past = [x[t - back] for back in range(1, lags + 1)]
            past += [
                u[t - back - np.array(delay), range(len(delay))]
                for back in range(1, input_lags + 1)
            ]
            steps.append(np.concatenate([*past, [1], x[t]]))
    table = np.array([step for step in steps if np.isfinite(step).all()])
    return np.split(table, [-runs[0].shape[1]], axis=1)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("seed", range(6))
def test_lags_delays_runs_and_holes_make_the_intended_regression(seed, method):
    rng = np.random.default_rng(seed)
    x, u, _, _ = attacked_log(seed, m=2, steps=500, noise=0.3)
    x += 1000
    x[rng.integers(500, size=5), 0], u[rng.integers(500, size=3), 1] = np.nan, np.inf
    runs, inputs = (np.split(signal, [2, 130, 360]) for signal in (x, u))
    shape = {"lags": seed % 3 + 1, "input_lags": seed % 2 + 1, "delay": [seed, 1]}
    z, y = usable_steps(runs, inputs, **shape)

    fit = robsid.fit(runs, u=inputs, method=method, **shape)
    residuals = y - z @ coefficients(fit, offset=True).T
    assert fit.steps == len(z)
    found = np.concatenate(fit.disturbances)
    np.testing.assert_allclose(found[~np.isnan(found[:, 0])], residuals, atol=1e-8)
    if method == "least-squares":
        np.testing.assert_allclose(residuals, y - z @ np.linalg.lstsq(z, y)[0], atol=1e-7)
        assert fit.objective == pytest.approx((residuals**2).sum())
    else:
        assert fit.objective == pytest.approx(robsid.regress(z, y, loss=method).objective, rel=3e-8)


def test_least_squares_is_as_accurate_as_an_orthogonal_method_when_ill_conditioned():
    x, u, truth, _ = attacked_log(0, m=2, steps=400, share=0)
    mixing = np.array([[1, 1], [1, 1 + 1e-8]])
    fit = robsid.fit(x, u=u @ mixing.T, method="least-squares", offset=False)
    np.testing.assert_allclose(np.c_[fit.A, fit.B @ mixing], truth, atol=1e-6)
    assert [notice.kind for notice in fit.notices] == ["barely-excited"]  # and not dropped


@pytest.mark.parametrize("method", METHODS)
def test_constant_and_collinear_columns_are_named_and_survived(method):
    x, u, truth, _ = attacked_log(1, share=0)
    inputs = np.c_[u, np.full(len(u), 0.3), 2 * u + 5]
    fit = robsid.fit(x, u=inputs, inputs=["valve", "stuck", "copy"], method=method)
    assert [(n.kind, n.columns) for n in fit.notices] == [
        ("constant", ["stuck"]),
        ("collinear", ["copy", "valve"]),
    ]
    np.testing.assert_allclose(coefficients(fit, True), np.c_[truth, np.zeros((3, 3))], atol=1e-12)


def test_a_fit_that_did_not_converge_is_an_error():
    x, u, _, _ = attacked_log(2, noise=1)
    with pytest.raises(robsid.ConvergenceError, match="iteration-limit"):
        robsid.fit(x, u=u, method="sum-of-norms", max_iterations=2)


def long_objective():
    x, u, _, _ = attacked_log(3, n=5, steps=5000, noise=1)
    return robsid.regress(*regression(x, u), threads=3).objective


@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_a_forked_child_gets_threads_of_its_own():
    in_parent = long_objective()
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply_async(long_objective).get(timeout=60) == in_parent


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"lags": 0}, "lags is 0"),
        ({"lags": 40}, "at least 162"),
        ({"delay": [1, 2]}, "delay has 2 entries"),
        ({"delay": -1}, "delay is -1"),
        ({"method": "huber"}, "least-squares"),
        ({"threads": -2}, "threads is -2"),
    ],
)
def test_bad_options_name_their_rule(options, words):
    x, u, _, _ = attacked_log(4)
    with pytest.raises(ValueError, match=words):
        robsid.fit(x, u=u, **{"method": "sum-of-norms"} | options)
