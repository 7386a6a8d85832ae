import json
import pickle

import numpy as np
import pandas as pd
import pytest

import robsid
from plants import attacked_log, coefficients


def spoiled_log(kind, seed, steps):
    plant = robsid.paper_system(4, 2, seed=seed)
    share = {"sensor": 0.05, "burst": 0.1}.get(kind, 0.25)
    length = {"burst_length": 40} if kind == "burst" else {}
    log = robsid.simulate(plant, steps, attack=kind, share=share, noise=0.1, seed=seed, **length)
    return log.x, log.u


@pytest.mark.parametrize("window", [None, 600])
@pytest.mark.parametrize("kind", ["gaussian", "one-sided", "sensor", "burst"])
def test_stays_within_a_standard_error_of_the_batch_fit_under_attack(kind, window):
    x, u = spoiled_log(kind, 1, 2500)
    tracker = robsid.Tracker(4, 2, window=window)
    ends = range(700, 2500, 157)
    for start, end in zip([0, *ends], ends, strict=False):
        tracker.update(x[start:end], u[start:end])
        rows = slice(end - (window or end), end)
        batch = robsid.fit(x[rows], u=u[rows])
        apart = np.abs(coefficients(tracker.model, True) - coefficients(batch, True))
        assert np.nanmax(apart / np.column_stack(batch.standard_errors)) < 1


def test_follows_a_plant_that_changes_and_flags_the_change_first():
    before, after = (attacked_log(seed, steps=1000, share=0.1, noise=0.01) for seed in (1, 2))
    tracker = robsid.Tracker(3, 1, window=400)
    tracker.update(*before[:2])
    np.testing.assert_allclose(coefficients(tracker.model), before[2], atol=0.01)
    assert np.mean(tracker.update(after[0][:50], after[1][:50]) > 1) > 0.9
    np.testing.assert_allclose(coefficients(tracker.model), before[2], atol=0.01)
    tracker.update(after[0][50:350], after[1][50:350])
    np.testing.assert_allclose(coefficients(tracker.model), after[2], atol=0.01)


def test_is_exact_without_noise_and_crosses_no_gap_or_hole():
    x, u, truth, d = attacked_log(3, steps=600, share=0.15)
    x[300, 1] = np.nan
    tracker = robsid.Tracker(3, 1, window=150)
    assert tracker.model is None
    first = tracker.update(x[:400], u[:400])
    tracker.skip_gap()
    second = tracker.update(x[450:], u[450:])
    assert np.isnan([first[300], first[301], second[0]]).all()
    np.testing.assert_array_equal(second[1:] > 1, d[450:].any(axis=1))
    np.testing.assert_allclose(coefficients(tracker.model), truth, atol=1e-9)


@pytest.mark.parametrize("stop", [0, 5, 24, 131, 340])
@pytest.mark.parametrize("window", [None, 120])
def test_a_resumed_tracker_goes_on_bit_for_bit(tmp_path, stop, window):
    x, u, _, _ = attacked_log(4, steps=500, share=0.1, noise=0.1)
    x[100, 0] = np.inf
    tracker = robsid.Tracker(3, 1, window=window, lags=2, delay=1)
    tracker.update(x[:stop], u[:stop])
    if stop % 2:
        tracker.skip_gap()
    tracker.save(tmp_path / "state.json")
    copies = [
        tracker,
        robsid.Tracker.load(tmp_path / "state.json"),
        pickle.loads(pickle.dumps(tracker)),
    ]
    scores = [copy.update(x[stop:], u[stop:]).tobytes() for copy in copies]
    assert len(set(scores)) == len({copy.model.A.tobytes() for copy in copies}) == 1
    assert {copy.rows for copy in copies} == {501}


def test_a_state_of_format_version_1_opens_whole(root):
    tracker = robsid.Tracker.load(root / "tests/data/tracker_v1.json")
    assert (tracker.rows, tracker.model.states, tracker.model.inputs) == (70, ["level"], ["valve"])
    np.testing.assert_allclose(
        [tracker.model.A.item(), tracker.model.B.item()], [0.5, 2], atol=1e-9
    )


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"tracker_format_version": 2}, "a newer robsid"),
        ({"refitted": 1000}, "refitted"),
        ({"rows": [[1.0]]}, "must have 2"),
        ({"gaps": [5, 3]}, "gaps"),
        ({"window": 3}, "window is 3"),
    ],
)
def test_a_damaged_or_newer_state_is_refused(root, tmp_path, change, words):
    state = json.loads((root / "tests/data/tracker_v1.json").read_text())
    (tmp_path / "state.json").write_text(json.dumps(state | change))
    with pytest.raises(ValueError, match=words):
        robsid.Tracker.load(tmp_path / "state.json")


def test_rows_may_come_one_at_a_time_and_by_name():
    x, u, _, _ = attacked_log(5, n=2, noise=0.1)
    frame = pd.DataFrame({"valve": u[:, 0], "flow": x[:, 1], "level": x[:, 0]})
    whole, by_row, by_name = (robsid.Tracker(["level", "flow"], "valve") for _ in range(3))
    wanted = whole.update(frame)
    np.testing.assert_array_equal(
        [by_row.update(*row)[0] for row in zip(x, u, strict=True)], wanted
    )
    np.testing.assert_array_equal(
        [by_name.update(row)[0] for row in frame.to_dict("records")], wanted
    )
    with pytest.raises(ValueError, match="needs 2 columns"):
        whole.update([1, 2, 3], 0)


def test_the_command_tracks_a_file_and_resumes_on_a_stream(command, tmp_path):
    x, u, _, _ = attacked_log(6, n=1, steps=399, noise=0.1)
    lines = [f"{t},{a:.17g},{b:.17g}\n" for t, (a, b) in enumerate(np.c_[x, u])]
    (tmp_path / "first.csv").write_text("time,level,valve\n" + "".join(lines[:250]))
    flags = ["--state", "state.json", "--json", "-o", "model.json"]
    first = command("track", "first.csv", "--inputs", "valve", "--window", 200, *flags).stdout
    second = command("track", *flags, stdin="time,level,valve\n" + "".join(lines[250:])).stdout
    reports = [json.loads(line) for line in (first + second).splitlines()]
    assert [(report["row"], report["time"]) for report in reports] == [
        (row, str(row - 1)) for row in (100, 200, 250, 300, 400)
    ]

    tracker = robsid.Tracker(1, 1, window=200)
    tracker.update(x[:250], u[:250])
    tracker.skip_gap()
    tracker.update(x[250:], u[250:])
    assert (
        reports[-1]["A"]
        == robsid.load(tmp_path / "model.json").A.tolist()
        == tracker.model.A.tolist()
    )
    assert "another window" in command("track", "--window", 99, *flags, stdin="", status=2).stderr


def test_a_new_stream_needs_its_columns_named(command):
    text = "level\n" + "".join(f"{np.sin(t * t):.6f}\n" for t in range(100))
    assert "--states" in command("track", stdin=text, status=2).stderr
    assert command("track", "--states", "level", stdin=text).stdout.startswith("row 100  flagged")
