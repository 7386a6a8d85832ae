"""A coarse reading whose grid is hidden, and the attacks of one size that look like it."""

import numpy as np
import pytest
from scipy.signal import lfilter

import robsid

ROWS = 1_500
SLOW = [1, -0.99]


@pytest.mark.parametrize("lags", [1, 2, 3])
def test_the_jumps_of_a_hidden_grid_are_fitted(lags):
    u = np.sin(np.arange(ROWS) / 40)
    coarse = np.round(lfilter([0, 0.2], SLOW, u) / 0.4) * 0.4
    fit = robsid.fit(coarse + 3 * 0.997 ** np.arange(ROWS), u=u, lags=lags)
    assert fit.flagged.mean() < 0.01
    assert fit.model.gains.item() == pytest.approx(20, rel=0.25)


@pytest.mark.parametrize("attack", ["pushes", "bursts", "spikes", "inputs cut"])
def test_attacks_of_one_size_on_a_slow_plant_are_no_grid(attack):
    rng = np.random.default_rng(0)
    u = np.sign(np.sin(np.arange(ROWS) / 40))
    signs = rng.choice([-5, 0, 5], ROWS, p=[0.06, 0.88, 0.06])
    d = {
        "pushes": signs,
        "bursts": np.repeat(signs[: ROWS // 10], 10),
        "inputs cut": -0.2 * u * (signs != 0),
    }.get(attack, 0)
    x = lfilter([0, 1], SLOW, 0.2 * u + d) + (signs if attack == "spikes" else 0)
    fit = robsid.fit(x, u=u)
    np.testing.assert_allclose([fit.A.item(), fit.B.item()], [0.99, 0.2], atol=1e-9)
