"""Values near the limits of a double give the right result or a clear refusal."""

import re

import numpy as np
import pytest

import robsid

LOG = robsid.simulate(robsid.paper_system(2, 1, seed=2), 300, noise=0.05, share=0.1, seed=3)
PLAIN = robsid.fit(LOG.x, u=LOG.u)
LARGEST = np.finfo(float).max


def spiked(values, size):
    values = values.copy()
    values[100, 0] = size
    return values


@pytest.mark.parametrize("method", ["auto", "sum-of-norms", "l1", "least-squares"])
@pytest.mark.parametrize("scale", [1e-300, 1e-160, 1e160, 1e300])
def test_units_change_neither_the_model_nor_its_flags(method, scale):
    plain = robsid.fit(LOG.x, u=LOG.u, method=method)
    fit = robsid.fit(LOG.x * scale, u=LOG.u * scale, method=method)
    np.testing.assert_allclose(fit.A, plain.A, atol=1e-4)
    np.testing.assert_array_equal(fit.flagged, plain.flagged)
    if method == "auto":
        np.testing.assert_allclose(fit.standard_errors.A, plain.standard_errors.A, rtol=1e-6)
    assert fit.certify().claims["minimiser"].verdict != "certified"


@pytest.mark.parametrize("size", [1e38, 1e154, 1e200, LARGEST])
def test_a_wild_reading_raises_an_alarm_and_spoils_nothing(size, tmp_path):
    quiet = ~PLAIN.model.score(LOG.x, u=LOG.u).alarms
    assert quiet[140:].any()
    for x, u in [(spiked(LOG.x, size), LOG.u), (LOG.x, spiked(LOG.u, size))]:
        scores = PLAIN.model.score(x, u=u)
        assert scores.alarms[101]
        assert not scores.alarms[140:][quiet[140:]].any()
        fit = robsid.fit(x, u=u)
        np.testing.assert_allclose(fit.A, PLAIN.A, atol=0.01)
        fit.report(tmp_path / "r.html")
        assert not re.search(r"\b(nan|inf|rounding error)\b", (tmp_path / "r.html").read_text())


def test_a_method_that_a_wild_reading_defeats_says_so():
    with pytest.raises(robsid.InputError, match="values near its limit"):
        _ = robsid.fit(spiked(LOG.x, LARGEST), u=LOG.u, method="least-squares").model


@pytest.mark.parametrize("method", ["auto", "sum-of-norms", "least-squares"])
def test_a_known_entry_that_would_overflow_is_refused(method):
    beliefs = robsid.Constraints(B=[[-LARGEST], [np.nan]])
    with pytest.raises(robsid.InputError, match="out of all proportion"):
        robsid.fit(LOG.x, u=LOG.u, method=method, constraints=beliefs)


@pytest.mark.parametrize("weight", [5e-324, LARGEST])
def test_the_size_of_equal_weights_does_not_matter(weight):
    z, y = LOG.x[:-1], LOG.x[1:]
    weighted = robsid.regress(z, y, weights=np.full(len(z), weight))
    np.testing.assert_allclose(weighted.coef, robsid.regress(z, y).coef, atol=1e-9)


def test_a_column_of_subnormal_numbers_is_refused():
    x = np.random.default_rng(0).standard_normal((200, 2)) * [1, 1e-320]
    with pytest.raises(robsid.InputError, match='"x2" never exceeds'):
        robsid.fit(x)
