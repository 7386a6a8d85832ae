import io
import json

import numpy as np
import pytest
from scipy import stats

import robsid

ATTACKS = ["gaussian", "one-sided", "feedback", "burst"]
LAGGED = robsid.Model(
    [[0.5, 0.1, -0.2, 0], [0, 0.4, 0.1, 0.1]], [[1], [2]], [3, 4], input_lags=1, delay=2
)


@pytest.mark.parametrize("attack", ATTACKS)
def test_the_log_satisfies_the_equation(attack):
    x, u, truth, attacked, d = robsid.simulate(LAGGED, 300, attack=attack, seed=3)
    response = np.c_[x[2:-1], x[1:-2]] @ truth.A.T + u[:-3] @ truth.B.T
    np.testing.assert_allclose(x[3:], response + truth.offset + d[3:], atol=1e-12)
    assert np.isnan(d[:3]).all()
    np.testing.assert_array_equal(attacked[3:], d[3:].any(axis=1))
    if attack == "feedback":
        np.testing.assert_allclose(d[attacked], -1.5 * response[attacked[3:]], atol=1e-12)
    if attack == "one-sided":
        assert (d[3:] >= 0).all()


def test_a_sensor_attack_spoils_one_reading_and_leaves_the_plant_alone():
    log = robsid.simulate(LAGGED, attack="sensor", attacks=17, noise=1)
    clean = robsid.simulate(LAGGED, share=0, noise=1)
    assert log.attacked.sum() == 17
    np.testing.assert_array_equal((log.x != clean.x).sum(axis=1), log.attacked)


def test_bursts_have_their_length():
    attacked = robsid.simulate(LAGGED, 1000, attack="burst", share=0.1, burst_length=30).attacked
    edges = np.flatnonzero(np.diff(np.r_[0, attacked, 0]))
    assert np.diff(edges)[::2].tolist() == [30, 30, 30, 10]


def test_a_longer_log_begins_with_the_shorter():
    short, long = (robsid.simulate(LAGGED, steps, noise=1) for steps in (50, 90))
    np.testing.assert_array_equal(short.x, long.x[: len(short.x)])


def test_the_random_numbers_have_their_distributions():
    log = robsid.simulate(robsid.Model([[0]], [[0]]), 2_000_000, input_size=2)
    draws = log.u[:, 0] / 2
    edges = np.r_[-np.inf, np.linspace(-4.2, 4.2, 200), np.inf]
    expected = np.diff(stats.norm.cdf(edges)) * len(draws)
    assert stats.chisquare(np.histogram(draws, edges)[0], expected).pvalue > 1e-3
    assert abs(np.corrcoef(draws[1:], draws[:-1])[0, 1]) < 3e-3
    assert log.attacked.mean() == pytest.approx(0.3, abs=2e-3)
    assert log.disturbances[log.attacked].std() == pytest.approx(10, rel=5e-3)


def test_the_papers_poles_are_uniform():
    poles = np.r_[*(np.linalg.eigvals(robsid.paper_system(seed=seed).A) for seed in range(50))]
    assert np.abs(poles.imag).max() < 1e-6
    assert stats.kstest(poles.real, "uniform").pvalue > 1e-3


@pytest.mark.parametrize(
    "bad",
    [
        {"steps": 0},
        {"share": 2},
        {"attack": "x"},
        {"noise": np.nan},
        {"attacks": 999},
        {"seed": -1},
    ],
)
def test_a_bad_option_is_named(bad):
    with pytest.raises(robsid.InputError, match=next(iter(bad))):
        robsid.simulate(LAGGED, **bad)


def test_the_command_writes_the_same_log_and_its_truth(command, tmp_path):
    flags = "--states 3 --inputs 1 --seed 5 --noise 0.1 --labels --truth truth.json"
    text = command("simulate", *flags.split()).stdout
    log = robsid.simulate(robsid.paper_system(3, 1, seed=5), noise=0.1, seed=5)
    assert text.startswith("x1,x2,x3,u1,attacked\n")
    table = np.loadtxt(io.StringIO(text), delimiter=",", skiprows=1)
    np.testing.assert_array_equal(table, np.c_[log.x, log.u, log.attacked])
    np.testing.assert_array_equal(robsid.load(tmp_path / "truth.json").A, log.truth.A)
    rows = json.loads((tmp_path / "truth.json").read_text())["attacked"]
    assert rows == np.flatnonzero(log.attacked).tolist()


def test_names_stay_text_in_a_spreadsheet(command, tmp_path):
    robsid.Model(np.eye(2) / 2, states=["=1+1", 'a,"b"'], sample_time=0.1).save(tmp_path / "m.json")
    lines = command("simulate", "--model", "m.json").stdout.splitlines()
    assert lines[0] == 'time,\'=1+1,"a,""b"""'
    assert lines[4].startswith("0.3,")
    command("simulate", "--model", "m.json", "-o", "m.json", status=2)
