"""What the binding owes its callers, whatever the method."""

import multiprocessing
import pickle
import signal
import subprocess
import sys
import threading

import numpy as np
import pytest

import robsid

LOG = robsid.simulate(robsid.paper_system(3, 1), 300, noise=0.1)


def fitted_a(x, u=LOG.u):
    return robsid.fit(x, u=u, method="sum-of-norms").A


def test_importing_loads_no_library_and_fitting_only_numpy():
    script = """
import sys, robsid
assert "numpy" not in sys.modules
robsid.fit(robsid.simulate(robsid.paper_system()).x)
assert not {"pandas", "scipy", "matplotlib", "sklearn", "control"} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", script], check=True)


def test_any_layout_or_type_of_array_gives_the_same_fit():
    packed = np.zeros(len(LOG.x), [("flag", "u1"), ("x", "f8", 3)])
    packed["x"] = LOG.x
    backwards = LOG.x[::-1].copy()[::-1]
    for x in [
        np.ascontiguousarray(LOG.x),
        backwards,
        packed["x"],
        LOG.x.astype(">f8"),
        LOG.x.tolist(),
    ]:
        np.testing.assert_array_equal(fitted_a(x), fitted_a(LOG.x))


def test_masked_entries_are_missing():
    masked = np.ma.masked_greater(LOG.x, np.quantile(LOG.x, 0.99))
    np.testing.assert_array_equal(fitted_a(masked), fitted_a(masked.filled(np.nan)))


@pytest.mark.parametrize(
    ("x", "options", "word"),
    [
        (LOG.x + 1j, {}, "complex"),
        (np.zeros((2, 2, 2, 2)), {}, "dimensions"),
        (LOG.x, {"lags": 1.5}, "whole number"),
        (LOG.x, {"threads": 10**30}, "threads"),
        (LOG.x, {"method": "huber"}, "least-squares"),
    ],
)
def test_bad_input_names_its_cause(x, options, word):
    with pytest.raises(ValueError, match=word):
        robsid.fit(x, **options)


def test_results_are_unchangeable_and_outlive_the_callers_arrays():
    x = LOG.x.copy()
    fit, regression = robsid.fit(x, u=LOG.u), robsid.regress(x[:-1], x[1:])
    x[:] = 0
    residuals = LOG.x[1:] - LOG.x[:-1] @ fit.A.T - LOG.u[:-1] @ fit.B.T - fit.offset
    np.testing.assert_allclose(fit.disturbances[1:], residuals, atol=1e-9)
    assert np.vdot(regression.dual, LOG.x[1:]) == pytest.approx(regression.objective, rel=1e-7)
    for array in [fit.A, fit.B, fit.offset, fit.disturbances, regression.coef, regression.dual]:
        assert not array.flags.writeable


def test_an_unconverged_answer_never_passes_for_a_result():
    with pytest.raises(robsid.ConvergenceError, match="iteration-limit") as caught:
        robsid.fit(LOG.x, u=LOG.u, method="sum-of-norms", max_iterations=1)
    assert caught.value.fit.status == "iteration-limit"
    with pytest.warns(robsid.ConvergenceWarning):
        assert robsid.regress(LOG.x[:-1], LOG.x[1:], max_iterations=1).status != "optimal"


def test_a_long_call_lets_other_threads_run_and_answers_ctrl_c():
    # The interrupt comes from a Python thread, which needs the GIL to send it. Without either,
    # the unstable plant would run on until it overflows, and raise InputError.
    plant = robsid.Model(np.eye(400) * 1.002)
    timer = threading.Timer(0.05, signal.raise_signal, [signal.SIGINT])
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    timer.start()
    with pytest.raises(KeyboardInterrupt) as caught:
        robsid.simulate(plant, 400_000)
    signal.signal(signal.SIGINT, previous)
    assert caught.value.__context__ is None


@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
@pytest.mark.parametrize("steps", [300, 200_000])
def test_python_exits_quietly_while_a_daemon_thread_fits(steps):
    script = f"""
import threading, robsid
log, busy = robsid.simulate(robsid.paper_system(4), {steps}, noise=0.1), threading.Event()
def work():
    while fit := robsid.fit(log.x):
        busy.set()
threading.Thread(target=work, daemon=True).start()
busy.wait()
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, timeout=60)
    assert (done.returncode, done.stderr) == (0, b"")


def test_a_forked_child_can_fit_after_its_parent_has():
    x = robsid.simulate(robsid.paper_system(3), 60_000, noise=1).x
    parent = fitted_a(x, None)
    with multiprocessing.get_context("fork").Pool(1) as pool:
        np.testing.assert_array_equal(pool.apply_async(fitted_a, (x, None)).get(60), parent)


def test_a_model_survives_its_file_and_a_pickle(tmp_path):
    model = robsid.fit(LOG.x, u=LOG.u, lags=2, delay=1).model
    model.save(tmp_path / "model.json")
    for copy in [robsid.load(tmp_path / "model.json"), pickle.loads(pickle.dumps(model))]:
        np.testing.assert_array_equal(copy.A, model.A)
        assert copy.to_json() == model.to_json()
    with pytest.raises(FileNotFoundError):
        robsid.load(tmp_path / "missing.json")
    (tmp_path / "model.json").write_bytes(b"\xff\x00")
    with pytest.raises(robsid.InputError, match="not valid JSON"):
        robsid.load(tmp_path / "model.json")
