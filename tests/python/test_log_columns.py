"""Which column gets which role."""

import numpy as np
import pandas as pd
import pytest

import robsid

ROWS = 200


def csv(*noisy, **columns):
    noise = np.random.default_rng(0).normal(size=(len(noisy), ROWS))
    return pd.DataFrame(dict(zip(noisy, noise, strict=True)) | columns).to_csv(index=False)


def test_roles_left_alone(read):
    warming = 20 + 40 * (1 - np.exp(-np.arange(ROWS) / 70))
    text = csv(
        "level",
        "u",
        "u2",
        "u_flow",
        "uptake",
        "lag_time",
        T=warming,
        index=range(ROWS),
        note="ok",
        elapsed=np.arange(ROWS) / 2,
        empty=np.nan,
    )
    log = read(text)
    assert log.states == ["level", "uptake", "lag_time", "T"]
    assert log.inputs == ["u", "u2", "u_flow"]
    assert log.ignored == ["index", "note", "empty"]
    assert log.sample_time == 0.5
    assert read(text, inputs=[]).inputs == []


@pytest.mark.parametrize(
    ("picks", "expected"),
    [
        ("L_T2,L_T1", ["L_T2", "L_T1"]),
        ("l_t*", ["L_T1", "L_T2"]),
        ([3, "4-5"], ["flow", "Flow", "T [°C]"]),
        ("Flow", ["Flow"]),
        ("t [°C]", ["T [°C]"]),
        ("a, b", ["a, b"]),
        ("5-", ["T [°C]", "a, b"]),
    ],
)
def test_picking_columns(read, picks, expected):
    assert (
        read(csv("L_T1", "L_T2", "flow", "Flow", "T [°C]", "a, b"), states=picks).states == expected
    )


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"inputs": "flwo"}, 'no column "flwo"; the columns are level, flow'),
        ({"inputs": 3}, "from 1 to 2"),
        ({"inputs": 0}, "from 1 to 2"),
        ({"inputs": "flow", "states": "1-2"}, "picked by both"),
        ({"inputs": "*"}, "no column of numbers is left"),
        ({"dt": -1}, "positive"),
        ({"encoding": "klingon"}, "not known"),
    ],
)
def test_bad_options(read, options, words):
    with pytest.raises(robsid.InputError, match=words):
        read(csv("level", "flow"), **options)


def test_labels_and_commands_are_asked_about(read):
    text = csv("level", anomaly=0, valve=np.arange(ROWS) // 50 % 3)
    with pytest.raises(robsid.InputError, match='ignore="anomaly" inputs="valve"'):
        read(text)
    assert read(text, ignore="anomaly").states == ["level", "valve"]
    assert read(csv("level", stuck=3.5)).states == ["level", "stuck"]


def test_a_column_with_much_text_is_not_dropped(read):
    with pytest.raises(robsid.InputError, match=r'"Bad" is not a number.*missing='):
        read(csv("level", flow=["Bad" if k % 3 else k / 7 for k in range(ROWS)]))


def test_a_signal_that_is_named_like_an_index(read):
    assert read(csv("level", NO=np.arange(ROWS) ** 2 % 37)).states == ["level", "NO"]


def test_names_that_occur_twice(read):
    text = csv("a", "b", "c").replace("a,b,c", "a,b,a")
    assert read(text).states == ["a#1", "b", "a#3"]
    with pytest.raises(robsid.InputError, match="a#1, b, a#3"):
        read(text, inputs="a")
