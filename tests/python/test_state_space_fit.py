"""What users see of a fit in state space, or with a direct term."""

import json
import pickle
import re

import matplotlib
import numpy as np
import pandas as pd
import pytest
from scipy import signal

import robsid

OUTPUT = "<b>T</b>"
ROLES = {"outputs": OUTPUT, "inputs": "Q"}


@pytest.fixture(scope="module")
def heater():
    """Lags of 60 s and 8 s behind a dead time of 10 s, read with noise every 2 s."""
    rng = np.random.default_rng(0)
    power = np.repeat(rng.uniform(0, 100, 40), 40)
    plant = signal.cont2discrete(([0.7], np.convolve([60, 1], [8, 1])), 2)
    warmth = signal.lfilter(plant[0][0], plant[1], np.r_[np.zeros(5), power[:-5]])
    readings = 20 + warmth + 0.1 * rng.standard_normal(len(power))
    return pd.DataFrame({"time": 2 * np.arange(len(power)), OUTPUT: readings, "Q": power})


@pytest.fixture(scope="module")
def fit(heater):
    return robsid.fit(heater, **ROLES, order=2, delay=5, direct=False)


def test_the_fit_shows_its_model(fit):
    model = fit.model
    assert (model.kind, model.order, model.delay, fit.outputs) == ("state-space", 2, [5], [OUTPUT])
    assert [part.shape for part in (fit.A, fit.B, fit.C, fit.D)] == [(2, 2), (2, 1), (1, 2), (1, 1)]
    assert fit.standard_errors is None
    assert model.responses()[OUTPUT, "Q"][3:] == pytest.approx([0.7, 60.6, 18], rel=0.05)
    assert "order=2" in repr(fit)
    copy = pickle.loads(pickle.dumps(fit))
    assert copy.model.to_json() == model.to_json()
    pd.testing.assert_frame_equal(copy.to_pandas(), fit.to_pandas())
    matplotlib.use("agg")
    assert len(fit.plot().axes) == 3


def test_the_selection_lists_what_was_compared(heater):
    fit = robsid.fit(heater, **ROLES)
    (chosen,) = [candidate for candidate in fit.selection.candidates if candidate.chosen]
    assert (chosen.kind, chosen.delay) == (fit.model.kind, fit.model.delay)
    assert fit.selection.held_out_fit > 90
    assert pickle.loads(pickle.dumps(fit)).selection.candidates == fit.selection.candidates
    assert robsid.fit(heater, **ROLES, lags=1).selection is None
    assert robsid.fit(heater, **ROLES, method="l1").model.order == 1


def test_the_pages_take_it_and_leave_out_the_certificate(fit, tmp_path):
    fit.report(tmp_path / "report.html")
    page = (tmp_path / "report.html").read_text()
    assert "What is proved" not in page
    assert "fit, free run" in page
    assert "Q up by 1" in page
    for text in [page, fit._repr_html_()]:
        assert "state space of order 2, delay 5" in text
        assert OUTPUT not in text
        assert not re.search(r"(?<![a-z])(nan|inf)(?![a-z])", text)


def test_a_certificate_is_refused_by_name(fit, heater, command):
    for refused in [fit, robsid.fit(heater, **ROLES, lags=1, direct=True)]:
        with pytest.raises(robsid.InputError, match=r"a certificate needs .* lags=1"):
            refused.certify()
    words, log = ["certify", "-", "--inputs", "Q"], heater.to_csv(index=False)
    assert "--lags 1" in command(*words, "--order", 2, stdin=log, status=2).stderr
    command(*words, stdin=log)


@pytest.mark.parametrize(
    ("options", "flags"),
    [
        ({}, ""),
        ({"order": 2, "delay": 5, "stable": True}, "--order 2 --delay 5 --stable yes"),
        ({"order": "auto", "direct": False}, "--order auto --direct no"),
        ({"lags": 2, "delay": "auto", "direct": True}, "--lags 2 --delay auto --direct yes"),
    ],
)
def test_the_command_and_a_fleet_take_the_same_options(heater, command, tmp_path, options, flags):
    heater.to_csv(log := tmp_path / "log.csv", index=False)
    model = json.loads(robsid.fit(log, **ROLES, **options).model.to_json())
    (each,) = robsid.fit_each([log], **ROLES, **options)
    assert json.loads(each.model.to_json()) == model
    words = ["fit", log, "--outputs", OUTPUT, "--inputs", "Q", *flags.split()]
    assert json.loads(command(*words, "--json").stdout)["model"] == model
    assert json.loads(command(*words, "--each", "--json").stdout)["model"] == model
    assert "dead time" in command(*words, "--report", "report.html").stdout


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"order": 1.5}, "whole number"),
        ({"delay": "long"}, '"auto"'),
        ({"direct": "yes"}, "True, False"),
        ({"states": OUTPUT}, "same option"),
    ],
)
def test_a_bad_option_is_refused(heater, options, words):
    with pytest.raises(robsid.InputError, match=words):
        robsid.fit(heater, **ROLES, **options)
