"""State-space models and the direct term, against their equations, SciPy and python-control."""

import io
import json
import pickle
import re
import shutil

import control
import numpy as np
import pandas as pd
import polars as pl
import pytest
from scipy import signal

import robsid


def random_model(kind, delay, outputs=2, order=3, direct=True, **more):
    draw = np.random.default_rng(1).standard_normal
    parts = {"delay": delay, "D": draw((outputs, 2)) if direct else None, "sample_time": 0.5} | more
    if kind == "lags":
        a, b = 0.2 * draw((outputs, 2 * outputs)), draw((outputs, 4))
        return robsid.Model(a, b, draw(outputs), **parts)
    return robsid.Model(
        np.diag(np.linspace(0.8, 0.3, order)) + 0.03 * draw((order, order)),
        draw((order, 2)),
        draw(order),
        C=draw((outputs, order)),
        output_offset=draw(outputs),
        K=0.05 * draw((order, outputs)),
        **parts,
    )


MODELS = {
    f"{kind} {name}": random_model(kind, delay, **more)
    for kind in ["lags", "state-space"]
    for name, delay, more in [
        ("at once", [0, 0], {}),
        ("delayed", [1, 4], {}),
        ("one output", [3, 0], {"outputs": 1, "order": 1}),
        ("few states", [0, 2], {"order": 1, "direct": False}),
    ]
}
every_model = pytest.mark.parametrize("model", MODELS.values(), ids=list(MODELS))
QUIET = 8


def inputs(rows=60):
    return np.r_[np.zeros((QUIET, 2)), np.random.default_rng(2).standard_normal((rows - QUIET, 2))]


def deviations(model, u, e):
    """The model's own equations without its offsets, from zero."""
    v = np.column_stack([np.r_[np.zeros(d), u[: len(u) - d, j]] for j, d in enumerate(model.delay)])
    x, s = np.zeros_like(e), np.zeros(model.order)
    for t in range(2, len(u)):
        if model.kind == "lags":
            x[t] = model.A @ np.r_[x[t - 1], x[t - 2]] + model.B @ np.r_[v[t - 1], v[t - 2]]
        else:
            x[t], s = model.C @ s, model.A @ s + model.B @ v[t] + model.K @ e[t]
        x[t] += model.D @ v[t] + e[t]
    return x


def at_rest(model, u=(0, 0)):
    form = model.state_space()
    state = np.linalg.solve(np.eye(len(form.A)) - form.A, form.B @ u + form.offset)
    return form.C @ state + form.D @ u + form.output_offset


@every_model
def test_the_spelt_out_form_follows_the_models_equations(model):
    u, form = inputs(), model.state_space()
    e = inputs()[::-1, : len(model.outputs)].copy()
    e[:QUIET] = 0
    both = form.A, np.c_[form.B, form.K], form.C, np.c_[form.D, np.eye(len(form.C))], 1
    np.testing.assert_allclose(
        signal.dlsim(both, np.c_[u, e])[1], deviations(model, u, e), atol=1e-12
    )
    expected = deviations(model, u, 0 * e)
    np.testing.assert_allclose(signal.dlsim(model.to_scipy(), u)[1], expected, atol=1e-12)
    system = model.to_control()
    response = control.forced_response(system, U=u.T, squeeze=False)
    np.testing.assert_allclose(response.outputs.T, expected, atol=1e-12)
    np.testing.assert_allclose(model.gains, system.dcgain().reshape(model.gains.shape), atol=1e-12)
    gains = [path.gain for path in model.responses().values()]
    np.testing.assert_allclose(gains, model.gains.ravel(), atol=1e-12)
    assert len(model.poles) == model.order == model.C.shape[1] == len(model.K)


@every_model
def test_a_model_survives_its_file_and_a_pickle(model):
    copy = pickle.loads(pickle.dumps(model))
    for name in ["A", "B", "C", "D", "K", "offset", "output_offset", "noise_covariance"]:
        np.testing.assert_array_equal(getattr(copy, name), getattr(model, name))
    assert repr(copy) == repr(model)
    file = json.loads(model.to_json())
    assert (file["format_version"], file["kind"]) == (2, model.kind)
    assert file["outputs"] == file["states"] == model.outputs


@pytest.mark.skipif(not shutil.which("octave-cli"), reason="needs Octave and its control package")
@pytest.mark.parametrize("name", [name for name in MODELS if "at once" not in name])
def test_the_matlab_snippet_builds_the_same_system(root, run, tmp_path, name):
    model = MODELS[name]
    model.save(tmp_path / "model.json")
    np.savetxt(tmp_path / "u.txt", inputs())
    snippet = re.search(r"```matlab\n(.*?)```", (root / "docs/model-file.md").read_text(), re.S)[1]
    respond = "dlmwrite('y.txt', lsim(sys, load('u.txt')), 'precision', 15);"
    run("octave-cli", "--eval", f"pkg load control\n{snippet}{respond}")
    found = np.loadtxt(tmp_path / "y.txt", delimiter=",", ndmin=2)
    np.testing.assert_allclose(found, deviations(model, inputs(), 0 * found), atol=1e-9)


def test_continuous_time_undoes_the_sampling_of_hidden_states():
    model = MODELS["state-space at once"]
    system = model.to_continuous()
    sampled = signal.cont2discrete((system.A, system.B, system.C, system.D), 0.5)
    for found, name in zip(sampled, "ABCD", strict=False):
        np.testing.assert_allclose(found, getattr(model, name), atol=1e-10)


@pytest.mark.parametrize("model", [robsid.Model([[0.5]]), robsid.Model(np.eye(2) / 2, C=[1, 1])])
def test_one_output_without_inputs_reaches_python_control(model):
    np.testing.assert_allclose(model.to_control().poles(), model.poles)


def test_a_fit_with_lags_has_the_noise_of_its_log():
    noise = np.random.default_rng(0).standard_normal((4000, 2)) @ [[1, 80], [0, 60]]
    model = robsid.fit(signal.lfilter([1], [1, -0.5], noise, axis=0), lags=1).model
    np.testing.assert_allclose(model.noise_covariance, np.cov(noise.T), rtol=0.1)
    assert (model.kind, model.C.tolist(), model.D.shape) == ("lags", [[1, 0], [0, 1]], (2, 0))


def test_a_direct_term_is_fitted_with_its_known_entries():
    plant = robsid.Model([[0.5]], [[1, 2]], 3, D=[[4, -1]])
    log = robsid.simulate(plant, noise=0.01, share=0.05)
    known = robsid.Constraints(D=[[np.nan, -1]])
    fit = robsid.fit(log.x, u=log.u, lags=1, direct=True, constraints=known)
    assert fit.D[0, 1] == -1
    np.testing.assert_allclose(fit.model.to_pandas(), plant.to_pandas(), atol=0.01)
    assert 0 < fit.standard_errors.offset[0] < 0.01


def test_frames_and_names_label_the_matrices():
    model = robsid.Model(
        np.eye(2) / 2, [3, 4], C=[1, 0], D=5, outputs="s2", inputs="Q", delay=2, output_offset=6
    )
    assert model.state_space().states == ["s2", "s2_", "Q[t-1]", "Q[t-2]"]
    assert model.to_pandas().loc["output s2"].to_dict() == {
        "s2": 1,
        "s2_": 0,
        "Q[t-2]": 5,
        "offset": 6,
    }
    frame = robsid.Model([[0.5]], [[2]], 7, D=3).to_pandas()
    assert frame.loc["x1"].to_dict() == {"x1[t]": 0.5, "u1[t]": 2, "u1[t+1]": 3, "offset": 7}


@pytest.mark.parametrize(
    ("parts", "words"),
    [
        ({"C": [1, 0, 0]}, "C is 1 by 3"),
        ({"C": [1, 0], "K": [1]}, "K is 1 by 1"),
        ({"C": [1, 0], "D": [1, 2]}, "D is 2 by 1"),
        ({"C": np.eye(2), "noise_covariance": [[1, 0.5], [0, 1]]}, "symmetric"),
        ({"K": np.eye(2)}, "needs C"),
        ({"states": ["a", "b"], "outputs": ["a", "b"]}, "same option"),
    ],
)
def test_matrices_that_do_not_agree_are_refused(parts, words):
    with pytest.raises(robsid.InputError, match=words):
        robsid.Model(np.eye(2), [1, 1], **parts)


@every_model
def test_a_simulation_follows_the_model(model):
    log = robsid.simulate(model, 150, noise=0.1, share=0.1)
    moved = deviations(model, log.u, np.nan_to_num(log.disturbances))
    np.testing.assert_allclose(log.x[-20:], moved[-20:] + at_rest(model), atol=1e-6)


@pytest.mark.parametrize("name", ["lags at once", "state-space few states"])
def test_what_needs_plain_lags_says_so(root, tmp_path, name):
    model = MODELS[name]
    state = json.loads((root / "tests/data/tracker_v1.json").read_text())
    state |= {"layout": json.loads(model.to_json()), "rows": [], "refitted": 0, "gaps": []}
    (tmp_path / "state.json").write_text(json.dumps(state))
    for use, call in {
        "a plan": lambda: robsid.plan(model),
        "a feedback attack": lambda: robsid.simulate(model, attack="feedback"),
        "a tracker": lambda: robsid.Tracker.load(tmp_path / "state.json"),
    }.items():
        with pytest.raises(robsid.InputError, match=f"{use} needs .* lags=1"):
            call()


@every_model
def test_a_free_run_starts_from_rest_or_from_readings(model):
    u = inputs() + np.array([2, -1])
    rest = at_rest(model, u[0])
    x = rest + deviations(model, u - u[0], np.zeros((len(u), len(rest))))
    np.testing.assert_allclose(model.predict(u=u), x, atol=1e-9)
    np.testing.assert_allclose(model.predict(u=u[QUIET:], inputs_before=u[0]), x[QUIET:], atol=1e-9)
    for first in [x[0], x[:1], pd.DataFrame(x[:1], columns=model.outputs)]:
        np.testing.assert_allclose(model.predict(first, u=u), x, atol=1e-6)
    named = pl.DataFrame({"u2": u[:, 1], "u1": u[:, 0]})
    np.testing.assert_allclose(model.predict(x[0], u=named), x, atol=1e-6)
    np.testing.assert_allclose(model.predict(x[:20], u=u)[20:], x[20:], atol=1e-4)


def test_a_free_run_starts_from_a_state():
    model = robsid.Model([[0.9, 0.1], [0, 0.5]], C=[1, 0])
    np.testing.assert_allclose(model.predict(state=[1, 2], rows=3).ravel(), [1, 1.1, 1.09])
    calm = model.predict(4, rows=30).ravel()
    assert calm[0] == pytest.approx(4)
    assert calm[1] == pytest.approx(4, abs=0.1)
    assert (np.diff(calm[1:]) < 0).all()


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ({}, "give a log"),
        ({"u": inputs(), "horizon": 2}, "horizon"),
        ({"u": inputs(), "state": [1]}, "state has 1"),
        ({"u": inputs()[:, :1]}, "2 columns"),
        ({"u": inputs(), "x": [1, 2], "state": [1, 2, 3]}, "state does not apply"),
        ({"u": inputs(), "x": [1, np.nan]}, "missing"),
        ({"rows": 5}, "has inputs"),
    ],
)
def test_an_unclear_start_is_refused(arguments, words):
    with pytest.raises(robsid.InputError, match=words):
        MODELS["state-space delayed"].predict(**arguments)


def test_too_few_first_readings_are_refused():
    with pytest.raises(robsid.InputError, match="lags and delays"):
        MODELS["lags delayed"].predict(np.ones((3, 2)), u=inputs())


@pytest.mark.parametrize("name", ["lags delayed", "state-space delayed"])
def test_the_command_runs_from_rest_on_inputs_alone(command, tmp_path, name):
    model, u = MODELS[name], inputs()
    model.save(tmp_path / "model.json")
    log = pd.DataFrame({"time": 0.5 * np.arange(len(u)), "u2": u[:, 1], "u1": u[:, 0]})

    def predicted(*flags):
        done = command("predict", "model.json", "-", *flags, stdin=log.to_csv(index=False))
        return pd.read_csv(io.StringIO(done.stdout))[model.outputs]

    np.testing.assert_allclose(
        predicted("--from-rest", "--inputs-before", "1,-2"),
        model.predict(u=u, inputs_before=[1, -2]),
    )
    state = np.arange(model.order)
    np.testing.assert_allclose(
        predicted("--from-state", ",".join(map(str, state))), model.predict(u=u, state=state)
    )
    x = model.predict(u=u)
    log[model.outputs] = np.where(np.arange(len(u))[:, None] < 20, x, np.nan)
    np.testing.assert_allclose(predicted()[20:], x[20:], atol=1e-4)
