"""A log of many segments, in memory: nothing may depend on where their borders fall."""

import numpy as np
import pytest

import robsid
from plants import coefficients, long_log, regression

ROWS = 40_000
BORDERS = range(8_000, ROWS, 8_000)


def test_the_model_is_least_squares_on_the_steps_that_were_not_hit():
    x, u, _, hit = long_log(0, ROWS)
    fit = robsid.fit(x, u=u, lags=2)
    z, y = (part[~hit[2:]] for part in regression(x, u, 2, offset=True))
    error = coefficients(fit, True) - np.linalg.lstsq(z, y)[0].T
    assert np.abs(error).max() < fit.standard_errors.A.max()
    assert fit.steps == ROWS - 2
    assert fit.flagged[2:][hit[2:]].all()
    assert fit.flagged[~hit].mean() < 2e-3
    assert fit.flagged_steps == fit.flagged.sum()


@pytest.mark.parametrize("quantum", [0, 0.25])
@pytest.mark.parametrize(("before", "after"), [(1, 60), (60, 0), (59, 1), (0, 60), (30, 8_100)])
def test_a_frozen_sensor_is_found_across_a_border(before, after, quantum):
    x, u, _, _ = long_log(1, ROWS, share=0)
    if quantum:
        x[:, 0] = np.round(x[:, 0] / quantum) * quantum
    frozen = slice(BORDERS[1] - before, BORDERS[1] + after)
    x[frozen, 0] = x[frozen.stop, 0] + 3
    fit = robsid.fit(x, u=u)
    (notice,) = [notice for notice in fit.notices if notice.kind == "frozen"]
    assert f"in {before + after - 1:,} rows" in notice.message
    assert fit.flagged[frozen].all()
    assert fit.flagged.sum() < before + after + 100


def test_missing_rows_may_fill_whole_segments():
    x, u, truth, _ = long_log(2, ROWS)
    x[:17_000] = np.nan
    x[BORDERS[3], 1] = np.nan
    fit = robsid.fit(x, u=u)
    assert (fit.steps, fit.missing_steps) == (ROWS - 17_003, 17_002)
    assert np.isnan(fit.scores).sum() == 17_003
    np.testing.assert_allclose(coefficients(fit), truth, atol=3e-3)


def test_a_few_steps_scattered_over_a_long_log_are_fitted_as_a_short_one():
    x, u, truth, hit = long_log(3, ROWS, noise=0)
    x[np.arange(ROWS) % 1_000 >= 10] = np.nan
    fit = robsid.fit(x, u=u)
    np.testing.assert_allclose(coefficients(fit), truth, atol=1e-9)
    assert np.array_equal(fit.flagged, hit & np.isfinite(fit.scores))


def test_a_delay_may_be_longer_than_a_segment():
    x, u, truth, _ = long_log(4, 100_000)
    fit = robsid.fit(x, u=np.roll(u, -9_000, axis=0), delay=9_000)
    assert fit.steps == 100_000 - 9_001
    np.testing.assert_allclose(coefficients(fit), truth, atol=3e-3)


def test_trusted_rows_in_a_late_segment_settle_which_regime_is_healthy():
    healthy, u, truth, _ = long_log(5, ROWS, share=0)
    x = np.r_[long_log(6, ROWS, share=0)[0][:30_000], healthy[30_000:]]
    trusted = np.zeros(ROWS, bool)
    trusted[31_500:32_500] = True
    fit = robsid.fit(x, u=u, constraints=robsid.Constraints(trusted=trusted))
    np.testing.assert_allclose(coefficients(fit), truth, atol=1e-2)
    assert not fit.flagged[trusted].any()


def test_the_result_is_the_same_on_any_number_of_threads():
    x, u, _, _ = long_log(7, ROWS)
    first, *others = (robsid.fit(x, u=u, threads=threads) for threads in (1, 2, 7, 16))
    for other in others:
        assert np.array_equal(first.A, other.A)
        assert np.array_equal(first.scores, other.scores, equal_nan=True)
