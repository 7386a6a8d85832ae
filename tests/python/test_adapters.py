"""What users pass to `fit`."""

import control
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import robsid

RNG = np.random.default_rng(0)
X, U = RNG.integers(-99, 99, (60, 2)).astype(float), RNG.integers(-99, 99, (60, 1)).astype(float)
FRAME = pd.DataFrame(np.hstack([X, U]), columns=["a", "b", "valve"])
STAMPS = pd.date_range("2024-03-31", periods=60, freq="5min", tz="UTC")


def fit(*arguments, **options):
    return robsid.fit(*arguments, method="least-squares", **options)


def assert_fits_steps(result, starts):
    """Compares with NumPy's least squares on the steps that start at these rows."""
    starts = np.asarray(starts)
    expected = np.linalg.lstsq(np.c_[X, U, np.ones(60)][starts], X[starts + 1], rcond=None)[0].T
    np.testing.assert_allclose(np.c_[result.A, result.B, result.offset], expected, atol=1e-9)


WHOLE = {
    "float32": lambda: fit(X.astype("f4"), u=U.astype("f4")),
    "integers": lambda: fit(X.astype("i2"), u=U.astype(int)),
    "strided": lambda: fit(np.repeat(X, 2, axis=0)[::2], u=U[::-1].copy()[::-1]),
    "lists": lambda: fit(X.tolist(), u=U[:, 0].tolist()),
    "frame": lambda: fit(FRAME, inputs="valve"),
    "frame with text": lambda: fit(
        FRAME.assign(note="ok", kind=pd.Categorical(["x"] * 60)), inputs=3
    ),
    "nullable frame": lambda: fit(FRAME.convert_dtypes(), inputs="valve"),
    "frame of strings": lambda: fit(FRAME.astype(str), inputs="valve"),
    "frame and series": lambda: fit(FRAME[["a", "b"]], u=FRAME["valve"]),
    "frame and its own column": lambda: fit(FRAME, u=FRAME["valve"]),
    "frame and array": lambda: fit(FRAME[["a", "b"]], u=U[:-1]),
    "array and frame": lambda: fit(X, u=FRAME[["valve"]]),
    "frame without names": lambda: fit(pd.DataFrame(FRAME.to_numpy()), inputs=[2]),
    "frame with a named index": lambda: fit(
        FRAME.set_axis(pd.Index(U[:, 0], name="key")), inputs="valve"
    ),
    "monthly periods": lambda: fit(
        FRAME.set_axis(pd.period_range("2000-01", periods=60, freq="M")), inputs="valve"
    ),
    "dict": lambda: fit(FRAME.to_dict("list"), inputs="valve"),
    "records": lambda: fit(FRAME.to_records(), inputs="valve"),
    "Polars": lambda: fit(pl.from_pandas(FRAME.assign(at=STAMPS)), inputs="valve"),
    "Arrow": lambda: fit(pa.Table.from_pandas(FRAME), inputs="valve"),
}


@pytest.mark.parametrize("form", WHOLE)
def test_one_run(form):
    assert_fits_steps(WHOLE[form](), range(59))


@pytest.mark.parametrize("form", ["lists", "array", "frames", "column", "index"])
def test_several_runs(form):
    labelled = FRAME.assign(run=np.arange(60) // 20)
    result = {
        "lists": lambda: fit(np.split(X, 3), u=np.split(U, 3)),
        "array": lambda: fit(X.reshape(3, 20, 2), u=U.reshape(3, 20)),
        "frames": lambda: fit([FRAME[:20], FRAME[20:40].iloc[:, ::-1], FRAME[40:]], inputs="valve"),
        "column": lambda: fit(labelled, inputs="valve", run="run"),
        "index": lambda: fit(labelled.set_index("run", append=True), inputs="valve", run="run"),
    }[form]()
    assert_fits_steps(result, [t for t in range(59) if t % 20 != 19])
    assert np.shape(result.disturbances) == ((60, 2) if form in ("column", "index") else (3, 20, 2))


def test_flat_runs_of_unequal_length():
    assert [len(run) for run in fit([X[:25, 0], X[25:, 0]]).disturbances] == [25, 35]


@pytest.mark.parametrize("form", ["index", "zoned index", "durations", "column", "argument"])
def test_no_step_crosses_a_gap(form):
    stamps = STAMPS + pd.to_timedelta(np.arange(60) // 30, "h")
    result = {
        "index": lambda: fit(FRAME.set_axis(stamps.tz_localize(None)), inputs="valve"),
        "zoned index": lambda: fit(FRAME.set_axis(stamps.tz_convert("+05:30")), inputs="valve"),
        "durations": lambda: fit(FRAME.set_axis(stamps - stamps[0]), inputs="valve"),
        "column": lambda: fit(FRAME.assign(when=stamps.astype(str)), inputs="valve", time="when"),
        "argument": lambda: fit(X, u=U, time=stamps),
    }[form]()
    assert_fits_steps(result, [t for t in range(59) if t != 29])
    assert result.model.sample_time == 300


def test_results_follow_the_frame_s_own_rows():
    frame = FRAME.assign(time=np.arange(60) % 30, machine=["p"] * 30 + ["q"] * 30)
    expected = fit(frame, inputs="valve", run="machine").disturbances
    mixed = frame.sort_values("time", ascending=False)
    np.testing.assert_allclose(
        fit(mixed, inputs="valve", run="machine").disturbances, expected[mixed.index], atol=1e-9
    )


def test_nullable_gaps_are_missing():
    frame = FRAME.convert_dtypes()
    frame.loc[10, "a"] = pd.NA
    assert_fits_steps(fit(frame, inputs="valve"), [t for t in range(59) if t not in (9, 10)])


def test_python_control_responses():
    plant = control.ss([[0.5, 0.2], [-0.1, 0.8]], [[1, 0], [0.5, 2]], np.eye(2), 0, dt=0.25)
    for response in (control.forced_response(plant, U=X.T), control.step_response(plant, 5)):
        result = fit(response, offset=False)
        np.testing.assert_allclose(np.c_[result.A, result.B], np.c_[plant.A, plant.B], atol=1e-9)
        assert (result.states, result.model.sample_time) == (plant.state_labels, 0.25)


def test_lists_of_responses_and_traces_of_one_signal():
    plant = control.ss(0.5, 2, 1, 0, dt=0.25)
    first, second = (control.forced_response(plant, U=u) for u in X.T)
    outputs = np.r_[first.y, second.y]
    for runs in (
        [first, control.forced_response(plant, U=U[:20, 0])],
        control.step_response([plant, plant], 5),
        control.TimeResponseData(first.t, outputs, inputs=X.T, multi_trace=True),
        control.TimeResponseData(first.t, outputs[None], inputs=X.T),
    ):
        result = fit(runs, offset=False)
        np.testing.assert_allclose(np.c_[result.A, result.B], [[0.5, 2]])
        assert len(result.flagged) == 2
    with pytest.raises(robsid.InputError, match="different signals"):
        fit([first, control.forced_response(control.ss(plant, states="level"), U=U[:, 0])])


def test_paths_and_datasets(tmp_path):
    FRAME.to_csv(path := tmp_path / "log.csv")
    assert_fits_steps(fit(path, inputs="valve"), range(59))
    assert_fits_steps(fit(robsid.read_log(str(path), inputs="valve")), range(59))
    with pytest.raises(FileNotFoundError):
        fit(tmp_path / "absent.csv")


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: fit(FRAME, inputs="vlave"), "a, b, valve"),
        (lambda: fit(FRAME.assign(anomaly=False)), 'ignore="anomaly"'),
        (
            lambda: fit(FRAME.assign(b=[1.5] * 59 + ["oops"]), inputs="valve"),
            'row 60, column 2 .*"oops"',
        ),
        (lambda: fit(FRAME, u=U[:50]), "50 rows"),
        (
            lambda: fit(FRAME[["a"]].set_axis(STAMPS), u=FRAME["b"].set_axis(STAMPS[::-1])),
            "different indexes",
        ),
        (lambda: fit(FRAME[:0]), "no data"),
        (lambda: fit({"a": [1, 2, 3], "b": [1, 2]}), "differ in length"),
        (lambda: fit(X, run="a"), "no named columns"),
        (lambda: fit(X, time=np.arange(9)), "9 stamps"),
    ],
)
def test_refusals(call, words):
    with pytest.raises(ValueError, match=words):
        call()
